#pragma once

// How a search remembers scores, and keeps the best subset of each size.

#include <ockham/linear/detail/subset_difference.hpp>
#include <ockham/subset/search.hpp>

namespace ockham {

OCKHAM_INLINE const ScoredSubset& SubsetReport::best_of_size(Index size) const {
    const auto found = std::ranges::find_if(
        best_by_size, [&](const ScoredSubset& best) { return std::ssize(best.columns) == size; });
    detail::require(found != best_by_size.end(), "the search scored no allowed subset of size ",
                    size);
    return *found;
}

OCKHAM_INLINE SubsetSearch::SubsetSearch(SubsetSpace subsets, detail::Objective objective,
                                         const SubsetOptions& options)
    : space_(std::move(subsets)),
      objective_(std::move(objective)),
      progress_(options.progress),
      monitor_(options.limits, {}),
      best_(space_.columns() + 1) {
    Limits on_loss = options.limits;
    if (on_loss.target_error) *on_loss.target_error *= objective_.sign;
    monitor_ = {on_loss, {}, progress_};
}

OCKHAM_INLINE std::vector<double> SubsetSearch::losses(const std::vector<Subset>& subsets,
                                                       const Subset& near) {
    detail::List<Subset> fresh;
    detail::List<double*> slots, fresh_slots;
    const detail::SubsetKey near_key(near);
    for (const Subset& subset : subsets) {
        const auto [out, in] = detail::differing_parts(near, subset);
        const auto [entry, added] = scores_.try_emplace(
            near_key.exchanged(detail::SubsetKey(out), detail::SubsetKey(in)), 0.0);
        slots.push_back(&entry->second);
        if (!added) continue;
        detail::require_subset(subset, space_.columns());
        fresh.push_back(subset);
        fresh_slots.push_back(&entry->second);
    }
    if (!fresh.empty()) {
        detail::require_subset(near, space_.columns());
        const detail::List<double> scored = objective_.scores(fresh, near);
        report_.evaluations += fresh.size();
        for (Index i = 0; i < fresh.size(); ++i) {
            *fresh_slots[i] = scored[i];
            keep_if_best(std::move(fresh[i]), scored[i]);
        }
    }
    std::vector<double> result;
    result.reserve(subsets.size());
    for (Index i = 0; const Subset& subset : subsets)
        result.push_back(loss_of(subset, *slots[i++]));
    return result;
}

OCKHAM_INLINE void SubsetSearch::visit(const Subset& subset) {
    if (!report_.path.empty() && report_.path.back().columns == subset) return;
    const double value = loss(subset);
    report_.path.push_back({subset, scores_.at(detail::SubsetKey(subset)), value});
}

OCKHAM_INLINE bool SubsetSearch::step(const Subset& subset) {
    visit(subset);
    // A walk towards the allowed subsets meets no target and uses up no patience.
    const bool allowed = space_.allows(subset);
    const double error = allowed ? report_.path.back().loss : detail::infinity;
    const double best_error = monitor_.progress().best_error;
    const bool tied = error < best_error && !detail::clearly_lower(error, best_error);
    const std::optional<StopReason> stop = monitor_.record(tied ? best_error : error, !allowed);
    report_.stop_reason = stop.value_or(StopReason::converged);
    return !stop;
}

OCKHAM_INLINE SubsetReport SubsetSearch::finish() && {
    detail::require(allowed_ > 0, "the search ", describe(report_.stop_reason),
                    " before it met a subset that min_size, max_size and budget allow");
    detail::require(!std::isnan(best().loss), "the score of all ", allowed_,
                    " subsets is NaN, so none can be chosen");
    for (ScoredSubset& entry : best_) {
        if (!std::isnan(entry.loss)) report_.best_by_size.push_back(std::move(entry));
    }
    return std::move(report_);
}

OCKHAM_INLINE void SubsetSearch::keep_if_best(Subset subset, double score) {
    if (!space_.allows(subset)) return;
    ++allowed_;
    const Index size = std::ssize(subset);
    const double value = loss_of(subset, score);
    const auto wins = [&](double held, bool on_tie) {
        return detail::clearly_lower(value, held) ||
               (on_tie && !detail::clearly_lower(held, value));
    };
    if (std::isnan(value) || !wins(best_[size].loss, subset < best_[size].columns)) return;
    if (wins(best().loss, size < best_size_)) best_size_ = size;
    best_[size] = {std::move(subset), score, value};
}

}  // namespace ockham
