#pragma once

#include <ockham/symbolic/detail/front.hpp>
#include <ockham/symbolic/detail/grammar.hpp>
#include <ockham/symbolic/detail/scorer.hpp>
#include <ockham/symbolic/detail/separability.hpp>

namespace ockham::detail::symbolic {

/// How an island searches.
struct Plan {
    Link link = Link::identity;
    Index rows = 0;
    Parsimony parsimony = {};
    /// The variables to favour; all if empty.
    List<Index> focus = {};
    /// Formulas to start from, in the user's units.
    List<Expression> migrants = {};
    /// The number of fitted shapes to start from.
    Index shapes = 0;
    /// The generations without progress after which it ends.
    Index patience = 10;
};

/// Draws plans. Their size limits and prices vary widely, because a large formula can imitate a
/// small one that it does not contain, and so hide it.
class Planner {
public:
    Planner(const Problem& problem, const WorkingUnits& units, Random generator)
        : problem_(problem) {
        constexpr std::pair<Link, std::size_t> shares[] = {
            {Link::identity, 6},   {Link::logarithm, 9},   {Link::square, 2},
            {Link::reciprocal, 2}, {Link::exponential, 1}, {Link::already_logarithm, 2}};
        for (const auto& [link, share] : shares) {
            if (!is_usable(link, problem)) continue;
            links_.insert(links_.end(), share, link);
            if (link > Link::logarithm) continue;
            (link == Link::logarithm ? factor_groups_ : term_groups_) = separate(
                TargetTransform(problem, units, link, 1024, generator), problem.favoured());
        }
    }

    /// Even islands start from the front, and odd ones afresh. The first four begin with each of
    /// the two main transforms, so that a short search tries both.
    Plan operator()(Index island, bool first, const Front& front, Random& generator) const {
        std::optional<Link> link;
        if (first && island < 4)
            link = island == 1 || island == 2 ? product_link() : Link::identity;
        Plan plan = island % 2 == 1
                        ? explore(link.value_or(Grammar::pick(links_, generator)), front, generator)
                    : first || generator.chance(0.5) ? refine(link, front, generator)
                                                     : repair(front, generator);
        plan.parsimony.max_size = std::min(plan.parsimony.max_size, problem_.max_size + 4);
        // Below this price, a node could pay for itself by fitting the sample's noise.
        const auto rows = static_cast<double>(std::min(plan.rows, problem_.rows.rows()));
        plan.parsimony.per_node = std::max(plan.parsimony.per_node, 2.5 / rows);
        return plan;
    }

private:
    static double log_uniform(double low, double high, Random& generator) {
        return low * std::pow(high / low, generator.uniform());
    }

    /// Noise takes more rows to see through.
    static bool is_noisy(const Front& front) { return front.best().error > 2e-5; }

    Link product_link() const {
        return contains(links_, Link::logarithm) ? Link::logarithm : Link::identity;
    }

    Plan explore(Link link, const Front& front, Random& generator) const {
        Plan plan{.link = link, .shapes = 6};
        plan.rows = is_noisy(front) && generator.chance(0.5) ? 256 : 128;
        const double scale = link == Link::logarithm || link == Link::already_logarithm ? 1 : 1.6;
        plan.parsimony = {std::lrint(scale * log_uniform(10, 32, generator)),
                          log_uniform(0.02, 0.2, generator)};
        const List<List<Index>>& groups = link == Link::logarithm ? factor_groups_ : term_groups_;
        if (link > Link::logarithm || groups.empty() || generator.chance(0.25)) return plan;
        for (const List<Index>& group : groups) {
            plan.focus.insert(plan.focus.end(), group.begin(), group.end());
        }
        if (generator.chance(0.3)) plan.focus = Grammar::pick(groups, generator);
        return plan;
    }

    /// Goes on from the whole front.
    Plan refine(std::optional<Link> link, const Front& front, Random& generator) const {
        Plan plan = from_front(front, generator);
        const bool sum = is_sum(top(Grammar::pick(front.entries(), generator).expression));
        plan.link =
            link.value_or(generator.chance(sum ? 0.1 : 0.7) ? product_link() : Link::identity);
        for (const Entry& entry : front.entries()) plan.migrants.push_back(entry.expression);
        if (generator.chance(0.6)) plan.focus = problem_.favoured();
        return plan;
    }

    /// Takes from one good formula the parts with some variable, and leaves little room to replace
    /// them: a large-neighbourhood step (Shaw, 1998).
    Plan repair(const Front& front, Random& generator) const {
        const Index count = front.entries().size();
        const Expression& formula =
            front.entries()[std::max(generator.below(count), generator.below(count))].expression;
        List<Index> used;
        for (const Node& node : formula) {
            if (node.operation == Operation::variable) used.push_back(node.index);
        }
        if (used.empty()) return refine({}, front, generator);
        Plan plan = from_front(front, generator);
        plan.link = is_sum(top(formula)) ? Link::identity : product_link();
        plan.migrants.push_back(without(variable(Grammar::pick(used, generator)), formula,
                                        is_sum(top(formula)), plan.focus));
        plan.focus = distinct_values(std::move(plan.focus));
        plan.parsimony.max_size =
            plan.migrants[0].size() + std::lrint(log_uniform(6, 20, generator));
        plan.migrants[0] = simplified(plan.migrants[0], problem_.language);
        plan.patience = 10;
        return plan;
    }

    Plan from_front(const Front& front, Random& generator) const {
        const bool rough = front.best().error > 2e-3;
        const double price =
            rough ? log_uniform(0.002, 0.02, generator) : log_uniform(0.01, 0.2, generator);
        return {.rows = rough             ? 1024
                        : is_noisy(front) ? 512
                                          : 256,
                .parsimony = {problem_.max_size, price},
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
