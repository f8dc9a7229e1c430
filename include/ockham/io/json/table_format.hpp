#pragma once

// How the training table was written, in a model file. What is not known is left out.

#include <ockham/io/csv_format.hpp>
#include <ockham/io/json/field.hpp>

namespace ockham::detail::json {

inline constexpr std::string_view cell_kind_names[] = {"unknown", "number", "date", "time_of_day",
                                                       "label"};
inline constexpr std::string_view decimal_marks[] = {".", ","};

inline Value write(const ColumnFormat& format) {
    Value column;
    column["name"] = format.name;
    column["cells"] = name_of(format.kind, cell_kind_names);
    if (!format.unit.empty()) column["unit"] = format.unit;
    if (!format.header_unit.empty()) column["header_unit"] = format.header_unit;
    if (format.decimal) column["decimal"] = std::string(1, *format.decimal);
    if (format.day_first) column["day_first"] = *format.day_first;
    if (format.dash_is_zero) column["dash_is_zero"] = true;
    if (!format.markers.empty()) column["markers"] = numbers(format.markers);
    return column;
}

inline ColumnFormat read_column_format(const Field& column) {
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

/// Adds the fields `missing` and `table` to a document.
inline void write_table_format(const CsvFormat& format, std::vector<std::string> missing,
                               Value& document) {
    for (const std::string& cell : format.missing) {
        if (std::ranges::count(missing, cell) == 0) missing.push_back(cell);
    }
    document["missing"] = missing;
    if (format.columns.empty()) return;
    Value& table = document["table"];
    table["delimiter"] = std::string(1, format.delimiter);
    table["header"] = format.header;
    table["target"] = format.target;
    table["columns"] =
        list_of(format.columns, [](const ColumnFormat& column) { return write(column); });
}

inline CsvFormat read_table_format(const Field& file) {
    std::vector<std::string> missing = file["missing"].each(&Field::text);
    if (!file.has("table")) return {.missing = std::move(missing)};
    const Field table = file["table"];
    const std::string delimiter = table["delimiter"].text();
    table["delimiter"].expect(delimiter.size() == 1, "one character");
    return {delimiter[0], table["header"].each(&Field::text),
            table["columns"].each(read_column_format), table["target"].text(), std::move(missing)};
}

}  // namespace ockham::detail::json
