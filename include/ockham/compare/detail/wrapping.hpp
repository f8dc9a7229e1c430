#pragma once

// What a comparison puts around a family's learner.

#include <ockham/compare/candidate.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/validate/log_scale.hpp>

namespace ockham {

template <Real T>
Candidate<T> Candidate<T>::judged_by(const Metric& metric) const {
    Candidate tuned = *this;
    if (tuned_for && metric != rmse) tuned.learner = tuned_for(metric);
    return tuned;
}

template <Real T>
Candidate<T> Candidate<T>::on_log_scale(const Metric& metric, std::optional<double> factor) const {
    // A relative error of the target is, nearly, an absolute error of its logarithm.
    Candidate logged = judged_by(metric == mae || metric == mape ? mae : rmse);
    logged.learner = OnLogScale{logged.learner, metric, factor, 0, true};
    logged.tuned_for = nullptr;
    if (settled) {
        logged.settled = [inner = settled, metric,
                          factor](const AnyModel<T>& model) -> AnyLearner<T> {
            return OnLogScale{inner(model), metric, factor, 0, true};
        };
    }
    return logged;
}

template <Real T>
AnyLearner<T> Candidate<T>::learner_for(const Dataset<T>& data) const {
    if (takes_missing || !data.schema().has_gaps()) return learner;
    return Pipeline{Impute::indicating(data.schema()), learner};
}

template <Real T>
const AnyModel<T>& Candidate<T>::own_model(const AnyModel<T>& model) {
    const auto* imputing = model.template get_if<PipelineModel<T, ImputeModel<T>, AnyModel<T>>>();
    const AnyModel<T>& filled = imputing != nullptr ? imputing->model() : model;
    const auto* logged = filled.template get_if<LogScaleModel<T>>();
    return logged != nullptr ? logged->model() : filled;
}

}  // namespace ockham
