#pragma once

#include <ockham/numeric/descent.hpp>

namespace ockham {

/// The options of `minimize_stochastic`. All but the step mean what they do in `Sgd`.
struct StochasticOptions {
    Index epochs = 10'000;
    double tolerance = 1e-5;
    std::uint64_t seed = 0;
    /// What the gradient is multiplied by at first, in the problem's own units.
    double step = 0.01;
    /// The default finds a workable step by itself, when the first is too large.
    Schedule schedule = Schedule::plateau;
    bool average = false;
    Index batch = 1;
    Limits limits = {};
    ProgressCallback progress = {};
};

/// `loss(parameters, row, gradient)` returns one row's loss, and sets its gradient.
template <class F>
concept RowLoss =
    std::is_invocable_r_v<double, const F&, const Eigen::VectorXd&, Index, Eigen::VectorXd&>;

namespace detail {

using AnyRowLoss = std::function<double(const Eigen::VectorXd&, Index, Eigen::VectorXd&)>;

Descent minimize_rows(const AnyRowLoss& loss, Index rows, const Eigen::VectorXd& start,
                      const StochasticOptions& options);

}  // namespace detail

/// Minimises the mean of `loss` over the rows 0 to `rows` - 1 by stochastic gradient descent.
template <RowLoss F>
Descent minimize_stochastic(const F& loss, Index rows, const Eigen::VectorXd& start,
                            const StochasticOptions& options = {}) {
    return detail::minimize_rows(std::cref(loss), rows, start, options);
}

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/numeric/detail/row_loss.hpp>
#endif
