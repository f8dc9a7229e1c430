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

/// A user's loss as a `DescentProblem`.
template <RowLoss F>
struct RowLossProblem {
    const F& row_loss;
    Index rows;
    Index batch;
    Eigen::VectorXd gradient;

    double epoch(const RowOrder& order, double step, Eigen::VectorXd& parameters,
                 Eigen::VectorXd& mean) {
        Eigen::VectorXd sum(parameters.size());
        double total = 0;
        mean.setZero();
        for (Index begin = 0; begin < rows; begin += batch) {
            sum.setZero();
            for (Index i = begin; i < std::min(rows, begin + batch); ++i) {
                total += evaluate(parameters, order[i]);
                sum += gradient;
            }
            parameters -= step / static_cast<double>(batch) * sum;
            mean += parameters;
        }
        mean /= static_cast<double>(divide_up(rows, batch));
        return total / static_cast<double>(rows);
    }

    double loss(const Eigen::VectorXd& parameters) {
        double total = 0;
        for (Index row = 0; row < rows; ++row) total += evaluate(parameters, row);
        return total / static_cast<double>(rows);
    }

    double evaluate(const Eigen::VectorXd& parameters, Index row) {
        gradient.setZero();
        const double value = row_loss(parameters, row, gradient);
        require(gradient.size() == parameters.size(), "the gradient has ", gradient.size(),
                " values for ", parameters.size(), " parameters");
        return value;
    }
};

}  // namespace detail

/// Minimises the mean of `loss` over the rows 0 to `rows` - 1 by stochastic gradient descent.
template <RowLoss F>
Descent minimize_stochastic(const F& loss, Index rows, const Eigen::VectorXd& start,
                            const StochasticOptions& options = {}) {
    detail::require_descent_options(options);
    detail::require(rows >= 1, "there are ", rows, " rows, but there must be at least 1");
    detail::RowLossProblem<F> problem{loss, rows, std::min(options.batch, rows), start};

    return detail::descend(problem, detail::RowOrder(rows, 1), {start, options.step, false},
                           options);
}

}  // namespace ockham
