#pragma once

#include <ockham/core/subset_scorer.hpp>
#include <ockham/core/ties.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/neighbors/detail/distance_passes.hpp>
#include <ockham/neighbors/knn_model.hpp>
#include <ockham/prepare/scale.hpp>

namespace ockham::detail {

/// The options of `Knn` that its predictions depend on.
struct KnnSettings {
    Index k;
    Weighting weighting;
    Scaling scaling;
    Distance distance;
};

/// The out-of-fold predictions of k-NN for all subsets that add one numeric column to a base.
///
/// Their distances share the base's part, so that is summed once a query, and a candidate costs two
/// vector passes over the training rows and no index. The passes only shortlist: what they leave is
/// measured in double and ranked as `Knn` ranks it.
template <Real T>
class KnnSubsets {
public:
    /// `folds` outlives this.
    KnnSubsets(const KnnSettings& learner, const Dataset<T>& data, const Folds& folds)
        : learner_(learner), data_(training_rows(data)), folds_(folds), summaries_(folds.size()) {
        parallel_for(folds.size(), [&](Index fold) {
            summaries_[fold] = data.select_rows(folds.train(fold)).schema().summaries();
        });
    }

    /// Whether folds are large enough to repay packing their rows, and k is well below
    /// `DistancePasses::groups`, as its bound on the k-th distance needs.
    static bool suits(const KnnSettings& learner, const Folds& folds) {
        if (learner.k < 1 || learner.k > 24 || folds.predictions() < 8 * folds.size()) return false;
        for (Index fold = 0; fold < folds.size(); ++fold) {
            if (std::ssize(folds.train(fold)) < learner.k) return false;
        }
        return true;
    }

    /// The predictions of each subset, or nothing where an index is the better way.
    List<std::optional<Eigen::VectorX<T>>> predict(const std::vector<Subset>& subsets,
                                                   const Subset& base) const {
        List<std::optional<Eigen::VectorX<T>>> predictions(std::ssize(subsets));
        const auto numeric = [&](Index j) { return !data_.schema().column(j).categorical(); };
        // In few dimensions, a tree beats a pass over many rows.
        if (data_.rows() > 5000 * (std::ssize(base) + 1)) return predictions;
        Batch batch{base, std::ssize(base)};
        for (Index s = 0; s < predictions.size(); ++s) {
            const Subset& subset = subsets.data()[s];
            if (subset.size() != base.size() + 1 || !std::ranges::includes(subset, base) ||
                !std::ranges::all_of(subset, numeric)) {
                continue;
            }
            batch.columns.push_back(*std::ranges::mismatch(subset, base).in1);
            batch.outputs.push_back(&predictions[s]);
            predictions[s].emplace(folds_.predictions());
        }
        batch.too_many_ties = List<std::atomic<bool>>(batch.outputs.size());
        for (Index fold = 0; fold < folds_.size() && !batch.outputs.empty(); ++fold) {
            const Packed packed = pack(batch, fold);
            parallel_chunks(std::ssize(folds_.test(fold)), 32, [&](Index begin, Index end) {
                predict_rows(batch, packed, fold, begin, end);
            });
        }
        for (Index c = 0; c < batch.outputs.size(); ++c) {
            if (batch.too_many_ties[c]) batch.outputs[c]->reset();
        }
        return predictions;
    }

private:
    static constexpr Index longest_shortlist = 128;

    struct Batch {
        List<Index> columns;  // the base's, then one for each candidate
        Index shared;
        List<std::optional<Eigen::VectorX<T>>*> outputs = {};
        List<std::atomic<bool>> too_many_ties = {};
    };

    /// A fold's training rows in the batch's columns, as floats of magnitude at most 1.
    struct Packed {
        List<Index> rows;
        Eigen::MatrixXf cells = {};
        List<double> scales = {};  // those of `Knn`
        List<double> lows = {};
        double shrink = 1;
    };

    Packed pack(const Batch& batch, Index fold) const {
        Packed packed{folds_.train(fold)};
        double widest = 0;
        for (const Index j : batch.columns) {
            const ColumnSummary& all = data_.schema().summary(j);
            packed.scales.push_back(scale_factor(summaries_[fold][j], learner_.scaling));
            packed.lows.push_back(all.low);
            widest = std::max(widest, (all.high - all.low) * packed.scales.back());
        }
        if (widest > 0) packed.shrink = 1 / widest;
        packed.cells.setZero(round_up(packed.rows.size(), DistancePasses::groups),
                             batch.columns.size());
        for (Index i = 0; i < packed.rows.size(); ++i) {
            for (Index c = 0; c < batch.columns.size(); ++c)
                packed.cells(i, c) = cell(batch, packed, packed.rows[i], c);
        }
        return packed;
    }

    float cell(const Batch& batch, const Packed& packed, Index row, Index c) const {
        const double value = data_.features()(row, batch.columns[c]);
        return static_cast<float>((value - packed.lows[c]) * packed.scales[c] * packed.shrink);
    }

    void predict_rows(Batch& batch, const Packed& packed, Index fold, Index begin,
                      Index end) const {
        const Index padded = packed.cells.rows();
        const bool squared = learner_.distance == Distance::euclidean;
        Eigen::VectorXf base(padded), keys(padded);
        std::array<Neighbor, longest_shortlist> found;
        for (Index i = begin; i < end; ++i) {
            const Index row = folds_.test(fold).data()[i];
            const auto add = [&](Index c, float* to) {
                const auto pass = [&]<class Kernel>(Kernel /*kernel*/) {
                    return dispatch<Kernel>(base.data(), &packed.cells(0, c),
                                            cell(batch, packed, row, c), padded, learner_.k, to);
                };
                return squared ? pass(DistancePasses::Add<Distance::euclidean>{})
                               : pass(DistancePasses::Add<Distance::manhattan>{});
            };
            base.setZero();
            base.tail(padded - packed.rows.size())
                .setConstant(std::numeric_limits<float>::infinity());
            for (Index c = 0; c < batch.shared; ++c) add(c, base.data());
            for (Index c = 0; c < batch.outputs.size(); ++c) {
                if (batch.too_many_ties[c]) continue;
                const float limit =
                    with_rounding_margin(add(batch.shared + c, keys.data()), batch.shared + 1);
                const Index count = dispatch<DistancePasses::Collect>(
                    keys.data(), padded, limit, longest_shortlist, found.data());
                if (count < learner_.k) {
                    batch.too_many_ties[c] = true;
                } else {
                    (**batch.outputs[c])[folds_.slots(fold).data()[i]] = average(
                        batch, packed, row, batch.shared + c, {found.data(), found.data() + count});
                }
            }
        }
    }

    /// The largest key that a row can have if it is truly nearer than one with `key`. Each of the
    /// `terms` differences of floats up to 1 is within 2^-23 of the true one, and their sum rounds
    /// once for each.
    float with_rounding_margin(float key, Index terms) const {
        const float slack = 0x1p-21F * static_cast<float>(terms);
        if (learner_.distance != Distance::euclidean) return key * (1 + slack) + slack;
        const float distance = std::sqrt(key) * (1 + slack) + slack;
        return distance * distance;
    }

    /// The prediction for `row` from a shortlist of packed rows, on the base and column `added`.
    T average(const Batch& batch, const Packed& packed, Index row, Index added,
              std::span<Neighbor> shortlist) const {
        const bool squared = learner_.distance == Distance::euclidean;
        const RowsView<T> x = data_.features();
        for (Neighbor& point : shortlist) {
            point.row = packed.rows[point.row];
            const auto part = [&](Index c) {
                const Index j = batch.columns[c];
                const double difference =
                    (double{x(point.row, j)} - x(row, j)) * packed.scales[c] * packed.shrink;
                return squared ? difference * difference : std::abs(difference);
            };
            double key = part(added);
            for (Index c = 0; c < batch.shared; ++c) key += part(c);
            point.distance = squared ? std::sqrt(key) : key;
        }
        order_neighbors(shortlist, tie_tolerance);
        return average_targets(shortlist.first(static_cast<std::size_t>(learner_.k)),
                               learner_.weighting, data_.target(), data_.weights());
    }

    KnnSettings learner_;
    Dataset<T> data_;
    const Folds& folds_;
    List<List<ColumnSummary>> summaries_;  // of each fold's training rows
};

/// What `Knn::subset_scorer` returns.
template <Real T>
class KnnScorer final : public SubsetScorer<T> {
public:
    KnnScorer(Dataset<T> data, const KnnSettings& learner)
        : data_(std::move(data)), learner_(learner) {}

    SubsetBatch<Eigen::VectorX<T>> batch_out_of_fold(const Folds& folds) const override {
        if (!KnnSubsets<T>::suits(learner_, folds)) return {};
        return std::bind_front(&KnnSubsets<T>::predict,
                               std::make_shared<const KnnSubsets<T>>(learner_, data_, folds));
    }

private:
    Dataset<T> data_;
    KnnSettings learner_;
};

}  // namespace ockham::detail
