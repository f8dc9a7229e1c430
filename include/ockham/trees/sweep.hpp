#pragma once

// Small trees are quicker to sweep than to walk. Once each cell is replaced by its rank among the
// thresholds, a byte, one vector instruction applies a split to 32 rows, so applying every split
// to every row costs less than following each row's own.

#include <ockham/core/parallel.hpp>
#include <ockham/trees/decision_tree.hpp>
#include <ockham/trees/thresholds.hpp>

#include <map>
#include <optional>
#include <span>

namespace ockham::detail {

/// Moves the rows at `node` to `left`, or to the node after if their code in `strip` is above
/// `cut`.
struct SweepStep {
    std::uint32_t strip;
    std::int8_t node, left, cut;
};

struct SweepKernel {
    static constexpr Index block = 128;

    /// Adds a tree's leaf to the sum of each row of a block.
    template <int Bytes>
    [[gnu::always_inline]] static void run(std::span<const SweepStep> steps, const TreeNode* nodes,
                                           const std::uint8_t* strips, double* sums) {
        using Codes = Pack<std::int8_t, Bytes>;
        constexpr int vectors = block / Bytes;
        Codes at[vectors] = {};
        for (const SweepStep& step : steps) {
            const auto* strip = reinterpret_cast<const std::int8_t*>(strips) + step.strip * block;
            const Codes node = Codes{} + step.node, left = Codes{} + step.left;
            const Codes cut = Codes{} + step.cut;
            unrolled<vectors>([&](int v) __attribute__((always_inline)) {
                Codes codes;
                load(codes, strip + v * Bytes);
                at[v] = at[v] == node ? left - (codes > cut) : at[v];  // true is -1
            });
        }
        std::int8_t leaves[block];
        unrolled<vectors>([&](int v)
                              __attribute__((always_inline)) { store(leaves + v * Bytes, at[v]); });
        for (Index i = 0; i < block; i += 4) {
            Pack<double, 4> sum;
            load(sum, sums + i);
            sum += Pack<double, 4>{nodes[leaves[i]].value, nodes[leaves[i + 1]].value,
                                   nodes[leaves[i + 2]].value, nodes[leaves[i + 3]].value};
            store(sums + i, sum);
        }
    }
};

/// Trees recast as steps over strips of byte codes. Numeric column j has strips 2j and 2j + 1, in
/// which a missing cell is lowest and highest; each distinct categorical split has one of its own.
class Sweep {
public:
    /// Nothing if the trees are too few to repay the coding, or too large or varied for bytes.
    static std::optional<Sweep> of(std::span<const DecisionTree> trees, Index cols) {
        const auto large = [](const DecisionTree& tree) { return tree.nodes.size() > 127; };
        if (std::ssize(trees) < std::max<Index>(8, cols / 2) || std::ranges::any_of(trees, large)) {
            return std::nullopt;
        }
        List<List<double>> thresholds(cols);
        for (const DecisionTree& tree : trees) {
            for (const TreeNode& node : tree.nodes) {
                if (!node.is_split || node.categorical) continue;
                List<double>& known = thresholds[node.column];
                const auto place = std::lower_bound(known.begin(), known.end(), node.value);
                if (place != known.end() && *place == node.value) continue;
                if (known.size() == Ladder::capacity) return std::nullopt;
                known.insert(place, node.value);
            }
        }
        return Sweep(trees, thresholds);
    }

    /// base + the sum of each row's leaves in `trees`, which are those that this was made of.
    template <Real T>
    Eigen::VectorX<T> sum_leaves(std::span<const DecisionTree> trees, double base,
                                 const RowsView<T>& rows) const {
        Eigen::VectorX<T> predictions(rows.rows());
        const Index blocks = std::clamp<Index>(rows.rows() / (16 * block), 1, 16);
        parallel_chunks(rows.rows(), blocks * block, [&](Index begin, Index end) {
            List<std::uint8_t> strips((2 * ladders_.size() + level_tests_.size()) * block);
            for (Index first = begin; first < end; first += block) {
                const Index count = std::min(block, end - first);
                encode(rows.data() + first * rows.cols(), count, strips.data());
                double sums[block];
                std::fill_n(sums, block, base);
                for (Index t = 0; const DecisionTree& tree : trees) {
                    dispatch<SweepKernel>(std::span<const SweepStep>(steps_[t++]),
                                          tree.nodes.data(), strips.data(), +sums);
                }
                for (Index i = 0; i < count; ++i) predictions[first + i] = static_cast<T>(sums[i]);
            }
        });
        return predictions;
    }

private:
    static constexpr Index block = SweepKernel::block;
    static constexpr std::uint8_t sign = 0x80;  // vectors compare bytes as signed

    struct LevelTest {
        Index column;
        bool missing_right;
        LevelSet left;
        auto operator<=>(const LevelTest&) const = default;
    };

    Sweep(std::span<const DecisionTree> trees, const List<List<double>>& thresholds)
        : ladders_(thresholds.size()) {
        for (Index j = 0; j < ladders_.size(); ++j) {
            for (const double threshold : thresholds[j]) ladders_[j].push_back(threshold);
        }
        std::map<LevelTest, Index> known_tests;
        for (const DecisionTree& tree : trees) {
            List<SweepStep>& steps = steps_.emplace_back();
            for (Index i = 0; i < tree.nodes.size(); ++i) {
                const TreeNode& node = tree.nodes[i];
                if (!node.is_split) continue;
                Index strip = 2 * node.column + node.missing_right, cut = 0;
                if (node.categorical) {
                    const LevelTest test{node.column, node.missing_right != 0, tree.levels(node)};
                    const auto [known, added] = known_tests.emplace(test, level_tests_.size());
                    if (added) level_tests_.push_back(test);
                    strip = 2 * ladders_.size() + known->second;
                } else {
                    const List<double>& all = thresholds[node.column];
                    cut =
                        (std::lower_bound(all.begin(), all.end(), node.value) - all.begin()) - sign;
                }
                steps.push_back({static_cast<std::uint32_t>(strip), static_cast<std::int8_t>(i),
                                 static_cast<std::int8_t>(node.left),
                                 static_cast<std::int8_t>(cut)});
            }
        }
    }

    template <Real T>
    void encode(const T* cells, Index count, std::uint8_t* strip) const {
        const Index cols = ladders_.size();
        for (Index j = 0; j < cols; ++j, strip += 2 * block) {
            if (ladders_[j].size() == 0) continue;
            ladders_[j].rank(cells + j, cols, count, 0, strip);
            for (Index i = 0; i < count; ++i) {
                strip[i] ^= sign;
                strip[block + i] = std::isnan(cells[i * cols + j]) ? sign - 1 : strip[i];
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

    List<Ladder> ladders_;
    List<LevelTest> level_tests_;
    List<List<SweepStep>> steps_;
};

}  // namespace ockham::detail
