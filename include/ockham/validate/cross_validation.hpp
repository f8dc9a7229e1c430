#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/folds.hpp>
#include <ockham/stats/metrics.hpp>

#include <memory>

namespace ockham {
namespace detail {

/// What out-of-fold predictions are compared with. Many candidates can share one.
class HeldOutTruth {
public:
    /// `data` is what `given` partitions, and `positions` says where its rows were in the user's
    /// dataset, if any have been dropped.
    template <Real T>
    HeldOutTruth(const Dataset<T>& data, Folds given, List<Index> positions = {});

    double weight(Index i) const { return weights.size() > 0 ? weights[i] : 1; }

    /// The user's row of each prediction.
    List<Index> rows() const;

    /// Calls `visit(slots)` for each set of a repeat's predictions that the jackknife leaves out in
    /// turn: its folds or, if it has only one, that fold's groups or rows.
    void for_each_part(Index repeat,
                       const std::function<void(std::span<const Index>)>& visit) const;

    Folds folds;
    Eigen::VectorXd truth;
    Eigen::VectorXd weights;  // empty if the rows have none
    double origin = 0;

private:
    List<Index> positions_;
    List<Index> groups_;
};

}  // namespace detail

/// The out-of-fold predictions of one learner, and their scores.
template <Real T>
class CrossValidation {
public:
    /// Pairs predictions with the truth of the tested rows.
    CrossValidation(std::shared_ptr<const detail::HeldOutTruth> truth, Eigen::VectorX<T> predicted)
        : held_(std::move(truth)), predictions_(std::move(predicted)) {
        detail::require(predictions_.size() == held_->truth.size(), "there are ",
                        predictions_.size(), " out-of-fold predictions for ", held_->truth.size(),
                        " tested rows");
    }

    /// One prediction for each of `rows()`, by the model that did not train on it.
    const Eigen::VectorX<T>& predictions() const { return predictions_; }
    /// The tested rows, ascending, repeat after repeat. For plain k-fold, every row once.
    std::vector<Index> rows() const { return held_->rows(); }
    /// The target of each of `rows()`.
    const Eigen::VectorXd& truth() const { return held_->truth; }

    /// The metric over all predictions pooled, with the rows' weights.
    template <Scoring M>
    double score(const M& metric) const {
        if constexpr (std::same_as<M, Metric>) {
            return metric.from_sums(sums_between(metric, 0, predictions_.size()));
        } else {
            return score_of(detail::first_indices(predictions_.size()), metric);
        }
    }

    /// The metric within each fold.
    template <Scoring M>
    Eigen::VectorXd fold_scores(const M& metric) const {
        Eigen::VectorXd scores(held_->folds.size());
        for (Index f = 0; f < scores.size(); ++f)
            scores[f] = score_of(held_->folds.slots(f), metric);
        return scores;
    }

    /// The standard error of `score`, by the jackknife over folds, or over the rows or groups of a
    /// hold-out. For a mean over equal folds that is the deviation of the fold scores over the root
    /// of their number; unlike that, it also exists for R² under leave-one-out. Repeats reuse the
    /// same rows, so their variances are averaged and the error does not shrink with their number.
    template <Scoring M>
    double standard_error(const M& metric) const {
        double total = 0;
        for (Index repeat = 0; repeat < held_->folds.repeats(); ++repeat)
            total += detail::jackknife_variance(scores_without_each_part(repeat, metric));
        return std::sqrt(total / static_cast<double>(held_->folds.repeats()));
    }

private:
    ErrorSums sums_between(const Metric& metric, Index first, Index last) const {
        const double* weights = held_->weights.size() > 0 ? held_->weights.data() + first : nullptr;
        return detail::error_sums(metric, held_->truth.data() + first, predictions_.data() + first,
                                  weights, last - first, held_->origin);
    }

    template <Scoring M>
    double score_of(std::span<const Index> slots, const M& metric) const {
        const Index count = std::ssize(slots);
        Eigen::VectorXd actual(count), predicted(count), weights(count);
        for (Index i = 0; const Index slot : slots) {
            actual[i] = held_->truth[slot];
            predicted[i] = predictions_[slot];
            weights[i++] = held_->weight(slot);
        }
        return metric(actual, predicted, weights);
    }

    template <Scoring M>
    detail::List<double> scores_without_each_part(Index repeat, const M& metric) const {
        using Slots = std::span<const Index>;
        // A repeat's predictions are consecutive.
        Index first = 0, last = 0;
        for (Index fold = 0; fold < held_->folds.first_fold(repeat + 1); ++fold) {
            last += std::ssize(held_->folds.slots(fold));
            if (fold < held_->folds.first_fold(repeat)) first = last;
        }
        [[maybe_unused]] ErrorSums all;
        if constexpr (std::same_as<M, Metric>) all = sums_between(metric, first, last);
        detail::List<double> scores;
        held_->for_each_part(repeat, [&](Slots left_out) {
            if (std::ssize(left_out) == last - first) return;
            if constexpr (std::same_as<M, Metric>) {
                ErrorSums part;
                for (const Index i : left_out) {
                    const double actual = held_->truth[i];
                    part.add(metric.error(actual, predictions_[i]), actual - held_->origin,
                             held_->weight(i));
                }
                scores.push_back(metric.from_sums(all.without(part)));
            } else {
                std::vector<Index> kept;
                for (Index slot = first; slot < last; ++slot) {
                    if (!std::ranges::binary_search(left_out, slot)) kept.push_back(slot);
                }
                scores.push_back(score_of(kept, metric));
            }
        });
        return scores;
    }

    std::shared_ptr<const detail::HeldOutTruth> held_;
    Eigen::VectorX<T> predictions_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/validate/detail/held_out_truth.hpp>
#endif
