#include "input.hpp"

#include "options.hpp"

#include <ockham/compare/leaks.hpp>
#include <ockham/io/csv.hpp>
#include <ockham/stats/metrics.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ockham::cli {
namespace {

/// The columns of a whole file that an option's entries mean.
std::vector<std::string> columns_meant(const std::vector<std::string>& entries,
                                       const CsvFormat& format) {
    detail::List<std::string> names;
    for (const ColumnFormat& column : format.columns) names.push_back(column.name);
    return names_meant(entries, names, "the table");
}

std::string marker_note(const Marker& marker) {
    const std::string fact =
        fmt::format("{} has {} of {}, far outside its other values ({:g} to {:g}).",
                    detail::shown(marker.column), detail::counted(marker.count, "cell"),
                    marker.value, marker.others_low, marker.others_high);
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
                                     const detail::List<std::string>& names,
                                     const std::string& table) {
    const CsvOptions options{.normalize = composed};
    std::vector<std::string> meant;
    for (const Index j : detail::find_columns(names, entries, {table, options}))
        meant.push_back(names[j]);
    return meant;
}

std::vector<std::string> as_spelled(const std::vector<std::string>& names, const Dataset<>& data,
                                    const std::string& option) {
    detail::require(names.empty() || data.cols() > 0, option,
                    " names a feature, but there are none");
    std::vector<std::string> meant =
        names_meant(names, data.names(), option + ": the feature table");
    detail::require(names.empty() || !meant.empty(), option, " is empty, but must name a column");
    return meant;
}

std::string one_as_spelled(const std::string& name, const Dataset<>& data,
                           const std::string& option) {
    const std::vector<std::string> names = as_spelled({name}, data, option);
    detail::require(names.size() == 1, option, " must name one column");
    return names.front();
}

CsvOptions options_to_read(const Input& input) {
    CsvOptions options = input.csv;
    options.keep.insert(options.keep.end(), input.group.begin(), input.group.end());
    if (!input.time.empty()) {
        options.keep.push_back(input.time);
        options.numeric.push_back(input.time);
    }
    return options;
}

std::vector<Index> undropped_columns(const Input& input, const Dataset<>& data,
                                     const CsvFormat& format) {
    const std::vector<std::string> dropped = columns_meant(input.csv.drop, format);
    std::vector<Index> columns = detail::first_indices(data.cols());
    std::erase_if(columns, [&](Index j) {
        return std::ranges::contains(dropped, data.schema().column(j).name);
    });
    return columns;
}

std::vector<std::string> kept_features(const Input& input, const Dataset<>& data,
                                       const CsvFormat& format) {
    const std::vector<std::string> kept = columns_meant(input.csv.keep, format);
    std::vector<std::string> names = data.names();
    std::erase_if(names,
                  [&](const std::string& name) { return !std::ranges::contains(kept, name); });
    return names;
}

std::vector<Marker> adopt_markers(const MarkerSearch<>& search, const Input& input,
                                  CsvFormat& format, std::vector<std::string>& notes) {
    const std::vector<std::string> kept = columns_meant(options_to_read(input).keep, format);
    std::vector<Marker> adopted;
    for (const Marker& marker : search.found()) {
        ColumnFormat& column =
            *std::ranges::find(format.columns, marker.column, &ColumnFormat::name);
        if (column.kind != CellKind::number || std::ranges::contains(kept, column.name)) continue;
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

Table load_table(const Input& input, Screen screen,
                 const std::function<Dataset<>(const Dataset<>&)>& before_screening) {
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
    const std::vector<Index> features = undropped_columns(input, data, format);
    if (std::ssize(features) < data.cols()) data = data.select_columns(features);
    data = before_screening(data);

    screen.keep = kept_features(input, data, format);
    Table table{screen.apply(data), std::move(format)};
    table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
    for (std::string& note : table.notes) note = with_flags(note);
    require_features(table.data.schema(), data.target_name(), table.notes);
    detail::require_scorable(table.data.target_summary(), data.target_name());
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
    return gaps.empty() ? "" : fmt::format("Gaps ({}) {}.", fmt::join(gaps, ", "), fate);
}

void note_gaps(Screened<double>& table, std::string_view fate) {
    std::string note = gaps_note(table.data.schema(), fate);
    if (!note.empty()) table.notes.push_back(std::move(note));
}

}  // namespace ockham::cli
