#pragma once

#include <ockham/trees/detail/level_ranking.hpp>
#include <ockham/trees/detail/targets.hpp>
#include <ockham/trees/detail/tree_nodes.hpp>

namespace ockham::detail {

/// A copy of a table in which every cell is a finite number, for one tree at a time. A level
/// becomes its rank by mean target, and a missing cell a value beyond one end of its column.
class OrderedCells {
public:
    template <Real T>
    explicit OrderedCells(const Dataset<T>& data)
        : schema_(data.schema()),
          width_(round_up(data.cols(), 8)),
          cells_(data.rows() * width_),
          columns_(data.cols()) {
        for (Index i = 0; i < data.rows(); ++i) {
            for (Index j = 0; j < data.cols(); ++j) {
                const double cell = data.features()(i, j);
                cells_[i * width_ + j] = cell * shrink;
                if (const Index count = schema_.column(j).level_count(); count > 0) {
                    columns_[j].levels.push_back(static_cast<std::uint32_t>(
                        std::isnan(cell) ? count : static_cast<Index>(cell)));
                } else if (std::isnan(cell)) {
                    columns_[j].missing_rows.push_back(i);
                }
            }
        }
    }

    /// The cells in a row, with zeros up to a whole number of vectors.
    Index width() const { return width_; }
    const double* row(Index i) const { return cells_.data() + i * width_; }

    /// Ranks the levels on these rows, and draws the end at which each column's missing cells lie.
    void reorder(std::span<const Entry> rows, const Targets& targets, Random& generator) {
        for (Index j = 0; j < columns_.size(); ++j) {
            if (!columns_[j].levels.empty()) rank_levels(j, rows, targets);
            if (!columns_[j].missing_rows.empty()) place_missing(j, generator.chance(0.5));
        }
    }

    /// Writes the split at a threshold of these cells into a tree. Returns whether the lower cells
    /// go right. A column that had no missing cell sends one to the heavier side.
    bool write_split(DecisionTree& tree, Index leaf, Index j, double threshold,
                     bool upper_is_heavier) {
        Coding& column = columns_[j];
        const bool missing_up =
            schema_.summary(j).missing > 0 ? column.missing > threshold : upper_is_heavier;
        if (!column.ranking) {
            const bool above_all = threshold >= schema_.summary(j).high * shrink;
            split_leaf(tree, leaf, j, above_all ? infinity : threshold / shrink, missing_up,
                       nullptr);
            return false;
        }
        const Index position = static_cast<Index>(threshold) + 1;
        const bool swapped = column.ranking->has_usual(position);
        LevelSet levels = column.ranking->unusual(position);
        split_leaf(tree, leaf, j, 0, missing_up != swapped, &levels);
        return swapped;
    }

private:
    static constexpr double shrink = 0.25;  // so that no difference between cells overflows

    struct Coding {
        List<std::uint32_t> levels;  // of each row; the number of levels for a missing cell
        std::optional<LevelRanking> ranking;
        List<Index> missing_rows;  // of a numeric column
        double missing = 0;
    };

    void rank_levels(Index j, std::span<const Entry> rows, const Targets& targets) {
        Coding& column = columns_[j];
        List<LevelSums> sums(schema_.column(j).level_count() + 1);
        const double origin = targets.target(rows[0]);
        double weight = 0;
        for (const Entry row : rows) {
            sums[column.levels[row]].sum += targets.weight(row) * (targets.target(row) - origin);
            sums[column.levels[row]].weight += targets.weight(row);
            weight += targets.weight(row);
        }
        const Index seen = std::count_if(sums.begin(), sums.end() - 1,
                                         [](const LevelSums& level) { return level.weight > 0; });
        column.ranking.emplace(sums, weight / static_cast<double>(rows.size()),
                               std::clamp<Index>(seen, 1, 255));
        const List<std::uint8_t>& ranks = column.ranking->of_level();
        column.missing = ranks.back();
        for (const Entry row : rows) cells_[row * width_ + j] = ranks[column.levels[row]];
    }

    void place_missing(Index j, bool below) {
        const double low = schema_.summary(j).low * shrink, high = schema_.summary(j).high * shrink;
        double value = below ? low - (high - low) / 4 : high + (high - low) / 4;
        if (value >= low && value <= high) value = high + std::max(std::abs(high), 1.0);
        columns_[j].missing = std::isnan(value) ? 0 : value;  // all of its cells may be missing
        for (const Index row : columns_[j].missing_rows)
            cells_[row * width_ + j] = columns_[j].missing;
    }

    Schema schema_;
    Index width_;
    List<double> cells_;
    List<Coding> columns_;
};

}  // namespace ockham::detail
