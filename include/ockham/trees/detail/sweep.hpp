#pragma once

// Prediction for ensembles of small trees. Each cell is first replaced by one byte, its rank among
// the column's thresholds. One vector instruction then applies a split to 32 rows, so applying
// every split to every row is faster than following each row's own path.

#include <ockham/core/detail/inputs.hpp>
#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/trees/decision_tree.hpp>
#include <ockham/trees/detail/thresholds.hpp>

#include <map>
#include <optional>
#include <span>

namespace ockham::detail {

/// One split. The rows at its node move to the left child, or to the right one if their code is
/// above the cut. The words are the node, the left child and the cut, each repeated in four bytes,
/// and then the offset of the strip: the codes of one column for a block of rows.
using SplitStep = std::array<std::uint32_t, 4>;

struct ApplySplitsKernel {
    static constexpr Index block = 128;

    /// Fills a vector with one of a step's words. GCC would insert a scalar lane by lane.
    template <int Word, class V>
    [[OCKHAM_ALWAYS_INLINE]] static void broadcast(V& to, const Pack<std::uint32_t, 4>& words) {
        [&]<int... K>(std::integer_sequence<int, K...>) OCKHAM_INLINE_LAMBDA {
            to = OCKHAM_BITS_AS(OCKHAM_SHUFFLE(words, words, (K * 0 + Word)...), V);
        }(std::make_integer_sequence<int, sizeof(V) / 4>{});
    }

    /// Adds a tree's leaf to the sum of each row of a block.
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(std::span<const SplitStep> steps, const double* values,
                                             const std::uint8_t* strips, double* sums) {
        using Codes = Pack<std::int8_t, Bytes>;
        constexpr int vectors = block / Bytes;
        Codes at[vectors] = {};
        for (const SplitStep& step : steps) {
            const auto* strip = reinterpret_cast<const std::int8_t*>(strips) + step[3];
            Pack<std::uint32_t, 4> words;
            load(words, step.data());
            Codes node, left, cut;
            broadcast<0>(node, words);
            broadcast<1>(left, words);
            broadcast<2>(cut, words);
            unrolled<vectors>([&](int v) OCKHAM_INLINE_LAMBDA {
                Codes codes;
                load(codes, strip + v * Bytes);
                at[v] = OCKHAM_SELECT(at[v] == node, left - (codes > cut), at[v]);  // true is -1
            });
        }
        std::uint8_t leaves[block];
        unrolled<vectors>([&](int v) OCKHAM_INLINE_LAMBDA {
            store(reinterpret_cast<std::int8_t*>(leaves) + v * Bytes, at[v]);
        });
        OCKHAM_UNROLL_BY(4)
        for (Index i = 0; i < block; i += 2) {
            Pack<double, 2> sum;
            load(sum, sums + i);
            store(sums + i, sum + Pack<double, 2>{values[leaves[i]], values[leaves[i + 1]]});
        }
    }
};

/// Trees as lists of `SplitStep`. Numeric column j has two strips: in 2j a missing cell has the
/// lowest code, and in 2j + 1 the highest. Each distinct categorical split has a strip of its own.
class TreeSweep {
public:
    /// Nothing if the trees are too few to repay the coding, or too large or varied for bytes.
    static std::optional<TreeSweep> of(std::span<const DecisionTree> trees, Index cols) {
        const auto large = [](const DecisionTree& tree) { return tree.nodes.size() > 127; };
        if (std::ssize(trees) < std::max<Index>(8, cols / 2) || cols > 1 << 16 ||
            std::ranges::any_of(trees, large)) {
            return std::nullopt;
        }
        List<List<double>> thresholds(cols);
        for (const DecisionTree& tree : trees) {
            for (const TreeNode& node : tree.nodes) {
                if (!node.is_split || node.categorical) continue;
                List<double>& known = thresholds[node.column];
                const auto place = std::lower_bound(known.begin(), known.end(), node.value);
                if (place != known.end() && *place == node.value) continue;
                if (known.size() == BinEdges::capacity) return std::nullopt;
                known.insert(place, node.value);
            }
        }
        return TreeSweep(trees, thresholds);
    }

    /// base + the sum of each row's leaves, or with `log_link` its exponential.
    template <Real T>
    Eigen::VectorX<T> sum_leaves(double base, bool log_link, const RowsView<T>& rows) const {
        auto predictions = allocate<Eigen::VectorX<T>>(rows.rows());
        const Index blocks = std::clamp<Index>(rows.rows() / (16 * block), 1, 16);
        parallel_chunks(rows.rows(), blocks * block, [&](Index begin, Index end) {
            List<std::uint8_t> strips((2 * edges_.size() + level_tests_.size()) * block);
            for (Index first = begin; first < end; first += block) {
                const Index count = std::min(block, end - first);
                encode(rows.data() + first * rows.cols(), count, strips.data());
                double sums[block];
                std::fill_n(sums, block, base);
                for (const auto& [steps, values] : trees_) {
                    dispatch<ApplySplitsKernel>(std::span<const SplitStep>(steps), values.data(),
                                                strips.data(), +sums);
                }
                for (Index i = 0; i < count; ++i)
                    predictions[first + i] = static_cast<T>(log_link ? std::exp(sums[i]) : sums[i]);
            }
        });
        return predictions;
    }

private:
    static constexpr Index block = ApplySplitsKernel::block;
    static constexpr std::uint8_t sign = 0x80;  // vectors compare bytes as signed

    struct LevelTest {
        Index column;
        bool missing_right;
        LevelSet left;
        auto operator<=>(const LevelTest&) const = default;
    };

    TreeSweep(std::span<const DecisionTree> trees, const List<List<double>>& thresholds)
        : edges_(thresholds.begin(), thresholds.end()) {
        std::map<LevelTest, Index> known_tests;
        for (const DecisionTree& tree : trees) {
            auto& [steps, values] = trees_.emplace_back();
            for (Index i = 0; i < tree.nodes.size(); ++i) {
                const TreeNode& node = tree.nodes[i];
                values.push_back(node.value);
                if (!node.is_split) continue;
                Index strip = 2 * node.column + node.missing_right, cut = 0;
                if (node.categorical) {
                    const LevelTest test{node.column, node.missing_right != 0, tree.levels(node)};
                    const auto [known, added] = known_tests.emplace(test, level_tests_.size());
                    if (added) level_tests_.push_back(test);
                    strip = 2 * edges_.size() + known->second;
                } else {
                    const List<double>& all = thresholds[node.column];
                    cut =
                        (std::lower_bound(all.begin(), all.end(), node.value) - all.begin()) - sign;
                }
                steps.push_back({in_each_byte(i), in_each_byte(node.left), in_each_byte(cut),
                                 static_cast<std::uint32_t>(strip * block)});
            }
        }
    }

    static std::uint32_t in_each_byte(Index byte) {
        return static_cast<std::uint8_t>(byte) * 0x01010101U;
    }

    template <Real T>
    void encode(const T* cells, Index count, std::uint8_t* strip) const {
        const Index cols = edges_.size();
        const bool complete = all_finite(cells, count * cols);
        for (Index j = 0; j < cols; ++j, strip += 2 * block) {
            if (edges_[j].size() == 0) continue;
            edges_[j].rank(cells + j, cols, count, 0, strip);
            for (Index i = 0; i < block; ++i) strip[i] ^= sign;
            std::copy_n(strip, block, strip + block);
            for (Index i = 0; i < count && !complete; ++i) {
                if (std::isnan(cells[i * cols + j])) strip[block + i] = sign - 1;
            }
        }
        for (const LevelTest& test : level_tests_) {
            for (Index i = 0; i < count; ++i) {
                const T cell = cells[i * cols + test.column];
                strip[i] = std::isnan(cell) ? test.missing_right
                                            : !test.left.contains(static_cast<Index>(cell));
            }
            strip += block;
        }
    }

    List<BinEdges> edges_;
    List<LevelTest> level_tests_;
    List<std::pair<List<SplitStep>, List<double>>> trees_;  // with each node's value
};

}  // namespace ockham::detail
