// The command line of the `ockham` program. Each subcommand's work is in the file of its name.

#include "compare.hpp"
#include "export.hpp"
#include "families.hpp"
#include "fit.hpp"
#include "formula.hpp"
#include "help.hpp"
#include "optimize.hpp"
#include "options.hpp"
#include "output.hpp"
#include "predict.hpp"
#include "select.hpp"
#include "show.hpp"
#include "terminal.hpp"

#include <ockham/io/process.hpp>

#include <cstdio>

namespace ockham::cli {
namespace {

std::string family_names(const std::vector<Candidate<>>& families = every_family()) {
    std::string names;
    for (const Candidate<>& family : families)
        names.append(names.empty() ? " " : ", ").append(family.family);
    return names;
}

/// Adds an option that takes one of a few words.
template <class Target, class Value>
void add_choice(CLI::App& parser, const std::string& name, Target& target,
                const std::vector<std::pair<std::string, Value>>& choices,
                const std::string& help) {
    std::string words;
    for (const auto& [word, value] : choices) words.append(words.empty() ? "" : "|").append(word);
    const auto assign = [&target, name, choices, words](const std::string& given) {
        const auto found = std::ranges::find(choices, given, &std::pair<std::string, Value>::first);
        require(found != choices.end(), name, " is '", given, "', but must be one of ", words);
        target = found->second;
    };
    parser.add_option_function<std::string>(name, assign, help)->type_name(words);
}

void add_metric(CLI::App& parser, Metric& metric) {
    std::vector<std::pair<std::string, Metric>> choices;
    for (const Metric& choice : {rmse, mae, mape, rmsle})
        choices.emplace_back(metric_key(choice), choice);
    add_choice(parser, "--metric", metric, choices, "The error to make small (default rmse)");
}

void add_scale(CLI::App& parser, auto& scale, const std::string& usual) {
    using enum TargetScale;
    const std::vector<std::pair<std::string, TargetScale>> choices = {
        {"auto", automatic}, {"linear", linear}, {"log", log}};
    add_choice(parser, "--scale", scale, choices,
               "Fit the target or its logarithm; auto tries both if that may help (default " +
                   usual + ")");
}

void add_compare(CLI::App& app, CompareCommand& command) {
    CLI::App& parser = add_command(app, command, "compare",
                                   "Rank models by cross-validation, choose one and test it");
    parser.footer("ockham compare cars.csv -t mpg --save mpg.json --report mpg.html");
    Compare& procedure = command.procedure;
    add_weights(parser, command.input);
    add_metric(parser, procedure.metric);
    add_scale(parser, procedure.scale, "auto");
    CLI::Option* best = parser.add_flag("--best", procedure.best,
                                        "Choose the lowest error, however large the model");
    parser.add_option("--folds", procedure.folds, "The number of folds (default 5)");
    parser.add_option("--test-fraction", procedure.test_fraction,
                      "The share set aside (default 0.2)");
    parser
        .add_option("--tolerance", procedure.tolerance,
                    "Prefer a simpler model whose error is at most this share higher, such as 0.05")
        ->excludes(best);
    add_list(parser, "--models", command.models, "Try only some of:" + family_names());
    parser.add_option("--effort", procedure.effort,
                      "Multiplies the rows that slow models get on a huge table; inf for all");
    parser.add_option("--save", command.save, "Refit the chosen model on all rows, and save it")
        ->type_name("FILE");
    parser.add_option("--report", command.report, "Write the results as one HTML page")
        ->type_name("FILE");
}

void add_fit(CLI::App& app, FitCommand& command) {
    CLI::App& parser = add_command(app, command, "fit", "Fit one model on all rows, and show it");
    parser.footer("ockham fit cars.csv -t mpg --model boosting --save mpg.json");
    parser.add_option("-m,--model", command.model, "Linear by default; one of:" + family_names())
        ->type_name("FAMILY");
    add_weights(parser, command.input);
    add_metric(parser, command.metric);
    add_scale(parser, command.scale, "linear, or auto for mape, rmsle and a blend");
    parser.add_option("--save", command.save, "Save the model")->type_name("FILE");
    parser.add_flag_function(
        "--stream,!--no-stream", [&command](std::int64_t count) { command.stream = count > 0; },
        "Read a chunk at a time; the default for a file too large for the memory");
    parser.add_option("--folds", command.folds, "Stream, and give the error on this many folds")
        ->check(CLI::Range(2, 1000));
}

void add_show(CLI::App& app, ShowCommand& command) {
    CLI::App& parser = add_model_command(app, command, "show", "Print what a saved model holds");
    parser.footer("ockham show mpg.json");
    parser.add_flag("--dot", command.dot, "Print a tree in Graphviz's language")
        ->excludes(parser.add_flag("--json", command.json, "Print one JSON object"));
}

void add_export(CLI::App& app, ExportCommand& command) {
    CLI::App& parser =
        add_model_command(app, command, "export", "Write a saved model as one C99 file");
    parser.footer("ockham export mpg.json --name mpg --float -o mpg.c");
    parser.add_option("-o,--output", command.output, "Write here, not to standard output")
        ->type_name("FILE");
    parser.add_option("--name", command.name, "What the C names start with (default model)")
        ->type_name("NAME");
    parser.add_flag("--float", command.use_float, "Compute in float, not in double");
    CLI::Option* level =
        parser.add_option("--level", command.level, "The level of NAME_interval (default 0.95)");
    parser.add_flag("--no-interval", command.no_interval, "Leave NAME_interval out, to save space")
        ->excludes(level);
    parser.add_option("--data", command.input.file, "Measure the C code on this table's rows")
        ->type_name("FILE");
    parser.add_flag("--json", command.input.json, "Print the report as one JSON object");
    add_file_format(parser, command.input);
}

void add_select(CLI::App& app, SelectCommand& command) {
    CLI::App& parser = add_command(app, command, "select", "Find the few columns that matter");
    parser.footer("ockham select cars.csv -t mpg --max-size 3");
    parser
        .add_option("-m,--model", command.model,
                    "Linear by default; one of:" + family_names(every_family_untuned()))
        ->type_name("FAMILY");
    add_weights(parser, command.input);
    parser
        .add_option("--search", command.search,
                    "Forward by default; one of: " + SelectCommand::search_names())
        ->type_name("NAME");
    parser
        .add_option("--criterion", command.criterion,
                    "BIC for linear, else kfold; one of: " + SelectCommand::criterion_names())
        ->type_name("NAME");
    add_columns(parser, "--force", command.forced, "Columns that every subset has");
    parser.add_option("--max-size", command.max_size, "The most columns in a subset");
    parser.add_option("--seconds", command.seconds, "A time limit for each search");
    parser.add_option("--folds", command.folds, "The number of folds (default 5)");
}

}  // namespace
}  // namespace ockham::cli

int main(int argc, char** argv) {
    using namespace ockham::cli;
    const ockham::process::Console console;
    CLI::App app("Finds the simplest model that predicts a column of a table.", "ockham");
    app.formatter(std::make_shared<Help>());
    app.footer("ockham compare cars.csv --target mpg");
    app.set_version_flag("--version", OCKHAM_VERSION, "Print the version");
    app.require_subcommand(0, 1);
    CompareCommand compare;
    FitCommand fit;
    SelectCommand select;
    FormulaCommand formula;
    PredictCommand predict;
    OptimizeCommand optimize;
    ShowCommand show;
    ExportCommand to_c;
    add_compare(app, compare);
    add_fit(app, fit);
    add_select(app, select);
    add_formula(app, formula);
    add_predict(app, predict);
    add_optimize(app, optimize);
    add_show(app, show);
    add_export(app, to_c);
    try {
        std::vector<std::string> arguments = ockham::process::arguments(argc, argv);
        std::ranges::reverse(arguments);  // as CLI11 takes them
        app.parse(arguments);
        if (app.get_subcommands().empty()) {
            std::fputs(app.help().c_str(), stderr);
            return 2;
        }
        require(std::fflush(stdout) == 0 && std::ferror(stdout) == 0,
                "cannot write to standard output");
        return 0;
    } catch (const CLI::ParseError& error) {
        if (app.exit(error) != 0) return 2;
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return 0;
        std::fputs("ockham: cannot write to standard output\n", stderr);
        return 1;
    } catch (const std::bad_alloc&) {
        std::fputs("ockham: there is not enough memory for this input\n", stderr);
        return 1;
    } catch (const std::exception& error) {
        std::fflush(stdout);
        print_wrapped(stderr, "ockham: " + printable(with_flags(error.what())) + "\n");
        return 1;
    }
}
