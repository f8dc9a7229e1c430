#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/core/subset_scorer.hpp>
#include <ockham/validate/tuned.hpp>

#include <variant>

namespace ockham {

/// A column by position or by name, as in `{0, "weight"}`.
class ColumnKey {
public:
    /// A column by its position.
    template <std::integral I>
    ColumnKey(I position) : key_(static_cast<Index>(position)) {}
    template <std::convertible_to<std::string_view> Text>
    ColumnKey(const Text& name) : key_(std::string(name)) {}

    /// The column's position; an error if there is no such column.
    Index position_in(const Schema& columns) const {
        if (const auto* name = std::get_if<std::string>(&key_)) return columns.find(*name);
        const Index position = std::get<Index>(key_);
        detail::require(position >= 0 && position < columns.size(), "column ", position,
                        " is out of range: the data has ", columns.size(), " columns");
        return position;
    }

private:
    std::variant<Index, std::string> key_;
};

/// Where a search begins. Forced columns are always added.
struct Start {
    enum class Kind { given, full, random };

    /// From no columns but the forced ones.
    static Start empty() { return {}; }
    /// From every column.
    static Start full() { return {.kind = Kind::full}; }
    /// Each column with chance one half, trimmed to the size cap and the budget.
    static Start random(std::uint64_t seed = 0) { return {.kind = Kind::random, .seed = seed}; }
    /// From these columns.
    static Start given(std::vector<ColumnKey> columns) { return {.columns = std::move(columns)}; }

    Kind kind = Kind::given;
    std::vector<ColumnKey> columns = {};
    std::uint64_t seed = 0;
};

/// The steps that a search may take.
struct Moves {
    bool add = false;
    bool remove = false;
    /// One column out and another in.
    bool swap = false;
};

inline constexpr Moves all_moves{.add = true, .remove = true, .swap = true};

/// When a stepwise search ends, unless a limit ends it first.
enum class Until { no_improvement, no_move_left };

/// What it costs to use a column, such as the price of measuring it.
struct ColumnCost {
    ColumnKey column = 0;
    double cost = 0;
};

/// The options that every strategy shares.
struct SubsetOptions {
    /// Columns that every subset holds. They count towards sizes and the budget.
    std::vector<ColumnKey> forced = {};
    Index min_size = 0;
    std::optional<Index> max_size = {};
    /// Columns that are not listed cost nothing.
    std::vector<ColumnCost> costs = {};
    /// What one unit of cost is worth in the criterion's units. With 0, only the budget counts.
    double cost_weight = 1;
    /// The most that a subset may cost.
    double budget = detail::infinity;
    /// Which size wins: the best, or the smallest within one standard error of it.
    Choice choice = Choice::best;
    /// `target_error` is a score of the criterion, costs included.
    Limits limits = {};
    /// Sees losses: scores with costs added, negated first if higher is better.
    ProgressCallback progress = {};
};

}  // namespace ockham
