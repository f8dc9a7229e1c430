#pragma once

#include <ockham/core/predictor.hpp>
#include <ockham/trees/decision_tree.hpp>
#include <ockham/trees/pruning_step.hpp>
#include <ockham/trees/shapley_values.hpp>

#include <ostream>

namespace ockham {

/// A regression tree: each leaf predicts the mean of its training rows.
template <Real T>
class TreeModel : public Predictor<TreeModel<T>, T, detail::Missing::allow> {
    using Base = Predictor<TreeModel, T, detail::Missing::allow>;
    friend Base;

public:
    struct Parts {
        DecisionTree tree = {};
        /// The training weight at each node: its number of rows, if they were unweighted.
        std::vector<double> weights = {};
        /// The training SSE.
        double sse = 0;
        /// The penalty that it was pruned at, if any.
        std::optional<double> penalty = {};
        /// The path of the tree before pruning with its scores, if cross-validation chose from it.
        std::vector<PruningStep> candidates = {};
    };

    /// Checks that the nodes make one tree over these columns.
    TreeModel(Schema columns, Parts parts);

    /// The splits and leaves.
    const DecisionTree& tree() const { return parts_.tree; }
    /// The training weight at each node.
    const std::vector<double>& weights() const { return parts_.weights; }
    /// The weighted sum of squared errors on the training rows.
    double sse() const { return parts_.sse; }
    /// The penalty that it was pruned by, if any.
    std::optional<double> penalty() const { return parts_.penalty; }
    /// The penalties that pruning compared.
    const std::vector<PruningStep>& candidates() const { return parts_.candidates; }
    /// The number of leaves.
    Index leaf_count() const { return tree().leaf_count(); }
    /// The most splits between the root and a leaf.
    Index depth() const { return tree().depth(); }

    /// Each column's share of the SSE that the splits remove.
    Eigen::VectorXd importance() const;
    /// Each column's exact part in each row's prediction.
    ShapleyValues shapley_values(const Dataset<T>& data) const;

    /// The subtrees that minimise SSE + penalty × leaves, from penalty 0 to the root alone.
    std::vector<PruningStep> pruning_path() const;

    /// The smallest subtree that minimises SSE + `cost` × leaves.
    TreeModel pruned(double cost) const;

    /// The smallest subtree with the least squared error on `validation`.
    template <Real U>
    TreeModel pruned(const Dataset<U>& validation) const;

    /// Indented rules, with thresholds that read back exactly.
    std::string rules() const;
    /// The same in Graphviz's DOT language.
    std::string graphviz() const;

    friend std::ostream& operator<<(std::ostream& out, const TreeModel& model) {
        return out << model.rules();
    }

    /// As in `Predictor`: its predictions move in jumps.
    static std::string without_gradient() { return "a tree"; }

private:
    T predict_row(const auto& row) const {
        return static_cast<T>(tree().nodes[tree().leaf_of(row)].value);
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const;

    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const;

    Parts parts_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/tree_queries.hpp>
#endif
