#pragma once

// Binds a learner, a criterion and data into the one function that strategies minimize.

#include <ockham/core/any_learner.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/subset/linear_fits.hpp>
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

/// The learner if it is a `Wanted`, even inside an `AnyLearner`; or else null.
template <class Wanted, class L>
const Wanted* learner_as(const L& learner) {
    if constexpr (std::same_as<L, Wanted>) {
        return &learner;
    } else if constexpr (requires { learner.template get_if<Wanted>(); }) {
        return learner.template get_if<Wanted>();
    } else {
        return nullptr;
    }
}

template <class L>
inline constexpr bool is_any_learner = false;
template <Real T>
inline constexpr bool is_any_learner<AnyLearner<T>> = true;

/// Whether `L` can turn out to be a `Wanted`. If not, that one's shortcuts are never compiled.
template <class L, class Wanted>
concept MayBe = std::same_as<L, Wanted> || is_any_learner<L>;

/// Whether the mean stands in for the learner on `subset`. Few learners can fit no columns.
template <class L>
bool uses_mean(const L& learner, const Subset& subset) {
    return subset.empty() && learner_as<LeastSquares>(learner) == nullptr;
}

/// Scores the subsets on threads: by `from_fit` where `fits` has an answer, and else by `refit`.
inline decltype(Objective::scores) batch_scores(
    std::function<double(const Subset&)> refit, std::shared_ptr<LinearFits> fits = nullptr,
    std::function<double(const SubsetFit&)> from_fit = {}) {
    return [refit = std::move(refit), fits = std::move(fits), from_fit = std::move(from_fit)](
               const List<Subset>& subsets, const Subset& near) {
        const auto known =
            fits ? fits->fit(subsets, near) : List<std::optional<SubsetFit>>(subsets.size());
        List<double> scores(subsets.size());
        List<Index> left;
        for (Index i = 0; i < subsets.size(); ++i) {
            if (known[i]) scores[i] = from_fit(*known[i]);
            if (!known[i]) left.push_back(i);
        }
        parallel_for(left.size(), [&](Index i) { scores[left[i]] = refit(subsets[left[i]]); });
        return scores;
    };
}

/// Gives `objective` its bound. With more terms than rows nearly every branch fits exactly, so
/// there is none.
template <Real T>
void bound_by_residuals(Objective& objective, const Dataset<T>& data, bool intercept,
                        std::function<double(const SubsetFit&)> least_loss) {
    if (data.cols() >= data.rows()) return;
    objective.bound = [&data, intercept, least_loss = std::move(least_loss)] {
        std::shared_ptr<const LinearFits> fits = LinearFits::of(data, intercept, nullptr);
        return fits ? std::make_shared<const ResidualBound>(
                          ResidualBound{fits, intercept, least_loss})
                    : nullptr;
    };
}

/// Scores subsets by an information criterion. The arguments outlive the result, as below.
template <Real T, Learner<T> L, InformationCriterion C>
Objective information_objective(const L& learner, const Dataset<T>& data, const C& criterion) {
    const auto from_fit = [&criterion, likelihood = Likelihood(data),
                           rows = data.rows()](const SubsetFit& fit) {
        // With a parameter for each row, any target is fitted exactly.
        if (fit.parameters >= static_cast<double>(rows)) return infinity;
        return static_cast<double>(
            criterion(likelihood(fit.squared_error), fit.parameters + 1, rows));
    };
    const auto refit = [&learner, &data, from_fit,
                        scorer = subset_scorer_of(learner, data)](const Subset& subset) {
        if (scorer && !subset.empty()) {
            if (const std::optional<SubsetFit> fit = scorer->fit(subset)) return from_fit(*fit);
        }
        const Dataset<T> part = data.select_columns(subset);
        const auto score = [&](const auto& model) {
            return from_fit({sse(part.target(), predict_all(model, part), part.weights()),
                             parameter_count_of(model)});
        };
        return uses_mean(learner, subset) ? score(Mean{}.fit(part)) : score(learner.fit(part));
    };
    Objective objective{batch_scores(refit)};
    if constexpr (MayBe<L, LeastSquares>) {
        if (const auto* linear = learner_as<LeastSquares>(learner)) {
            objective.scores =
                batch_scores(refit, LinearFits::of(data, linear->intercept, nullptr), from_fit);
            bound_by_residuals(objective, data, linear->intercept, from_fit);
        }
    }
    return objective;
}

/// The metric as one of the library's that need only squared errors, or null.
template <Scoring M>
const Metric* as_squared_metric(const M& metric) {
    if constexpr (std::same_as<M, Metric>) {
        for (const Metric* known : {&sse, &mse, &rmse, &r2}) {
            if (metric.from_sums == known->from_sums) return &metric;
        }
    }
    return nullptr;
}

/// Scores subsets by their out-of-fold predictions, on the same folds for all.
template <Real T, Learner<T> L, Scoring M>
Objective resampling_objective(const L& learner, const Dataset<T>& data, Folds partition,
                               const M& metric) {
    const auto held = std::make_shared<const HeldOutTruth>(data, std::move(partition));
    const Folds& folds = held->folds;
    ErrorSums exact;
    for (Index i = 0; i < held->truth.size(); ++i)
        exact.add(0, held->truth[i] - held->origin, held->weights[i]);
    // Errors below the target's rounding count as none, so that the smallest exact fit wins.
    const ColumnSummary& y = data.target_summary();
    const double rounding = 8 * std::numeric_limits<T>::epsilon() * std::max(-y.low, y.high);

    const auto refit = [&learner, &data, metric, held, rounding,
                        scorer = subset_scorer_of(learner, data)](const Subset& subset) {
        std::optional<Eigen::VectorX<T>> predicted;
        if (scorer && !subset.empty()) predicted = scorer->out_of_fold(subset, held->folds);
        if (!predicted) {
            const auto predict = [&]<class Used>(const Used& used) {
                return out_of_fold(std::span<const Used>(&used, 1), data.select_columns(subset),
                                   held->folds);
            };
            predicted = (uses_mean(learner, subset) ? predict(Mean{}) : predict(learner)).col(0);
        }
        const CrossValidation<T> validation(held, *std::move(predicted));
        if (!(validation.score(rmse) <= rounding)) return validation.score(metric);
        return CrossValidation<T>(held, held->truth.template cast<T>()).score(metric);
    };
    Objective objective{batch_scores(refit), metric.higher_is_better ? -1.0 : 1.0};
    if constexpr (MayBe<L, LeastSquares>) {
        const auto* linear = learner_as<LeastSquares>(learner);
        if (linear == nullptr || as_squared_metric(metric) == nullptr) return objective;
        const auto from_fit = [squared = *as_squared_metric(metric), exact,
                               rounding](const SubsetFit& fit) {
            ErrorSums sums = exact;
            if (fit.squared_error > rounding * rounding * sums.weight)
                sums.squared = fit.squared_error;
            return squared.from_sums(sums);
        };
        objective.scores =
            batch_scores(refit, LinearFits::of(data, linear->intercept, &folds), from_fit);
        // A fit without some rows is no worse on the others than the fit to all, so it is no better
        // on those rows: each repeat's squared errors are at least the residual squares.
        if (folds.trains_on_rest() && folds.predictions() == folds.repeats() * folds.rows()) {
            bound_by_residuals(
                objective, data, linear->intercept,
                [from_fit, sign = objective.sign, repeats = folds.repeats()](const SubsetFit& fit) {
                    return sign * from_fit({fit.squared_error * static_cast<double>(repeats), 0});
                });
        }
    }
    return objective;
}

/// `data` holds the rows to fit. It, the learner and the criterion outlive the result.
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
        return {batch_scores(
            [&](const Subset& subset) { return criterion(data.select_columns(subset)); })};
    }
}

}  // namespace detail
}  // namespace ockham
