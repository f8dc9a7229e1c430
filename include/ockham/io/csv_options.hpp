#pragma once

#include <ockham/core/column.hpp>
#include <ockham/io/csv_format.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ockham {

/// How to read a table. What is left empty is worked out from the start of the file. In a list of
/// columns, an entry that is no column's name may hold several, with commas between them.
struct CsvOptions {
    /// The column to predict. Without one, every column is a feature and the target is missing.
    std::string target = {};
    /// Columns to leave out. Their cells may hold anything.
    std::vector<std::string> drop = {};
    /// Columns to read as labels, even where they look like numbers.
    std::vector<std::string> categorical = {};
    /// Further cells that mean "no value", such as "-999". Numbers match by value.
    std::vector<std::string> missing = {};
    std::optional<char> delimiter = {};
    /// The decimal mark, '.' or ','. The other one may then separate thousands.
    std::optional<char> decimal = {};
    /// Whether a row names the columns. Without one they are x0, x1, ...
    std::optional<bool> header = {};
    /// Whether 01/02/2024 is the first of February.
    std::optional<bool> day_first = {};
    /// Is told, in a sentence each, of the rows and columns that were left out or reinterpreted.
    std::function<void(const std::string&)> on_note = {};
    /// The features to read, such as a model's `schema().columns()`. Each is read as labels if it
    /// has levels, and else as numbers or dates. Other columns are left out.
    std::optional<std::vector<Column>> columns = {};
    /// How much of the start the layout and the column types are judged by: at least 100 lines.
    Index sample_bytes = 1 << 18;
    /// How much text `CsvReader` turns into one chunk.
    Index chunk_bytes = 1 << 22;
    /// Whether `CsvReader` keeps the cells of a chunk as text too.
    bool keep_text = false;
    /// Is told the name of each feature that holds dates.
    std::function<void(const std::string&)> on_dates = {};
    /// How many lines at the top to pass over, whatever they hold.
    Index skip = 0;
    /// A name for each column. They replace those of a header, if there is one.
    std::vector<std::string> names = {};
    /// Columns to read as numbers or times, even where they look like codes.
    std::vector<std::string> numeric = {};
    /// Columns to read though they would be left out: empty ones, row numbers and those in `drop`.
    std::vector<std::string> keep = {};
    /// More for `missing`, as lists that were typed with commas between their items. In a file with
    /// decimal commas, "-999,0" is one item.
    std::vector<std::string> missing_lists = {};
    /// How a model's training table was written. It settles what this file leaves open, and a
    /// column in another unit or of another kind is refused.
    CsvFormat trained_on = {};
    /// Whether to read rows of empty cells and of totals too, so that each row gets a prediction.
    bool keep_rows = false;
    /// Gives names and labels that are not ASCII one spelling, such as Unicode's NFC.
    std::function<std::string(const std::string&)> normalize = {};

    /// The most labels in a column: as many as a float can number.
    static constexpr Index max_levels = 1 << 24;
};

}  // namespace ockham
