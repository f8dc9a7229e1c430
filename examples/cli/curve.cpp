#include "curve.hpp"

#include "curve_report.hpp"
#include "destination.hpp"
#include "formula.hpp"
#include "held_out.hpp"
#include "save.hpp"

#include <ockham/symbolic/curve_fit.hpp>

namespace ockham::cli {
namespace {

std::string trimmed(const std::string& text) {
    const std::size_t first = text.find_first_not_of(" \t");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// The items of an option such as --initial a=1,b=2, with `read` applied to what follows each =.
template <std::invocable<std::string> Read>
auto assignments(const std::vector<std::string>& items, const char* option, const char* example,
                 const Read& read) {
    std::map<std::string, typename std::invoke_result_t<Read, std::string>::value_type> values;
    for (const std::string& item : items) {
        const std::size_t sign = item.rfind('=');
        const auto value = sign == std::string::npos ? std::nullopt : read(item.substr(sign + 1));
        require(value.has_value(), option, " has '", item, "', but takes items such as ", example);
        const std::string name = composed(trimmed(item.substr(0, sign)));
        require(values.emplace(name, *value).second, option, " names '", name, "' twice");
    }
    return values;
}

/// A number, or arithmetic such as 2*pi.
std::optional<double> constant_in(const std::string& text) {
    try {
        return Formula::parse(text, {})({});
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::optional<ParameterBounds> bounds_in(const std::string& text) {
    const std::size_t colon = text.find(':');
    if (colon == std::string::npos) return std::nullopt;
    const auto end = [](const std::string& given, double open) -> std::optional<double> {
        const std::string side = trimmed(given);
        return side.empty() || side == fmt::to_string(open) ? open : constant_in(side);
    };
    const auto low = end(text.substr(0, colon), -infinity);
    const auto high = end(text.substr(colon + 1), infinity);
    if (!low || !high) return std::nullopt;
    return ParameterBounds{*low, *high};
}

CurveFit curve_fit_for(const FormulaCommand& command, const Dataset<>& data) {
    const CurveOptions& options = command.curve;
    CurveFit learner{.formula = composed(*options.formula),
                     .initial = assignments(options.initial, "--initial", "a=1", constant_in),
                     .bounds = assignments(options.bounds, "--bounds", "a=0:5 or a=0:", bounds_in),
                     .fixed = assignments(options.fixed, "--fix", "c=0", constant_in),
                     .per_group = options.per_group,
                     .error_bars = command.errors.has_value(),
                     .error = command.error,
                     .limits = {.iterations = options.steps},
                     .seed = command.input.seed};
    if (options.tries) learner.tries = *options.tries;
    if (!options.per_group.empty())
        learner.group = as_spelled(command.input.group, data, "--group");
    return learner;
}

/// Leaves out the rows with a gap in a column that is read, and any other column that has gaps. A
/// filled-in value would bend the curve.
void leave_out_gaps(Table& table, const std::vector<Index>& read) {
    const Index before = table.data.rows();
    std::vector<Index> kept = positions(table.data.cols());
    std::erase_if(kept, [&](Index j) {
        return table.data.schema().summary(j).missing > 0 && !contains(read, j);
    });
    table.data = table.data.select_columns(kept).drop_missing();
    if (table.data.rows() == before) return;
    table.notes.push_back(
        fmt::format("Left out {} with a missing value in a column of the formula.",
                    counted(before - table.data.rows(), "row")));
}

/// A profile takes some twenty descents for each parameter, each of which factors the Jacobian.
bool is_quick_to_profile(const CurveFit& learner, const Dataset<>& rows) {
    const auto count = static_cast<double>(learner.parameter_names(rows).size());
    return static_cast<double>(rows.rows()) * count * count * (count + 10) < 1e7;
}

/// The band takes the rows for independent. Where --group or --time says otherwise, or there is no
/// band, the intervals come from errors on held-out rows.
void save_curve(const FormulaCommand& command, CurveFit learner, const FittedCurve& curve,
                Table& table) {
    const bool pooled = !command.input.group.empty() && learner.per_group.empty();
    FitToSave fit{curve.model, curve.rows.target_name(), "the curve " + curve.formula};
    if (pooled || !command.input.time.empty() || !has_bands(curve.model)) {
        learner.profile.reset();
        learner.error = curve.model.error_scale();
        fit.held_out = held_out_errors(learner, curve.rows, command.input.seed, table.notes);
    }
    fit.rows = curve.rows;
    save_fit(*command.save, fit, table.format);
}

}  // namespace

CLI::Option* add_curve_options(CLI::App& parser, CurveOptions& options) {
    CLI::App& group = *parser.add_option_group("Known formula");
    CLI::Option* fit = group
                           .add_option("--fit", options.formula,
                                       "Only fit the named numbers of a formula: a*exp(-b*t) + c")
                           ->type_name("FORMULA");
    add_list(group, "--initial", options.initial, "Values to start from, as in a=1,b=2");
    add_list(group, "--bounds", options.bounds, "As in a=0:5,b=0: where an end may be empty");
    add_list(group, "--fix", options.fixed, "Values to hold, as in c=0");
    add_list(group, "--per-group", options.per_group, "Parameters to fit for each --group");
    group.add_option("--level", options.level, "That of intervals and bands (default 0.95)");
    group.add_flag_function(
        "--profile,!--no-profile", [&options](std::int64_t count) { options.profile = count > 0; },
        "Find profile intervals; the default unless the fit is large");
    group.add_option("--tries", options.tries,
                     "The most starts of the global search (default 256)");
    group.add_option("--steps", options.steps, "Stop after this many steps in all")
        ->check(CLI::PositiveNumber);
    group.add_option("--report", options.report, "Write the fit as one HTML page")
        ->type_name("FILE");
    for (CLI::Option* option : group.get_options()) {
        if (option != fit && option != group.get_help_ptr()) option->needs(fit);
    }
    return fit;
}

Input curve_input(const FormulaCommand& command) {
    Input input = command.input;
    if (command.curve.per_group.empty()) return input;
    require(!input.group.empty(), "--per-group needs --group, to name the groups' column");
    for (const std::string& columns : input.group) {
        std::erase(input.csv.drop, columns);
        input.csv.categorical.push_back(columns);
        input.csv.keep.push_back(columns);
    }
    return input;
}

void run_curve_fit(const FormulaCommand& command, Table& table) {
    const CurveOptions& options = command.curve;
    require_output_paths(command.save, options.report, command.input.file);
    require(options.level > 0 && options.level < 1, "--level is ", options.level,
            ", but must be between 0 and 1");
    CurveFit learner = curve_fit_for(command, table.data);
    leave_out_gaps(table, learner.columns_read(table.data.schema()));
    const Dataset<>& rows = table.data;
    if (!command.input.group.empty() && options.per_group.empty()) {
        table.notes.emplace_back(
            "The groups are pooled, and the standard errors take their rows for independent. "
            "--per-group fits parameters for each group.");
    }
    if (options.profile ? *options.profile : is_quick_to_profile(learner, rows)) {
        learner.profile = options.level;
    } else if (!options.profile) {
        table.notes.emplace_back(
            "Profile intervals are slow for a fit this large: ask with --profile.");
    }

    const FittedCurve curve{learner.formula, learner.fit(rows), rows,
                            learner.columns_read(rows.schema()), options.level};
    const bool saves = command.save && curve.converged();
    if (saves) save_curve(command, learner, curve, table);
    if (options.report)
        replace_file(*options.report, curve_page(curve, command.input, table.notes));
    if (command.input.json) {
        Json fields = table_facts(table);
        fields.update(curve.fields());
        print_json(fields);
    } else {
        print_table_facts(table);
        curve.print();
        if (saves) print_text("\nSaved it to {}.\n", *command.save);
        if (options.report) print_text("\nWrote the report to {}.\n", *options.report);
    }
    require(curve.converged(), "the fit ", describe(curve.model.stop_reason()),
            " before it converged, so it has no standard errors",
            command.save ? " and was not saved" : "",
            options.steps ? ": raise --steps"
                          : ": a parameter may be running off, so try --bounds or --fix");
}

}  // namespace ockham::cli
