#pragma once

#include <ockham/trees/detail/exact_grower.hpp>
#include <ockham/trees/detail/random_grower.hpp>
#include <ockham/trees/detail/walk.hpp>

namespace ockham::detail {

/// How each tree of a forest is drawn and grown.
struct BaggingPlan {
    Growth growth;
    double row_share, feature_share;
    bool random_thresholds;
    std::uint64_t seed;
};

/// A tree with its predictions for the rows that it did not draw.
struct BaggedTree {
    DecisionTree tree = {};
    Eigen::VectorXd gains = {};
    List<Index> unseen = {};
    List<double> predictions = {};
};

/// A table as all forests on it share it.
template <Real T>
struct ForestTable {
    Dataset<T> data;
    Targets targets{data, true};
    std::optional<SortedColumns> sorted = {};  // once a forest needs it
};

/// Grows trees on bootstrap samples. A row drawn k times has k times its weight, so a sample is
/// a selection from the one sort that all trees share.
template <Real T>
class Bagger {
public:
    Bagger(const ForestTable<T>& table, const BaggingPlan& plan)
        : table_(table),
          data_(table.data),
          plan_(plan),
          sample_(data_, true),
          drawn_(data_.rows()),
          walker_(data_.features(), 0, data_.rows()),
          group_of_(data_.groups()) {
        if (group_of_.empty()) group_of_ = first_indices(data_.rows());
        List<Index> numbers(std::ranges::max(group_of_) + 1, -1);
        for (Index& group : group_of_) {  // a selection of rows may have skipped some numbers
            if (numbers[group] < 0) numbers[group] = group_count_++;
            group = numbers[group];
        }
    }

    BaggedTree grow(Index number) {
        Random generator(plan_.seed, static_cast<std::uint64_t>(number));
        // Random thresholds make the trees differ, so they can have 86% of the rows and not 63%.
        const double share = plan_.row_share * (plan_.random_thresholds ? 2 : 1);
        BaggedTree bagged{.unseen = draw_rows(share, generator)};
        WeightedTree grown =
            plan_.random_thresholds ? grow_random(generator, bagged) : grow_best(generator, bagged);
        bagged.tree = std::move(grown.tree);
        set_leaf_weights(bagged.tree, [&](Index node) { return grown.weights[node]; });
        bagged.tree.nodes.shrink_to_fit();
        bagged.predictions.resize(bagged.unseen.size());
        walker_.walk(
            bagged.tree, bagged.unseen.size(), [&](Index i) { return bagged.unseen[i]; },
            [&](Index i, const TreeNode& leaf) { bagged.predictions[i] = leaf.value; });
        return bagged;
    }

private:
    WeightedTree grow_best(Random generator, BaggedTree& bagged) {
        columns_.select(*table_.sorted, drawn_.data(), data_.rows() - bagged.unseen.size());
        ExactGrower<T> grower(data_, sample_, columns_, plan_.growth,
                              ColumnDraw(data_.cols(), plan_.feature_share, generator));
        WeightedTree grown = grower.grow();
        bagged.gains = grower.column_gains();
        return grown;
    }

    WeightedTree grow_random(Random generator, BaggedTree& bagged) {
        if (!random_) random_.emplace(data_, sample_, plan_.growth);
        List<Entry> rows;
        for (Index i = 0; i < data_.rows(); ++i) {
            if (drawn_[i] != 0) rows.push_back(static_cast<Entry>(i));
        }
        bagged.gains.setZero(data_.cols());
        return random_->grow(std::move(rows), plan_.feature_share, generator, bagged.gains);
    }

    /// Draws whole groups, or else rows, with replacement, and returns the rows left out.
    List<Index> draw_rows(double share, Random& generator) {
        List<std::uint32_t> counts(group_count_, 0);
        const Index draws =
            std::max<Index>(1, std::llround(share * static_cast<double>(group_count_)));
        for (Index i = 0; i < draws; ++i) ++counts[generator.below(group_count_)];
        List<Index> unseen(data_.rows());
        Index left_out = 0;
        for (Index i = 0; i < data_.rows(); ++i) {
            const std::uint32_t count = counts[group_of_[i]];
            sample_.set_weight(i, table_.targets.weight(i) * count);
            drawn_[i] = count > 0;
            unseen[left_out] = i;
            left_out += count == 0;
        }
        unseen.resize(left_out);
        return unseen;
    }

    const ForestTable<T>& table_;
    const Dataset<T>& data_;
    BaggingPlan plan_;
    Targets sample_;
    SortedColumns columns_;
    std::optional<RandomGrower> random_;
    Buffer<std::uint8_t> drawn_;
    Walker<T> walker_;
    List<Index> group_of_;
    Index group_count_ = 0;
};

}  // namespace ockham::detail
