#pragma once

#include <ockham/core/detail/moments.hpp>
#include <ockham/trees/fixed_splits.hpp>

namespace ockham {

template <Real T>
TreeModel<T> FixedSplits<T>::fit(const Dataset<T>& given) const {
    const Dataset<T> data = detail::training_rows(given, TreeModel<T>::gaps);
    detail::require(data.schema().columns() == model.schema().columns(),
                    "FixedSplits needs rows with the columns and labels of its tree");
    typename TreeModel<T>::Parts parts{.tree = model.tree()};
    detail::List<TreeNode>& nodes = parts.tree.nodes;
    detail::List<detail::Moments> reached(nodes.size());
    for (Index i = 0; i < data.rows(); ++i) {
        reached[parts.tree.leaf_of(data.features().row(i))].merge(
            {.weight = data.weight(i), .offset = data.target()[i]});
    }
    detail::List<double> weights(nodes.size());
    for (Index at = nodes.size() - 1; at >= 0; --at) {
        if (nodes[at].is_split) {
            weights[at] = weights[nodes[at].left] + weights[nodes[at].left + 1];
            continue;
        }
        detail::require(reached[at].weight > 0, "no row reaches node ", at, " of the tree");
        weights[at] = reached[at].weight;
        nodes[at].value = reached[at].mean();
        parts.sse += reached[at].sum_of_squares();
    }
    parts.weights = std::move(weights);
    return {data.schema(), std::move(parts)};
}

}  // namespace ockham
