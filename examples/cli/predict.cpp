#include "predict.hpp"

#include "destination.hpp"
#include "output.hpp"
#include "save.hpp"

#include <ockham/core/parallel.hpp>
#include <ockham/io/csv_reader.hpp>
#include <ockham/io/csv_writer.hpp>
#include <ockham/io/inverse_forecaster.hpp>

namespace ockham::cli {
namespace {

/// The input's own headings, or else the names that its columns were given.
std::vector<std::string> input_headings(const CsvReader<>& reader, const CsvOptions& options) {
    if (options.names.empty() && !reader.header().empty()) return reader.header();
    std::vector<std::string> names;
    for (const ColumnFormat& column : reader.format().columns) names.push_back(column.name);
    return names;
}

/// The input's headings, and then ours, with a number where the input has one of them already.
void write_headings(CsvWriter& out, const std::vector<std::string>& names,
                    const std::string& result, bool intervals) {
    std::vector<std::string> added = {result, "flags"};
    if (intervals) added.insert(added.begin() + 1, {"lower", "upper"});
    std::string suffix;
    const auto taken = [&](const std::string& name) { return contains(names, name + suffix); };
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

/// A column that has % in this table or had it in training. Where only one of them has the sign,
/// 0.4 may be meant as 40%.
struct PercentColumn {
    std::string name;
    Index cell;     ///< Its place in a record.
    Index feature;  ///< Its place in a chunk.
    bool had_sign;
};

std::vector<PercentColumn> percent_columns(const CsvFormat& format, const CsvFormat& trained,
                                           const Schema& features) {
    std::vector<PercentColumn> found;
    for (const ColumnFormat& column : format.columns) {
        const ColumnFormat* const before = column.unit == "%" ? trained.find(column.name) : nullptr;
        if (before == nullptr) continue;
        found.push_back({column.name, &column - format.columns.data(), features.find(column.name),
                         before->unit == "%"});
    }
    return found;
}

/// A chunk of the table with its predictions.
struct PredictedChunk {
    const CsvReader<>& reader;
    const Dataset<>& rows;
    const Schema& columns;
    Forecast forecast;
    std::vector<PercentColumn> percents;

    /// Writes rows [begin, end), and returns how many of them have flags.
    Index write(CsvWriter& out, Index begin, Index end) const {
        Index flagged = 0;
        for (Index i = begin; i < end; ++i) {
            const CsvRecord record = reader.record(i);
            for (const std::string_view cell : record.cells) out.text(cell);
            out.number(forecast.estimate[i]);
            if (forecast.lower.size() > 0) {
                out.number(forecast.lower[i]);
                out.number(forecast.upper[i]);
            }
            const std::string text = flags(i, record);
            flagged += text.empty() ? 0 : 1;
            out.text(text);
            out.end_row();
        }
        return flagged;
    }

    std::string flags(Index row, const CsvRecord& record) const {
        std::string text;
        const auto add = [&](const std::string& flag) {
            text.append(text.empty() ? "" : " | ").append(flag);
        };
        for (const RowFlag& flag : std::ranges::equal_range(forecast.flags, row, {}, &RowFlag::row))
            add(flag_text(flag, columns));
        for (const PercentColumn& column : percents) {
            const bool has_sign = record.cells[column.cell].contains('%');
            if (has_sign != column.had_sign && !std::isnan(rows.features()(row, column.feature)))
                add((has_sign ? "unexpected %: " : "no %: ") + column.name);
        }
        return text;
    }
};

/// The rows, weighted by a column of weights or of one-sigma error bars.
Dataset<> weighted_by(const Dataset<>& rows, const std::string& column, bool error_bars) {
    const Eigen::ArrayXd cells = rows.features().col(rows.schema().find(column));
    require((cells > 0).all(), "'", column, "' must be above 0 in every row");
    return rows.with_weights(error_bars ? Eigen::ArrayXd(cells.square().inverse()) : cells);
}

}  // namespace

void PredictCommand::run() const {
    Destination destination(output, {model, input.file});
    const SavedModel<> saved = load_fit(model);
    Forecaster<> forecaster(saved.model, saved.held_out);
    if (confidence) forecaster = forecaster.of_true_curve();
    std::optional<InverseForecaster<>> inverse;
    if (solve_for) inverse.emplace(forecaster, composed(*solve_for), saved.target);
    const Schema& columns = inverse ? inverse->columns() : forecaster.columns();
    const bool bounded =
        intervals || confidence || errors || weights || (inverse && forecaster.has_intervals(0.95));
    const std::optional<double> wanted = bounded ? level.value_or(0.95) : level;
    if (inverse && !wanted) std::fputs("The model has too few errors for intervals.\n", stderr);
    if (wanted) forecaster.require_intervals(*wanted);

    CsvOptions options = options_for_model(input.csv, saved, columns);
    const std::optional<std::string> precision = (errors ? errors : weights).transform(composed);
    if (precision) {
        require(forecaster.interval_method() == IntervalMethod::band,
                "--errors and --weights need the band of a curve from formula --fit");
        if (!contains(columns.names(), *precision)) options.columns->push_back({*precision});
    }
    options.keep_text = true;
    options.keep_rows = true;
    options.chunk_bytes = 1 << 20;
    CsvReader<> reader(open_input(input), options);
    CsvWriter headings(reader.delimiter());
    write_headings(headings, input_headings(reader, options), solve_for.value_or("prediction"),
                   wanted.has_value());
    Index rows = 0, unpredicted = 0;
    std::atomic<Index> flagged = 0;
    while (const std::optional<Dataset<>> chunk = reader.next()) {
        const Dataset<> given =
            precision ? weighted_by(*chunk, *precision, errors.has_value()) : *chunk;
        const PredictedChunk predicted{
            reader, *chunk, columns,
            inverse ? inverse->predict(given, wanted) : forecaster.predict(given, wanted),
            percent_columns(reader.format(), saved.format, chunk->schema())};
        const Index part = std::max<Index>(4096 / (chunk->cols() + 1), 128);
        const Index parts = (chunk->rows() + part - 1) / part;
        std::vector<std::string> texts(static_cast<std::size_t>(parts));
        parallel_for(parts, [&](Index k) {
            CsvWriter out(reader.delimiter(), reader.decimal());
            flagged += predicted.write(out, k * part, std::min(chunk->rows(), (k + 1) * part));
            texts[static_cast<std::size_t>(k)] = out.take();
        });
        if (rows == 0) destination.write((reader.has_bom() ? "\ufeff" : "") + headings.take());
        for (const std::string& text : texts) destination.write(text);
        unpredicted += predicted.forecast.estimate.array().isNaN().count();
        rows += chunk->rows();
    }
    destination.commit();
    if (flagged == 0) return;
    fmt::print(
        stderr, "Flagged {} of {}{}: see the last column.\n", flagged.load(), counted(rows, "row"),
        unpredicted > 0 ? fmt::format(", and left {} without a prediction", unpredicted) : "");
}

void add_predict(CLI::App& app, PredictCommand& command) {
    CLI::App& parser =
        add_model_command(app, command, "predict", "Add a saved model's predictions to a table");
    parser.footer("ockham predict mpg.json new_cars.csv --intervals -o predicted.csv");
    parser.add_option("file", command.input.file, "A CSV file, or - for standard input")
        ->required();
    parser.add_option("-o,--output", command.output, "Write here, not to standard output")
        ->type_name("FILE");
    parser.add_flag("--intervals", command.intervals, "Add 95% prediction intervals");
    parser.add_option("--level", command.level, "Add intervals of another level, such as 0.9");
    parser.add_flag("--confidence", command.confidence,
                    "Add intervals for a fitted curve itself, not for a new observation");
    CLI::Option* solve_for =
        parser
            .add_option("--solve-for", command.solve_for,
                        "Read the model backwards: find this input from the target's column")
            ->type_name("COLUMN");
    CLI::Option* errors =
        parser
            .add_option("--errors", command.errors,
                        "For a curve fitted with --errors: each new row's one-sigma error bar")
            ->type_name("COLUMN")
            ->excludes(solve_for);
    parser
        .add_option("--weights", command.weights,
                    "For a curve fitted with --weights: each new row's weight")
        ->type_name("COLUMN")
        ->excludes(solve_for, errors);
    add_file_format(parser, command.input);
}

}  // namespace ockham::cli
