#pragma once

// Every resampler keeps a dataset's groups whole. If the dataset has a time order, nothing is
// shuffled, and each fold trains only on rows earlier than all that it tests.

#include <ockham/core/detail/order.hpp>
#include <ockham/validate/detail/units.hpp>

#include <cstdint>
#include <queue>

namespace ockham {

/// One fold that tests a random part of the rows, or the latest part.
struct HoldOut {
    /// The share of the rows that is tested.
    double fraction = 0.3;
    std::uint64_t seed = 0;

    /// Cuts the rows of `data` into folds.
    template <Real T>
    Folds partition(const Dataset<T>& data) const {
        detail::require(fraction > 0 && fraction < 1, "HoldOut.fraction is ", fraction,
                        ", but must be between 0 and 1");
        const detail::Units units(data);
        units.require_at_least(2, "HoldOut");
        detail::List<Index> labels =
            units.cut(units.order(Random(seed)), std::vector{1 - fraction, fraction});
        for (Index& label : labels) --label;
        Folds folds;
        units.add_repeat(folds, std::move(labels));
        return folds;
    }
};

/// Folds of nearly equal size that test each row once. With a time order the rows are cut into
/// `folds + 1` periods, and each but the first is tested on a model of those before it.
struct KFold {
    Index folds = 5;
    /// Fresh shuffles, which steady the score. A time order has only one.
    Index repeats = 1;
    std::uint64_t seed = 0;

    /// Cuts the rows of `data` into folds.
    template <Real T>
    Folds partition(const Dataset<T>& data) const {
        detail::require(folds >= 2, "KFold.folds is ", folds, ", but must be at least 2");
        detail::require(repeats >= 1, "KFold.repeats is ", repeats, ", but must be at least 1");
        if (detail::rows_are_units(data, folds) && folds <= INT16_MAX)
            return deal_rows(data.rows());
        const detail::Units units(data);
        units.require_at_least(folds, "KFold with this many folds");
        Folds result;
        for (Index repeat = 0; repeat < (units.timed() ? 1 : repeats); ++repeat) {
            const Random generator(seed, static_cast<std::uint64_t>(repeat));
            units.add_repeat(result, units.timed() ? periods(units) : deal(units, generator));
        }
        return result;
    }

private:
    /// Shuffles short labels, which stay in the cache where an order of the rows would not.
    Folds deal_rows(Index rows) const {
        Folds result;
        detail::List<std::int16_t> labels(rows);
        for (Index repeat = 0; repeat < repeats; ++repeat) {
            for (Index i = 0; i < rows; i += folds) {
                std::iota(labels.begin() + i, labels.begin() + std::min(rows, i + folds),
                          std::int16_t{0});
            }
            Random(seed, static_cast<std::uint64_t>(repeat)).shuffle(labels);
            result.add_repeat(labels);
        }
        return result;
    }

    detail::List<Index> periods(const detail::Units& units) const {
        units.require_at_least(folds + 1, "KFold with this many folds in time order");
        const detail::List<double> shares(folds + 1, 1 / static_cast<double>(folds + 1));
        detail::List<Index> labels = units.cut(detail::first_indices(units.size()), shares);
        for (Index& label : labels) --label;
        return labels;
    }

    /// Gives each unit to the fold with the fewest rows. Large units go first, so that small ones
    /// can level the folds; those of under a tenth of a fold keep their random order.
    detail::List<Index> deal(const detail::Units& units, Random generator) const {
        detail::List<Index> order = units.order(generator);
        detail::List<Index> labels(units.size());

        detail::sort_by(
            order, [&](Index unit) { return -(units.rows_in(unit) * 10 * folds / units.rows()); });
        using Load = std::pair<Index, Index>;  // rows, fold
        std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
        for (Index fold = 0; fold < folds; ++fold) loads.emplace(0, fold);
        for (const Index unit : order) {
            const auto [rows, fold] = loads.top();
            loads.pop();
            labels[unit] = fold;
            loads.emplace(rows + units.rows_in(unit), fold);
        }
        return labels;
    }
};

/// K-fold that makes do with fewer folds on a table with too few rows, groups or times for them.
struct UpToKFold {
    Index folds = 5;
    std::uint64_t seed = 0;

    /// Cuts the rows of `data` into folds.
    template <Real T>
    Folds partition(const Dataset<T>& data) const {
        const detail::Units units(data);
        if (units.timed() && units.size() == 2) return HoldOut{0.5, seed}.partition(data);
        const Index most = std::max<Index>(2, units.size() - (units.timed() ? 1 : 0));
        return KFold{.folds = std::min(folds, most), .seed = seed}.partition(data);
    }
};

/// One fold for each row, or for each group. With a time order, each instant after the warm-up is
/// tested on a model of all before it.
struct LeaveOneOut {
    /// With a time order, the share of the rows that is only trained on.
    double warm_up = 0.5;

    /// Cuts the rows of `data` into folds.
    template <Real T>
    Folds partition(const Dataset<T>& data) const {
        detail::require(warm_up >= 0 && warm_up < 1, "LeaveOneOut.warm_up is ", warm_up,
                        ", but must be at least 0 and below 1");
        if (detail::rows_are_units(data, 2)) return Folds::one_for_each_row(data.rows());
        const detail::Units units(data);
        units.require_at_least(2, "LeaveOneOut");
        detail::List<Index> labels = detail::first_indices(units.size());
        if (units.timed()) {
            const Index skipped =
                std::ranges::count(units.cut(labels, std::vector{warm_up, 1 - warm_up}), 0);
            for (Index& label : labels) label = std::max(label - skipped, Folds::untested);
        }
        Folds folds;
        units.add_repeat(folds, std::move(labels));
        return folds;
    }
};

}  // namespace ockham
