#pragma once

// Trees in as few bits as exported C can read them from.

#include <ockham/core/error.hpp>
#include <ockham/trees/decision_tree.hpp>

#include <bit>
#include <map>
#include <span>

namespace ockham::detail {

/// The bits that hold any number up to `most`.
constexpr int bits_for(Index most) {
    return 64 - std::countl_zero(static_cast<std::uint64_t>(most));
}

/// Records of `width` bits, end to end with the lowest bit first. A reader takes the same number of
/// bytes for each, so a few more follow the last.
inline List<Index> packed_bits(const List<std::uint64_t>& records, int width) {
    const std::int64_t total = std::int64_t{records.size()} * width;
    require(width <= 57 && total < std::int64_t{1} << 32, "the trees are too large to export as C");
    List<Index> bytes(static_cast<Index>(total / 8) + (width + 14) / 8);
    for (std::int64_t at = 0; const std::uint64_t record : records) {
        auto byte = static_cast<Index>(at / 8);
        for (std::uint64_t rest = record << at % 8; rest != 0; rest >>= 8)
            bytes[byte++] |= static_cast<Index>(rest & 255);
        at += width;
    }
    return bytes;
}

/// Numbers each distinct value in the order in which it is first seen.
template <class Value>
struct Distinct {
    List<Value> values = {};
    std::map<Value, Index> positions = {};

    Index position_of(const Value& value) {
        const auto [known, added] = positions.try_emplace(value, values.size());
        if (added) values.push_back(value);
        return known->second;
    }
};

/// Trees with no pointers. Splits and leaves are each in preorder, so the number of leaves on a
/// split's left locates both of its children. Each column's thresholds or sets are listed once.
struct PackedTrees {
    struct Split {
        Index left_leaves, missing_right, column, test;
    };

    List<Index> leaf_counts;
    List<Split> splits;
    List<double> leaves;
    List<Distinct<double>> thresholds;
    List<Distinct<LevelSet>> sets;

    PackedTrees(std::span<const DecisionTree> trees, Index cols) : thresholds(cols), sets(cols) {
        for (const DecisionTree& tree : trees) {
            const List<TreeNode>& nodes = tree.nodes;
            List<Index> below(nodes.size(), 1);
            for (Index i = nodes.size() - 1; i >= 0; --i) {
                if (nodes[i].is_split) below[i] = below[nodes[i].left] + below[nodes[i].left + 1];
            }
            leaf_counts.push_back(below[0]);
            for (List<Index> waiting(1, 0); !waiting.empty();) {
                const TreeNode& node = nodes[waiting.back()];
                waiting.pop_back();
                if (!node.is_split) {
                    leaves.push_back(node.value);
                    continue;
                }
                const Index left = node.left, j = node.column;
                splits.push_back({below[left], node.missing_right, j,
                                  node.categorical ? sets[j].position_of(tree.levels(node))
                                                   : thresholds[j].position_of(node.value)});
                waiting.push_back(left + 1);
                waiting.push_back(left);
            }
        }
    }
};

}  // namespace ockham::detail
