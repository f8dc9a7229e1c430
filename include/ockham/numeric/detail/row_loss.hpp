#pragma once

#include <ockham/numeric/detail/row_order.hpp>
#include <ockham/numeric/stochastic.hpp>

namespace ockham::detail {

/// A user's loss as a `DescentProblem`.
class RowLossProblem final : public DescentProblem {
public:
    RowLossProblem(const AnyRowLoss& row_loss, Index rows, Index batch, Index parameters)
        : row_loss_(row_loss),
          order_(rows, 1),
          batch_(std::min(batch, rows)),
          gradient_(parameters) {}

    double epoch(Random& generator, double step, Eigen::VectorXd& parameters,
                 Eigen::VectorXd& mean) override {
        const Index rows = order_.size();
        Eigen::VectorXd sum(parameters.size());
        double total = 0;
        order_.shuffle(generator);
        mean.setZero();
        for (Index begin = 0; begin < rows; begin += batch_) {
            sum.setZero();
            for (Index i = begin; i < std::min(rows, begin + batch_); ++i) {
                total += evaluate(parameters, order_[i]);
                sum += gradient_;
            }
            parameters -= step / static_cast<double>(batch_) * sum;
            mean += parameters;
        }
        mean /= static_cast<double>(divide_up(rows, batch_));
        return total / static_cast<double>(rows);
    }

    double loss(const Eigen::VectorXd& parameters) override {
        double total = 0;
        for (Index row = 0; row < order_.size(); ++row) total += evaluate(parameters, row);
        return total / static_cast<double>(order_.size());
    }

private:
    double evaluate(const Eigen::VectorXd& parameters, Index row) {
        gradient_.setZero();
        const double value = row_loss_(parameters, row, gradient_);
        require(gradient_.size() == parameters.size(), "the gradient has ", gradient_.size(),
                " values for ", parameters.size(), " parameters");
        return value;
    }

    const AnyRowLoss& row_loss_;
    RowOrder order_;
    Index batch_;
    Eigen::VectorXd gradient_;
};

OCKHAM_INLINE Descent minimize_rows(const AnyRowLoss& loss, Index rows,
                                    const Eigen::VectorXd& start,
                                    const StochasticOptions& options) {
    const DescentOptions checked(options);
    require(rows >= 1, "there are ", rows, " rows, but there must be at least 1");
    RowLossProblem problem(loss, rows, options.batch, start.size());
    return descend(problem, {start, options.step, false}, checked);
}

}  // namespace ockham::detail
