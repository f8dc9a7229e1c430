#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/detail/linalg/row_order.hpp>

#include <algorithm>

namespace ockham {

/// How the step changes from epoch to epoch.
enum class Schedule {
    decaying,  ///< step / √epoch.
    constant,
    /// Cuts the step by 0.9 after each epoch without a gain of more than the tolerance, and stops
    /// after `limits.patience` (100) such epochs in a row.
    plateau
};

/// The end of a stochastic descent.
struct Descent {
    /// The parameters with the lowest measured loss; if no loss was measured, the last.
    Eigen::VectorXd parameters = {};
    /// The mean loss after each epoch. A run with nothing to decide from it (tolerance 0, and a
    /// step that cannot diverge) saves that pass, and gives the mean loss met during the epoch.
    std::vector<double> losses = {};
    StopReason stop = StopReason::converged;
};

namespace detail {

/// The options that `Sgd` and `StochasticOptions` share, under the same names.
template <class Options>
void require_descent_options(const Options& options) {
    require(options.epochs >= 1, "epochs is ", options.epochs, ", but must be at least 1");
    require(options.tolerance >= 0, "tolerance is ", options.tolerance, ", but must be at least 0");
    const Index batch = std::optional<Index>(options.batch).value_or(1);
    require(batch >= 1, "batch is ", batch, ", but must be at least 1");
    const double step = std::optional<double>(options.step).value_or(1);
    require(step > 0 && step < infinity, "step is ", step, ", but must be finite and above 0");
}

/// What `descend` minimises: a mean of one loss for each row.
template <class P>
concept DescentProblem = requires(P& problem, const RowOrder& order, Eigen::VectorXd& parameters) {
    /// Steps through the rows, leaves the mean of the iterates in the last argument, and returns
    /// the mean loss that it met.
    { problem.epoch(order, 0.1, parameters, parameters) } -> std::same_as<double>;
    { problem.loss(parameters) } -> std::same_as<double>;
};

/// What the loop needs to know of a problem before it starts.
struct DescentStart {
    Eigen::VectorXd parameters;
    double step;
    /// Whether the step is proven not to diverge.
    bool stable;
    /// A typical size of the loss, against which divergence is judged when the starting loss
    /// happens to be near 0.
    double usual_loss = 0;
};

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
    /// Adds an epoch, and returns the average.
    Eigen::VectorXd with(const Eigen::VectorXd& parameters) {
        if (++count_ == 1) total_.setZero(parameters.size());
        total_ += parameters;
        if (std::has_single_bit(count_)) early_totals_.push_back(total_);
        if (count_ == 1) return parameters;
        const std::size_t dropped = std::bit_floor(std::max<std::size_t>(count_ / 3, 1));
        return (total_ - early_totals_[std::countr_zero(dropped)]) /
               static_cast<double>(count_ - dropped);
    }

private:
    std::size_t count_ = 0;
    Eigen::VectorXd total_;
    List<Eigen::VectorXd> early_totals_;
};

/// The one loop of stochastic gradient descent: schedules, averaging and stopping.
template <DescentProblem Problem, class Options>
Descent descend(Problem& problem, RowOrder order, const DescentStart& start,
                const Options& options) {
    const bool plateau = options.schedule == Schedule::plateau;
    Limits limits = options.limits;
    limits.iterations = std::min(options.epochs, limits.iterations.value_or(options.epochs));

    Monitor monitor(limits, {}, options.progress);
    const bool measured =
        plateau || !start.stable || options.tolerance > 0 || limits.patience || limits.target_error;

    Descent result{start.parameters};
    Eigen::VectorXd current = start.parameters, epoch_mean = current;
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
        order.shuffle(generator);
        double loss = problem.epoch(order, step, current, epoch_mean);
        const Eigen::VectorXd candidate = options.average ? average.with(epoch_mean) : current;
        if (measured) loss = problem.loss(candidate);
        if (std::isnan(loss)) loss = infinity;
        if (!measured || loss < best_loss) {
            result.parameters = candidate;
            best_loss = loss;
        }
        result.losses.push_back(loss);

        std::optional<StopReason> stop = monitor.record(loss);
        const double margin = options.tolerance * (std::abs(loss) + 1e-12 * scale);
        if (!stop && !plateau && options.tolerance > 0 && has_converged(result.losses, margin)) {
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

}  // namespace detail
}  // namespace ockham
