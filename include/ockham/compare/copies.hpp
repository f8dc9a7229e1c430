#pragma once

#include <ockham/compare/grouping.hpp>
#include <ockham/compare/screened.hpp>

namespace ockham::detail {

template <Real T>
void group_copies(Screened<T>& result) {
    const Dataset<T>& data = result.data;
    if (!data.groups().empty() || !data.times().empty()) return;
    const EqualRows copies = equal_rows(data, true);
    if (copies.count == data.rows()) return;
    const std::string repeats = counted(data.rows() - copies.count, "duplicate row");
    // Where the same features usually come with several targets, new rows will repeat old ones
    // too. Grouping would then hide each row's own target from its model, and bias the score.
    if (copies.count < 5 || 2 * equal_rows(data, false).count <= copies.count) {
        result.notes.push_back("Found " + repeats + ", as is natural with so few different " +
                               "values; they are split like any others.");
        return;
    }
    result.duplicate_rows = data.rows() - copies.count;
    result.notes.push_back("Found " + repeats + "; copies stay on one side of every split.");
    result.data = data.with_groups(copies.numbers);
}

}  // namespace ockham::detail
