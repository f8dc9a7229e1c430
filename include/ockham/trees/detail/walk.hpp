#pragma once

// One row's way down a tree is a chain of dependent loads and unpredictable branches. Stepping
// many rows in turn, without branches, overlaps the chains (Asadi, Lin and de Vries, 2014).

#include <ockham/core/detail/inputs.hpp>
#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/trees/decision_tree.hpp>

namespace ockham::detail {

/// Sends batches of rows down trees.
template <Real T>
class Walker {
public:
    /// For rows from `begin` up to `end`.
    Walker(const RowsView<T>& rows, Index begin, Index end)
        : cells_(rows.data()),
          cols_(rows.cols()),
          complete_(all_finite(cells_ + begin * cols_, (end - begin) * cols_)) {}

    /// Whether all of their cells are finite.
    bool complete() const { return complete_; }

    /// Calls `arrive(i, leaf)` with the leaf node of row `row_at(i)`, for each i below `count`.
    template <std::invocable<Index> RowAt, std::invocable<Index, const TreeNode&> Arrive>
    void walk(const DecisionTree& tree, Index count, RowAt row_at, Arrive arrive) const {
        if (tree.nodes.size() == 1) {
            for (Index i = 0; i < count; ++i) arrive(i, tree.nodes[0]);
            return;
        }
        const auto walk_by = [&](auto step) {
            walk_in_step(tree.nodes.data(), count, row_at, step, arrive);
        };
        if (complete_ && tree.level_sets.empty()) {
            walk_by([](const TreeNode& node, const T* row) -> std::uint32_t {
                return node.left + ((row[node.column] > node.value) & node.is_split);
            });
        } else {
            walk_by([&tree](const TreeNode& node, const T* row) {
                return tree.next(node, row[node.column]);
            });
        }
    }

private:
    /// Twelve rows step together until the last has arrived.
    [[OCKHAM_FLATTEN]] void walk_in_step(const TreeNode* nodes, Index count, auto row_at, auto step,
                                         auto arrive) const {
        constexpr int lanes = 12;
        for (Index first = 0; first < count; first += lanes) {
            const T* rows[lanes];
            const TreeNode* at[lanes];
            unrolled<lanes>([&](int k) {
                rows[k] = cells_ + row_at(std::min(first + k, count - 1)) * cols_;
                at[k] = nodes;
            });
            for (unsigned moving = 1; moving != 0;) {
                moving = 0;
                unrolled<lanes>([&](int k) { at[k] = nodes + step(*at[k], rows[k]); });
                unrolled<lanes>([&](int k) {
                    at[k] = nodes + step(*at[k], rows[k]);
                    moving |= at[k]->is_split;
                });
            }
            unrolled<lanes>([&](int k) {
                if (first + k < count) arrive(first + k, *at[k]);
            });
        }
    }

    const T* cells_;
    Index cols_;
    bool complete_;
};

/// base + the sum of each row's leaves, or with `log_link` its exponential. Every way to predict
/// adds them in the trees' order. With `unchecked` columns, it refuses bad cells on the way.
template <Real T>
Eigen::VectorX<T> sum_leaves(std::span<const DecisionTree> trees, double base, bool log_link,
                             const RowsView<T>& rows, const Schema* unchecked = nullptr) {
    // Large trees are worth loading only for many rows; else the rows should stay in the cache.
    const bool reload = trees.size() > 1 && trees[0].nodes.size() > 1024;
    const Index share = round_up(divide_up(rows.rows(), available_threads()), 8);
    const Index most = rows_per_chunk(rows.cols()) * (reload ? 8 : 1) / 2;
    auto predictions = allocate<Eigen::VectorX<T>>(rows.rows());
    const Index least = trees.size() > 1 ? 32 : 1024;
    parallel_chunks(
        rows.rows(), std::max(least, std::min(share, most)), [&](Index begin, Index end) {
            const Walker<T> walker(rows, begin, end);
            if (unchecked != nullptr && (unchecked->has_categories() || !walker.complete())) {
                require_valid_rows<T>(*unchecked,
                                      {rows.data() + begin * rows.cols(), end - begin, rows.cols()},
                                      Missing::allow, begin);
            }
            List<double> sums(end - begin, base);
            for (const DecisionTree& tree : trees) {
                walker.walk(
                    tree, end - begin, [begin](Index i) { return begin + i; },
                    [out = sums.data()](Index i, const TreeNode& leaf) { out[i] += leaf.value; });
            }
            for (Index i = 0; i < sums.size(); ++i)
                predictions[begin + i] = static_cast<T>(log_link ? std::exp(sums[i]) : sums[i]);
        });
    return predictions;
}

}  // namespace ockham::detail
