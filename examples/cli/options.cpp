#include "options.hpp"

#include <ockham/io/column_names.hpp>

namespace ockham::cli {
namespace {

void add_character(CLI::App& command, const std::string& name, std::optional<char>& value,
                   const std::string& help) {
    const auto assign = [&value, name](const std::string& text) {
        const bool tab = text == "tab" || text == "\\t";
        if (!tab && text.size() != 1) throw CLI::ValidationError(name, "must be one character");
        value = tab ? '\t' : text.front();
    };
    command.add_option_function<std::string>(name, assign, help)->type_name("CHAR");
}

}  // namespace

void add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
              const std::string& help) {
    const auto split = [&values](const std::vector<std::string>& lists) {
        values.clear();
        for (const std::string& list : lists)
            std::ranges::move(list_items(list), std::back_inserter(values));
    };
    command.add_option_function<std::vector<std::string>>(name, split, help)
        ->allow_extra_args(false)
        ->type_name("A,B");
}

void add_columns(CLI::App& command, const std::string& name, std::vector<std::string>& lists,
                 const std::string& help) {
    command.add_option(name, lists, help)->allow_extra_args(false)->type_name("A,B");
}

CLI::App& add_file_format(CLI::App& parser, Input& input) {
    CLI::App& group =
        *parser.add_option_group("File format", "worked out from the file unless given");
    CsvOptions& csv = input.csv;
    group
        .add_option("--encoding", input.encoding,
                    "Such as windows-1252 or utf-16; UTF-8 unless given, and never guessed")
        ->type_name("NAME");
    add_character(group, "--delimiter", csv.delimiter, "What separates cells; 'tab' for a tab");
    add_character(group, "--decimal", csv.decimal, "The decimal mark, '.' or ','");
    group.add_option("--header", csv.header, "Whether a row names the columns");
    group.add_option("--day-first", csv.day_first, "Whether 01/02/2024 is in February");
    group.add_option("--skip", csv.skip, "Pass over this many lines at the top")->type_name("N");
    add_list(group, "--names", csv.names, "A name for each column, in place of any header's");
    add_columns(group, "--missing", csv.missing_lists,
                "Further cells that mean no value, such as -999");
    return group;
}

void add_table(CLI::App& parser, Input& input) {
    parser.add_option("file", input.file, "A CSV file, or - for standard input")->required();
    parser.add_option("-t,--target", input.csv.target, "The column to predict")
        ->type_name("COLUMN")
        ->required();
    add_columns(parser, "--drop", input.csv.drop, "Columns to leave out");
    add_columns(parser, "--keep", input.csv.keep,
                "Columns to keep as they are, though they look like identifiers or hold -9999");
    add_columns(parser, "--group", input.group, "Keep rows that agree in these columns together");
    parser.add_option("--time", input.time, "Test only on rows that are later in this column")
        ->type_name("COLUMN");
    parser.add_option("--seed", input.seed, "Fixes every random choice (default 0)");
    parser.add_flag("--json", input.json, "Print one JSON object");
    CLI::App& format = add_file_format(parser, input);
    add_columns(format, "--categorical", input.csv.categorical, "Columns whose numbers are labels");
    add_columns(format, "--numeric", input.csv.numeric,
                "Columns whose codes, such as 007, are numbers");
}

void add_weights(CLI::App& parser, Input& input) {
    parser.add_option("--weights", input.weights, "How much each row counts, such as 1/sigma^2")
        ->type_name("COLUMN");
}

std::string with_flags(std::string message) {
    const std::initializer_list<std::pair<std::string_view, std::string_view>> spellings = {
        {"the option day_first", "--day-first"},
        {"the option per_group", "--per-group"},
        {"the option fixed", "--fix"},
        {"categorical or drop", "categorical or --drop"},
        {"drop or categorical", "drop or --categorical"},
        {"names or skip", "names or --skip"},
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

}  // namespace ockham::cli
