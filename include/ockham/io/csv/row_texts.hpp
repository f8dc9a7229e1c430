#pragma once

#include <ockham/io/csv_parser.hpp>

#include <deque>

namespace ockham::detail {

/// The cells of some rows as text, all of one width.
struct RowTexts {
    std::deque<std::string> kept = {};  // which never moves what the cells point into
    List<std::string_view> cells = {};
    List<Index> lines = {};

    void add(const CsvRecord& record, Index width) {
        const Index count = std::min(width, record.cells.size());
        std::string& copy = kept.emplace_back();
        for (Index j = 0; j < count; ++j) copy += record.cells[j];
        std::string_view rest = copy;
        for (Index j = 0; j < width; ++j) {
            cells.push_back(rest.substr(0, j < count ? record.cells[j].size() : 0));
            rest.remove_prefix(cells.back().size());
        }
        lines.push_back(record.line);
    }

    /// Adds rows of one line each, whose cells point into `kept`.
    void add(const std::string_view* first, Index count, Index width, Index first_line) {
        cells.insert(cells.end(), first, first + count * width);
        for (Index i = 0; i < count; ++i) lines.push_back(first_line + i);
    }

    CsvRecord record(Index row) const {
        const Index width = cells.size() / lines.size();
        return {{cells.begin() + row * width, cells.begin() + (row + 1) * width}, lines[row]};
    }
};

}  // namespace ockham::detail
