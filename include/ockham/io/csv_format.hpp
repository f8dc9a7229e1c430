#pragma once

// How a table is written. The reader infers this, a model file stores it, and it settles what a
// table of new rows leaves open.

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ockham {

/// What the cells of a column are. It is unknown while all of them have been missing.
enum class CellKind { unknown, number, date, time_of_day, label };

/// How one column is written. What no cell has shown is left empty.
struct ColumnFormat {
    std::string name = {};
    CellKind kind = CellKind::unknown;
    /// What stands beside its numbers, such as "kg" or "$".
    std::string unit = {};
    /// What a row of units below the header says of it, without brackets.
    std::string header_unit = {};
    /// '.' or ','. The other one may separate thousands.
    std::optional<char> decimal = {};
    /// Whether 01/02/2024 is the first of February.
    std::optional<bool> day_first = {};
    /// Whether a dash is 0, as in accounts, and not a missing value.
    bool dash_is_zero = false;
    /// Numbers that mean "no value" in this column alone, such as -9999.
    std::vector<double> markers = {};

    bool operator==(const ColumnFormat&) const = default;
};

/// How a whole table is written.
struct CsvFormat {
    char delimiter = ',';
    /// The cells of its header; empty if it has none.
    std::vector<std::string> header = {};
    /// All of the file's columns in order, also the target and those that were left out.
    std::vector<ColumnFormat> columns = {};
    /// The name of the column that was read as the target, if any.
    std::string target = {};
    /// The cells that meant "no value" in any column, besides the usual ones.
    std::vector<std::string> missing = {};

    /// The column of this name, or null.
    const ColumnFormat* find(std::string_view name) const {
        const auto found = std::ranges::find(columns, name, &ColumnFormat::name);
        return found != columns.end() ? &*found : nullptr;
    }

    bool operator==(const CsvFormat&) const = default;
};

}  // namespace ockham
