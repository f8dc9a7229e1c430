#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/core/random.hpp>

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
struct DescentOptions {
    /// Copies and checks them.
    template <class Options>
    explicit DescentOptions(const Options& given)
        : epochs(given.epochs),
          tolerance(given.tolerance),
          seed(given.seed),
          schedule(given.schedule),
          average(given.average),
          limits(given.limits),
          progress(given.progress) {
        require(epochs >= 1, "epochs is ", epochs, ", but must be at least 1");
        require(tolerance >= 0, "tolerance is ", tolerance, ", but must be at least 0");
        const Index batch = std::optional<Index>(given.batch).value_or(1);
        require(batch >= 1, "batch is ", batch, ", but must be at least 1");
        const double step = std::optional<double>(given.step).value_or(1);
        require(step > 0 && step < infinity, "step is ", step, ", but must be finite and above 0");
    }

    Index epochs;
    double tolerance;
    std::uint64_t seed;
    Schedule schedule;
    bool average;
    Limits limits;
    ProgressCallback progress;
};

/// What `descend` minimises: a mean of one loss for each row.
class DescentProblem {
public:
    virtual ~DescentProblem() = default;

    /// Steps through the rows in a random order, and returns the mean loss that it met. It leaves
    /// the last iterate in `parameters`, and the mean of the iterates in `mean`.
    virtual double epoch(Random& generator, double step, Eigen::VectorXd& parameters,
                         Eigen::VectorXd& mean) = 0;
    virtual double loss(const Eigen::VectorXd& parameters) = 0;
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
    /// From this epoch on, a run has also converged once an epoch gains less than the tolerance
    /// times `usual_loss`. With as many parameters as rows, the loss falls towards 0 without end.
    double impatient_from = infinity;
};

/// The one loop of stochastic gradient descent: schedules, averaging and stopping.
Descent descend(DescentProblem& problem, const DescentStart& start, const DescentOptions& options);

}  // namespace detail
}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/numeric/detail/descent_loop.hpp>
#endif
