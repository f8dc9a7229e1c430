#pragma once

// How the training table was written, in a model file. What is not known is left out.

#include <ockham/family/field_reader.hpp>
#include <ockham/io/csv_format.hpp>

namespace ockham::detail::json {

inline constexpr std::string_view cell_kind_names[] = {"unknown", "number", "date", "time_of_day",
                                                       "label"};
inline constexpr std::string_view decimal_marks[] = {".", ","};

inline Fields save_column_format(const ColumnFormat& format) {
    Fields column = {{"name", format.name}, {"cells", name_in(cell_kind_names, format.kind)}};
    if (!format.unit.empty()) column.push_back({"unit", format.unit});
    if (!format.header_unit.empty()) column.push_back({"header_unit", format.header_unit});
    if (format.decimal) column.push_back({"decimal", std::string(1, *format.decimal)});
    if (format.day_first) column.push_back({"day_first", *format.day_first});
    if (format.dash_is_zero) column.push_back({"dash_is_zero", true});
    if (!format.markers.empty()) column.push_back({"markers", format.markers});
    return column;
}

inline ColumnFormat load_column_format(const FieldReader& column) {
    ColumnFormat format{column["name"].text(), column["cells"].named<CellKind>(cell_kind_names)};
    if (column.has("unit")) format.unit = column["unit"].text();
    if (column.has("header_unit")) format.header_unit = column["header_unit"].text();
    if (column.has("decimal"))
        format.decimal = decimal_marks[column["decimal"].named<std::size_t>(decimal_marks)][0];
    if (column.has("day_first")) format.day_first = column["day_first"].flag();
    if (column.has("dash_is_zero")) format.dash_is_zero = column["dash_is_zero"].flag();
    if (column.has("markers")) format.markers = column["markers"].list();
    return format;
}

/// The fields `missing` and `table`.
inline Fields save_table_format(const CsvFormat& format, std::vector<std::string> missing) {
    for (const std::string& cell : format.missing) {
        if (std::ranges::count(missing, cell) == 0) missing.push_back(cell);
    }
    if (format.columns.empty()) return {{"missing", missing}};
    return {{"missing", missing},
            {"table", Fields{{"delimiter", std::string(1, format.delimiter)},
                             {"header", format.header},
                             {"target", format.target},
                             {"columns", list_of(format.columns, save_column_format)}}}};
}

inline CsvFormat load_table_format(const FieldReader& file) {
    std::vector<std::string> missing = file["missing"].each(&FieldReader::text);
    if (!file.has("table")) return {.missing = std::move(missing)};
    const FieldReader table = file["table"];
    const std::string delimiter = table["delimiter"].text();
    table["delimiter"].expect(delimiter.size() == 1, "one character");
    return {delimiter[0], table["header"].each(&FieldReader::text),
            table["columns"].each(load_column_format), table["target"].text(), std::move(missing)};
}

}  // namespace ockham::detail::json
