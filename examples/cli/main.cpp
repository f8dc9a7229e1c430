// The command line of the `ockham` program. Each subcommand's work is in the file of its name.

#include "compare.hpp"
#include "export.hpp"
#include "families.hpp"
#include "fit.hpp"
#include "formula.hpp"
#include "options.hpp"
#include "predict.hpp"
#include "select.hpp"
#include "show.hpp"

#include <csignal>
#include <cstdio>

namespace ockham::cli {
namespace {

std::string family_names() {
    std::string names;
    for (const Candidate<>& family : all_families(0)) names.append(" ").append(family.family);
    return names;
}

void add_compare(CLI::App& app, CompareCommand& command) {
    CLI::App& parser = add_command(app, command, "compare",
                                   "Rank models by cross-validation, choose one and test it");
    Compare& procedure = command.procedure;
    parser.add_option("--folds", procedure.folds, "The number of folds (default 5)");
    parser.add_option("--test-fraction", procedure.test_fraction,
                      "The share set aside (default 0.2)");
    parser.add_option(
        "--tolerance", procedure.tolerance,
        "Prefer a simpler model whose RMSE is at most this share higher, such as 0.05");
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
    parser.add_option("-m,--model", command.model, "Linear by default; one of:" + family_names());
    parser.add_option("--save", command.save, "Save the model")->type_name("FILE");
    parser.add_flag_function(
        "--stream,!--no-stream", [&command](std::int64_t count) { command.stream = count > 0; },
        "Read a chunk at a time; the default for a file too large for the memory");
    parser.add_option("--folds", command.folds, "Stream, and give the error on this many folds")
        ->check(CLI::Range(2, 1000));
}

void add_show(CLI::App& app, ShowCommand& command) {
    CLI::App& parser = add_model_command(app, command, "show", "Print what a saved model holds");
    parser.add_flag("--dot", command.dot, "Print a tree in Graphviz's language")
        ->excludes(parser.add_flag("--json", command.json, "Print one JSON object"));
}

void add_export(CLI::App& app, ExportCommand& command) {
    CLI::App& parser =
        add_model_command(app, command, "export", "Write a saved model as one C99 file");
    parser.add_option("-o,--output", command.output, "Write here, not to standard output")
        ->type_name("FILE");
    parser.add_option("--name", command.name, "What the C names start with (default model)");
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
    parser.add_option("-m,--model", command.model, "Linear by default; one of:" + family_names());
    parser.add_option("--search", command.search,
                      "Forward by default; one of: " + SelectCommand::search_names());
    parser.add_option("--criterion", command.criterion,
                      "BIC for linear, else kfold; one of: " + SelectCommand::criterion_names());
    add_columns(parser, "--force", command.forced, "Columns that every subset has");
    parser.add_option("--max-size", command.max_size, "The most columns in a subset");
    parser.add_option("--seconds", command.seconds, "A time limit for each search");
    parser.add_option("--folds", command.folds, "The number of folds (default 5)");
}

}  // namespace
}  // namespace ockham::cli

int main(int argc, char** argv) {
    using namespace ockham::cli;
    CLI::App app("Finds the simplest model that predicts a column of a table.", "ockham");
    app.set_version_flag("--version", OCKHAM_VERSION);
    app.require_subcommand(0, 1);
    CompareCommand compare;
    FitCommand fit;
    SelectCommand select;
    FormulaCommand formula;
    PredictCommand predict;
    ShowCommand show;
    ExportCommand to_c;
    add_compare(app, compare);
    add_fit(app, fit);
    add_select(app, select);
    add_formula(app, formula);
    add_predict(app, predict);
    add_show(app, show);
    add_export(app, to_c);
    // A closed pipe or a limit on file size then fails a write, which is reported and cleaned up.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) {
            std::fputs(app.help().c_str(), stderr);
            return 2;
        }
        ockham::detail::require(std::fflush(stdout) == 0, "cannot write to standard output");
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
        std::fprintf(stderr, "ockham: %s\n",
                     ockham::detail::printable(with_flags(error.what())).c_str());
        return 1;
    }
}
