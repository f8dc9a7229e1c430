#pragma once

#include <ockham/symbolic/island.hpp>
#include <ockham/symbolic/separability.hpp>
#include <ockham/symbolic/territory.hpp>

namespace ockham::detail::gp {

/// The guided search: islands that differ in view, size limit and price of size. One that stalls is
/// replaced. Half of them start afresh, and half from the front, which is how formulas migrate.
class Archipelago {
public:
    Archipelago(const Problem& problem, const Breeding& breeding, std::uint64_t seed,
                const Territory& territory)
        : problem_(problem),
          units_(problem.language),
          breeding_(breeding),
          first_(territory.first()) {
        Random generator(seed);
        for (Index k = 0; k < territory.islands; ++k) {
            const Random own(generator.bits());
            if (k >= first_ && k < territory.last()) sites_.push_back({own});
        }
        constexpr std::pair<Link, std::size_t> shares[] = {
            {Link::identity, 6},   {Link::logarithm, 9}, {Link::square, 2},
            {Link::reciprocal, 2}, {Link::sine, 2},      {Link::exponential, 1}};
        for (const auto& [link, share] : shares) {
            if (!is_usable(link, problem)) continue;
            links_.insert(links_.end(), share, link);
            if (link > Link::logarithm) continue;
            groups_[link == Link::logarithm ? 1 : 0] =
                separate(View(problem, units_, link, 1024, generator), problem.variables);
        }
    }

    /// One round, in which every island does the same amount of work. Each sees the front as it
    /// stood before the round, so the result does not depend on the threads.
    void advance(Front& front) {
        List<Front> found(sites_.size(), front);
        parallel_for(sites_.size(), [&](Index k) {
            Site& site = sites_[k];
            for (site.credit += work_per_round; site.credit > 0;) {
                const bool settled = site.island && !site.island->finished();
                const double before = settled ? site.island->work() : 0;
                if (!settled) settle(site, first_ + k, found[k]);
                site.island->advance(found[k]);
                site.credit -= site.island->work() - before;
            }
        });
        for (const Front& news : found) {
            for (const Entry& entry : news.entries()) front.offer(entry);
        }
    }

private:
    static constexpr double work_per_round = 2.5e6;

    struct Site {
        Random generator;
        std::unique_ptr<Island> island = {};
        double credit = 0;
        Index settlements = 0;
    };

    static double log_uniform(double low, double high, Random& generator) {
        return low * std::pow(high / low, generator.uniform());
    }

    bool can_multiply() const { return std::ranges::count(links_, Link::logarithm) > 0; }

    void settle(Site& site, Index number, const Front& front) const {
        Plan plan = number % 2 == 0 ? plan_to_refine(front, site.generator)
                                    : plan_to_explore(front, site.generator);
        // A short search still tries the two main views.
        if (site.settlements++ == 0 && number < 4) {
            plan.link = number % 4 == 1 || number % 4 == 2 ? Link::logarithm : Link::identity;
            if (!can_multiply()) plan.link = Link::identity;
        }
        plan.parsimony.max_size = std::min(plan.parsimony.max_size, problem_.max_size + 4);
        // Below this price, a node could pay for itself by fitting the sample's noise.
        const auto rows = static_cast<double>(std::min(plan.rows, problem_.rows.rows()));
        plan.parsimony.per_node = std::max(plan.parsimony.per_node, 2.5 / rows);
        site.island = std::make_unique<Island>(problem_, units_, plan, breeding_,
                                               Random(site.generator.bits()));
    }

    /// Noise takes more rows to see through.
    static bool is_noisy(const Front& front) { return front.best().error > 2e-3; }

    Plan plan_to_explore(const Front& front, Random& generator) const {
        Plan plan{.link = Grammar::pick(links_, generator), .shapes = 6, .patience = 10};
        plan.rows = is_noisy(front) && generator.chance(0.5) ? 256 : 128;
        const double scale = plan.link == Link::logarithm ? 1 : 1.6;
        plan.parsimony = {std::lrint(scale * log_uniform(10, 32, generator)),
                          log_uniform(0.02, 0.2, generator)};
        const List<List<Index>>& groups = groups_[plan.link == Link::logarithm ? 1 : 0];
        if (plan.link > Link::logarithm || groups.empty() || generator.chance(0.25)) return plan;
        const bool one_group = generator.chance(0.3);
        for (const List<Index>& group : groups) {
            plan.focus.insert(plan.focus.end(), group.begin(), group.end());
        }
        if (one_group) plan.focus = Grammar::pick(groups, generator);
        return plan;
    }

    Plan plan_to_refine(const Front& front, Random& generator) const {
        const bool noisy = is_noisy(front);
        Plan plan{.rows = noisy ? 1024 : 256, .shapes = 1, .patience = 15};
        plan.parsimony = {problem_.max_size,
                          log_uniform(noisy ? 0.002 : 0.01, noisy ? 0.02 : 0.2, generator)};
        const Operation root = top(Grammar::pick(front.entries(), generator).expression);
        const bool product = root != Operation::add && root != Operation::subtract;
        if (can_multiply() && generator.chance(product ? 0.7 : 0.1)) plan.link = Link::logarithm;
        for (const Entry& entry : front.entries()) plan.settlers.push_back(entry.expression);
        return plan;
    }

    const Problem& problem_;
    WorkingUnits units_;
    Breeding breeding_;
    Index first_;                  // the number of the first site
    List<Link> links_;             // each as often as it should be drawn
    List<List<Index>> groups_[2];  // of a sum, and of a product
    List<Site> sites_;
};

}  // namespace ockham::detail::gp
