#pragma once

#include <ockham/trees/detail/exact_grower.hpp>
#include <ockham/trees/detail/walk.hpp>
#include <ockham/trees/forest.hpp>

namespace ockham {

namespace detail {

/// A tree with its predictions for the rows that it did not draw.
struct BaggedTree {
    DecisionTree tree = {};
    Eigen::VectorXd gains = {};
    List<Index> unseen = {};
    List<double> predictions = {};
};

/// Grows trees on bootstrap samples. A row drawn k times has k times its weight, so a sample is
/// a selection from the one sort that all trees share.
template <Real T>
class Bagger {
public:
    Bagger(const Dataset<T>& data, const Targets& targets, const SortedColumns& sorted)
        : data_(data),
          targets_(targets),
          sorted_(sorted),
          sample_(data, true),
          drawn_(data.rows()),
          walker_(data.features(), 0, data.rows()),
          group_of_(data.groups()) {
        if (group_of_.empty()) group_of_ = first_indices(data.rows());
        List<Index> numbers(std::ranges::max(group_of_) + 1, -1);
        for (Index& group : group_of_) {  // a selection of rows may have skipped some numbers
            if (numbers[group] < 0) numbers[group] = group_count_++;
            group = numbers[group];
        }
    }

    BaggedTree grow(const Growth& growth, double row_share, double feature_share,
                    Random generator) {
        BaggedTree bagged{.unseen = draw_rows(row_share, generator)};
        columns_.select(sorted_, drawn_.data(), data_.rows() - bagged.unseen.size());
        const ColumnDraw draw(data_.cols(), feature_share, generator);
        ExactGrower<T> grower(data_, sample_, columns_, growth, draw);
        bagged.tree = grower.grow().tree;
        bagged.gains = grower.column_gains();
        bagged.tree.nodes.shrink_to_fit();
        bagged.predictions.resize(bagged.unseen.size());
        walker_.walk(
            bagged.tree, bagged.unseen.size(), [&](Index i) { return bagged.unseen[i]; },
            [&](Index i, const TreeNode& leaf) { bagged.predictions[i] = leaf.value; });
        return bagged;
    }

private:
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
            sample_.set_weight(i, targets_.weight(i) * count);
            drawn_[i] = count > 0;
            unseen[left_out] = i;
            left_out += count == 0;
        }
        unseen.resize(left_out);
        return unseen;
    }

    const Dataset<T>& data_;
    const Targets& targets_;
    const SortedColumns& sorted_;
    Targets sample_;
    SortedColumns columns_;
    Buffer<std::uint8_t> drawn_;
    Walker<T> walker_;
    List<Index> group_of_;
    Index group_count_ = 0;
};

/// The running mean of each row's out-of-bag predictions.
class OutOfBag {
public:
    explicit OutOfBag(const Targets& targets)
        : targets_(targets), sums_(Eigen::ArrayXd::Zero(targets.rows())), counts_(sums_) {}

    void add(const BaggedTree& bagged) {
        for (Index i = 0; i < bagged.unseen.size(); ++i) {
            sums_[bagged.unseen[i]] += bagged.predictions[i];
            ++counts_[bagged.unseen[i]];
        }
    }

    Eigen::VectorXd predictions() const { return sums_ / counts_ * targets_.unit(); }

    double error() const {
        double squares = 0, weight = 0;
        for (Index i = 0; i < sums_.size(); ++i) {
            if (counts_[i] == 0) continue;
            const double residual = sums_[i] / counts_[i] - targets_.target(i);
            squares += targets_.weight(i) * residual * residual;
            weight += targets_.weight(i);
        }
        return squares / weight * targets_.unit() * targets_.unit();
    }

private:
    const Targets& targets_;
    Eigen::ArrayXd sums_, counts_;
};

}  // namespace detail

template <Real T>
ForestModel<T> Forest::fit(const Dataset<T>& given) const {
    detail::require(trees >= 1, "Forest.trees is ", trees, ", but must be at least 1");
    detail::require_share(feature_share, "Forest.feature_share");
    detail::require_share(row_share, "Forest.row_share");
    const detail::Growth growth =
        detail::Growth::checked("Forest", min_leaf, max_depth, max_leaves, min_gain);
    detail::Monitor monitor(limits, {}, progress);
    const Dataset<T> data = detail::training_rows(given, ForestModel<T>::gaps);
    const detail::Targets targets(data, true);
    const detail::SortedColumns sorted(data);

    typename EnsembleModel<T>::Parts parts{.gains = Eigen::VectorXd::Zero(data.cols())};
    detail::OutOfBag out_of_bag(targets);
    const bool watched = progress || limits.target_error || limits.patience;
    const auto make_worker = [&] {
        return [&, bagger = detail::Bagger<T>(data, targets, sorted)](Index t) mutable {
            return bagger.grow(growth, row_share, feature_share,
                               Random(seed, static_cast<std::uint64_t>(t)));
        };
    };
    detail::run_in_order(trees, make_worker, [&](Index /*t*/, detail::BaggedTree bagged) {
        out_of_bag.add(bagged);
        parts.gains += bagged.gains;
        parts.trees.push_back(std::move(bagged.tree));
        const auto stop = monitor.record(watched ? out_of_bag.error() : detail::not_a_number);
        parts.stop_reason = stop.value_or(StopReason::iterations);
        return !stop;
    });
    const double factor = targets.unit() / static_cast<double>(parts.trees.size());
    parallel_for(std::ssize(parts.trees),
                 [&](Index t) { detail::scale_leaves(parts.trees.data()[t], factor); });
    return {
        {data.schema(), std::move(parts)}, out_of_bag.predictions().cast<T>(), out_of_bag.error()};
}

}  // namespace ockham
