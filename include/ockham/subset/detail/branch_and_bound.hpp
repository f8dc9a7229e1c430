#pragma once

#include <ockham/linear/detail/subset_scorer.hpp>
#include <ockham/subset/detail/drop_tree.hpp>
#include <ockham/subset/search.hpp>

#include <bit>

namespace ockham::detail {

/// Finds the best subset of each size for least squares. The residual sum of squares serves only to
/// rule subsets out. Those that remain are scored by the search like any other, so the answer is
/// exact for the criterion with its costs.
///
/// `DropTree` does most of the work, but takes only columns that are one term and not nearly
/// collinear with others. This class first branches on each other column: in, and then out.
class BranchAndBound {
public:
    BranchAndBound(SubsetSearch& search, const ResidualBound& bound, Index max_subsets)
        : search_(search), space_(search.space()), bound_(bound), max_subsets_(max_subsets) {}

    void run() {
        // A greedy pass gives every size a record to beat.
        for (Subset here = space_.forced(); !search_.out_of_time();) {
            search_.loss(here);
            const List<Subset> larger = space_.neighbors(here, {.add = true});
            if (larger.empty()) break;
            const List<double> losses = search_.losses(larger, here);
            here = larger[std::min_element(losses.begin(), losses.end(), clearly_lower) -
                          losses.begin()];
        }
        if (count_work(0) && explore(space_.forced(), space_.optional()))
            search_.visit(search_.best().columns);
    }

private:
    /// One fit takes about the time of this many nodes of `DropTree`.
    static constexpr Index refit_nodes = 256;

    /// The subsets that hold `fixed` and any of `free`, with what bounds their losses.
    struct Branch {
        Subset fixed;
        List<Index> free;
        double parameters = 0;          // the rank of the fixed columns, with the intercept
        Index dependent = 0;            // free columns that may add no parameter
        List<double> least_costs = {};  // of taking 0, 1, ... of the free columns, with the fixed
    };

    bool explore(const Subset& fixed, const List<Index>& free) {
        const Index size = std::ssize(fixed);
        if (size + free.size() < space_.min_size() || !space_.affords(space_.cost(fixed)))
            return true;
        if (free.empty() || size == space_.max_size()) return offer(fixed);
        if (!count_work(refit_nodes)) return false;

        Branch branch{fixed, free};
        SweepOperator<double> fit = bound_.fits->sweep();
        const std::optional<Index> irregular = enter_all(branch, fit);
        bool promising = false;
        for (Index extra = 0; extra <= free.size() && !promising; ++extra) {
            promising = may_win(branch, extra, fit.residual_squares());
        }
        if (!promising) return true;
        if (!irregular) return walk(branch, fit);
        const Subset rest = toggled(free, *irregular);
        return explore(toggled(fixed, *irregular), rest) && explore(fixed, rest);
    }

    /// Fits all of a branch's columns and fills in its bounds. Returns a free column that
    /// `DropTree` cannot take, if there is one.
    std::optional<Index> enter_all(Branch& branch, SweepOperator<double>& fit) const {
        const auto enter = [&](const Subset& terms) {
            return std::ranges::count_if(terms, [&](Index term) {
                return fit.add(term) == SweepOperator<double>::Status::kept;
            });
        };
        branch.parameters = static_cast<double>(enter(bound_.fits->terms_of(branch.fixed)) +
                                                (fit.has_intercept() ? 1 : 0));
        std::optional<Index> irregular;
        for (const Index column : branch.free) {
            const Subset terms = bound_.fits->terms_of({column});
            const bool dependent = enter(terms) == 0;
            branch.dependent += dependent ? 1 : 0;
            if (dependent || terms.size() > 1) irregular = column;
            branch.least_costs.push_back(space_.cost(column));
        }
        for (const Index column : branch.free) {
            if (irregular) break;
            if (fit.vif(bound_.fits->terms_of({column})[0]) > SweepOperator<double>::max_update_vif)
                irregular = column;
        }
        List<double>& costs = branch.least_costs;
        std::sort(costs.begin(), costs.end());
        costs.insert(costs.begin(), space_.cost(branch.fixed));
        for (Index i = 1; i < costs.size(); ++i) costs[i] += costs[i - 1];
        return irregular;
    }

    /// Whether a subset with `extra` free columns and these residual squares might set its size's
    /// record, or tie with it. Once a fit is exact, ties are too many to look at.
    bool may_win(const Branch& branch, Index extra, double squares) const {
        const Index size = std::ssize(branch.fixed) + extra;
        const double cost = branch.least_costs[extra];
        if (size < space_.min_size() || size > space_.max_size() || !space_.affords(cost))
            return false;
        const double parameters =
            branch.parameters + static_cast<double>(std::max<Index>(extra - branch.dependent, 0));
        const auto beats_record = [&](double least_squares) {
            const double loss =
                bound_.least_loss({bound_.fits->in_target_units(least_squares), parameters}) +
                space_.cost_weight() * cost;
            return std::isnan(loss) || clearly_lower(loss, search_.best(size).loss);
        };
        // The margin covers the rounding of `squares`.
        return beats_record(std::max(squares * (1 - 1e-7) - 1e-18 * total_squares(), 0.0));
    }

    /// The least residual sum of squares at which `may_win` is false. Positive doubles order as
    /// their bits do, so it bisects on those.
    double limit_of(const Branch& branch, Index extra) const {
        if (!may_win(branch, extra, 0)) return -infinity;
        std::uint64_t low = 0, high = std::bit_cast<std::uint64_t>(2 * total_squares());
        if (may_win(branch, extra, 2 * total_squares())) return infinity;
        while (high - low > 1 << 24) {
            const std::uint64_t middle = low + (high - low) / 2;
            (may_win(branch, extra, std::bit_cast<double>(middle)) ? low : high) = middle;
        }
        return std::bit_cast<double>(high);
    }

    bool walk(const Branch& branch, const SweepOperator<double>& fit) {
        List<double> limits;
        for (Index extra = 0; extra <= branch.free.size(); ++extra)
            limits.push_back(limit_of(branch, extra));
        const auto offer_kept = [&](std::vector<Index> kept) {
            const Index extra = std::ssize(kept);
            for (Index& position : kept) position = branch.free[position];
            const Subset subset = united(std::move(kept), branch.fixed);
            const bool more = offer(subset);
            if (search_.best(std::ssize(subset)).columns == subset)
                limits[extra] = limit_of(branch, extra);
            return more;
        };
        const DropTree::Visitor visitor{offer_kept, [&](Index work) { return count_work(work); }};
        return DropTree(fit, bound_.fits->terms_of(branch.free), limits, visitor).walk();
    }

    bool offer(const Subset& subset) {
        if (space_.allows(subset)) search_.losses({subset}, {});
        return count_work(refit_nodes);
    }

    /// Counts work, ends an iteration of the search at intervals, and returns whether to go on.
    bool count_work(Index more_nodes) {
        nodes_ += more_nodes;
        require(nodes_ / refit_nodes <= max_subsets_,
                "branch and bound did the work of max_subsets = ", max_subsets_,
                " fits and has not ruled out all of the ", space_.count(),
                " subsets: raise it, set max_size or limits, or use Genetic");
        if (nodes_ < next_step_) return true;
        next_step_ = nodes_ + DropTree::report_interval;
        return search_.step(search_.best().columns);
    }

    double total_squares() const { return bound_.fits->sweep().total_squares(); }

    SubsetSearch& search_;
    const SubsetSpace& space_;
    const ResidualBound& bound_;
    Index max_subsets_;
    Index nodes_ = 0;
    Index next_step_ = 0;
};

}  // namespace ockham::detail
