#pragma once

#include <ockham/trees/detail/bins.hpp>
#include <ockham/trees/detail/level_ranking.hpp>

namespace ockham::detail {

/// Target statistics, which turn each categorical column into an ordered one.
///
/// The levels are ranked on the rows that a round leaves out of its search for splits, so no row's
/// own target has a part in the bin in which it is scored. Rounds cycle through a few such samples,
/// which bounds the distinct sets of levels that a model holds.
class LevelRanks {
public:
    template <Real T>
    explicit LevelRanks(const Dataset<T>& data) : columns_(data.cols()) {
        for (Index j = 0; j < data.cols(); ++j) {
            Labels& column = columns_[j];
            column.count = data.schema().column(j).level_count();
            for (Index i = 0; i < data.rows() && column.count > 0; ++i) {
                const T cell = data.features()(i, j);
                column.levels.push_back(static_cast<std::uint32_t>(
                    std::isnan(cell) ? column.count : static_cast<Index>(cell)));
            }
        }
    }

    /// Adds a ranking of each column, by each row's own sums, which are 0 if it is not to count.
    void add_sample(const List<LevelSums>& rows, double mean_weight, const BinnedTable& table) {
        for (Index j = 0; j < columns_.size(); ++j) {
            Labels& column = columns_[j];
            if (column.count == 0) continue;
            List<LevelSums> levels(column.count + 1);
            for (Index i = 0; i < rows.size(); ++i) {
                levels[column.levels[i]].sum += rows[i].sum;
                levels[column.levels[i]].weight += rows[i].weight;
            }
            column.rankings.emplace_back(levels, mean_weight, table.bins(j).count);
        }
    }

    /// Rewrites the table's categorical columns by the rankings of a sample.
    void use_sample(Index sample, BinnedTable& table) {
        for (Index j = 0; j < columns_.size(); ++j) {
            const Labels& column = columns_[j];
            if (column.count == 0) continue;
            const List<std::uint8_t>& bins = column.rankings[sample].of_level();
            if (sample_ < 0 || bins != column.rankings[sample_].of_level())
                table.recode(j, column.levels, bins);
        }
        sample_ = sample;
    }

    /// The ranking in use.
    LevelRanking& ranking(Index j) { return columns_[j].rankings[sample_]; }

private:
    struct Labels {
        Index count = 0;
        List<std::uint32_t> levels;  // of each row; `count` for a missing cell
        List<LevelRanking> rankings;
    };

    List<Labels> columns_;
    Index sample_ = -1;
};

}  // namespace ockham::detail
