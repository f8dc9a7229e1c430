#pragma once

#include <ockham/numeric/descent.hpp>

#include <algorithm>
#include <bit>

namespace ockham::detail {

/// Whether the loss has stayed within `margin` over the later half of the run. A test on single
/// epochs would also pass for a slow descent that has far to go.
inline bool has_converged(const std::vector<double>& losses, double margin) {
    if (losses.size() < 3) return false;
    const auto half = losses.begin() + (std::ssize(losses) - 1) / 2;
    if (std::abs(*half - losses.back()) > margin) return false;
    const auto [low, high] = std::minmax_element(half, losses.end());
    return *high - *low <= margin;
}

/// Suffix averaging (Rakhlin, Shamir and Sridharan, 2012): the mean of the epochs' parameters
/// without the first sixth to third, which still depend on the start. To save memory, running
/// totals are kept only at powers of two.
class SuffixAverage {
public:
    /// Adds an epoch's parameters, and replaces them by the average. One that an L1 penalty has
    /// held at 0 throughout the epoch stays 0.
    void add(Eigen::VectorXd& parameters) {
        if (++count_ == 1) {
            total_ = parameters;
        } else {
            const std::size_t dropped = std::bit_floor(std::max<std::size_t>(count_ / 3, 1));
            const Eigen::VectorXd& early = early_totals_[std::countr_zero(dropped)];
            const double share = 1 / static_cast<double>(count_ - dropped);
            for (Index j = 0; j < parameters.size(); ++j) {
                total_[j] += parameters[j];
                if (parameters[j] != 0) parameters[j] = (total_[j] - early[j]) * share;
            }
        }
        if (std::has_single_bit(count_)) early_totals_.push_back(total_);
    }

private:
    std::size_t count_ = 0;
    Eigen::VectorXd total_;
    List<Eigen::VectorXd> early_totals_;
};

OCKHAM_INLINE Descent descend(DescentProblem& problem, const DescentStart& start,
                              const DescentOptions& options) {
    const bool plateau = options.schedule == Schedule::plateau;
    Limits limits = options.limits;
    limits.iterations = std::min(options.epochs, limits.iterations.value_or(options.epochs));

    Monitor monitor(limits, {}, options.progress);
    const bool measured =
        plateau || !start.stable || options.tolerance > 0 || limits.patience || limits.target_error;

    Descent result{start.parameters};
    Eigen::VectorXd current = start.parameters, candidate = current;
    SuffixAverage average;
    const double first_loss = measured ? problem.loss(current) : 0;
    require(std::isfinite(first_loss), "the loss at the start is ", first_loss,
            ", but must be finite");
    const double scale = std::abs(first_loss) + start.usual_loss;
    const auto diverged = [&](double loss) {
        return measured && !(loss - first_loss <= 10 * scale);
    };
    double step = start.step, best_loss = first_loss;
    double last_gain = first_loss;
    Index idle = 0;
    Random generator(options.seed);

    for (Index epoch = 1;; ++epoch) {
        if (options.schedule == Schedule::decaying)
            step = start.step / std::sqrt(static_cast<double>(epoch));
        double loss = problem.epoch(generator, step, current, candidate);
        if (options.average) {
            average.add(candidate);
        } else {
            candidate = current;
        }
        if (measured) loss = problem.loss(candidate);
        if (std::isnan(loss)) loss = infinity;
        if (!measured || loss < best_loss) {
            result.parameters.swap(candidate);
            best_loss = loss;
        }
        result.losses.push_back(loss);

        std::optional<StopReason> stop = monitor.record(loss);
        const double margin = options.tolerance * (std::abs(loss) + 1e-12 * scale);
        const auto epochs = static_cast<double>(epoch);
        const double slow_gain =
            epochs >= start.impatient_from ? options.tolerance * start.usual_loss * epochs / 2 : 0;
        if (!stop && !plateau && options.tolerance > 0 &&
            has_converged(result.losses, std::max(margin, slow_gain))) {
            stop = StopReason::converged;
        }
        if (plateau && loss < last_gain - margin) {
            last_gain = loss;
            idle = 0;
        } else if (plateau) {
            step *= 0.9;
            if (++idle >= limits.patience.value_or(100) && !stop) stop = StopReason::patience;
        }
        if (plateau && diverged(loss)) {
            current = result.parameters;
            average = {};
        }
        const bool failed = (stop && diverged(loss)) || (!plateau && !std::isfinite(loss));
        require(!failed, "stochastic gradient descent diverged: its loss is ", loss,
                " after epoch ", epoch, ", so the step, ", start.step, ", must be smaller");
        if (!stop) continue;
        result.stop = *stop;
        return result;
    }
}

}  // namespace ockham::detail
