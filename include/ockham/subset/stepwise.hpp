#pragma once

// The strategies that score every move and take the best. An iteration is one step.

#include <ockham/evolve/fitness.hpp>
#include <ockham/subset/search.hpp>

#include <unordered_set>

namespace ockham {
namespace detail {

inline void require_moves(const Moves& moves) {
    require(moves.add || moves.remove || moves.swap,
            "moves is empty, but needs at least one of add, remove and swap");
}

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

}  // namespace detail

/// Keeps the `width` best subsets at each step, and expands them all. It never returns to a subset.
struct Beam {
    Index width = 5;
    Start start = Start::empty();
    Moves moves = {.add = true};
    Until until = Until::no_move_left;

    /// Moves through `search`, which keeps the best subset that it scores.
    void run(SubsetSearch& search) const {
        detail::require(width >= 1, "Beam.width is ", width, ", but must be at least 1");
        detail::require_moves(moves);
        // Moves that undo each other run out only after nearly every subset.
        if (moves.swap || (moves.add && moves.remove)) {
            if (until == Until::no_move_left) search.default_limits({.patience = 100});
        }
        detail::List<Subset> beam(1, search.space().first(start));
        Keys visited = {detail::SubsetKey(beam[0])};
        search.visit(beam[0]);
        do {
            detail::List<Subset> next = expand(search, beam, visited);
            if (next.empty()) return;
            if (until == Until::no_improvement && detail::stalls(search, beam[0], next[0])) return;
            beam = std::move(next);
        } while (search.step(beam[0]));
    }

private:
    using Keys = std::unordered_set<detail::SubsetKey, detail::SubsetKey::Hash>;

    detail::List<Subset> expand(SubsetSearch& search, const detail::List<Subset>& beam,
                                Keys& visited) const {
        detail::List<Subset> candidates, next;
        detail::List<Fitness> losses;
        for (const Subset& from : beam) {
            std::vector<Subset> options = search.space().neighbors(from, moves);
            for (const double loss : search.losses(options, from)) losses.emplace_back(loss);
            std::ranges::move(options, std::back_inserter(candidates));
        }
        for (const Index i : detail::ranking(losses)) {
            if (next.size() == width) break;
            if (visited.emplace(candidates[i]).second) next.push_back(std::move(candidates[i]));
        }
        return next;
    }
};

/// Takes the best move of any kind. Until no move is left, it also walks uphill, as tabu search
/// does.
struct HillClimb {
    Start start = Start::empty();
    Moves moves = all_moves;
    Until until = Until::no_improvement;

    /// Moves through `search`, which keeps the best subset that it scores.
    void run(SubsetSearch& search) const { Beam{1, start, moves, until}.run(search); }
};

/// Sequential forward selection: adds the best column, again and again.
struct Forward {
    Start start = Start::empty();
    Until until = Until::no_move_left;

    void run(SubsetSearch& search) const { HillClimb{start, {.add = true}, until}.run(search); }
};

/// Sequential backward selection: removes the least useful column, again and again.
struct Backward {
    Start start = Start::full();
    Until until = Until::no_move_left;

    void run(SubsetSearch& search) const { HillClimb{start, {.remove = true}, until}.run(search); }
};

/// Sequential floating search (Pudil, Novovičová and Kittler, 1994): after each step, it steps
/// back for as long as that beats the best subset of the size that it stood on before.
struct Floating {
    /// Whether the main step removes a column instead of adding one.
    bool backward = false;
    /// Unless set, empty going forward and full going backward.
    std::optional<Start> start = {};
    Until until = Until::no_move_left;

    void run(SubsetSearch& search) const {
        const Moves onward{.add = !backward, .remove = backward};
        const Moves back{.add = backward, .remove = !backward};
        Subset here =
            search.space().first(start.value_or(backward ? Start::full() : Start::empty()));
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
};

}  // namespace ockham
