#include "input.hpp"

#include <ockham/compare/leaks.hpp>
#include <ockham/io/csv.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ockham::cli {
namespace {

/// The features that an option names, matched as `read_csv` matches --target and --drop.
std::vector<std::string> as_spelled(std::vector<std::string> names, const Dataset<>& data,
                                    const std::string& option) {
    const detail::List<std::string> features = data.names();
    const CsvOptions defaults;
    const detail::CsvSource source{option + ": the feature table", defaults};
    for (std::string& name : names) {
        detail::require(!features.empty(), option, " names a feature, but there are none");
        name = features[detail::find_column(features, name, source)];
    }
    return names;
}

}  // namespace

Screened<double> load_table(const Input& input, Screen screen) {
    detail::require(!input.csv.target.empty(), "--target is empty, but must name a column");
    std::vector<std::string> notes;
    CsvOptions options = input.csv;
    options.on_note = [&](const std::string& note) { notes.push_back(note); };
    Dataset<> data = read_csv(input.file, options);
    if (!input.group.empty()) data = group_by(data, as_spelled(input.group, data, "--group"));
    if (!input.time.empty()) data = order_by(data, as_spelled({input.time}, data, "--time")[0]);

    screen.keep = as_spelled(input.keep, data, "--keep");
    Screened<double> table = screen.apply(data);
    table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
    if (table.data.cols() == 0) {
        if (!table.columns_left_out.empty()) table.notes.emplace_back("--keep keeps a column.");
        throw Error(fmt::format("there is no column to predict '{}' from. {}", data.target_name(),
                                fmt::join(table.notes, " ")));
    }
    if (const auto leaks = columns_determining_target(table.data); !leaks.empty()) {
        table.notes.push_back(fmt::format(
            "'{}' follows exactly from '{}'. Use --drop on what would not be known in advance.",
            data.target_name(), fmt::join(leaks, "' and '")));
    }
    return table;
}

void note_gaps(Screened<double>& table, std::string_view fate) {
    const Schema& schema = table.data.schema();
    std::vector<std::string> gaps;
    for (Index j = 0; j < schema.size(); ++j) {
        const Index missing = schema.summary(j).missing;
        if (missing > 0) gaps.push_back(fmt::format("{} in '{}'", missing, schema.column(j).name));
    }
    if (gaps.size() > 3) gaps = {fmt::format("in {} columns", gaps.size())};
    if (gaps.empty()) return;
    table.notes.push_back(fmt::format("Gaps ({}) {}.", fmt::join(gaps, ", "), fate));
}

}  // namespace ockham::cli
