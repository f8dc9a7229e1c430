#pragma once

// What a fitted ensemble computes.

#include <ockham/trees/detail/shapley.hpp>
#include <ockham/trees/detail/sweep.hpp>
#include <ockham/trees/detail/tree_nodes.hpp>
#include <ockham/trees/detail/walk.hpp>
#include <ockham/trees/ensemble_model.hpp>

namespace ockham {

template <Real T>
EnsembleModel<T>::EnsembleModel(Schema columns, Parts given) : Base(std::move(columns)) {
    const Index cols = this->schema().size();
    if (given.gains.size() == 0) given.gains.setZero(cols);
    detail::require(std::isfinite(given.base), "an ensemble's base is ", given.base,
                    ", but must be finite");
    detail::require(
        given.gains.size() == cols && given.gains.allFinite() && (given.gains.array() >= 0).all(),
        "an ensemble needs a finite gain of at least 0 for each of its ", cols, " columns");
    parallel_for(std::ssize(given.trees), [&](Index t) {
        detail::require_valid_tree(given.trees.data()[t], this->schema());
    });
    if (auto sweep = detail::TreeSweep::of(given.trees, cols))
        sweep_ = std::make_shared<const detail::TreeSweep>(*std::move(sweep));
    parts_ = std::make_shared<const Parts>(std::move(given));
}

template <Real T>
Eigen::VectorXd EnsembleModel<T>::importance() const {
    return detail::shares_of(parts().gains);
}

template <Real T>
ShapleyValues EnsembleModel<T>::shapley_values(const Dataset<T>& data) const {
    detail::List<detail::TreeShapley> all;
    for (const DecisionTree& tree : trees()) {
        detail::require(!tree.leaf_weights.empty(),
                        "Shapley values need the weight at each leaf, which this model lacks, as "
                        "those saved by release 0.1 do: fit it again");
        detail::List<double> weights(tree.nodes.size());
        for (Index node = 0, leaf = 0; node < weights.size(); ++node) {
            if (!tree.nodes[node].is_split) weights[node] = tree.leaf_weights[leaf++];
        }
        all.emplace_back(tree, std::move(weights));
    }
    return detail::shapley_values_of<T>(
        all, base(), detail::align<T>(this->schema(), data, Missing::allow).view());
}

template <Real T>
Eigen::VectorX<T> EnsembleModel<T>::predict_rows(const RowsView<T>& rows) const {
    const bool log_link = parts().log_link;
    return sweep_ && rows.rows() >= 32 ? sweep_->sum_leaves(base(), log_link, rows)
                                       : detail::sum_leaves<T>(trees(), base(), log_link, rows);
}

}  // namespace ockham
