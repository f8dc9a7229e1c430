#include "input.hpp"

#include "options.hpp"
#include "output.hpp"

#include <ockham/compare/grouping.hpp>
#include <ockham/compare/leaks.hpp>
#include <ockham/io/column_names.hpp>
#include <ockham/io/csv.hpp>
#include <ockham/io/encoding.hpp>
#include <ockham/stats/metrics.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ockham::cli {
namespace {

/// The columns of a whole file that an option's entries mean.
std::vector<std::string> file_columns(const std::vector<std::string>& entries,
                                      const CsvFormat& format) {
    std::vector<std::string> names;
    names.reserve(format.columns.size());
    for (const ColumnFormat& column : format.columns) names.push_back(column.name);
    return names_meant(entries, names, "the table");
}

std::string marker_note(const Marker& marker) {
    const std::string fact =
        fmt::format("{} has {} of {}, far outside its other values ({} to {}).",
                    text::shown(marker.column), counted(marker.count, "cell"), marker.value,
                    cell_text(marker.others_low), cell_text(marker.others_high));
    return marker.repeated ? fact + " That is read as missing; use --keep on the column to keep it."
                           : fmt::format("{} It is kept; if it means no value, use --missing={}.",
                                         fact, marker.value);
}

}  // namespace

ByteSource open_input(const Input& input) {
    const ByteSource bytes = ByteSource::file(input.file);
    return input.encoding.empty() ? bytes : decoded(bytes, input.encoding);
}

std::vector<std::string> names_meant(const std::vector<std::string>& entries,
                                     const std::vector<std::string>& names,
                                     const std::string& table) {
    std::vector<std::string> meant;
    for (const Index j : columns_meant(entries, names, table, {.normalize = composed}))
        meant.push_back(names[static_cast<std::size_t>(j)]);
    return meant;
}

std::vector<std::string> as_spelled(const std::vector<std::string>& names, const Dataset<>& data,
                                    const std::string& option) {
    require(names.empty() || data.cols() > 0, option, " names a feature, but there are none");
    std::vector<std::string> meant =
        names_meant(names, data.names(), option + ": the feature table");
    require(names.empty() || !meant.empty(), option, " is empty, but must name a column");
    return meant;
}

std::string one_as_spelled(const std::string& name, const Dataset<>& data,
                           const std::string& option) {
    const std::vector<std::string> names = as_spelled({name}, data, option);
    require(names.size() == 1, option, " must name one column");
    return names.front();
}

CsvOptions options_to_read(const Input& input) {
    CsvOptions options = input.csv;
    options.keep.insert(options.keep.end(), input.group.begin(), input.group.end());
    for (const std::string& column : {input.time, input.weights.value_or("")}) {
        if (column.empty()) continue;
        options.keep.push_back(column);
        options.numeric.push_back(column);
    }
    return options;
}

std::vector<Index> undropped_columns(const Input& input, const Dataset<>& data,
                                     const CsvFormat& format) {
    const std::vector<std::string> dropped = file_columns(input.csv.drop, format);
    std::vector<Index> columns = positions(data.cols());
    std::erase_if(columns,
                  [&](Index j) { return contains(dropped, data.schema().column(j).name); });
    return columns;
}

std::vector<std::string> kept_features(const Input& input, const Dataset<>& data,
                                       const CsvFormat& format) {
    const std::vector<std::string> kept = file_columns(input.csv.keep, format);
    std::vector<std::string> names = data.names();
    std::erase_if(names, [&](const std::string& name) { return !contains(kept, name); });
    return names;
}

std::vector<Marker> adopt_markers(const MarkerSearch<>& search, const Input& input,
                                  CsvFormat& format, std::vector<std::string>& notes) {
    const std::vector<std::string> kept = file_columns(options_to_read(input).keep, format);
    std::vector<Marker> adopted;
    for (const Marker& marker : search.found()) {
        ColumnFormat& column =
            *std::ranges::find(format.columns, marker.column, &ColumnFormat::name);
        if (column.kind != CellKind::number || contains(kept, column.name)) continue;
        notes.push_back(marker_note(marker));
        if (!marker.repeated) continue;
        column.markers.push_back(marker.value);
        adopted.push_back(marker);
    }
    return adopted;
}

void require_features(const Schema& columns, const std::string& target,
                      const std::vector<std::string>& notes) {
    if (columns.size() > 0) return;
    throw Error(
        fmt::format("there is no column to predict '{}' from. {}", target, fmt::join(notes, " ")));
}

Dataset<> weighted_by_column(const Dataset<>& data, const std::string& column, bool error_bars) {
    const std::string option = error_bars ? "--errors" : "--weights";
    const std::string name = one_as_spelled(column, data, option);
    const Index j = data.schema().find(name);
    require(!data.schema().column(j).categorical(), option, " names '", name,
            "', which holds labels, not numbers");
    Eigen::VectorXd weights(data.rows());
    for (Index i = 0; i < data.rows(); ++i) {
        // A row without a target is left out later, and needs no weight.
        const double cell = std::isnan(data.target()[i]) ? 1 : data.features()(i, j);
        if (!(error_bars ? cell > 0 : cell >= 0)) {
            fail(option, ": '", name, "' is ", std::isnan(cell) ? "missing" : fmt::to_string(cell),
                 " in row ", data.row_number(i) + 1, " of the data, but must be ",
                 error_bars ? "above 0" : "at least 0");
        }
        weights[i] = error_bars ? 1 / (cell * cell) : cell;
    }
    require(weights.sum() > 0, option, ": '", name, "' is 0 in every row");
    std::vector<Index> others = positions(data.cols());
    std::erase(others, j);
    require(!others.empty(), "there is no column to predict '", data.target_name(),
            "' from, besides that of ", option);
    return data.select_columns(others).with_weights(weights).drop_absent();
}

Table load_table(const Input& input, Screen screen) {
    std::vector<std::string> notes;
    CsvOptions options = options_to_read(input);
    options.on_note = [&](const std::string& note) { notes.push_back(note); };
    CsvReader<> reader(open_input(input), options);
    Dataset<> data = reader.read_all();
    CsvFormat format = reader.format();
    MarkerSearch<> search;
    search.add(data);
    data = without_markers(data, adopt_markers(search, input, format, notes));
    if (!input.group.empty()) data = group_by(data, as_spelled(input.group, data, "--group"));
    if (!input.time.empty()) data = order_by(data, one_as_spelled(input.time, data, "--time"));
    if (input.weights) {
        const Index before = data.rows();
        data = weighted_by_column(data, *input.weights, false);
        notes.push_back(fmt::format(
            "Rows count by their weights in '{}', in every fit and score{}.", *input.weights,
            data.rows() < before
                ? "; left out " + counted(before - data.rows(), "row") + " of weight 0"
                : ""));
    }
    const std::vector<Index> features = undropped_columns(input, data, format);
    if (std::ssize(features) < data.cols()) data = data.select_columns(features);

    screen.keep = kept_features(input, data, format);
    Table table{screen.apply(data), std::move(format)};
    table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
    for (std::string& note : table.notes) note = with_flags(note);
    require_features(table.data.schema(), data.target_name(), table.notes);
    require_scorable(table.data.target_summary(), data.target_name());
    if (const auto leaks = columns_determining_target(table.data); !leaks.empty()) {
        table.notes.push_back(fmt::format(
            "'{}' follows exactly from '{}'. Use --drop on what would not be known in advance.",
            data.target_name(), fmt::join(leaks, "' and '")));
    }
    return table;
}

std::string gaps_note(const Schema& schema, std::string_view fate) {
    std::vector<std::string> gaps;
    for (Index j = 0; j < schema.size(); ++j) {
        const Index missing = schema.summary(j).missing;
        if (missing > 0) gaps.push_back(fmt::format("{} in '{}'", missing, schema.column(j).name));
    }
    if (gaps.size() > 3) gaps = {fmt::format("in {} columns", gaps.size())};
    return gaps.empty() ? "" : fmt::format("Missing values ({}) {}.", fmt::join(gaps, ", "), fate);
}

void note_gaps(Screened<double>& table, std::string_view fate) {
    std::string note = gaps_note(table.data.schema(), fate);
    if (!note.empty()) table.notes.push_back(std::move(note));
}

}  // namespace ockham::cli
