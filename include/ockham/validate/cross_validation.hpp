#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/folds.hpp>
#include <ockham/stats/metrics.hpp>

#include <memory>

namespace ockham {
namespace detail {

/// What out-of-fold predictions are compared with. Many candidates can share one.
struct HeldOutTruth {
    /// `data` is what `given` partitions, and `positions` says where its rows were in the user's
    /// dataset, if any have been dropped.
    template <Real T>
    HeldOutTruth(const Dataset<T>& data, Folds given, const List<Index>& positions = {})
        : folds(std::move(given)),
          rows(folds.tested_rows()),
          truth(rows.size()),
          weights(rows.size()) {
        require(folds.rows() == data.rows(), "the folds cover ", folds.rows(),
                " rows, but the data has ", data.rows());
        for (Index i = 0; i < rows.size(); ++i) {
            truth[i] = data.target()[rows[i]];
            weights[i] = data.weight(rows[i]);
        }
        origin = describe_values(truth, weights).mean;
        label_parts(data.groups());
        if (positions.empty()) return;
        for (Index& row : rows) row = positions[row];
    }

    Folds folds;
    List<Index> rows;
    Eigen::VectorXd truth;
    Eigen::VectorXd weights;
    double origin = 0;
    /// For each prediction, the part that the jackknife leaves it out with: its fold or, where a
    /// repeat has a single fold, its group or row. Parts are numbered from 0 in each repeat.
    List<Index> parts;
    List<Index> repeat_ends;

private:
    void label_parts(const List<Index>& groups) {
        parts.resize(rows.size());
        Index end = 0;
        for (Index repeat = 0; repeat < folds.repeats(); ++repeat) {
            const Index first = folds.first_fold(repeat), last = folds.first_fold(repeat + 1);
            const Index begin = end;
            std::map<Index, Index> part_of_group;
            for (Index fold = first; fold < last; ++fold) {
                for (const Index slot : folds.slots(fold)) {
                    parts[slot] = last - first > 1 ? fold - first : slot - begin;
                    if (last - first == 1 && !groups.empty()) {
                        const Index next = std::ssize(part_of_group);
                        parts[slot] = part_of_group.emplace(groups[rows[slot]], next).first->second;
                    }
                    ++end;
                }
            }
            repeat_ends.push_back(end);
        }
    }
};

}  // namespace detail

/// The out-of-fold predictions of one learner, and their scores.
template <Real T>
class CrossValidation {
public:
    CrossValidation(std::shared_ptr<const detail::HeldOutTruth> truth, Eigen::VectorX<T> predicted)
        : held_(std::move(truth)), predictions_(std::move(predicted)) {
        detail::require(predictions_.size() == held_->rows.size(), "there are ",
                        predictions_.size(), " out-of-fold predictions for ", held_->rows.size(),
                        " tested rows");
    }

    /// One prediction for each of `rows()`, by the model that did not train on it.
    const Eigen::VectorX<T>& predictions() const { return predictions_; }
    /// The tested rows, ascending, repeat after repeat. For plain k-fold, every row once.
    const std::vector<Index>& rows() const { return held_->rows; }
    /// The target of each of `rows()`.
    const Eigen::VectorXd& truth() const { return held_->truth; }

    /// The metric over all predictions pooled, with the rows' weights.
    template <Scoring M>
    double score(const M& metric) const {
        if constexpr (std::same_as<M, Metric>) {
            ErrorSums sums;
            for (Index i = 0; i < predictions_.size(); ++i) add(sums, i);
            return metric.from_sums(sums);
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
        Index begin = 0;
        for (const Index end : held_->repeat_ends) {
            const Eigen::ArrayXd scores = scores_without_each_part(begin, end, metric);
            if (scores.size() < 2) return detail::not_a_number;
            total +=
                static_cast<double>(scores.size() - 1) * (scores - scores.mean()).square().mean();
            begin = end;
        }
        return std::sqrt(total / static_cast<double>(held_->folds.repeats()));
    }

private:
    void add(ErrorSums& sums, Index i) const {
        const double actual = held_->truth[i];
        sums.add(actual - predictions_[i], actual - held_->origin, held_->weights[i]);
    }

    template <Scoring M>
    double score_of(std::span<const Index> slots, const M& metric) const {
        const Index count = std::ssize(slots);
        Eigen::VectorXd actual(count), predicted(count), weights(count);
        for (Index i = 0; const Index slot : slots) {
            actual[i] = held_->truth[slot];
            predicted[i] = predictions_[slot];
            weights[i++] = held_->weights[slot];
        }
        return metric(actual, predicted, weights);
    }

    template <Scoring M>
    Eigen::ArrayXd scores_without_each_part(Index begin, Index end, const M& metric) const {
        const detail::List<Index>& parts = held_->parts;
        Eigen::ArrayXd scores(*std::max_element(parts.begin() + begin, parts.begin() + end) + 1);
        if (scores.size() < 2) return {};
        if constexpr (std::same_as<M, Metric>) {
            ErrorSums all;
            detail::List<ErrorSums> sums(scores.size());
            for (Index i = begin; i < end; ++i) {
                add(all, i);
                add(sums[parts[i]], i);
            }
            for (Index p = 0; p < sums.size(); ++p)
                scores[p] = metric.from_sums(all.without(sums[p]));
        } else {
            for (Index p = 0; p < scores.size(); ++p) {
                std::vector<Index> kept;
                for (Index i = begin; i < end; ++i) {
                    if (parts[i] != p) kept.push_back(i);
                }
                scores[p] = score_of(kept, metric);
            }
        }
        return scores;
    }

    std::shared_ptr<const detail::HeldOutTruth> held_;
    Eigen::VectorX<T> predictions_;
};

}  // namespace ockham
