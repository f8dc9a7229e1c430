#pragma once

// The strategies that score every move and take the best. An iteration is one step.

#include <ockham/subset/search.hpp>

namespace ockham {
/// Keeps the `width` best subsets at each step, and expands them all. It never returns to a subset.
struct Beam {
    Index width = 5;
    Start start = Start::empty();
    Moves moves = {.add = true};
    Until until = Until::no_move_left;

    /// Moves through `search`, which keeps the best subset that it scores.
    void run(SubsetSearch& search) const;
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

    void run(SubsetSearch& search) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/subset/detail/greedy_steps.hpp>
#endif
