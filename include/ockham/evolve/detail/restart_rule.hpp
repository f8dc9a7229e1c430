#pragma once

#include <ockham/evolve/fitness.hpp>

namespace ockham::detail {

/// Tells when a run is no longer worth its evaluations, from the best score of each generation. It
/// looks at them a window at a time, and has no absolute tolerance.
class RestartRule {
public:
    /// Begins a run, which may go `patience` generations without a better window.
    void begin(Index window, Index patience) {
        if (outranks(run_best_, earlier_best_)) earlier_best_ = run_best_;
        run_best_ = best_ = steadiest_ = {};
        window_ = window;
        patience_ = patience;
        generation_ = last_gain_ = 0;
    }

    /// Records a generation, and returns whether the run is over.
    bool ends_with(const Fitness& leader) {
        const bool first = generation_++ % window_ == 0;
        if (first || outranks(leader, best_)) best_ = leader;
        if (first || outranks(worst_, leader)) worst_ = leader;
        if (generation_ % window_ != 0) return false;
        if (outranks(best_, run_best_) || outranks(worst_, steadiest_)) last_gain_ = generation_;
        if (outranks(best_, run_best_)) run_best_ = best_;
        if (outranks(worst_, steadiest_)) steadiest_ = worst_;
        return settled() || generation_ - last_gain_ >= patience_;
    }

private:
    /// Whether the window's scores differ only by rounding, or by very little beside the distance
    /// to an earlier run's best. There is no use in polishing a minimum that is known to be local.
    bool settled() const {
        if (!best_.valid()) return true;
        if (!worst_.valid() || best_.feasible() != worst_.feasible()) return false;
        const auto part = best_.feasible() ? &Fitness::loss : &Fitness::violation;
        const bool comparable =
            earlier_best_.valid() && (earlier_best_.feasible() || !best_.feasible());
        const double behind = comparable ? best_.*part - earlier_best_.*part : 0;
        const double spread = worst_.*part - best_.*part;
        return !(spread > 1e-14 * std::abs(best_.*part)) || spread < 1e-3 * behind;
    }

    Index window_ = 1, patience_ = 1, generation_ = 0, last_gain_ = 0;
    /// Among the leaders of this window.
    Fitness best_, worst_;
    /// The lowest `best_` and `worst_` of this run's windows.
    Fitness run_best_, steadiest_;
    Fitness earlier_best_;
};

}  // namespace ockham::detail
