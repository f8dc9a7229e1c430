#pragma once

// From a table to a descent, and from its end to a model.

#include <ockham/linear/detail/sgd_labels.hpp>
#include <ockham/linear/detail/sgd_options.hpp>
#include <ockham/linear/detail/sgd_problem.hpp>

namespace ockham {

namespace detail {

inline SgdSettings settings_of(const Sgd& learner) {
    return {learner.loss, learner.threshold.value_or(0), learner.penalty, learner.batch,
            learner.step};
}

template <Real T>
double huber_threshold(const SgdModel<T>& median, const Dataset<T>& data) {
    const Eigen::VectorX<T> residuals = data.target() - median.predict(data);
    List<WeightedValue> sizes(data.rows());
    for (Index i = 0; i < data.rows(); ++i) sizes[i] = {std::abs(residuals[i]), data.weight(i)};
    return huber_threshold(sizes);
}

template <Real T>
SgdModel<T> sgd_model(OneHotModel<T> encoding, const SgdProblem<T>& problem, Descent descent) {
    const Index cols = descent.parameters.size() - 1;
    typename LinearModel<T>::Parts parts{
        .slopes = descent.parameters.head(cols).cwiseProduct(problem.scale()) * problem.unit(),
        .centre = problem.centre(),
        .level = problem.target_centre() + descent.parameters[cols] * problem.unit()};
    parts.intercept = parts.level - parts.slopes.dot(parts.centre);
    return {{std::move(encoding), std::move(parts)}, std::move(descent.losses), descent.stop};
}

/// A model's slopes in the problem's units, and the level that keeps its mean prediction.
template <Real T>
Eigen::VectorXd warm_start(const LinearModel<T>& model, const Dataset<T>& data,
                           const OneHotModel<T>& encoding, const Dataset<T>& terms,
                           const SgdProblem<T>& problem) {
    const List<double> slopes = slopes_by_name(model, encoding);
    Eigen::VectorXd parameters(terms.cols() + 1);
    for (Index j = 0; j < terms.cols(); ++j)
        parameters[j] = slopes[j] * terms.schema().summary(j).deviation;
    parameters[terms.cols()] =
        data.with_target(model.predict(data)).target_summary().mean - problem.target_centre();
    return parameters / problem.unit();
}

template <Real T>
SgdModel<T> fit_sgd(Sgd learner, const Dataset<T>& given, const LinearModel<T>* start) {
    const DescentOptions options = checked_options(learner);
    const Dataset<T> data = training_rows(given);
    if (takes_sparse_kernel(learner, data.schema())) return fit_as_sparse(learner, data, start);
    if (learner.loss == Loss::huber && !learner.threshold) {
        const SgdModel<T> median = fit_sgd(pilot_of(learner), data, start);
        learner.threshold = huber_threshold(median, data);
        return fit_sgd<T>(learner, data, &median);
    }
    // With a penalty, a dropped level would be the one that the others shrink towards.
    OneHotModel<T> encoding = OneHot{.drop_first = learner.penalty == 0}.fit(data);
    const Dataset<T> terms = encoding.transform(data);
    SgdProblem<T> problem(terms, settings_of(learner));
    const DescentStart first{start != nullptr ? warm_start(*start, data, encoding, terms, problem)
                                              : Eigen::VectorXd::Zero(terms.cols() + 1),
                             problem.first_step(), !learner.step, problem.usual_loss()};
    return sgd_model(std::move(encoding), problem, descend(problem, first, options));
}

/// A descent over chunks, all standardised as the whole table is.
template <Real T>
class ChunkedProblem final : public DescentProblem {
public:
    ChunkedProblem(const Sgd& learner, const SgdChunks<T>& chunks)
        : chunks_(chunks),
          settings_(settings_of(learner)),
          whole_(chunks.whole),
          order_(chunks.count, 1),
          row_generator_(learner.seed, 1) {}

    Dataset<T> terms(Index which) const {
        return chunks_.encoding.transform(training_rows(chunks_.chunk(which)));
    }

    /// Unless the user gave a step, `step` is a share of each chunk's own safe one.
    double epoch(Random& generator, double step, Eigen::VectorXd& parameters,
                 Eigen::VectorXd& mean) override {
        Eigen::VectorXd chunk_mean = parameters;
        double total = 0;
        order_.shuffle(generator);
        mean.setZero();
        for (Index position = 0; position < order_.size(); ++position) {
            const Dataset<T> data = terms(order_[position]);
            SgdProblem<T> problem(data, settings_, &whole_);
            const double own = settings_.step ? step : step * problem.first_step();
            total += share(data) * problem.epoch(row_generator_, own, parameters, chunk_mean);
            mean += share(data) * chunk_mean;
            whole_.last_cost = problem.last_cost();
        }
        return total;
    }

    double loss(const Eigen::VectorXd& parameters) override {
        double total = 0;
        for (Index which = 0; which < chunks_.count; ++which) {
            const Dataset<T> data = terms(which);
            total += share(data) * SgdProblem<T>(data, settings_, &whole_).loss(parameters);
        }
        return total;
    }

private:
    double share(const Dataset<T>& data) const {
        return static_cast<double>(data.rows()) / whole_.rows;
    }

    const SgdChunks<T>& chunks_;
    SgdSettings settings_;
    SgdPopulation whole_;
    RowOrder order_;
    Random row_generator_;
};

template <Real T>
SgdModel<T> fit_sgd_chunks(const Sgd& learner, const SgdChunks<T>& chunks) {
    const DescentOptions options = checked_options(learner);
    require(!needs_sparse_kernel(learner),
            "a fit over chunks takes neither Sgd.l1 nor standardize = false");
    if (learner.loss == Loss::huber && !learner.threshold) {
        const Dataset<T> sample = training_rows(chunks.chunk(0));
        Sgd huber = learner;
        huber.threshold = huber_threshold(pilot_of(learner).fit(sample), sample);
        return fit_sgd_chunks(huber, chunks);
    }
    ChunkedProblem<T> problem(learner, chunks);
    const Dataset<T> sample = problem.terms(0);
    const SgdProblem<T> scaling(sample, settings_of(learner), &chunks.whole);
    const DescentStart first{Eigen::VectorXd::Zero(sample.cols() + 1), learner.step.value_or(1),
                             !learner.step, scaling.usual_loss()};
    return sgd_model(chunks.encoding, scaling, descend(problem, first, options));
}

}  // namespace detail

template <Real T>
SgdModel<T> Sgd::fit(const Dataset<T>& data) const {
    return detail::fit_sgd<T>(*this, data, nullptr);
}

template <Real T>
SgdModel<T> Sgd::fit(const Dataset<T>& data, const LinearModel<T>& start) const {
    return detail::fit_sgd(*this, data, &start);
}

}  // namespace ockham
