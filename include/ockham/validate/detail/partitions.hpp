#pragma once

// How each resampler cuts rows into folds.

#include <ockham/validate/resamplers.hpp>

#include <numeric>
#include <queue>

namespace ockham {

template <Real T>
Folds HoldOut::partition(const Dataset<T>& data) const {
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

template <Real T>
Folds KFold::partition(const Dataset<T>& data) const {
    detail::require(folds >= 2, "KFold.folds is ", folds, ", but must be at least 2");
    detail::require(repeats >= 1, "KFold.repeats is ", repeats, ", but must be at least 1");
    if (detail::rows_are_units(data, folds) && folds <= INT16_MAX) return deal_rows(data.rows());
    const detail::Units units(data);
    units.require_at_least(folds, "KFold with this many folds");
    Folds result;
    for (Index repeat = 0; repeat < (units.timed() ? 1 : repeats); ++repeat) {
        const Random generator(seed, static_cast<std::uint64_t>(repeat));
        units.add_repeat(result, units.timed() ? periods(units) : deal(units, generator));
    }
    return result;
}

template <Real T>
Folds UpToKFold::partition(const Dataset<T>& data) const {
    const detail::Units units(data);
    if (units.timed() && units.size() == 2) return HoldOut{0.5, seed}.partition(data);
    const Index most = std::max<Index>(2, units.size() - (units.timed() ? 1 : 0));
    return KFold{.folds = std::min(folds, most), .seed = seed}.partition(data);
}

template <Real T>
Folds LeaveOneOut::partition(const Dataset<T>& data) const {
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

OCKHAM_INLINE Folds KFold::deal_rows(Index rows) const {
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

OCKHAM_INLINE detail::List<Index> KFold::periods(const detail::Units& units) const {
    units.require_at_least(folds + 1, "KFold with this many folds in time order");
    const detail::List<double> shares(folds + 1, 1 / static_cast<double>(folds + 1));
    detail::List<Index> labels = units.cut(detail::first_indices(units.size()), shares);
    for (Index& label : labels) --label;
    return labels;
}

OCKHAM_INLINE detail::List<Index> KFold::deal(const detail::Units& units, Random generator) const {
    detail::List<Index> order = units.order(generator);
    detail::List<Index> labels(units.size());

    detail::sort_by(order,
                    [&](Index unit) { return -(units.rows_in(unit) * 10 * folds / units.rows()); });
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

template <Real T>
Folds DealtKFold::partition(const Dataset<T>& data) const {
    detail::require(folds >= 2, "DealtKFold.folds is ", folds, ", but must be at least 2");
    const detail::Units units(data);
    if (units.timed() || units.size() < folds) return UpToKFold{folds, seed}.partition(data);
    detail::List<Index> labels(units.size());
    for (Index unit = 0; unit < labels.size(); ++unit) labels[unit] = fold_of(unit);
    Folds dealt;
    units.add_repeat(dealt, std::move(labels));
    return dealt;
}

}  // namespace ockham
