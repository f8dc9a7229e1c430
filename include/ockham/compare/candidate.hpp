#pragma once

#include <ockham/core/any_learner.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {

/// A named learner in a comparison.
template <Real T = double>
struct Candidate {
    std::string family;
    AnyLearner<T> learner;
    /// Whether it takes missing features itself, as trees do.
    bool takes_missing = false;

    /// The learner, behind `Impute` if `data` has gaps that it cannot take.
    AnyLearner<T> learner_for(const Dataset<T>& data) const {
        const auto has_gaps = [](const ColumnSummary& summary) { return summary.missing > 0; };
        if (takes_missing || std::ranges::none_of(data.schema().summaries(), has_gaps)) {
            return learner;
        }
        return Pipeline{Impute{}, learner};
    }

    /// The learner's own model, inside one that `learner_for` led to.
    static const AnyModel<T>& own_model(const AnyModel<T>& model) {
        const auto* imputing =
            model.template get_if<PipelineModel<T, ImputeModel<T>, AnyModel<T>>>();
        return imputing != nullptr ? imputing->model() : model;
    }
};

/// K-fold that makes do with fewer folds on a table with too few rows, groups or times for them.
struct UpToKFold {
    Index folds = 5;
    std::uint64_t seed = 0;

    template <Real T>
    Folds partition(const Dataset<T>& data) const {
        const detail::Units units(data);
        const Index most = std::max<Index>(2, units.size() - (units.timed() ? 1 : 0));
        return KFold{.folds = std::min(folds, most), .seed = seed}.partition(data);
    }
};

}  // namespace ockham
