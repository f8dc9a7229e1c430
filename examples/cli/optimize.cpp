#include "optimize.hpp"

#include "destination.hpp"
#include "encoding.hpp"
#include "output.hpp"
#include "save.hpp"

#include <ockham/decide.hpp>
#include <ockham/io/csv_writer.hpp>
#include <ockham/io/forecaster.hpp>

#include <charconv>

namespace ockham::cli {
namespace {

using ColumnValues = std::map<std::string, std::string>;

/// Reads texts such as `a=1` and `a=1,b=2`. Names and labels may hold commas and equals signs, so
/// it is the model's columns that show where an item begins.
ColumnValues column_values(const std::vector<std::string>& texts, const Schema& columns,
                           const char* flag) {
    const auto name_length = [&](std::string_view text) {
        std::size_t length = 0;
        for (const Column& column : columns.columns()) {
            if (text.starts_with(column.name + "=")) length = std::max(length, column.name.size());
        }
        return length;
    };
    ColumnValues values;
    for (const std::string& typed : texts) {
        const std::string text = composed(typed);
        require(text.contains('='), flag, " takes a column, '=' and a value, but was given '", text,
                "'");
        if (name_length(text) == 0) columns.find(text.substr(0, text.find('=')));  // refuses it
        for (std::string_view rest = text; !rest.empty();) {
            const std::size_t length = name_length(rest);
            std::size_t end = rest.find(',', length);
            while (end < rest.size() && name_length(rest.substr(end + 1)) == 0)
                end = rest.find(',', end + 1);
            end = std::min(end, rest.size());
            const std::string name(rest.substr(0, length));
            require(values.emplace(name, rest.substr(length + 1, end - length - 1)).second, flag,
                    " names '", name, "' twice");
            rest.remove_prefix(std::min(end + 1, rest.size()));
        }
    }
    return values;
}

double number_for(const std::string& column, const std::string& text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] =
        std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
    require(error == std::errc() && stop == end, "'", column, "' needs a number, but was given '",
            text, "'");
    return value;
}

InputSearch search_of(const OptimizeCommand& command, const Schema& columns) {
    InputSearch search = command.search;
    search.goal = command.aim ? Goal::aim : command.maximize ? Goal::maximize : Goal::minimize;
    search.aim = command.aim.value_or(not_a_number);
    for (const auto& [name, text] : column_values(command.fixed, columns, "--fix")) {
        if (columns.column(columns.find(name)).categorical()) {
            search.fixed[name] = text;
        } else {
            search.fixed[name] = number_for(name, text);
        }
    }
    for (const auto& [name, text] : column_values(command.bounds, columns, "--bounds")) {
        const Index j = columns.find(name);
        require(!columns.column(j).categorical(), "'", name,
                "' holds labels, so it takes --fix and not --bounds");
        const std::size_t colon = text.find(':');
        require(colon != std::string::npos, "the bounds of '", name, "' are '", text,
                "', but must be LOW:HIGH");
        const std::string low = text.substr(0, colon), high = text.substr(colon + 1);
        search.bounds[name] = {low.empty() ? columns.summary(j).low : number_for(name, low),
                               high.empty() ? columns.summary(j).high : number_for(name, high)};
    }
    for (const std::string& name : command.continuous) search.continuous.push_back(composed(name));
    return search;
}

/// A label as its text, and a whole number without a point or an exponent.
Json cell_of(const Dataset<>& rows, Index i, Index j) {
    const double value = rows.features()(i, j);
    const Column& column = rows.schema().column(j);
    if (column.categorical()) return column.levels[static_cast<std::size_t>(value)];
    if (value == std::floor(value) && std::abs(value) < 1e15)
        return static_cast<std::int64_t>(value);
    return value;
}

Json inputs_of(const Dataset<>& rows, Index i) {
    Json inputs = Json::object();
    for (Index j = 0; j < rows.cols(); ++j)
        inputs[rows.schema().column(j).name] = cell_of(rows, i, j);
    return inputs;
}

Json goal_fields(const SavedModel<>& saved, const InputSearch& search) {
    constexpr const char* goals[] = {"minimize", "maximize", "aim"};
    return {{"target", saved.target},
            {"goal", goals[static_cast<int>(search.goal)]},
            {"aim", search.aim}};
}

constexpr const char* without_region =
    "The model file does not say where its training rows were, nor which columns hold whole "
    "numbers, "
    "so only the range of each column was kept to. Fit and save the model again to add that.";

std::vector<std::string> notes_on(const BestInputs& best, const SavedModel<>& saved,
                                  const InputSearch& search) {
    std::vector<std::string> notes;
    if (!saved.region) notes.emplace_back(without_region);
    if (best.distance > 1.001) {
        notes.emplace_back(
            search.near_data.value_or(true)
                ? "No training rows are near what --fix and --bounds ask for, so this is an "
                  "extrapolation."
                : "No training rows are near this point, so it is an extrapolation.");
    } else if (best.held_back) {
        notes.emplace_back(
            "It is at the edge of the data. The model may promise more beyond, where it is "
            "untested: --anywhere searches there.");
    }
    for (Index j = 0; j < best.inputs.cols(); ++j) {
        const Schema& columns = saved.model.schema();
        const Column& column = best.inputs.schema().column(j);
        const ColumnSummary& seen = columns.summary(columns.find(column.name));
        const double value = best.inputs.features()(0, j), rounding = 1e-9 * (seen.high - seen.low);
        if (!column.categorical() &&
            (value < seen.low - rounding || value > seen.high + rounding)) {
            notes.push_back(fmt::format("{} is outside its training range, {} to {}.",
                                        printable(column.name), cell_text(seen.low),
                                        cell_text(seen.high)));
        }
    }
    const double low = saved.region ? saved.region->parts().target_low : not_a_number;
    const double high = saved.region ? saved.region->parts().target_high : not_a_number;
    if (search.goal == Goal::aim) {
        if (std::abs(best.prediction - search.aim) >
            1e-4 * (saved.region ? high - low : std::abs(search.aim)))
            notes.push_back(fmt::format("No inputs were found that give {}; these come nearest.",
                                        cell_text(search.aim)));
    } else if (best.prediction < low || best.prediction > high) {
        notes.push_back(
            fmt::format("The training rows had only {} to {}, so check it with a new run.",
                        cell_text(low), cell_text(high)));
    }
    return notes;
}

void print_inputs_found(const Dataset<>& inputs, const SavedModel<>& saved,
                        const InputSearch& search) {
    for (Index j = 0; j < inputs.cols(); ++j) {
        const Column& column = inputs.schema().column(j);
        const ColumnSummary& seen =
            saved.model.schema().summary(saved.model.schema().find(column.name));
        std::string remark =
            column.categorical()
                ? ""
                : fmt::format("data: {} to {}", cell_text(seen.low), cell_text(seen.high));
        if (saved.region && saved.region->is_whole(column.name) &&
            !contains(search.continuous, column.name))
            remark += ", whole";
        if (search.fixed.contains(column.name)) remark = "fixed";
        const std::string value = column.categorical() ? cell_of(inputs, 0, j).get<std::string>()
                                                       : cell_text(inputs.features()(0, j));
        if (remark.empty()) {
            print_text("  {:<24} {}\n", column.name, value);
        } else {
            print_text("  {:<24} {:<14} {}\n", column.name, value, remark);
        }
    }
}

void report_best(const OptimizeCommand& command, const SavedModel<>& saved,
                 const InputSearch& search) {
    const double level = command.level.value_or(0.95);
    const BestInputs best = best_inputs(saved, search, level);
    const std::vector<std::string> notes = notes_on(best, saved, search),
                                   used = best.inputs.names();
    std::vector<std::string> ignored = saved.model.schema().names();
    std::erase_if(ignored, [&](const std::string& name) { return contains(used, name); });
    if (command.json) {
        Json fields = goal_fields(saved, search);
        fields.update(Json{{"inputs", inputs_of(best.inputs, 0)},
                           {"ignored", ignored},
                           {"prediction", best.prediction},
                           {"lower", best.lower},
                           {"upper", best.upper},
                           {"level", level},
                           {"distance", best.distance},
                           {"held_back", best.held_back},
                           {"notes", notes}});
        return print_json(fields);
    }
    const std::string target = saved.target.empty() ? "the prediction" : saved.target;
    if (command.aim) {
        print_prose("To bring {} to {}:\n", target, cell_text(*command.aim));
    } else {
        print_prose("To {} {}:\n", command.maximize ? "maximize" : "minimize", target);
    }
    print_inputs_found(best.inputs, saved, search);
    if (!ignored.empty()) print_prose("The model ignores {}.\n", fmt::join(ignored, ", "));
    if (std::isnan(best.lower)) {
        print_prose("\nPrediction: {}; the model has too few held-out errors for an interval.\n",
                    figure(best.prediction));
    } else {
        print_prose("\nPrediction: {}, with a {:g}% interval from {} to {}\n",
                    figure(best.prediction), 100 * level, figure(best.lower), figure(best.upper));
    }
    if (saved.region)
        print_prose("Distance from the data: {:.2f} (up to 1 is among the training rows)\n",
                    best.distance);
    for (const std::string& note : notes) print_prose("{}\n", note);
}

std::string runs_as_csv(const Dataset<>& runs, const SavedModel<>& saved) {
    const bool commas = std::ranges::any_of(
        saved.format.columns, [](const ColumnFormat& column) { return column.decimal == ','; });
    CsvWriter out(saved.format.delimiter, commas ? ',' : '.');
    for (const Column& column : runs.schema().columns()) out.text(column.name);
    out.end_row();
    for (Index i = 0; i < runs.rows(); ++i) {
        for (Index j = 0; j < runs.cols(); ++j) {
            const Json cell = cell_of(runs, i, j);
            if (cell.is_number_float()) {
                out.number(cell.get<double>());
            } else {
                out.text(cell.is_string() ? cell.get<std::string>() : cell.dump());
            }
        }
        out.end_row();
    }
    return out.take();
}

void report_runs(const OptimizeCommand& command, const SavedModel<>& saved,
                 const InputSearch& search) {
    Destination destination(command.output, {command.model});
    const Dataset<> runs = suggest_runs(saved, *command.suggest, search);
    if (!saved.region) print_wrapped(stderr, fmt::format("{}\n", without_region));
    if (runs.rows() < *command.suggest) {
        fmt::print(stderr, "Only {} could be suggested within the limits given.\n",
                   counted(runs.rows(), "run"));
    }
    if (!command.json) {
        destination.write(runs_as_csv(runs, saved));
        return destination.commit();
    }
    const Eigen::VectorXd predictions = Forecaster<>(saved.model).predict(runs).estimate;
    Json fields = goal_fields(saved, search), &list = fields["runs"] = Json::array();
    for (Index i = 0; i < runs.rows(); ++i)
        list.push_back({{"inputs", inputs_of(runs, i)}, {"prediction", predictions[i]}});
    print_json(fields);
}

}  // namespace

void OptimizeCommand::run() const {
    if (!minimize && !maximize && !aim)
        throw CLI::RequiredError("One of --minimize, --maximize and --aim");
    const SavedModel<> saved = load_fit(model);
    if (level) Forecaster<>(saved.model, saved.held_out).require_intervals(*level);
    (suggest ? report_runs : report_best)(*this, saved, search_of(*this, saved.model.schema()));
}

void add_optimize(CLI::App& app, OptimizeCommand& command) {
    CLI::App& parser = add_model_command(
        app, command, "optimize", "Find a saved model's best inputs, or the next runs to make");
    parser.footer("ockham optimize mpg.json --maximize --fix cylinders=4 --bounds weight=2500:");
    CLI::Option* minimize =
        parser.add_flag("--minimize", command.minimize, "Seek the lowest prediction");
    CLI::Option* maximize =
        parser.add_flag("--maximize", command.maximize, "Seek the highest")->excludes(minimize);
    parser.add_option("--aim", command.aim, "Seek this prediction")
        ->type_name("VALUE")
        ->excludes(minimize, maximize);
    const auto add_repeated = [&](const char* name, std::vector<std::string>& values,
                                  const char* form, const char* help) {
        parser.add_option(name, values, help)->allow_extra_args(false)->type_name(form);
    };
    add_repeated("--fix", command.fixed, "COLUMN=VALUE", "Hold a column at a number or a label");
    add_repeated("--bounds", command.bounds, "COLUMN=LOW:HIGH",
                 "Search this range; an end left out is the data's");
    add_repeated("--continuous", command.continuous, "COLUMN",
                 "Allow fractions, though the data had none");
    CLI::Option* anywhere = parser.add_flag_callback(
        "--anywhere", [&command] { command.search.near_data = false; },
        "Also search far from the training rows");
    parser
        .add_flag_callback(
            "--near-data", [&command] { command.search.near_data = true; },
            "Stay near them; the default without --suggest")
        ->excludes(anywhere);
    CLI::Option* suggest =
        parser
            .add_option("--suggest", command.suggest,
                        "Write the next N experiments as CSV; needs a Gaussian process")
            ->type_name("N");
    CLI::Option* json = parser.add_flag("--json", command.json, "Print one JSON object");
    parser.add_option("-o,--output", command.output, "Write those here, not to standard output")
        ->type_name("FILE")
        ->needs(suggest)
        ->excludes(json);
    parser.add_option("--level", command.level, "The level of the interval (default 0.95)")
        ->excludes(suggest);
    parser.add_option("--seconds", command.search.limits.seconds, "A time limit for the search");
    parser.add_option("--seed", command.search.seed, "Fixes every random choice (default 0)");
}

}  // namespace ockham::cli
