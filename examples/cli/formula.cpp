#include "formula.hpp"

#include "destination.hpp"
#include "output.hpp"
#include "save.hpp"

#include <ockham/compare/candidate.hpp>
#include <ockham/compare/explain.hpp>
#include <ockham/symbolic.hpp>

#include <csignal>

namespace ockham::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first Ctrl-C ends the search with what it has, and a second ends the program.
void on_interrupt(int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
}

/// `data` with the column of --errors or --weights as its weights, and no longer as a feature.
Dataset<> weighted(const Dataset<>& data, const FormulaCommand& command) {
    if (!command.errors && !command.weights) return data;
    const bool bars = command.errors.has_value();
    const std::string option = bars ? "--errors" : "--weights";
    const std::string name =
        as_spelled({bars ? *command.errors : *command.weights}, data, option)[0];
    const Index j = data.schema().find(name);
    detail::require(!data.schema().column(j).categorical(), option, " names '", name,
                    "', which holds labels, not numbers");
    const Eigen::ArrayXd cells = data.features().col(j);
    for (Index i = 0; i < data.rows(); ++i) {
        detail::require(bars ? cells[i] > 0 : cells[i] >= 0, option, ": '", name, "' is ",
                        std::isnan(cells[i]) ? "missing" : fmt::to_string(cells[i]), " in row ",
                        data.row_number(i) + 1, " of the data, but must be ",
                        bars ? "above 0" : "at least 0");
    }
    std::vector<Index> others = detail::first_indices(data.cols());
    std::erase(others, j);
    detail::require(!others.empty(), "there is no column to predict '", data.target_name(),
                    "' from, besides that of ", option);
    const Eigen::ArrayXd weights = bars ? Eigen::ArrayXd(cells.square().inverse()) : cells;
    return data.select_columns(others).with_weights(weights).drop_absent();
}

Symbolic search_for(const FormulaCommand& command) {
    Symbolic search{.constants = command.constants,
                    .search = command.plain ? FormulaSearch::plain : FormulaSearch::guided,
                    .starts = command.starts,
                    .limits = {.iterations = command.rounds, .seconds = command.seconds},
                    .seed = command.input.seed};
    if (!command.seconds && !command.rounds) search.limits.iterations = 128;
    if (command.max_size) search.max_size = *command.max_size;
    if (!command.functions.empty()) search.functions.clear();
    for (const std::string& name : command.functions) {
        search.functions.push_back(operation_named(name));
    }
    return search;
}

AnyModel<> find_formulas(const FormulaCommand& command, const Dataset<>& data) {
    const auto fit = [&](const AnyLearner<>& learner) {
        return Candidate<>("formula", learner).learner_for(data).fit(data);
    };
    const StatusLine status;
    Symbolic search = search_for(command);
    search.progress = [&](const Progress& now) {
        status.show(fmt::format("{:.1f} s, round {}: the lowest RMSE is {}. Ctrl-C stops.",
                                now.seconds, now.iteration, figure(std::sqrt(now.best_error))));
        return interrupted == 0;
    };
    std::signal(SIGINT, on_interrupt);
    return fit(search);
}

std::string why_it_ended(StopReason reason) {
    if (reason == StopReason::callback) return "was interrupted";
    return std::string(describe(reason));
}

/// A member of the front as it is printed: rounded, with the scores of the rounded form.
struct FrontLine {
    std::string text;
    double rmse;
    double r2;
};

FrontLine line_for(const SymbolicModel<double>& model, const Dataset<>& rows) {
    const SymbolicModel<double> shown(model.encoding(), {{readable_formula(model, rows)}});
    const Eigen::VectorXd predicted = shown.predict(rows);
    return {shown.formula(), rmse(rows.target(), predicted), r2(rows.target(), predicted)};
}

Json front_as_json(const SymbolicModel<double>& model, const Dataset<>& rows) {
    Json fields = {{"formula", model.formula()},
                   {"latex", model.latex()},
                   {"variables", model.expression().vocabulary().variables()},
                   {"stopped", why_it_ended(model.stop_reason())},
                   {"chosen", model.chosen()}};
    for (Index k = 0; const ScoredFormula& member : model.front()) {
        const FrontLine line = line_for(model.choose(k++), rows);
        fields["front"].push_back({{"size", member.formula.size()},
                                   {"formula", member.formula.text()},
                                   {"training_rmse", std::sqrt(member.error)},
                                   {"has_pole", member.has_pole},
                                   {"rounded", line.text},
                                   {"rounded_training_rmse", line.rmse}});
    }
    if (!model.parameters().empty()) fields["parameters"] = parameter_fields(model.statistics());
    return fields;
}

void print_front(const SymbolicModel<double>& model, const Dataset<>& rows) {
    fmt::print("\n{:>6} {:>11} {:>7}  {}\n", "size", "RMSE", "R²", "formula");
    for (Index k = 0; const ScoredFormula& member : model.front()) {
        const FrontLine line = line_for(model.choose(k), rows);
        fmt::print("{:1}{:>5} {:>11} {:>7}  {}{}\n", k++ == model.chosen() ? "*" : "",
                   member.formula.size(), figure(line.rmse), share(line.r2), line.text,
                   member.has_pole ? "   (has a pole in the data's range)" : "");
    }
    fmt::print(
        "\nThe fit {}. Scores are those of the rounded formulas on their own rows;\n"
        "`ockham compare` tests on new ones. The one marked *, in full:\n\n  {} = {}\n",
        why_it_ended(model.stop_reason()), rows.target_name(), model.formula());
    if (!model.parameters().empty()) fmt::print("\n");
    fmt::print("{}", parameter_lines(model.statistics()));
}

}  // namespace

void FormulaCommand::run() const {
    if (save) require_output_path(*save, input.file);
    // A formula may well use a column that counts 1, 2, 3.
    Table table = load_table(curve_input(*this), {.idle_columns = false});
    table.data = weighted(table.data, *this);
    if (curve.formula) return run_curve_fit(*this, table);
    note_gaps(table, filled_in);
    const AnyModel<> fitted = find_formulas(*this, table.data);
    if (save) save_fit(*save, {fitted, table.data.target_name(), "a formula"}, table.format);
    const auto& model = *Candidate<>::own_model(fitted).get_if<SymbolicModel<double>>();
    const Dataset<> rows = Impute{}.fit(table.data).transform(table.data);
    if (input.json) {
        Json fields = table_facts(table);
        fields.update(front_as_json(model, rows));
        print_json(fields);
        return;
    }
    print_table_facts(table);
    print_front(model, rows);
    if (save) fmt::print("\nSaved it to {}.\n", *save);
}

void add_formula(CLI::App& app, FormulaCommand& command) {
    CLI::App& parser = add_command(app, command, "formula", "Search for short formulas");
    CLI::App& search = *parser.add_option_group("Search");
    search.add_option("--seconds", command.seconds, "Search for this long");
    search.add_option("--rounds", command.rounds, "Search for this many rounds (default 128)");
    add_list(search, "--functions", command.functions,
             "Some of add,subtract,multiply,divide (or +,-,*,/),power,square,sqrt,exp,log,sin,cos,"
             "tanh,asin,abs");
    search.add_option("--start", command.starts, "A formula to start from; may be repeated")
        ->allow_extra_args(false);
    search.add_option("--max-size", command.max_size, "The most nodes in a formula (default 60)");
    search.add_flag("--plain", command.plain, "Plain genetic programming, with no fitted numbers");
    search.add_option("--constants", command.constants, "The only numbers, in a plain search")
        ->delimiter(',')
        ->allow_extra_args(false);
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
        ->check(CLI::IsMember({"absolute", "relative"}))
        ->excludes(errors);
    parser.add_option("--save", command.save, "Save the model")->type_name("FILE");
}

}  // namespace ockham::cli
