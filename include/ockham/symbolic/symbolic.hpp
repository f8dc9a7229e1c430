#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/evolve/population.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham {

/// How formulas are searched for.
enum class FormulaSearch {
    guided,  ///< Islands, fitted numbers, transforms of the target and simplification.
    plain,   ///< Koza's genetic programming, with trees scored as they stand.
    linear   ///< As `plain`, but it breeds programs for a register machine in place of trees.
};

/// How the formula that predicts is chosen from the front.
enum class FormulaChoice {
    automatic,           ///< `held_out` given times or 12 groups, else `description_length`.
    description_length,  ///< The fewest nats for the formula and its residuals.
    held_out             ///< The search leaves out a quarter of the rows, which then decide.
};

/// Symbolic regression: searches for short formulas that predict the target.
struct Symbolic {
    /// The operations that formulas may use.
    std::vector<Operation> functions = default_functions();
    /// The user's own functions, which they may use too.
    std::vector<CustomFunction> custom = {};
    /// If any are given, these are the only numbers, and a guided search becomes plain.
    std::vector<double> constants = {};
    /// The most nodes in a formula, and on a path from its root to a leaf.
    Index max_size = 60;
    Index max_depth = 20;
    /// Fitting numbers takes `add` and `multiply`, so without either a guided search becomes plain.
    FormulaSearch search = FormulaSearch::guided;
    FormulaChoice choice = FormulaChoice::automatic;
    /// Formulas to start from. In a guided search, a name that is not a column is a number to fit.
    std::vector<std::string> starts = {};
    /// For each island, or for the plain search's one population. Each has its own default.
    std::optional<Breeding> breeding = {};
    /// An iteration is a round of the islands, or a plain generation. Unless set: 64 of them, or as
    /// many as `seconds` allow. Errors are mean squared errors. An exact fit ends the search,
    /// and unless `patience` is set, so does a long time without gain for a table of its size.
    Limits limits = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;
    /// Whether noise has one size or is a share of the target. For a plain search, `automatic` is
    /// `absolute`.
    ErrorScale error = ErrorScale::automatic;
    /// Whether each weight is 1/σ², for a known σ. A formula then gains little by fitting closer
    /// than that, and standard errors come from σ and not from the residuals.
    bool error_bars = false;
    /// Units by the name of a column or the target, as in {{"t", "s"}, {"y", "m"}}. If any are
    /// given, the other columns are pure numbers and every formula is dimensionally sound.
    std::map<std::string, std::string> units = {};

    /// What `choice` comes to for `data`: never `automatic`.
    template <Real T>
    FormulaChoice choice_for(const Dataset<T>& data) const;

    /// Searches until a formula is exact or a limit is reached.
    template <Real T>
    SymbolicModel<T> fit(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/run.hpp>
#endif
