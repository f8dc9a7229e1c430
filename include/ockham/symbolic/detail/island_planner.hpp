#pragma once

#include <ockham/symbolic/detail/pareto_front.hpp>
#include <ockham/symbolic/detail/probabilities.hpp>
#include <ockham/symbolic/detail/scorer.hpp>
#include <ockham/symbolic/detail/separability.hpp>
#include <ockham/symbolic/detail/tree_encoding.hpp>

namespace ockham::detail::symbolic {

/// How an island searches.
struct IslandPlan {
    Link link = Link::identity;
    Index rows = 0;
    Parsimony parsimony = {};
    /// The variables to favour; all if empty.
    List<Index> focus = {};
    /// Formulas to start from, in the user's units.
    List<Expression> migrants = {};
    /// How many random shapes, from `SeedShapes`, are in its first generation.
    Index shapes = 0;
    /// The generations without progress after which it ends.
    Index patience = 10;
};

/// Draws the plans of islands. Size limits and penalties per node vary widely between them, because
/// where large formulas are cheap, one that approximates the law crowds out the law itself.
class IslandPlanner {
public:
    IslandPlanner(const Problem& problem, const VariableScaling& scaling, Random generator)
        : problem_(problem) {
        constexpr std::pair<Link, std::size_t> shares[] = {
            {Link::identity, 6},   {Link::logarithm, 9},   {Link::square, 2},
            {Link::reciprocal, 2}, {Link::exponential, 1}, {Link::already_logarithm, 2}};
        for (const auto& [link, share] : shares) {
            if (!is_usable(link, problem)) continue;
            links_.insert(links_.end(), share, link);
            if (link > Link::logarithm) continue;
            (link == Link::logarithm ? factor_groups_ : term_groups_) =
                separate(TargetTransform(problem, scaling, link, 1024, generator),
                         problem.leading_variables());
        }
    }

    /// Even islands start from the front, and odd ones afresh. The first four begin with each of
    /// the two main transforms, so that a short search tries both.
    IslandPlan operator()(Index island, bool first, const ParetoFront& front,
                          Random& generator) const {
        std::optional<Link> link;
        if (first && island < 4)
            link = island == 1 || island == 2 ? product_link() : Link::identity;
        IslandPlan plan =
            island % 2 == 1
                ? explore(link.value_or(TreeEncoding::pick(links_, generator)), front, generator)
            : first || generator.chance(chance::island::refine) ? refine(link, front, generator)
                                                                : repair(front, generator);
        plan.parsimony.max_size = std::min(plan.parsimony.max_size, problem_.max_size + 4);
        // With a lower penalty, a node would earn its place by fitting the noise of the sample.
        const auto rows = static_cast<double>(std::min(plan.rows, problem_.rows.rows()));
        plan.parsimony.per_node = std::max(plan.parsimony.per_node, 2.5 / rows);
        return plan;
    }

private:
    static double log_uniform(double low, double high, Random& generator) {
        return low * std::pow(high / low, generator.uniform());
    }

    /// Noisy targets need larger samples to rank formulas.
    static bool is_noisy(const ParetoFront& front) { return front.best().error > 2e-5; }

    Link product_link() const {
        return contains(links_, Link::logarithm) ? Link::logarithm : Link::identity;
    }

    IslandPlan explore(Link link, const ParetoFront& front, Random& generator) const {
        IslandPlan plan{.link = link, .shapes = 6};
        plan.rows = is_noisy(front) && generator.chance(chance::island::larger_sample) ? 256 : 128;
        const double scale = link == Link::logarithm || link == Link::already_logarithm ? 1 : 1.6;
        plan.parsimony = {std::lrint(scale * log_uniform(10, 32, generator)),
                          log_uniform(0.02, 0.2, generator)};
        const List<List<Index>>& groups = link == Link::logarithm ? factor_groups_ : term_groups_;
        if (link > Link::logarithm || groups.empty() ||
            generator.chance(chance::island::ignore_separability))
            return plan;
        for (const List<Index>& group : groups) {
            plan.focus.insert(plan.focus.end(), group.begin(), group.end());
        }
        if (generator.chance(chance::island::single_group))
            plan.focus = TreeEncoding::pick(groups, generator);
        return plan;
    }

    /// Starts from all members of the front.
    IslandPlan refine(std::optional<Link> link, const ParetoFront& front, Random& generator) const {
        IslandPlan plan = from_front(front, generator);
        const bool sum = is_sum(top(TreeEncoding::pick(front.entries(), generator).expression));
        const bool logarithm = generator.chance(sum ? chance::island::logarithm_for_sum
                                                    : chance::island::logarithm_for_other);
        plan.link = link.value_or(logarithm ? product_link() : Link::identity);
        for (const Entry& entry : front.entries()) plan.migrants.push_back(entry.expression);
        if (generator.chance(chance::island::leading_variables))
            plan.focus = problem_.leading_variables();
        return plan;
    }

    /// Removes from one good formula the terms or factors that hold some variable, and allows only
    /// a few nodes to rebuild them: a step of large-neighbourhood search (Shaw, 1998).
    IslandPlan repair(const ParetoFront& front, Random& generator) const {
        const Index count = front.entries().size();
        const Expression& formula =
            front.entries()[std::max(generator.below(count), generator.below(count))].expression;
        List<Index> used;
        for (const Node& node : formula) {
            if (node.operation == Operation::variable) used.push_back(node.index);
        }
        if (used.empty()) return refine({}, front, generator);
        IslandPlan plan = from_front(front, generator);
        plan.link = is_sum(top(formula)) ? Link::identity : product_link();
        plan.migrants.push_back(without(variable(TreeEncoding::pick(used, generator)), formula,
                                        is_sum(top(formula)), plan.focus));
        plan.focus = distinct_values(std::move(plan.focus));
        plan.parsimony.max_size =
            plan.migrants[0].size() + std::lrint(log_uniform(6, 20, generator));
        plan.migrants[0] = simplified(plan.migrants[0], problem_.primitives);
        plan.patience = 10;
        return plan;
    }

    IslandPlan from_front(const ParetoFront& front, Random& generator) const {
        const bool rough = front.best().error > 2e-3;
        const double penalty =
            rough ? log_uniform(0.002, 0.02, generator) : log_uniform(0.01, 0.2, generator);
        return {.rows = rough             ? 1024
                        : is_noisy(front) ? 512
                                          : 256,
                .parsimony = {problem_.max_size, penalty},
                .shapes = 1,
                .patience = 15};
    }

    /// `tree` with 1 for each term, or factor, that has `unwanted`. Their variables go to `freed`.
    static Expression without(const Node& unwanted, Nodes tree, bool sum, List<Index>& freed) {
        if (sum ? is_sum(top(tree)) : is_product(top(tree))) {
            const Expression first = without(unwanted, left(tree), sum, freed);
            return join(top(tree), first, without(unwanted, right(tree), sum, freed));
        }
        if (!contains(tree, unwanted)) return tree;
        for (const Node& node : tree) {
            if (node.operation == Operation::variable) freed.push_back(node.index);
        }
        return literal(1);
    }

    const Problem& problem_;
    List<Link> links_;  // each as often as it should be drawn
    List<List<Index>> term_groups_;
    List<List<Index>> factor_groups_;
};

}  // namespace ockham::detail::symbolic
