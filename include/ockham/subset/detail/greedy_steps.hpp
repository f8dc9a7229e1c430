#pragma once

#include <ockham/evolve/fitness.hpp>
#include <ockham/subset/stepwise.hpp>

#include <unordered_set>

namespace ockham {

namespace detail {

/// The best subset one move from `from`, if any move is left.
inline std::optional<Subset> best_move(SubsetSearch& search, const Subset& from,
                                       const Moves& moves) {
    List<Subset> options = search.space().neighbors(from, moves);
    if (options.empty()) return std::nullopt;
    const std::vector<double> losses = search.losses(options, from);
    return std::move(options[ranking({losses.begin(), losses.end()}).front()]);
}

/// Whether a search could end at `here`, and `next` is no better.
inline bool stalls(SubsetSearch& search, const Subset& here, const Subset& next) {
    const double before = search.loss(here);
    return search.space().allows(here) && !std::isnan(before) &&
           !clearly_lower(search.loss(next), before);
}

using SubsetKeys = std::unordered_set<SubsetKey, SubsetKey::Hash>;

/// The best subsets one move from `beam` that have not been visited.
inline List<Subset> expand(const Beam& options, SubsetSearch& search, const List<Subset>& beam,
                           SubsetKeys& visited) {
    List<Subset> candidates, next;
    List<Fitness> losses;
    for (const Subset& from : beam) {
        std::vector<Subset> near = search.space().neighbors(from, options.moves);
        for (const double loss : search.losses(near, from)) losses.emplace_back(loss);
        std::ranges::move(near, std::back_inserter(candidates));
    }
    for (const Index i : ranking(losses)) {
        if (next.size() == options.width) break;
        if (visited.emplace(candidates[i]).second) next.push_back(std::move(candidates[i]));
    }
    return next;
}

}  // namespace detail

OCKHAM_INLINE void Beam::run(SubsetSearch& search) const {
    detail::require(width >= 1, "Beam.width is ", width, ", but must be at least 1");
    detail::require_moves(moves);
    // Moves that undo each other run out only after nearly every subset.
    if (moves.swap || (moves.add && moves.remove)) {
        if (until == Until::no_move_left) search.default_limits({.patience = 100});
    }
    detail::List<Subset> beam(1, search.space().first(start));
    detail::SubsetKeys visited = {detail::SubsetKey(beam[0])};
    search.visit(beam[0]);
    do {
        detail::List<Subset> next = detail::expand(*this, search, beam, visited);
        if (next.empty()) return;
        if (until == Until::no_improvement && detail::stalls(search, beam[0], next[0])) return;
        beam = std::move(next);
    } while (search.step(beam[0]));
}

OCKHAM_INLINE void Floating::run(SubsetSearch& search) const {
    const Moves onward{.add = !backward, .remove = backward};
    const Moves back{.add = backward, .remove = !backward};
    Subset here = search.space().first(start.value_or(backward ? Start::full() : Start::empty()));
    detail::List<double> records(search.space().columns() + 1, detail::not_a_number);
    const auto sets_record = [&](const Subset& subset) {
        double& record = records[std::ssize(subset)];
        const double loss = search.loss(subset);
        if (!detail::clearly_lower(loss, record)) return false;
        record = loss;
        return true;
    };
    sets_record(here);
    search.visit(here);
    while (std::optional<Subset> next = detail::best_move(search, here, onward)) {
        if (until == Until::no_improvement && detail::stalls(search, here, *next)) return;
        sets_record(*next);
        do {
            here = *std::move(next);
            if (!search.step(here)) return;
            next = detail::best_move(search, here, back);
        } while (next && sets_record(*next));
    }
}

}  // namespace ockham
