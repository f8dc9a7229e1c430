#pragma once

// Binds a learner, a criterion and data into the one function that strategies minimize. All three
// outlive the objective, and the data holds just the rows to fit.

#include <ockham/core/any_learner.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/subset/search.hpp>

namespace ockham {
namespace detail {

/// A user's own loss: a function of the data with only the subset's columns.
template <class C, class T>
concept LossOfData = std::is_invocable_r_v<double, const C&, const Dataset<T>&>;

}  // namespace detail

/// What subsets are compared by: any `Criterion`, or a function from a dataset to a loss.
template <class C, class T = double>
concept SubsetCriterion = Criterion<C, T> || detail::LossOfData<C, T>;

namespace detail {

template <Real T>
using ScorerPointer = std::shared_ptr<const SubsetScorer<T>>;

/// Whether the learner needs a column, so that the mean stands in for it on the empty subset.
template <Real T>
bool needs_columns(const ScorerPointer<T>& scorer) {
    return scorer == nullptr || !scorer->fits_no_columns();
}

/// Scores subsets one by one, on threads.
inline Objective objective_of(std::function<double(const Subset&)> score, double sign = 1) {
    return {[score = std::move(score)](const List<Subset>& subsets, const Subset& /*near*/) {
                List<double> scores(subsets.size());
                parallel_for(subsets.size(), [&](Index i) { scores[i] = score(subsets[i]); });
                return scores;
            },
            sign};
}

/// Lets `batch` go first, if it is not null. `score` turns each of its results into a score, and
/// the subsets that it gives none for are left to the objective as it was.
template <class Result, std::invocable<Result> ScoreOf>
void add_batch(Objective& objective, SubsetBatch<Result> batch, const ScoreOf& score) {
    if (!batch) return;
    objective.scores = [batch = std::move(batch), score, refit = std::move(objective.scores)](
                           const List<Subset>& subsets, const Subset& near) {
        List<std::optional<Result>> known = batch(subsets, near);
        require(known.size() == subsets.size(), "a subset scorer gave ", known.size(),
                " results for ", subsets.size(), " subsets");
        List<Subset> left;
        for (Index i = 0; i < subsets.size(); ++i) {
            if (!known[i]) left.push_back(subsets[i]);
        }
        const List<double> refitted = refit(left, near);
        List<double> scores(subsets.size());
        for (Index i = 0, next = 0; i < subsets.size(); ++i) {
            scores[i] = known[i] ? score(*std::move(known[i])) : refitted[next++];
        }
        return scores;
    };
}

using ScoreOfFit = std::function<double(const SubsetFit&)>;

/// Allows branch and bound, should the learner be least squares, given that a subset's squared
/// error is at least `repeats` times its residual sum of squares.
template <Real T>
void add_bound(Objective& objective, const ScorerPointer<T>& scorer, const Dataset<T>& data,
               const ScoreOfFit& score, Index repeats) {
    // With more columns than rows, nearly every branch fits exactly and none is cut.
    if (data.cols() >= data.rows()) return;
    const auto least_loss = [score, repeats, sign = objective.sign](const SubsetFit& fit) {
        return sign * score({fit.squared_error * static_cast<double>(repeats), fit.parameters});
    };
    objective.bound = [scorer, least_loss] {
        return ResidualBound{scorer->least_squares(), least_loss};
    };
}

template <InformationCriterion C>
ScoreOfFit information_score(const C& criterion, const Likelihood& likelihood, Index rows) {
    return [&criterion, likelihood, rows](const SubsetFit& fit) -> double {
        // With a parameter for each row, any target is fitted exactly.
        if (fit.parameters >= static_cast<double>(rows)) return infinity;
        return criterion(likelihood(fit.squared_error), fit.parameters + 1, rows);
    };
}

template <Real T, Learner<T> L, InformationCriterion C>
Objective information_objective(const L& learner, const Dataset<T>& data, const C& criterion) {
    const ScoreOfFit from_fit = information_score(criterion, Likelihood(data), data.rows());
    const auto scorer = subset_scorer_of(learner, data);
    Objective objective = objective_of([&learner, &data, from_fit, scorer](const Subset& subset) {
        if (scorer && !subset.empty()) {
            if (const std::optional<SubsetFit> fit = scorer->fit(subset)) return from_fit(*fit);
        }
        const Dataset<T> part = data.select_columns(subset);
        const auto score = [&](const auto& model) {
            return from_fit({sse(part.target(), predict_all(model, part), part.weights()),
                             parameter_count_of(model)});
        };
        return subset.empty() && needs_columns(scorer) ? score(Mean{}.fit(part))
                                                       : score(learner.fit(part));
    });
    if (scorer == nullptr) return objective;
    add_batch(objective, scorer->batch_fit(), from_fit);
    add_bound(objective, scorer, data, from_fit, 1);
    return objective;
}

/// A metric of out-of-fold predictions. Errors below the target's rounding count as none, so that
/// among exact fits the smallest wins, and not the last bit.
template <Real T, Scoring M>
class HeldOutScore {
public:
    HeldOutScore(const Dataset<T>& data, Folds partition, const M& metric)
        : held_(std::make_shared<const HeldOutTruth>(data, std::move(partition))),
          metric_(metric),
          rounding_(rounding_of<T>(data.target_summary())) {
        for (Index i = 0; i < held_->truth.size(); ++i)
            exact_.add(0, held_->truth[i] - held_->origin, held_->weight(i));
    }

    const Folds& folds() const { return held_->folds; }

    double operator()(Eigen::VectorX<T> predictions) const {
        const CrossValidation<T> validation(held_, std::move(predictions));
        if (!(validation.score(rmse) <= rounding_)) return validation.score(metric_);
        return CrossValidation<T>(held_, held_->truth.template cast<T>()).score(metric_);
    }

    /// The same from the sum of squared errors; empty if the metric needs more than that.
    ScoreOfFit from_squares() const {
        if constexpr (std::same_as<M, Metric>) {
            for (const Metric& known : {sse, mse, rmse, r2}) {
                if (metric_ != known) continue;
                return [known, exact = exact_,
                        least = rounding_ * rounding_ * exact_.weight](const SubsetFit& fit) {
                    ErrorSums sums = exact;
                    if (fit.squared_error > least) sums.squared = fit.squared_error;
                    return known.from_sums(sums);
                };
            }
        }
        return {};
    }

private:
    std::shared_ptr<const HeldOutTruth> held_;
    M metric_;
    double rounding_;
    ErrorSums exact_;
};

/// Scores all subsets on the same folds.
template <Real T, Learner<T> L, Scoring M>
Objective resampling_objective(const L& learner, const Dataset<T>& data, Folds partition,
                               const M& metric) {
    const HeldOutScore<T, M> score(data, std::move(partition), metric);
    const Folds& folds = score.folds();
    const auto scorer = subset_scorer_of(learner, data);
    const auto refit = [&learner, &data, &folds, score, scorer](const Subset& subset) {
        if (scorer && !subset.empty()) {
            if (auto predicted = scorer->out_of_fold(subset, folds))
                return score(*std::move(predicted));
        }
        const auto validate = [&]<class Used>(const Used& used) {
            return score(out_of_fold(std::span<const Used>(&used, 1), data.select_columns(subset),
                                     folds)[0]);
        };
        return subset.empty() && needs_columns(scorer) ? validate(Mean{}) : validate(learner);
    };
    Objective objective = objective_of(refit, metric.higher_is_better ? -1 : 1);
    if (scorer == nullptr) return objective;
    add_batch(objective, scorer->batch_out_of_fold(folds), score);
    const ScoreOfFit from_fit = score.from_squares();
    if (!from_fit) return objective;
    add_batch(objective, scorer->batch_fold_errors(folds), from_fit);
    // Least squares without some rows fits the others no worse than the fit to all does, so it fits
    // those rows no better. Hence a repeat that tests every row errs by at least the RSS.
    if (folds.trains_on_rest() && folds.predictions() == folds.repeats() * data.rows())
        add_bound(objective, scorer, data, from_fit, folds.repeats());
    return objective;
}

template <Real T, Learner<T> L, SubsetCriterion<T> C>
Objective make_objective(const L& learner, const Dataset<T>& data, const C& criterion) {
    if constexpr (Resampler<C, T>) {
        return resampling_objective(learner, data, criterion.partition(data), mse);
    } else if constexpr (ScoredResampler<C, T>) {
        return resampling_objective(learner, data, criterion.resampler.partition(data),
                                    criterion.metric);
    } else if constexpr (InformationCriterion<C>) {
        return information_objective(learner, data, criterion);
    } else {
        return objective_of(
            [&](const Subset& subset) { return criterion(data.select_columns(subset)); });
    }
}

}  // namespace detail
}  // namespace ockham
