#pragma once

#include <ockham/core/column.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ockham {

/// How to read a table. What is left empty is worked out from the start of the file.
struct CsvOptions {
    /// The column to predict. Without one, every column is a feature and the target is missing.
    std::string target = {};
    /// Columns to leave out. Their cells may hold anything.
    std::vector<std::string> drop = {};
    /// Columns to read as labels, even where they look like numbers.
    std::vector<std::string> categorical = {};
    /// Further cells that mean "no value", such as "-999".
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

    /// The most labels in a column: as many as a float can number.
    static constexpr Index max_levels = 1 << 24;
};

namespace detail {

/// One reading's options, with the name that its messages give the input.
struct CsvSource {
    std::string name;
    const CsvOptions& options;

    void note(const std::string& sentence) const {
        if (options.on_note) options.on_note(sentence);
    }
};

}  // namespace detail
}  // namespace ockham
