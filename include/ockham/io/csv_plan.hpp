#pragma once

#include <ockham/io/csv_column.hpp>

namespace ockham::detail {

/// Which columns of a file are read and how, as its options and a sample of its rows decide.
template <Real T>
struct CsvPlan {
    List<ColumnReader<T>> features;
    std::optional<ColumnReader<T>> target;
    /// The names in the header, which is empty if there is none.
    std::vector<std::string> header;
    /// A row has at least `narrowest` cells, and nothing in those past `widest`.
    Index narrowest = 0;
    Index widest = 0;
    /// Lines before this one are not data.
    Index first_line = 0;
    char delimiter;
    /// The decimal mark of most numbers.
    char decimal = '.';

    CsvPlan(const List<CsvRecord>& records, char divider, const CsvSource& source)
        : delimiter(divider) {
        const CsvLayout layout = find_layout(records, source);
        require(layout.first_row < records.size(), source.name, " has a header, but no rows");
        const std::span<const CsvRecord> rows(records.begin() + layout.first_row, records.end());
        first_line = rows.front().line;
        const CsvRecord& top = layout.header ? records[*layout.header] : rows.front();
        widest = narrowest = top.cells.size();
        while (narrowest > 0 && cell_at(top, narrowest - 1).empty()) --narrowest;
        for (Index j = 0; layout.header && j < widest; ++j) header.emplace_back(cell_at(top, j));
        for (const std::string& name : header) require_utf8(name, top.line, source);
        add_readers(column_names(layout.header ? top : CsvRecord(), widest, source), rows, source);
    }

    /// Whether the header gives column j no name.
    bool unnamed(Index j) const {
        return header.empty() || header[static_cast<std::size_t>(j)].empty();
    }

private:
    enum class Role { feature, numbers, labels, target, dropped };

    /// A column of the option `columns` takes the name that it has there.
    List<Role> assign_roles(List<std::string>& names, std::span<const CsvRecord> rows,
                            const CsvSource& source) const {
        const CsvOptions& options = source.options;
        List<Role> roles(widest, options.columns ? Role::dropped : Role::feature);
        const auto role = [&](const std::string& name) -> Role& {
            return roles[find_column(names, name, source)];
        };
        if (options.columns) {
            for (const Column& column : *options.columns) {
                const Index j = find_column(names, column.name, source);
                require(roles[j] == Role::dropped, source.name, " has no column named ",
                        shown(column.name));
                roles[j] = column.categorical() ? Role::labels : Role::numbers;
                names[j] = column.name;
            }
            if (!options.target.empty()) role(options.target) = Role::target;
            return roles;
        }
        for (const std::string& name : options.categorical) role(name) = Role::labels;
        for (const std::string& name : options.drop) role(name) = Role::dropped;
        if (!options.target.empty()) {
            require(std::exchange(role(options.target), Role::target) == Role::feature,
                    "the target ", shown(options.target),
                    " must not be in the option drop or categorical");
        }
        if (roles[0] == Role::feature && starts_with_row_labels(rows)) {
            roles[0] = Role::dropped;
            source.note("The unnamed first column labels the rows, and is left out.");
        }
        return roles;
    }

    /// R and pandas write each row's number or name under an empty heading.
    bool starts_with_row_labels(std::span<const CsvRecord> rows) const {
        if (header.empty() || !is_one_of(header.front(), {"", "Unnamed: 0"})) return false;
        TextNumbers seen;
        return std::ranges::all_of(rows, [&](const CsvRecord& row) {
            const std::string_view cell = cell_at(row, 0);
            return !cell.empty() && ++seen[cell] == 1 &&
                   (std::ranges::all_of(cell, is_digit) || !looks_numeric(cell));
        });
    }

    void add_readers(List<std::string> names, std::span<const CsvRecord> rows,
                     const CsvSource& source) {
        const List<Role> roles = assign_roles(names, rows, source);
        List<ColumnEvidence> evidence(widest);
        Votes file_marks;
        for (Index j = 0; j < widest; ++j) {
            if (roles[j] == Role::labels) continue;
            for (const CsvRecord& row : rows) {
                const std::string_view cell = cell_at(row, j);
                if (!is_listed(source.options.missing, cell)) evidence[j].add(cell, row.line);
            }
            if (evidence[j].kind() != CellKind::number) continue;
            file_marks.first += evidence[j].marks().first;
            file_marks.second += evidence[j].marks().second;
        }
        decimal = source.options.decimal.value_or(file_marks.second > file_marks.first ? ',' : '.');
        for (Index j = 0; j < widest; ++j) {
            if (roles[j] == Role::dropped) continue;
            CellFormat format{
                .kind = roles[j] == Role::labels ? CellKind::label : evidence[j].kind(),
                .unit = std::string(evidence[j].unit()),
                .never_labels = roles[j] == Role::target || roles[j] == Role::numbers};
            if (format.never_labels && format.kind == CellKind::label) {
                format.kind = CellKind::number;
            }
            if (format.kind == CellKind::date) {
                settle_date_order(format, evidence[j].orders(), names[j], source);
            } else if (format.kind != CellKind::label) {
                settle_decimal(format, evidence[j].marks(), file_marks, delimiter, names[j],
                               source);
            }
            if (roles[j] == Role::target) {
                target.emplace(names[j], j, std::move(format), source);
            } else {
                features.emplace_back(names[j], j, std::move(format), source);
            }
        }
    }
};

}  // namespace ockham::detail
