#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/stats/criteria.hpp>
#include <ockham/validate/cross_validate.hpp>

namespace ockham {

/// A candidate's score under a criterion. Information criteria have a standard error of 0.
struct Score {
    double value = detail::not_a_number;
    double standard_error = 0;
};

/// A resampler with the metric to judge by, as in `ScoredBy{KFold{}, mae}`. Alone, it judges by
/// MSE.
template <class R, Scoring M = Metric>
struct ScoredBy {
    R resampler;
    M metric = mse;
};

template <class R, class M>
ScoredBy(R, M) -> ScoredBy<R, M>;

namespace detail {

template <class C, class T>
concept ScoredResampler = Resampler<decltype(C::resampler), T> && Scoring<decltype(C::metric)>;

}  // namespace detail

/// What candidates are compared by: a resampler, a `ScoredBy`, or an information criterion.
template <class C, class T = double>
concept Criterion = Resampler<C, T> || detail::ScoredResampler<C, T> || InformationCriterion<C>;

namespace detail {

/// 1 if the criterion's lower scores are better, and -1 if its higher ones are.
template <class C>
double loss_sign(const C& criterion) {
    if constexpr (requires { criterion.metric; }) {
        return criterion.metric.higher_is_better ? -1 : 1;
    } else {
        return 1;
    }
}

template <Real T, Scoring M>
List<Score> scores_of(const List<CrossValidation<T>>& all, const M& metric) {
    List<Score> scores(all.size());
    parallel_for(scores.size(), [&](Index c) {
        scores[c] = {all[c].score(metric), all[c].standard_error(metric)};
    });
    return scores;
}

/// The scores from a family's `fold_errors_all`, which needs no predictions. Nothing if that does
/// not apply, or for a metric that may read absolute errors, which it does not know.
template <Real T, Learner<T> L, Resampler<T> R, Scoring M>
std::optional<List<Score>> scores_from_sums(const List<L>& candidates, const Dataset<T>& data,
                                            const R& resampler, const M& metric) {
    if constexpr (std::same_as<M, Metric> &&
                  requires(const Folds& folds) { L::fold_errors_all(candidates, data, folds); }) {
        if (metric != mse && metric != rmse && metric != sse && metric != r2) return std::nullopt;
        const auto errors = L::fold_errors_all(candidates, data, resampler.partition(data));
        if (!errors) return std::nullopt;
        List<Score> scores;
        for (const std::vector<ErrorSums>& folds : *errors) {
            ErrorSums all;
            for (const ErrorSums& fold : folds) all.merge(fold);
            List<double> without;
            for (const ErrorSums& fold : folds)
                without.push_back(metric.from_sums(all.without(fold)));
            scores.push_back({metric.from_sums(all), std::sqrt(jackknife_variance(without))});
        }
        return scores;
    }
    return std::nullopt;
}

template <Real T, Learner<T> L, Criterion<T> C>
List<Score> score_all(const List<L>& candidates, const Dataset<T>& data, const C& criterion) {
    if constexpr (Resampler<C, T>) {
        return score_all(candidates, data, ScoredBy<C>{criterion});
    } else if constexpr (ScoredResampler<C, T>) {
        if (auto scores = scores_from_sums(candidates, data, criterion.resampler, criterion.metric))
            return *std::move(scores);
        return scores_of<T>(cross_validate_all(candidates, data, criterion.resampler),
                            criterion.metric);
    } else {
        List<Score> scores(candidates.size());
        parallel_for(scores.size(), [&](Index c) {
            scores[c].value = information(candidates[c].fit(data), data, criterion);
        });
        return scores;
    }
}

}  // namespace detail
}  // namespace ockham
