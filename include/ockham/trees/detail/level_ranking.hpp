#pragma once

#include <ockham/trees/decision_tree.hpp>
#include <ockham/trees/detail/growth.hpp>

namespace ockham::detail {

/// The rows of one level: the weighted sum of their targets or gradients, and their weight.
struct LevelSums {
    double sum = 0, weight = 0;
};

/// A column's levels in bins, in the order of their mean target.
class LevelRanking {
public:
    /// The last of `levels` is the missing cells. Each mean is shrunk towards that of all levels,
    /// as by two more rows of weight `row_weight`.
    LevelRanking(const List<LevelSums>& levels, double row_weight, Index bins) : sets_(bins + 1) {
        struct Level {
            double mean;
            Index code;
        };
        LevelSums all;
        for (const LevelSums& level : levels)
            all = {all.sum + level.sum, all.weight + level.weight};
        List<Level> seen;
        for (Index code = 0; code + 1 < levels.size(); ++code) {
            const auto [sum, weight] = levels[code];
            if (weight > 0)
                seen.push_back(
                    {(sum - weight / all.weight * all.sum) / (weight + 2 * row_weight), code});
        }
        double spread = 0, nearest = infinity;
        for (const Level& level : seen) spread = std::max(spread, std::abs(level.mean));
        sort_by_mean(seen, &Level::code, spread);
        const auto bin_of = [&](Index rank) {
            return static_cast<std::uint8_t>(std::int64_t{rank} * bins / seen.size());
        };
        for (Index rank = 0; rank < seen.size(); ++rank) {
            if (std::abs(seen[rank].mean) + tie_tolerance * spread >= nearest) continue;
            nearest = std::abs(seen[rank].mean);
            usual_ = bin_of(rank);
        }
        of_level_ = {levels.size(), usual_};
        of_level_.back() = static_cast<std::uint8_t>(bins);
        for (Index rank = 0; rank < seen.size(); ++rank) of_level_[seen[rank].code] = bin_of(rank);
    }

    /// The bin of each level, and then that of missing cells.
    const List<std::uint8_t>& of_level() const { return of_level_; }

    /// Whether the first `position` bins have the level that is nearest the mean of all. Levels
    /// that were not seen go with that one.
    bool has_usual(Index position) const { return usual_ < position; }

    /// The levels on the other side of the cut from the usual one.
    const LevelSet& unusual(Index position) {
        if (!sets_[position]) {
            std::vector<Index> codes;
            for (Index code = 0; code + 1 < of_level_.size(); ++code) {
                if ((of_level_[code] < position) != has_usual(position)) codes.push_back(code);
            }
            sets_[position].emplace(std::move(codes));
        }
        return *sets_[position];
    }

private:
    List<std::uint8_t> of_level_;
    std::uint8_t usual_ = 0;
    List<std::optional<LevelSet>> sets_;  // made when first asked for, and shared by all trees
};

}  // namespace ockham::detail
