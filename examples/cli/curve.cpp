#include "curve.hpp"

#include "formula.hpp"
#include "save.hpp"

#include <ockham/symbolic/curve_fit.hpp>

namespace ockham::cli {

CLI::Option* add_curve_options(CLI::App& parser, CurveOptions& options) {
    return parser.add_option("--fit", options.formula,
                             "Only fit the named numbers of a formula: a*exp(-b*t) + c");
}

void run_curve_fit(const FormulaCommand& command, Table& table) {
    const Dataset<> rows = table.data.drop_missing();
    const SymbolicModel<double> model =
        CurveFit{.formula = *command.curve.formula, .seed = command.input.seed}.fit(rows);
    if (command.save)
        save_fit(*command.save, {model, rows.target_name(), "a formula"}, table.format);
    if (command.input.json) {
        Json fields = table_facts(table);
        fields["formula"] = model.formula();
        fields["parameters"] = parameter_fields(model.parameters());
        return print_json(fields);
    }
    print_table_facts(table);
    fmt::print("\n  {} = {}\n\n{}", rows.target_name(), model.formula(),
               parameter_lines(model.parameters()));
}

std::string parameter_lines(const std::vector<FittedParameter>& parameters) {
    std::string lines;
    for (const auto& [name, value, error] : parameters)
        lines += fmt::format("  {} = {:.6g} ± {}\n", name, value, figure(error));
    return lines;
}

Json parameter_fields(const std::vector<FittedParameter>& parameters) {
    Json fields = Json::object();
    for (const auto& [name, value, error] : parameters)
        fields[name] = {{"value", value}, {"standard_error", error}};
    return fields;
}

}  // namespace ockham::cli
