#pragma once

#include <ockham/core/any_learner.hpp>
#include <ockham/stats/metrics.hpp>

#include <functional>

namespace ockham {

/// A named learner in a comparison.
template <Real T = double>
struct Candidate {
    /// A family's name and learner, and whether that takes missing cells.
    Candidate(std::string name, AnyLearner<T> entrant, bool takes_nan = false)
        : family(std::move(name)), learner(std::move(entrant)), takes_missing(takes_nan) {}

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
    /// The learner that tunes itself for a metric other than RMSE. If this is empty, `learner`
    /// serves all.
    std::function<AnyLearner<T>(const Metric&)> tuned_for;
    /// Whether it stands for a blend of the other candidates, which a comparison then makes from
    /// their out-of-fold predictions.
    bool blends = false;

    /// The same family, tuned for `metric` if it can be.
    Candidate judged_by(const Metric& metric) const;
    /// The same family inside a restrained `OnLogScale`, which takes these arguments.
    Candidate on_log_scale(const Metric& metric = rmse, std::optional<double> factor = {}) const;

    /// The learner, behind `Impute::indicating` if `data` has missing values that it cannot take.
    AnyLearner<T> learner_for(const Dataset<T>& data) const;

    /// The `settings` of a model that `learner_for` led to; empty if it has none.
    std::string settings_of(const AnyModel<T>& model) const {
        return settings ? settings(own_model(model)) : std::string();
    }

    /// The family's own model, inside the imputation and the log scale of one that `learner_for`
    /// led to.
    static const AnyModel<T>& own_model(const AnyModel<T>& model);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/compare/detail/wrapping.hpp>
#endif
