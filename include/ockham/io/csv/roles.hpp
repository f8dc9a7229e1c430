#pragma once

// What each column of a file is called, and what it is read for.

#include <ockham/io/csv/layout.hpp>
#include <ockham/io/csv/names.hpp>

namespace ockham::detail {

enum class Role { feature, numbers, labels, target, dropped };

class ColumnRoles {
public:
    List<std::string> names;
    List<Role> roles;
    /// Whether the option keep names the column.
    List<bool> kept;
    /// The column of the option `columns` that it is; null if there is none.
    List<const Column*> expected;

    ColumnRoles(const CsvLayout& layout, const List<CsvRecord>& rows, const CsvSource& source)
        : names(column_names(source.options.names.empty() ? layout.header : source.options.names,
                             layout.widest, source)),
          roles(layout.widest, source.options.columns ? Role::dropped : Role::feature),
          kept(layout.widest, false),
          expected(layout.widest, nullptr) {
        const CsvOptions& options = source.options;
        if (layout.header.empty() && options.names.empty()) {
            if (options.trained_on.columns.empty()) {
                source.note("There is no header, so the columns are called x0, x1, ...");
            } else {
                name_as_in_training(rows, source);
            }
        }
        options.columns ? expect(*options.columns, layout, source) : assign(layout, rows, source);
    }

private:
    /// Columns without names are known only by their places. So there must be as many as in
    /// training, or all but the target.
    void name_as_in_training(const List<CsvRecord>& rows, const CsvSource& source) {
        const CsvFormat& trained = source.options.trained_on;
        List<ColumnFormat> columns = trained.columns;
        // Either file may end its rows in a delimiter, and so have an empty column more.
        Index filled = 0, filled_in_training = columns.size();
        for (const CsvRecord& row : rows) filled = std::max(filled, filled_width(row));
        while (filled_in_training > 0 && columns[filled_in_training - 1].kind == CellKind::unknown)
            --filled_in_training;
        const bool all = names.size() == columns.size() || filled == filled_in_training;
        if (!all)
            std::erase_if(columns, [&](const ColumnFormat& c) { return c.name == trained.target; });
        require(all || names.size() == columns.size(), source.name, " has no header and ",
                names.size(), " columns, but the training table had ", trained.columns.size(),
                ": say which they are with the option names");
        for (Index j = 0; j < std::min(names.size(), columns.size()); ++j) {
            require(
                trained.header.empty() || names[j] == columns[j].name ||
                    columns[j].name == trained.target,
                source.name,
                " has no header, but the training table had: add one, or give the option names");
            names[j] = columns[j].name;
        }
        if (!all)
            source.note("There is no header, and one column fewer than in training: the target " +
                        shown(trained.target) + " is taken to be absent.");
    }

    /// Finds a model's columns, which take the names that they have there.
    void expect(const std::vector<Column>& columns, const CsvLayout& layout,
                const CsvSource& source) {
        const List<std::string> given = names;
        for (const Column& column : columns) {
            const Index j = find_expected(given, column.name, layout, source);
            require(roles[j] == Role::dropped, source.name, " has no column named ",
                    shown(column.name));
            roles[j] = column.categorical() ? Role::labels : Role::numbers;
            names[j] = column.name;
            expected[j] = &column;
        }
        if (const std::string& target = source.options.target; !target.empty())
            roles[find_column(given, target, source)] = Role::target;
    }

    static Index find_expected(const List<std::string>& given, const std::string& name,
                               const CsvLayout& layout, const CsvSource& source) {
        const CsvFormat& trained = source.options.trained_on;
        const ColumnFormat* const format = trained.find(name);
        const std::size_t place = format != nullptr
                                      ? static_cast<std::size_t>(format - trained.columns.data())
                                      : trained.header.size();
        if (place >= trained.header.size() || layout.header.empty() ||
            !source.options.names.empty())
            return find_column(given, name, source);
        // Under the training table's headings, a column is where it was, whatever it was called.
        const auto own = std::ranges::mismatch(trained.header, layout.header).in1;
        if (place < static_cast<std::size_t>(own - trained.header.begin()))
            return static_cast<Index>(place);
        const Index j = find_column(given, name, source);
        require(!layout.header[static_cast<std::size_t>(j)].empty() ||
                    layout.header.size() == trained.header.size(),
                source.name, " has other columns than the training table, so its unnamed column ",
                j + 1, " need not be ", shown(name), ": give it that name if it is");
        return j;
    }

    void assign(const CsvLayout& layout, const List<CsvRecord>& rows, const CsvSource& source) {
        const CsvOptions& options = source.options;
        for (const Index j : find_columns(names, options.keep, source)) kept[j] = true;
        for (const Index j : find_columns(names, options.numeric, source)) roles[j] = Role::numbers;
        for (const Index j : find_columns(names, options.categorical, source))
            roles[j] = Role::labels;
        for (const Index j : find_columns(names, options.drop, source)) {
            if (!kept[j]) roles[j] = Role::dropped;
        }
        if (!options.target.empty()) {
            const Role before =
                std::exchange(roles[find_column(names, options.target, source)], Role::target);
            require(before == Role::feature || before == Role::numbers, "the target ",
                    shown(options.target), " must not be in the option drop or categorical");
        }
        const bool unnamed = options.names.empty() && !layout.header.empty() &&
                             is_one_of(layout.header.front(), {"", "Unnamed: 0"});
        if (unnamed && roles[0] == Role::feature && !kept[0] &&
            starts_with_row_labels(rows, true)) {
            roles[0] = Role::dropped;
            source.note(left_out_note(names[0], "is an unnamed first column that labels the rows"));
        }
    }
};

}  // namespace ockham::detail
