#pragma once

#include <ockham/evolve/selection.hpp>

namespace ockham::detail {

/// Of n members, the one at position i wins with chance (1 - i / n)^size - (1 - (i + 1) /
/// n)^size: every draw is at i or later, but not every draw is later.
inline List<double> parent_shares(const Tournament& scheme, const List<Fitness>& ranked) {
    require(scheme.size >= 1, "Tournament.size is ", scheme.size, ", but must be at least 1");
    const auto all_from = [&](Index i) {
        return std::pow(1 - static_cast<double>(i) / static_cast<double>(ranked.size()),
                        static_cast<double>(scheme.size));
    };
    List<double> result(ranked.size());
    for (Index i = 0; i < result.size(); ++i) result[i] = all_from(i) - all_from(i + 1);
    return result;
}

inline List<double> parent_shares(const RankSelection& scheme, const List<Fitness>& ranked) {
    require(scheme.pressure >= 1 && scheme.pressure <= 2, "RankSelection.pressure is ",
            scheme.pressure, ", but must be from 1 to 2");
    const double fall =
        2 * (scheme.pressure - 1) / static_cast<double>(std::max<Index>(ranked.size() - 1, 1));
    List<double> result(ranked.size());
    for (Index i = 0; i < result.size(); ++i) {
        result[i] = scheme.pressure - fall * static_cast<double>(i);
    }
    return result;
}

/// Only feasible members take part. Until there is one, violations stand in for losses.
inline List<double> parent_shares(const Roulette& /*scheme*/, const List<Fitness>& ranked) {
    const bool by_loss = ranked[0].feasible();
    List<double> result(ranked.size(), 0.0);
    Index count = 0;
    for (const Fitness& member : ranked) {
        const double value = by_loss ? member.loss : member.violation;
        if (!(by_loss ? member.feasible() : member.valid()) || std::isinf(value)) break;
        result[count++] = value;
    }
    if (count == 0) return {ranked.size(), 1.0};
    const double worst = result[count - 1];
    const bool all_tied = !clearly_lower(result[0], worst);
    for (Index i = 0; i < count; ++i) result[i] = all_tied ? 1 : std::max(worst - result[i], 0.0);
    return result;
}

OCKHAM_INLINE ParentWheel::ParentWheel(const ParentSelection& selection,
                                       const List<Fitness>& ranked)
    : ends_(std::visit([&](const auto& scheme) { return parent_shares(scheme, ranked); },
                       selection)) {
    for (Index i = 1; i < ends_.size(); ++i) ends_[i] += ends_[i - 1];
}

}  // namespace ockham::detail
