#pragma once

// What a fitted tree computes.

#include <ockham/trees/detail/pruning.hpp>
#include <ockham/trees/detail/shapley.hpp>
#include <ockham/trees/detail/targets.hpp>
#include <ockham/trees/detail/tree_text.hpp>
#include <ockham/trees/detail/walk.hpp>
#include <ockham/trees/tree_model.hpp>

namespace ockham {

namespace detail {

template <Real T>
WeightedTree weighted_tree(const TreeModel<T>& model) {
    return {model.tree(), model.weights(), model.sse()};
}

template <Real T>
TreeModel<T> subtree(const Schema& schema, WeightedTree kept, std::optional<double> penalty) {
    return {schema, {std::move(kept.tree), std::move(kept.weights), kept.sse, penalty}};
}

/// A unit in which the squares of a tree's leaves stay within range.
inline double leaf_unit(const DecisionTree& tree) {
    double largest = 0;
    for (const TreeNode& node : tree.nodes) {
        if (!node.is_split) largest = std::max(largest, std::abs(node.value));
    }
    return unit_near(largest);
}

}  // namespace detail

template <Real T>
TreeModel<T>::TreeModel(Schema columns, Parts parts)
    : Base(std::move(columns)), parts_(std::move(parts)) {
    detail::require_valid_tree(tree(), this->schema());
    detail::require(std::ssize(weights()) == tree().nodes.size(), "a tree has ", weights().size(),
                    " weights for ", tree().nodes.size(), " nodes");
    for (const double weight : weights()) {
        detail::require(weight > 0 && std::isfinite(weight), "a tree node's weight is ", weight,
                        ", but must be finite and above 0");
    }
    detail::require(sse() >= 0, "a tree's SSE is ", sse(), ", but must be at least 0");
}

template <Real T>
Eigen::VectorXd TreeModel<T>::importance() const {
    return detail::shares_of(detail::weighted_tree(*this).column_gains(this->schema().size(),
                                                                       detail::leaf_unit(tree())));
}

template <Real T>
ShapleyValues TreeModel<T>::shapley_values(const Dataset<T>& data) const {
    detail::List<detail::TreeShapley> one;
    one.emplace_back(tree(), weights());
    return detail::shapley_values_of<T>(
        one, 0, detail::align<T>(this->schema(), data, Missing::allow).view());
}

template <Real T>
std::vector<PruningStep> TreeModel<T>::pruning_path() const {
    return detail::CollapsePenalties(detail::weighted_tree(*this)).path();
}

template <Real T>
TreeModel<T> TreeModel<T>::pruned(double cost) const {
    detail::require(cost >= 0, "the pruning penalty is ", cost, ", but must be at least 0");
    return detail::subtree<T>(
        this->schema(), detail::CollapsePenalties(detail::weighted_tree(*this)).prune(cost), cost);
}

template <Real T>
template <Real U>
TreeModel<T> TreeModel<T>::pruned(const Dataset<U>& validation) const {
    const Dataset<U> data = detail::training_rows(validation, Missing::allow);
    const detail::AsRows<T> rows = detail::align<T>(this->schema(), data, Missing::allow);
    const double unit = detail::leaf_unit(tree());
    const detail::WeightedTree grown = detail::weighted_tree(*this);
    detail::NodeErrors errors(grown, unit);
    for (Index i = 0; i < data.rows(); ++i) {
        errors.add(rows.view().data() + i * rows.view().cols(), data.target()[i] / unit,
                   data.weight(i));
    }
    return detail::subtree<T>(this->schema(), errors.prune(), std::nullopt);
}

template <Real T>
std::string TreeModel<T>::rules() const {
    return detail::TreeText<T>(detail::weighted_tree(*this), this->schema()).rules();
}

template <Real T>
std::string TreeModel<T>::graphviz() const {
    return detail::TreeText<T>(detail::weighted_tree(*this), this->schema()).graphviz();
}

template <Real T>
Eigen::VectorX<T> TreeModel<T>::predict_rows(const RowsView<T>& rows) const {
    return detail::sum_leaves(std::span(&tree(), 1), 0, false, rows);
}

template <Real T>
Eigen::VectorX<T> TreeModel<T>::check_and_predict_rows(const RowsView<T>& rows) const {
    return detail::sum_leaves(std::span(&tree(), 1), 0, false, rows, &this->schema());
}

}  // namespace ockham
