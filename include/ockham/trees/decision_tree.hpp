#pragma once

#include <ockham/core/schema.hpp>

#include <compare>
#include <cstdint>

namespace ockham {

/// One node in 16 bytes. A leaf is its own left child, so a row that has arrived can keep
/// stepping, and a batch of rows needs no branch.
struct TreeNode {
    /// A leaf's prediction; the threshold of a numeric split, at or below which rows go left; or
    /// the position of a categorical split's set in `DecisionTree::level_sets`.
    double value = 0;
    /// The left child. The right one follows it, and both follow their parent.
    std::uint32_t left = 0;
    std::uint32_t is_split : 1 = 0;
    std::uint32_t missing_right : 1 = 0;
    std::uint32_t categorical : 1 = 0;
    std::uint32_t column : 29 = 0;

    /// The leaf at `position` in its tree.
    static TreeNode leaf(Index position, double prediction) {
        return {.value = prediction, .left = static_cast<std::uint32_t>(position)};
    }

    bool operator==(const TreeNode&) const = default;
};

/// The level codes that a categorical split sends left. Copies share the codes.
class LevelSet {
public:
    /// From codes in any order.
    explicit LevelSet(std::vector<Index> level_codes = {}) {
        if (level_codes.empty()) return;
        std::sort(level_codes.begin(), level_codes.end());
        detail::require(level_codes[0] >= 0, "a level code is ", level_codes[0],
                        ", but must be at least 0");
        const Index words = level_codes.back() / 64 + 1;
        detail::List<std::uint64_t> bits(words > 1 && words <= 4 * std::ssize(level_codes) ? words
                                                                                           : 0);
        for (const Index code : level_codes) {
            if (code < 64) first_codes_ |= std::uint64_t{1} << code;
            if (!bits.empty()) bits[code / 64] |= std::uint64_t{1} << code % 64;
        }
        all_ = std::make_shared<const Codes>(Codes{std::move(level_codes), std::move(bits)});
    }

    /// The codes, ascending.
    const std::vector<Index>& codes() const {
        static const std::vector<Index> none;
        return all_ ? all_->sorted : none;
    }

    /// Whether rows of this level go left.
    bool contains(Index code) const {
        if (code < 64) return (first_codes_ >> code & 1) != 0;
        if (!all_ || code > all_->sorted.back()) return false;
        return all_->bits.empty()
                   ? std::binary_search(all_->sorted.begin(), all_->sorted.end(), code)
                   : (all_->bits[code / 64] >> code % 64 & 1) != 0;
    }

    std::strong_ordering operator<=>(const LevelSet& other) const {
        if (first_codes_ != other.first_codes_) return first_codes_ <=> other.first_codes_;
        return all_ == other.all_ ? std::strong_ordering::equal : codes() <=> other.codes();
    }
    bool operator==(const LevelSet& other) const { return std::is_eq(*this <=> other); }

private:
    struct Codes {
        std::vector<Index> sorted;
        detail::List<std::uint64_t> bits;  // empty if the codes are all below 64, or too sparse
    };

    std::uint64_t first_codes_ = 0;
    std::shared_ptr<const Codes> all_;  // null if there are none
};

/// The splits and leaves of one tree, as single trees, forests and boosting all hold them.
struct DecisionTree {
    /// The root comes first.
    detail::List<TreeNode> nodes = {};
    detail::List<LevelSet> level_sets = {};
    /// In an ensemble, the training weight at each leaf, in the nodes' order and in any unit. Only
    /// Shapley values need them.
    detail::List<float> leaf_weights = {};

    /// The number of leaves.
    Index leaf_count() const { return (nodes.size() + 1) / 2; }

    /// The most splits between the root and a leaf.
    Index depth() const {
        detail::List<Index> depths(nodes.size(), 0);
        for (Index i = 0; i < nodes.size(); ++i) {
            const Index left = nodes[i].left;
            if (nodes[i].is_split) depths[left] = depths[left + 1] = depths[i] + 1;
        }
        return depths.empty() ? 0 : std::ranges::max(depths);
    }

    /// The set of a categorical split.
    const LevelSet& levels(const TreeNode& node) const {
        return level_sets[static_cast<Index>(node.value)];
    }

    /// Where a row goes from `node`, given its cell in the node's column.
    std::uint32_t next(const TreeNode& node, double cell) const {
        const bool missing = std::isnan(cell);
        bool right = cell > node.value;
        if (node.categorical) [[unlikely]] {
            right = !missing && !levels(node).contains(static_cast<Index>(cell));
        }
        return node.left + ((right | (missing & node.missing_right)) & node.is_split);
    }

    /// The leaf of a row whose cells are `row(j)`.
    template <std::invocable<Index> Row>
    Index leaf_of(const Row& row) const {
        Index at = 0;
        while (nodes[at].is_split) at = next(nodes[at], row(Index{nodes[at].column}));
        return at;
    }

    bool operator==(const DecisionTree&) const = default;
};

}  // namespace ockham
