#include "formula.hpp"

#include "destination.hpp"
#include "encoding.hpp"
#include "front.hpp"
#include "held_out.hpp"
#include "save.hpp"

#include <ockham/compare/candidate.hpp>
#include <ockham/io/column_names.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/symbolic.hpp>

#include <csignal>
#include <map>
#include <set>

namespace ockham::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first Ctrl-C ends the search with what it has, and a second ends the program.
void on_interrupt(int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
}

/// The units of --units, by the names of their columns. A unit has no comma and no '=', though a
/// name may have either.
std::map<std::string, std::string> units_for(const FormulaCommand& command, const Dataset<>& data) {
    std::vector<std::string> columns = data.names();
    columns.push_back(data.target_name());
    std::map<std::string, std::string> units;
    for (const std::string& list : command.units) {
        std::string item;
        for (const std::string& piece : list_items(composed(list))) {
            item += item.empty() ? piece : "," + piece;
            if (!piece.contains('=')) continue;
            const std::size_t sign = item.rfind('=');
            const auto names = names_meant({item.substr(0, sign)}, columns, "--units: the table");
            require(names.size() == 1, "--units has '", item, "', but needs NAME=UNIT");
            require(units.emplace(names[0], item.substr(sign + 1)).second, "--units gives '",
                    names[0], "' two units");
            item.clear();
        }
        require(item.empty(), "--units has '", item, "', but needs NAME=UNIT");
    }
    require(command.units.empty() || !units.empty(), "--units is empty");
    return units;
}

Symbolic search_for(const FormulaCommand& command) {
    Symbolic search{.constants = command.constants,
                    .search = command.plain ? FormulaSearch::plain : FormulaSearch::guided,
                    .limits = {.iterations = command.rounds, .seconds = command.seconds},
                    .seed = command.input.seed,
                    .error = command.error,
                    .error_bars = command.errors.has_value()};
    if (!command.seconds && !command.rounds) search.limits.iterations = 128;
    if (command.max_size) search.max_size = *command.max_size;
    if (!command.functions.empty()) search.functions.clear();
    for (const std::string& name : command.functions) {
        search.functions.push_back(operation_named(name));
    }
    for (const std::string& start : command.starts) search.starts.push_back(composed(start));
    return search;
}

AnyModel<> find_formulas(Symbolic search, const Dataset<>& data) {
    const StatusLine status;
    search.progress = [&](const Progress& now) {
        status.show(fmt::format("{:.1f} s, round {}: the lowest RMSE is {}. Ctrl-C stops.",
                                now.seconds, now.iteration, figure(std::sqrt(now.best_error))));
        return interrupted == 0;
    };
    std::signal(SIGINT, on_interrupt);
    return Candidate<>("formula", search).learner_for(data).fit(data);
}

/// Says what --group or --time did to the choice, and why a constant was chosen.
void note_choice(const Symbolic& search, const SymbolicModel<double>& model, Table& table) {
    const Dataset<>& data = table.data;
    const bool held_out = search.choice_for(data) == FormulaChoice::held_out;
    if (held_out) {
        table.notes.push_back(
            fmt::format("The search left out {}, to choose the formula.",
                        data.times().empty() ? "a quarter of the groups" : "the latest rows"));
    } else if (!data.groups().empty()) {
        const std::set groups(data.groups().begin(), data.groups().end());
        table.notes.push_back(fmt::format(
            "There are too few groups ({}) to hold some out, so rows count as independent, and the "
            "formula may not hold for a new group.",
            groups.size()));
    }
    if (model.expression().is_constant() && data.target_summary().deviation > 0) {
        table.notes.push_back(fmt::format(
            "A constant was chosen, since no formula that was found {}.",
            held_out ? "predicts the rows that were left out clearly better"
                     : fmt::format("fits better than chance allows on {} rows", data.rows())));
    }
}

/// Errors for intervals. Each fold refits the chosen formula's numbers, and does not search again.
Conformal errors_of_choice(const SymbolicModel<double>& model, Table& table, std::uint64_t seed) {
    const SymbolicModel<double> alone(model.encoding(), {model.front().begin()[model.chosen()]}, 0,
                                      model.stop_reason(), {}, model.error_scale());
    const Candidate<> refit("formula", FixedFormula{alone});
    return held_out_errors(refit.learner_for(table.data), table.data, seed, table.notes);
}

}  // namespace

void FormulaCommand::run() const {
    if (save) require_output_path(*save, input.file);
    // A formula may well use a column that counts 1, 2, 3.
    Table table = load_table(curve_input(*this), {.idle_columns = false});
    Symbolic search = search_for(*this);
    search.units = units_for(*this, table.data);
    if (errors || weights)
        table.data =
            weighted_by_column(table.data, errors ? *errors : *weights, errors.has_value());
    if (curve.formula) return run_curve_fit(*this, table);
    if (errors || weights) {  // whose column is no longer a feature
        std::erase_if(search.units, [&](const auto& unit) {
            return unit.first != table.data.target_name() &&
                   !contains(table.data.names(), unit.first);
        });
    }
    note_gaps(table, filled_in);

    const AnyModel<> fitted = find_formulas(search, table.data);
    const auto& model = *Candidate<>::own_model(fitted).get_if<SymbolicModel<double>>();
    note_choice(search, model, table);
    if (save) {
        const Conformal held_out = errors_of_choice(model, table, input.seed);
        save_fit(*save, {fitted, table.data.target_name(), "a formula", held_out, table.data},
                 table.format);
    }
    const Dataset<> rows =
        Impute::indicating(table.data.schema()).fit(table.data).transform(table.data);
    if (input.json) {
        Json fields = table_facts(table);
        fields.update(front_fields(model, rows));
        return print_json(fields);
    }
    print_table_facts(table);
    print_front(model, rows);
    if (save) print_text("\nSaved it to {}.\n", *save);
}

void add_formula(CLI::App& app, FormulaCommand& command) {
    CLI::App& parser = add_command(app, command, "formula", "Search for short formulas");
    parser.footer("ockham formula falls.csv -t distance --seconds 10");
    CLI::App& search = *parser.add_option_group("Search");
    search.add_option("--seconds", command.seconds, "Search for this long");
    search.add_option("--rounds", command.rounds, "Search for this many rounds (default 128)");
    add_list(search, "--functions", command.functions,
             "Some of add, subtract, multiply, divide (or +, -, *, /), power, square, sqrt, exp, "
             "log, sin, cos, tanh, asin and abs, which are the default, and tan, atan, acos, sinh, "
             "cosh, log10, erf, min and max");
    search.add_option("--start", command.starts, "A formula to start from; may be repeated")
        ->type_name("FORMULA")
        ->allow_extra_args(false);
    search.add_option("--max-size", command.max_size, "The most nodes in a formula (default 60)");
    search.add_flag("--plain", command.plain, "Plain genetic programming, with no fitted numbers");
    search.add_option("--constants", command.constants, "The only numbers, in a plain search")
        ->delimiter(',')
        ->type_name("A,B")
        ->allow_extra_args(false);
    search
        .add_option("--units", command.units,
                    "Admit only dimensionally sound formulas: 'v=m/s,t=s,y=m'")
        ->allow_extra_args(false)
        ->type_name("NAME=UNIT,...");
    search.excludes(add_curve_options(parser, command.curve));
    CLI::App& noise = *parser.add_option_group("Noise");
    CLI::Option* errors =
        noise.add_option("--errors", command.errors, "The target's one-sigma error bars")
            ->type_name("COLUMN");
    noise.add_option("--weights", command.weights, "How much each row counts, such as 1/sigma^2")
        ->type_name("COLUMN")
        ->excludes(errors);
    const auto set_scale = [&command](const std::string& name) {
        command.error = name == "relative" ? ErrorScale::relative : ErrorScale::absolute;
    };
    noise
        .add_option_function<std::string>(
            "--error", set_scale,
            "Whether noise has one size, or is a share of the target (default: the likelier)")
        ->type_name("absolute|relative")
        ->check(CLI::IsMember({"absolute", "relative"}))
        ->excludes(errors);
    parser.add_option("--save", command.save, "Save the model")->type_name("FILE");
}

}  // namespace ockham::cli
