#include "predict.hpp"

#include "destination.hpp"
#include "output.hpp"
#include "save.hpp"

#include <ockham/io/csv_reader.hpp>
#include <ockham/io/csv_writer.hpp>
#include <ockham/io/forecaster.hpp>

namespace ockham::cli {
namespace {

/// The input's headings, and then ours, with a number where the input has one of them already.
void write_headings(CsvWriter& out, std::vector<std::string> names, Index width, bool intervals) {
    if (names.empty()) names = Schema::unnamed(width).names();
    std::vector<std::string> added = {"prediction", "flags"};
    if (intervals) added.insert(added.begin() + 1, {"lower", "upper"});
    std::string suffix;
    const auto taken = [&](const std::string& name) {
        return std::ranges::count(names, name + suffix) > 0;
    };
    for (int number = 2; std::ranges::any_of(added, taken); ++number)
        suffix = fmt::format("_{}", number);
    for (const std::string& name : names) out.text(name);
    for (const std::string& name : added) out.text(name + suffix);
    out.end_row();
}

std::string flag_text(const RowFlag& flag, const Schema& columns) {
    if (flag.column < 0) return std::string(describe(flag.kind));
    return fmt::format("{}: {}", describe(flag.kind), columns.column(flag.column).name);
}

/// The text of rows [begin, end) of a chunk, with their predictions.
std::string predicted_rows(const CsvReader<>& reader, const Forecast& forecast,
                           const Schema& columns, Index begin, Index end) {
    CsvWriter out(reader.delimiter(), reader.decimal());
    auto flag = std::ranges::lower_bound(forecast.flags, begin, {}, &RowFlag::row);
    for (Index i = begin; i < end; ++i) {
        const CsvRecord record = reader.record(i);
        for (const std::string_view cell : record.cells) out.text(cell);
        out.number(forecast.estimate[i]);
        if (forecast.lower.size() > 0) {
            out.number(forecast.lower[i]);
            out.number(forecast.upper[i]);
        }
        std::string flags;
        for (; flag != forecast.flags.end() && flag->row == i; ++flag)
            flags.append(flags.empty() ? "" : " | ").append(flag_text(*flag, columns));

        out.text(flags);
        out.end_row();
    }
    return out.take();
}

Index flagged_rows(const Forecast& forecast) {
    Index count = 0, last = -1;
    for (const RowFlag& flag : forecast.flags)
        count += std::exchange(last, flag.row) != flag.row ? 1 : 0;
    return count;
}

}  // namespace

void PredictCommand::run() const {
    Destination destination(output, {model, input.file});
    const SavedModel<> saved = load_fit(model);
    const Forecaster<> forecaster(saved.model, saved.held_out);
    const std::optional<double> wanted = intervals ? level.value_or(0.95) : level;
    if (wanted) forecaster.require_intervals(*wanted);

    CsvOptions options = options_for_model(input.csv, saved, forecaster.columns());
    options.keep_text = true;
    options.chunk_bytes = 1 << 20;
    CsvReader<> reader(open_input(input), options);
    CsvWriter out(reader.delimiter(), reader.decimal());
    Index rows = 0, flagged = 0, unpredicted = 0;
    while (const std::optional<Dataset<>> chunk = reader.next()) {
        if (rows == 0)
            write_headings(out, reader.header(), reader.record(0).cells.size(), wanted.has_value());
        const Forecast forecast = forecaster.predict(*chunk, wanted);
        const Index part = detail::rows_per_chunk(8 * chunk->cols());
        detail::List<std::string> texts(detail::divide_up(chunk->rows(), part));
        detail::parallel_chunks(chunk->rows(), part, [&](Index begin, Index end) {
            texts[begin / part] =
                predicted_rows(reader, forecast, forecaster.columns(), begin, end);
        });
        flagged += flagged_rows(forecast);
        unpredicted += forecast.estimate.array().isNaN().count();
        rows += chunk->rows();
        destination.write(out.take());
        for (const std::string& text : texts) destination.write(text);
    }
    destination.commit();
    if (flagged == 0) return;
    fmt::print(
        stderr, "Flagged {} of {}{}: see the last column.\n", flagged, detail::counted(rows, "row"),
        unpredicted > 0 ? fmt::format(", and left {} without a prediction", unpredicted) : "");
}

void add_predict(CLI::App& app, PredictCommand& command) {
    CLI::App& parser =
        add_model_command(app, command, "predict", "Add a saved model's predictions to a table");
    parser.add_option("file", command.input.file, "A CSV file, or - for standard input")
        ->required();
    parser.add_option("-o,--output", command.output, "Write here, not to standard output")
        ->type_name("FILE");
    parser.add_flag("--intervals", command.intervals, "Add 95% prediction intervals");
    parser.add_option("--level", command.level, "Add intervals of another level, such as 0.9");
    add_file_format(parser, command.input);
}

}  // namespace ockham::cli
