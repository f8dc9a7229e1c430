// The command line of the `ockham` program. Each subcommand's work is in the file of its name.

#include "compare.hpp"
#include "export.hpp"
#include "families.hpp"
#include "fit.hpp"
#include "formula.hpp"
#include "predict.hpp"
#include "select.hpp"
#include "show.hpp"

#include <CLI/CLI.hpp>

#include <csignal>
#include <cstdio>

namespace ockham::cli {
namespace {

void add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
              const std::string& help) {
    command.add_option(name, values, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("A,B");
}

void add_character(CLI::App& command, const std::string& name, std::optional<char>& value,
                   const std::string& help) {
    const auto assign = [&value, name](const std::string& text) {
        const bool tab = text == "tab" || text == "\\t";
        if (!tab && text.size() != 1) throw CLI::ValidationError(name, "must be one character");
        value = tab ? '\t' : text.front();
    };
    command.add_option_function<std::string>(name, assign, help)->type_name("CHAR");
}

CLI::App& add_file_format(CLI::App& parser, Input& input) {
    CLI::App& group =
        *parser.add_option_group("File format", "Worked out from the file unless given");
    CsvOptions& csv = input.csv;
    group.add_option("--encoding", input.encoding,
                     "Such as windows-1252 or utf-16; UTF-8 unless given, and never guessed");
    add_character(group, "--delimiter", csv.delimiter, "What separates cells; 'tab' for a tab");
    add_character(group, "--decimal", csv.decimal, "The decimal mark, '.' or ','");
    group.add_option("--header", csv.header, "Whether a row names the columns: true or false");
    group.add_option("--day-first", csv.day_first,
                     "Whether 01/02/2024 is in February: true or false");
    add_list(group, "--missing", csv.missing, "Further cells that mean no value, such as -999");
    return group;
}

/// Adds a subcommand that has the common options and runs `command`.
template <class Command>
CLI::App& add_command(CLI::App& app, Command& command, const std::string& name,
                      const std::string& help) {
    CLI::App& parser = *app.add_subcommand(name, help);
    Input& input = command.input;
    parser.add_option("file", input.file, "A CSV file, or - for standard input")->required();
    parser.add_option("-t,--target", input.csv.target, "The column to predict")->required();
    add_list(parser, "--drop", input.csv.drop, "Columns to leave out");
    add_list(parser, "--keep", input.keep, "Columns to keep, though they look like identifiers");
    add_list(parser, "--group", input.group, "Keep rows that agree in these columns together");
    parser.add_option("--time", input.time, "Test only on rows that are later in this column");
    parser.add_option("--seed", input.seed, "Fixes every random choice (default 0)");
    parser.add_flag("--json", input.json, "Print one JSON object");
    add_list(add_file_format(parser, input), "--categorical", input.csv.categorical,
             "Columns whose numbers are labels");
    parser.callback([&command] {
        detail::require(!command.input.csv.target.empty(),
                        "--target is empty, but must name a column");
        command.run();
    });
    return parser;
}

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

/// Adds a subcommand that takes a model file and runs `command`.
template <class Command>
CLI::App& add_model_command(CLI::App& app, Command& command, const std::string& name,
                            const std::string& help) {
    CLI::App& parser = *app.add_subcommand(name, help);
    parser.add_option("model", command.model, "A file that --save wrote")->required();
    parser.callback([&command] { command.run(); });
    return parser;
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
    add_list(parser, "--force", command.forced, "Columns that every subset has");
    parser.add_option("--max-size", command.max_size, "The most columns in a subset");
    parser.add_option("--seconds", command.seconds, "A time limit for each search");
    parser.add_option("--folds", command.folds, "The number of folds (default 5)");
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
    search.excludes(parser.add_option("--fit", command.known,
                                      "Only fit the named numbers of a formula: a*exp(-b*t) + c"));
    parser.add_option("--save", command.save, "Save the model")->type_name("FILE");
}

/// The library's messages name its options, which the command line spells as flags.
std::string with_flags(std::string message) {
    const std::initializer_list<std::pair<std::string_view, std::string_view>> spellings = {
        {"the option day_first", "--day-first"},
        {"categorical or drop", "categorical or --drop"},
        {"drop or categorical", "drop or --categorical"},
        {"convert it with iconv", "name its encoding, as in --encoding windows-1252 or utf-16"},
        {"the option ", "--"},
        {"KFold.folds", "--folds"},
        {"KFold with this many folds", "this many --folds"}};
    for (const auto& [option, flag] : spellings) {
        for (std::size_t at = 0; (at = message.find(option, at)) != std::string::npos;) {
            message.replace(at, option.size(), flag);
        }
    }
    return message;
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
        std::fprintf(stderr, "ockham: %s\n", with_flags(error.what()).c_str());
        return 1;
    }
}
