#pragma once

// Tables from text, for the tests of the CSV reader.

#include "support/testing.hpp"

#include <ockham/io/csv.hpp>

namespace ockham::testing {

using Names = std::vector<std::string>;

template <Real T = double>
Dataset<T> parsed(const std::string& text, const CsvOptions& options = {}) {
    std::istringstream in(text);
    return read_csv<T>(in, options, "t.csv");
}

/// A table whose only feature has these cells.
inline std::string table_of(const Names& cells) {
    std::string text = "x\ty\n";
    for (const std::string& cell : cells) text += cell + "\t1\n";
    return text;
}

/// The value of each of `cells`, as the only feature of a table.
inline Eigen::VectorXd column_of(const Names& cells, CsvOptions options = {}) {
    options.target = "y";
    const Dataset<> data = parsed(table_of(cells), options);
    REQUIRE_FALSE(data.schema().has_categories());
    return data.features().col(0);
}

/// All that the reader says of a table.
inline std::string notes_on(const std::string& text, CsvOptions options = {}) {
    std::string notes;
    options.on_note = [&](const std::string& note) { notes += note; };
    parsed(text, options);
    return notes;
}

}  // namespace ockham::testing
