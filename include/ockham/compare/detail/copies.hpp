#pragma once

// Keeps the copies of a row on one side of every split, or a model is tested on rows it has seen.

#include <ockham/compare/detail/column_kinds.hpp>
#include <ockham/compare/detail/near_copies.hpp>
#include <ockham/compare/screened.hpp>
#include <ockham/core/detail/equal_rows.hpp>

namespace ockham::detail {

/// Whether the same features usually come with several targets. New rows will then repeat old ones
/// too, and grouping would hide each row's own target from its model, and bias the score.
template <Real T>
bool repeats_are_natural(const Dataset<T>& data, const EqualRows& equal) {
    return equal.count < 5 || 2 * equal_rows(data, false).count <= equal.count;
}

/// Whether rows repeat nearly as often once the target is shuffled.
template <Real T>
bool repeats_by_chance(const Dataset<T>& data, const EqualRows& equal) {
    List<Index> order = first_indices(data.rows());
    Random(0).shuffle(order);
    const Index distinct = equal_rows(data.with_target(data.target()(order)), true).count;
    return 4 * (data.rows() - distinct) > 3 * (data.rows() - equal.count);
}

/// Whether column j has one value in each group.
template <Real T>
bool follows_groups(const Dataset<T>& data, Index j) {
    if (data.groups().empty()) return false;
    List<Index> firsts(std::ranges::max(data.groups()) + 1, -1);
    for (Index i = 0; const Index group : data.groups()) {
        if (firsts[group] < 0) firsts[group] = i;
        if (cell_bits(data.features()(firsts[group], j)) != cell_bits(data.features()(i++, j)))
            return false;
    }
    return true;
}

/// The copies in a table with groups or times, which may differ in the columns that those came
/// from. Any column that follows the groups may be one. If the others are too few to tell rows
/// apart, only labels and whole numbers are passed over, and at last only the time.
template <Real T>
std::optional<EqualRows> copies_across_splits(const Dataset<T>& data) {
    List<Index> loosest, middling, strictest;
    for (Index j = 0; j < data.cols(); ++j) {
        if (std::ranges::equal(data.times(), data.features().col(j))) continue;
        strictest.push_back(j);
        const bool grouped = follows_groups(data, j);
        if (!grouped) loosest.push_back(j);
        if (!grouped || !(data.schema().column(j).categorical() || holds_integers(data, j)))
            middling.push_back(j);
    }
    for (Index tried = 0; const List<Index>& columns : {loosest, middling, strictest}) {
        if (columns.size() == std::exchange(tried, columns.size())) continue;
        const Dataset<T> part = data.select_columns(columns);
        const EqualRows equal = equal_rows(part, true);
        if (repeats_are_natural(part, equal)) continue;
        if (equal.count < part.rows() && repeats_by_chance(part, equal)) continue;
        return with_near_copies(part, equal);
    }
    return std::nullopt;
}

/// Gives each copy the group and the time of the earliest. Merging their groups instead would soon
/// chain all groups into one.
template <Real T>
void move_copies_to_originals(Screened<T>& result) {
    const Dataset<T> data = result.data;
    const std::optional<EqualRows> copies = copies_across_splits(data);
    if (!copies || copies->count == data.rows()) return;
    List<Index> groups = data.groups(), originals(copies->count, -1);
    List<double> times = data.times();
    for (Index i = 0; i < data.rows(); ++i) {
        Index& original = originals[copies->numbers[i]];
        if (original < 0 || (!times.empty() && times[i] < times[original])) original = i;
    }
    for (Index i = 0; i < data.rows(); ++i) {
        const Index original = originals[copies->numbers[i]];
        const bool other_group = !groups.empty() && groups[i] != groups[original];
        const bool later = !times.empty() && times[i] != times[original];
        if (other_group) groups[i] = groups[original];
        if (later) times[i] = times[original];
        if (other_group || later) ++result.duplicate_rows;
    }
    if (result.duplicate_rows == 0) return;
    if (!groups.empty()) result.data = result.data.with_groups(groups);
    if (!times.empty()) result.data = result.data.with_times(times);
    result.notes.push_back("Found " + counted(result.duplicate_rows, "duplicate row") +
                           (times.empty()    ? " in other groups"
                            : groups.empty() ? " at later times"
                                             : " in other groups or at later times") +
                           "; each stays with its original in every split.");
}

template <Real T>
void group_copies(Screened<T>& result) {
    const Dataset<T>& data = result.data;
    if (!data.groups().empty() || !data.times().empty()) return move_copies_to_originals(result);
    const EqualRows equal = equal_rows(data, true);
    const Index exact = data.rows() - equal.count;
    if (exact > 0 && repeats_are_natural(data, equal)) {
        result.notes.push_back("Found " + counted(exact, "duplicate row") +
                               ", as is natural with so few different " +
                               "values; they are split like any others.");
        return;
    }
    const EqualRows copies = with_near_copies(data, equal);
    const Index near = equal.count - copies.count;
    if (exact + near == 0) return;
    std::string found = exact > 0 ? counted(exact, "duplicate row") : "";
    if (near > 0) {
        found += (exact > 0 ? ", and " : "") + counted(near, "row") +
                 " with the target of another and nearly its features";
    }
    result.duplicate_rows = exact + near;
    result.notes.push_back("Found " + found + "; copies stay on one side of every split.");
    result.data = data.with_groups(copies.numbers);
}

}  // namespace ockham::detail
