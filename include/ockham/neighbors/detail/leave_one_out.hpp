#pragma once

#include <ockham/core/detail/moments.hpp>
#include <ockham/neighbors/knn_model.hpp>
#include <ockham/prepare/scale.hpp>

namespace ockham::detail {

/// Finds each row's neighbours among the others, as a model fitted without that row would.
///
/// Leaving a row out only changes the columns' scales, and by little. So one index serves all rows:
/// a few more than k neighbours are fetched under its scales, and ranked again under the row's own.
/// If no scale shrinks by more than a factor ρ, every point not fetched is at least ρ times as far
/// as the last one fetched, which proves the answer; failing that, more are fetched.
template <Real T>
class LeftOutSearch {
public:
    /// `model` was fitted on `data` with `scaling`. Both outlive the search.
    LeftOutSearch(const KnnModel<T>& model, const Dataset<T>& data, Scaling scaling)
        : model_(model),
          data_(data),
          encoded_(model.encoding().transform(data)),
          scaling_(scaling),
          total_weight_(data.has_weights() ? data.weights().template cast<double>().sum()
                                           : static_cast<double>(data.rows())),
          counts_(data.cols()) {
        for (Index j = 0; j < data.cols(); ++j) {
            const ColumnSummary& summary = data.schema().summary(j);
            counts_[j] = List<Index>(std::max<Index>(summary.shares.size(), 3), 0);
            for (Index i = 0; i < data.rows(); ++i) ++counts_[j][class_of_value(i, j)];
        }
    }

    /// Whether the row alone has one of its levels, so that leaving it out changes the encoding.
    bool needs_refit(Index row) const {
        for (Index j = 0; j < data_.cols(); ++j) {
            if (data_.schema().column(j).categorical() && is_alone(row, j)) return true;
        }
        return false;
    }

    /// Hands `sink` the k neighbours of each row that needs no refit.
    void search(Index k, const AnswerSink& sink) const {
        const Index rows = data_.rows();
        model_.index().for_each_answer(encoded_.features(), {std::min(rows, k + k / 4 + 5)},
                                       [&](Index row, std::span<Neighbor> fetched) {
                                           if (needs_refit(row)) return;
                                           const Eigen::VectorXd scales = scales_without(row);
                                           List<Neighbor> more;
                                           while (!rank_again(row, scales, k, fetched)) {
                                               more = model_.index().search_one(
                                                   encoded_.features().row(row),
                                                   std::min(rows, 4 * std::ssize(fetched)));
                                               fetched = more;
                                           }
                                           sink(row, fetched.first(static_cast<std::size_t>(k)));
                                       });
    }

private:
    /// A level's code; or 1 for a column's lowest number, 2 for its highest and 0 for the rest.
    /// Leaving out a row that is alone in its class changes the encoding or the range.
    Index class_of_value(Index row, Index j) const {
        const double value = data_.features()(row, j);
        const ColumnSummary& summary = data_.schema().summary(j);
        if (!summary.shares.empty()) return static_cast<Index>(value);
        return value == summary.low ? 1 : (value == summary.high ? 2 : 0);
    }

    bool is_alone(Index row, Index j) const { return counts_[j][class_of_value(row, j)] == 1; }

    Eigen::VectorXd scales_without(Index row) const {
        Eigen::VectorXd scales = model_.index().options().scales;
        for (Index j = 0; j < data_.cols() && scaling_ != Scaling::none; ++j) {
            const ColumnSummary& summary = data_.schema().summary(j);
            if (!summary.shares.empty() || summary.deviation == 0) continue;
            double& scale = scales[model_.encoding().first_output(j)];
            if (scaling_ == Scaling::standard) {
                // Removing the row lowers the sum of squares, W s² (n - 1) / n, by w W / (W - w) ×
                // (x - mean)². `left` is the share of it that remains.
                const auto n = static_cast<double>(data_.rows());
                const double w = data_.weight(row), rest = total_weight_ - w;
                const double z = (data_.features()(row, j) - summary.mean) / summary.deviation;
                const double left = 1 - w / rest * z * z * n / (n - 1);
                if (left > 0.5 && rest > w) {
                    scale /=
                        std::sqrt(left * total_weight_ / rest * (n - 1) * (n - 1) / (n * (n - 2)));
                    continue;
                }
            } else if (class_of_value(row, j) == 0 || !is_alone(row, j)) {
                continue;
            }
            // The few rows that set a range, or carry so much that subtraction would lose digits.
            Eigen::VectorX<T> weights =
                data_.has_weights() ? data_.weights() : Eigen::VectorX<T>::Ones(data_.rows());
            weights[row] = 0;
            scale = scale_factor(summarize_column(data_.features().data() + j, data_.rows(),
                                                  data_.cols(), weights.data()),
                                 scaling_);
        }
        return scales;
    }

    /// Puts the row's nearest first in `fetched`, and says whether the first k are proven.
    bool rank_again(Index row, const Eigen::VectorXd& scales, Index k,
                    std::span<Neighbor> fetched) const {
        const IndexOptions& options = model_.index().options();
        const RowsView<T> points = encoded_.features();
        const double last = fetched.back().distance;
        double shrink = 1;
        for (Index j = 0; j < scales.size(); ++j) {
            if (options.scales[j] > 0) shrink = std::min(shrink, scales[j] / options.scales[j]);
        }
        const bool same_scales = scales == options.scales;
        for (Neighbor& point : fetched) {
            if (point.row == row) {
                point.distance = infinity;
            } else if (!same_scales) {
                double squares = 0, magnitudes = 0;
                for (Index j = 0; j < scales.size(); ++j) {
                    const double difference =
                        (double{points(point.row, j)} - points(row, j)) * scales[j];
                    squares += difference * difference;
                    magnitudes += std::abs(difference);
                }
                point.distance =
                    options.distance == Distance::euclidean ? std::sqrt(squares) : magnitudes;
            }
        }
        order_neighbors(fetched, options.tolerance);
        // Exact copies come in row order under any scales.
        return same_scales || last == 0 || std::ssize(fetched) == data_.rows() ||
               fetched.data()[k - 1].distance * (1 + 2 * options.tolerance) < shrink * last;
    }

    const KnnModel<T>& model_;
    const Dataset<T>& data_;
    Dataset<T> encoded_;
    Scaling scaling_;
    double total_weight_;
    List<List<Index>> counts_;  // of each column's classes of value
};

}  // namespace ockham::detail
