#pragma once

#include <ockham/core/predictor.hpp>
#include <ockham/trees/detail/targets.hpp>
#include <ockham/trees/detail/tree_text.hpp>
#include <ockham/trees/detail/walk.hpp>
#include <ockham/trees/pruning.hpp>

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
    TreeModel(Schema columns, Parts parts)
        : Base(std::move(columns)),
          grown_{std::move(parts.tree), std::move(parts.weights), parts.sse},
          penalty_(parts.penalty),
          candidates_(std::move(parts.candidates)) {
        detail::require_valid_tree(tree(), this->schema());
        detail::require(grown_.weights.size() == grown_.size(), "a tree has ",
                        grown_.weights.size(), " weights for ", grown_.size(), " nodes");
        for (const double weight : grown_.weights) {
            detail::require(weight > 0 && std::isfinite(weight), "a tree node's weight is ", weight,
                            ", but must be finite and above 0");
        }
        detail::require(sse() >= 0, "a tree's SSE is ", sse(), ", but must be at least 0");
    }

    /// The splits and leaves.
    const DecisionTree& tree() const { return grown_.tree; }
    /// The training weight at each node.
    const std::vector<double>& weights() const { return grown_.weights; }
    /// The weighted sum of squared errors on the training rows.
    double sse() const { return grown_.sse; }
    /// The penalty that it was pruned by, if any.
    std::optional<double> penalty() const { return penalty_; }
    /// The penalties that pruning compared.
    const std::vector<PruningStep>& candidates() const { return candidates_; }
    /// The number of leaves.
    Index leaf_count() const { return tree().leaf_count(); }
    /// The most splits between the root and a leaf.
    Index depth() const { return tree().depth(); }

    /// Each column's share of the SSE that the splits remove.
    Eigen::VectorXd importance() const {
        return detail::shares_of(grown_.column_gains(this->schema().size(), leaf_unit()));
    }

    /// The subtrees that minimise SSE + penalty × leaves, from penalty 0 to the root alone.
    std::vector<PruningStep> pruning_path() const {
        return detail::CollapsePenalties(grown_).path();
    }

    /// The smallest subtree that minimises SSE + `cost` × leaves.
    TreeModel pruned(double cost) const {
        detail::require(cost >= 0, "the pruning penalty is ", cost, ", but must be at least 0");
        return subtree(detail::CollapsePenalties(grown_).prune(cost), cost);
    }

    /// The smallest subtree with the least squared error on `validation`.
    template <Real U>
    TreeModel pruned(const Dataset<U>& validation) const {
        const Dataset<U> data = detail::training_rows(validation, detail::Missing::allow);
        const detail::AsRows<T> rows =
            detail::align<T>(this->schema(), data, detail::Missing::allow);
        const double unit = leaf_unit();
        detail::NodeErrors errors(grown_, unit);
        for (Index i = 0; i < data.rows(); ++i) {
            errors.add(rows.view().data() + i * rows.view().cols(), data.target()[i] / unit,
                       data.weight(i));
        }
        return subtree(errors.prune(), std::nullopt);
    }

    /// Indented rules, with thresholds that read back exactly.
    std::string rules() const { return detail::TreeText<T>(grown_, this->schema()).rules(); }
    /// The same in Graphviz's DOT language.
    std::string graphviz() const { return detail::TreeText<T>(grown_, this->schema()).graphviz(); }

    friend std::ostream& operator<<(std::ostream& out, const TreeModel& model) {
        return out << model.rules();
    }

private:
    TreeModel subtree(detail::WeightedTree kept, std::optional<double> cost) const {
        return {this->schema(), {std::move(kept.tree), std::move(kept.weights), kept.sse, cost}};
    }

    double leaf_unit() const {
        double largest = 0;
        for (const TreeNode& node : tree().nodes) {
            if (!node.is_split) largest = std::max(largest, std::abs(node.value));
        }
        return detail::unit_near(largest);
    }

    T predict_row(const auto& row) const {
        return static_cast<T>(tree().nodes[tree().leaf_of(row)].value);
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        return detail::sum_leaves(std::span(&tree(), 1), 0, rows);
    }

    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const {
        return detail::sum_leaves(std::span(&tree(), 1), 0, rows, &this->schema());
    }

    detail::WeightedTree grown_;
    std::optional<double> penalty_;
    std::vector<PruningStep> candidates_;
};

}  // namespace ockham
