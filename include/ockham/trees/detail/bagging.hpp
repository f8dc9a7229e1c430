#pragma once

#include <ockham/trees/detail/bagger.hpp>
#include <ockham/trees/forest.hpp>

namespace ockham {

namespace detail {

/// The running mean of each row's out-of-bag predictions.
class OutOfBag {
public:
    explicit OutOfBag(const Targets& targets) : targets_(targets), rows_(targets.rows()) {}

    void add(const BaggedTree& bagged) {
        for (Index i = 0; i < bagged.unseen.size(); ++i) {
            const double error = bagged.predictions[i] - targets_.target(bagged.unseen[i]);
            Sums& row = rows_[bagged.unseen[i]];
            row = {row.trees + 1, row.predictions + bagged.predictions[i],
                   row.squared_errors + error * error};
        }
    }

    /// NaN if every tree drew the row.
    double prediction(Index i) const {
        return rows_[i].predictions / rows_[i].trees * targets_.unit();
    }

    double error() const {
        double squares = 0, weight = 0;
        for (Index i = 0; i < rows_.size(); ++i) {
            if (rows_[i].trees == 0) continue;
            squares += targets_.weight(i) * residual(i) * residual(i);
            weight += targets_.weight(i);
        }
        return squares / weight * targets_.unit() * targets_.unit();
    }

    /// The share of `error` that a forest of `trees` would keep. The mean of k trees has the
    /// squared error b² + σ² / k, so a small forest overstates it, and most where its trees vary
    /// most.
    double share_left_with(Index trees) const {
        double now = 0, then = 0;
        for (Index i = 0; i < rows_.size(); ++i) {
            const double k = rows_[i].trees;
            if (k < 2) continue;
            const double square = residual(i) * residual(i);
            const double variance = (rows_[i].squared_errors - k * square) / (k - 1);
            now += targets_.weight(i) * square;
            then +=
                targets_.weight(i) * (square - variance * (1 / k - 1 / static_cast<double>(trees)));
        }
        return then > 0 ? then / now : 1;
    }

private:
    struct Sums {
        double trees = 0, predictions = 0, squared_errors = 0;
    };

    double residual(Index i) const {
        return rows_[i].predictions / rows_[i].trees - targets_.target(i);
    }

    const Targets& targets_;
    List<Sums> rows_;
};

/// A forest that can be given more trees.
template <Real T>
class GrowingForest {
public:
    GrowingForest(ForestTable<T>& table, const Forest& options)
        : table_(table),
          watched_(options.progress || options.limits.target_error || options.limits.patience),
          plan_{Growth::checked("Forest", options.min_leaf, options.max_depth, options.max_leaves,
                                options.min_gain),
                options.row_share, options.feature_share, options.random_thresholds, options.seed},
          monitor_(options.limits, {}, options.progress),
          parts_{.gains = Eigen::VectorXd::Zero(table.data.cols())},
          out_of_bag_(table.targets) {
        require_share(options.feature_share, "Forest.feature_share");
        require_share(options.row_share, "Forest.row_share");
        if (!options.random_thresholds && !table.sorted) table.sorted.emplace(table.data);
    }

    const OutOfBag& out_of_bag() const { return out_of_bag_; }

    /// Grows trees on threads until it has `count`, or a limit stops it.
    void grow_to(Index count) {
        require(count >= 1, "Forest.trees is ", count, ", but must be at least 1");
        const Index first = std::ssize(parts_.trees);
        const auto make_worker = [&] {
            return [&, bagger = Bagger<T>(table_, plan_)](Index t) mutable {
                return bagger.grow(first + t);
            };
        };
        run_in_order(count - first, make_worker, [&](Index /*t*/, BaggedTree bagged) {
            out_of_bag_.add(bagged);
            parts_.gains += bagged.gains;
            parts_.trees.push_back(std::move(bagged.tree));
            const auto stop = monitor_.record(watched_ ? out_of_bag_.error() : not_a_number);
            parts_.stop_reason = stop.value_or(StopReason::iterations);
            return !stop;
        });
    }

    ForestModel<T> finish() && {
        const double factor = table_.targets.unit() / static_cast<double>(parts_.trees.size());
        parallel_for(std::ssize(parts_.trees),
                     [&](Index t) { scale_leaves(parts_.trees.data()[t], factor); });
        Eigen::VectorX<T> predictions(table_.data.rows());
        for (Index i = 0; i < predictions.size(); ++i)
            predictions[i] = static_cast<T>(out_of_bag_.prediction(i));
        return {
            {table_.data.schema(), std::move(parts_)}, std::move(predictions), out_of_bag_.error()};
    }

private:
    const ForestTable<T>& table_;
    bool watched_;  // whether the error is needed after each tree
    BaggingPlan plan_;
    Monitor monitor_;
    typename EnsembleModel<T>::Parts parts_;
    OutOfBag out_of_bag_;
};

}  // namespace detail

template <Real T>
ForestModel<T> Forest::fit(const Dataset<T>& given) const {
    detail::ForestTable<T> table{detail::training_rows(given, ForestModel<T>::gaps)};
    detail::GrowingForest<T> forest(table, *this);
    forest.grow_to(trees);
    return std::move(forest).finish();
}

}  // namespace ockham
