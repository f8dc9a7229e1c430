#pragma once

#include <ockham/linear/detail/factor_basis.hpp>
#include <ockham/linear/sgd.hpp>

namespace ockham {

/// A table that can be had a chunk at a time, again and again, such as `ShuffledRows`. Chunks have
/// the columns and levels of `summary()`. Each should be a random sample, or a descent would follow
/// the chunk at hand.
template <class R>
concept ChunkedRows = requires(const R& rows, Index which) {
    { rows.summary() } -> std::convertible_to<const TableSummary&>;
    { rows.chunks() } -> std::same_as<Index>;
    { rows.chunk(which) } -> std::same_as<Dataset<typename R::Scalar>>;
};

namespace detail {

/// A `DescentProblem` whose "rows" are chunks, all standardised as the whole table is.
template <class R>
class ChunkedSgd {
    using T = typename R::Scalar;

public:
    static SgdModel<T> fit(Sgd learner, const R& rows) {
        learner.require_options();
        require(rows.summary().rows > 0, "there are no rows to fit");
        if (learner.loss == Loss::huber && !learner.threshold) {
            const Dataset<T> sample = training_rows(rows.chunk(0));
            learner.threshold = Sgd::threshold_of(learner.pilot<T>(sample, nullptr), sample);
        }
        ChunkedSgd problem(learner, rows);
        const Dataset<T> sample = problem.terms(0);
        const SgdProblem<T> scaling(sample, learner.settings<T>(), &problem.whole_);
        const DescentStart first{Eigen::VectorXd::Zero(sample.cols() + 1), learner.step.value_or(1),
                                 !learner.step, scaling.usual_loss()};
        return Sgd::model_of(problem.encoding_, scaling,
                             descend(problem, RowOrder(rows.chunks(), 1), first, learner));
    }

    /// Unless the user gave a step, `step` is a share of each chunk's own safe one.
    double epoch(const RowOrder& order, double step, Eigen::VectorXd& parameters,
                 Eigen::VectorXd& mean) {
        Eigen::VectorXd chunk_mean = parameters;
        double total = 0;
        mean.setZero();
        for (Index position = 0; position < order.size(); ++position) {
            const Dataset<T> data = terms(order[position]);
            SgdProblem<T> problem(data, learner_.settings<T>(), &whole_);
            RowOrder rows = row_order(data);
            rows.shuffle(generator_);
            const double own = learner_.step ? step : step * problem.first_step();
            total += share(data) * problem.epoch(rows, own, parameters, chunk_mean);
            mean += share(data) * chunk_mean;
            whole_.last_cost = problem.last_cost();
        }
        return total;
    }

    double loss(const Eigen::VectorXd& parameters) {
        double total = 0;
        for (Index which = 0; which < rows_.chunks(); ++which) {
            const Dataset<T> data = terms(which);
            total +=
                share(data) * SgdProblem<T>(data, learner_.settings<T>(), &whole_).loss(parameters);
        }
        return total;
    }

private:
    ChunkedSgd(const Sgd& learner, const R& rows)
        : learner_(learner),
          rows_(rows),
          encoding_(rows.summary().schema, learner.penalty == 0),
          generator_(learner.seed, 1) {
        const TableSummary& table = rows.summary();
        const auto count = static_cast<double>(table.rows);
        whole_ = {encoded_summaries(encoding_, table.rows), table.target, count,
                  table.weight / count};
    }

    Dataset<T> terms(Index which) const {
        return encoding_.transform(training_rows(rows_.chunk(which)));
    }
    double share(const Dataset<T>& data) const {
        return static_cast<double>(data.rows()) / whole_.rows;
    }

    const Sgd& learner_;
    const R& rows_;
    OneHotModel<T> encoding_;
    SgdPopulation whole_;
    Random generator_;
};

}  // namespace detail

/// Trains over chunks, with every option of `Sgd`. An epoch visits each chunk, in a random order.
template <ChunkedRows R>
SgdModel<typename R::Scalar> fit_chunks(const Sgd& learner, const R& rows) {
    return detail::ChunkedSgd<R>::fit(learner, rows);
}

}  // namespace ockham
