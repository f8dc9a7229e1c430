#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/core/predictor.hpp>
#include <ockham/trees/decision_tree.hpp>
#include <ockham/trees/shapley_values.hpp>

namespace ockham {
namespace detail {
class TreeSweep;
}  // namespace detail

/// A constant plus one leaf from each of many trees. Copies share the trees.
template <Real T>
class EnsembleModel : public Predictor<EnsembleModel<T>, T, detail::Missing::allow> {
    using Base = Predictor<EnsembleModel, T, detail::Missing::allow>;
    friend Base;

public:
    struct Parts {
        double base = 0;
        /// Their leaves are already shrunk, or divided by the number of trees.
        std::vector<DecisionTree> trees = {};
        /// The total gain of the splits on each column, in any unit. It may be left out.
        Eigen::VectorXd gains = {};
        StopReason stop_reason = StopReason::iterations;
        /// Whether the sum is the logarithm of the prediction.
        bool log_link = false;
    };

    /// Checks that each tree is one, over these columns.
    EnsembleModel(Schema columns, Parts given);

    /// What the model was made from.
    const Parts& parts() const { return *parts_; }
    /// What the leaves are added to.
    double base() const { return parts().base; }
    /// In the order in which they are added.
    const std::vector<DecisionTree>& trees() const { return parts().trees; }
    /// Why no more trees were added.
    StopReason stop_reason() const { return parts().stop_reason; }
    /// Each column's share of the gain of all splits.
    Eigen::VectorXd importance() const;
    /// Each column's exact part in each row's prediction, or under a log link in its logarithm.
    ShapleyValues shapley_values(const Dataset<T>& data) const;

    /// As in `Predictor`: its predictions move in jumps.
    static std::string without_gradient() { return "a forest or boosted trees"; }

private:
    T predict_row(const auto& row) const {
        double sum = base();
        for (const DecisionTree& tree : trees()) sum += tree.nodes[tree.leaf_of(row)].value;
        return static_cast<T>(parts().log_link ? std::exp(sum) : sum);
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const;

    std::shared_ptr<const Parts> parts_;
    std::shared_ptr<const detail::TreeSweep> sweep_;  // null unless the trees suit it
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/ensemble_queries.hpp>
#endif
