#pragma once

#include <ockham/core/any_learner.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/validate/resamplers.hpp>

#include <functional>

namespace ockham {

/// A named learner in a comparison.
template <Real T = double>
struct Candidate {
    /// A family's name and learner, and whether that takes missing cells.
    Candidate(std::string name, AnyLearner<T> entrant, bool takes_gaps = false)
        : family(std::move(name)), learner(std::move(entrant)), takes_missing(takes_gaps) {}

    std::string family;
    AnyLearner<T> learner;
    /// Whether it takes missing features itself, as trees do.
    bool takes_missing;
    /// A few words for people.
    std::string description;
    /// The most rows of such a table that one fit can afford; any number if this is empty.
    std::function<double(const Dataset<T>&)> affordable_rows;
    /// How many numbers the learner's own model holds, as a measure of its complexity.
    std::function<double(const AnyModel<T>&)> size;
    /// What tuning chose for the learner's own model, in a few words.
    std::function<std::string(const AnyModel<T>&)> settings;
    /// The learner that keeps the structure and settings of the given model of its own, and fits
    /// only the numbers. If this is empty, `learner` has nothing to choose.
    std::function<AnyLearner<T>(const AnyModel<T>&)> settled;

    /// The learner, behind `Impute::indicating` if `data` has gaps that it cannot take.
    AnyLearner<T> learner_for(const Dataset<T>& data) const {
        if (takes_missing || !data.schema().has_gaps()) return learner;
        return Pipeline{Impute::indicating(data.schema()), learner};
    }

    /// The `settings` of a model that `learner_for` led to; empty if it has none.
    std::string settings_of(const AnyModel<T>& model) const {
        return settings ? settings(own_model(model)) : std::string();
    }

    /// The learner's own model, inside one that `learner_for` led to.
    static const AnyModel<T>& own_model(const AnyModel<T>& model) {
        const auto* imputing =
            model.template get_if<PipelineModel<T, ImputeModel<T>, AnyModel<T>>>();
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is a part of the argument
        return imputing != nullptr ? imputing->model() : model;
    }
};

}  // namespace ockham
