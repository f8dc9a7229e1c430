#include "curve.hpp"

namespace ockham::cli {

CLI::Option* add_curve_options(CLI::App& parser, CurveOptions& options) {
    return parser.add_option("--fit", options.formula,
                             "Only fit the named numbers of a formula: a*exp(-b*t) + c");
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
