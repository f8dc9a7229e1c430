#include "front.hpp"

#include "output.hpp"

#include <ockham/compare/explain.hpp>
#include <ockham/symbolic/parameter_text.hpp>

namespace ockham::cli {
namespace {

std::string why_it_ended(StopReason reason) {
    if (reason == StopReason::callback) return "was interrupted";
    return std::string(describe(reason));
}

/// A member of the front as it is printed: rounded, with the scores of the rounded form.
struct FrontLine {
    std::string text;
    double rmse;
    double r2;
    /// The root mean square of residual / target, on the relative scale.
    double relative_rmse;
};

FrontLine line_for(const SymbolicModel<double>& model, const Dataset<>& rows) {
    const SymbolicModel<double> shown(model.encoding(), {{readable_formula(model, rows)}});
    const Eigen::VectorXd predicted = shown.predict(rows);
    const bool relative = model.error_scale() == ErrorScale::relative;
    return {shown.formula(), rmse(rows.target(), predicted, rows.weights()),
            r2(rows.target(), predicted, rows.weights()),
            relative ? std::sqrt(shown.relative_error_on(rows)) : not_a_number};
}

/// A number of the chosen formula that was fitted, or has a unit.
struct NotableNumber {
    double value;
    const FittedParameter* parameter;
    /// Empty for a pure number.
    std::string unit;
};

std::vector<NotableNumber> notable_numbers(const SymbolicModel<double>& model) {
    std::vector<NotableNumber> numbers;
    auto parameter = model.parameters().begin();
    for (Index place = 0; const FormulaNode& node : model.expression().nodes()) {
        const auto unit = model.units().find(place++);
        const bool fitted = node.fitted && parameter != model.parameters().end();
        if (!fitted && unit == model.units().end()) continue;
        numbers.push_back({node.value, fitted ? &*parameter++ : nullptr,
                           unit == model.units().end() ? "" : unit->second});
    }
    return numbers;
}

void print_lines(const SymbolicModel<double>& model, const Dataset<>& rows) {
    const bool relative = model.error_scale() == ErrorScale::relative;
    const auto print_line = [&](const auto& size, const auto& error, const auto& r2,
                                const auto& rest) {
        print_text("{:>6} {:>13}{}  {}\n", size, error, relative ? "" : fmt::format(" {:>7}", r2),
                   rest);
    };
    fmt::print("\n");
    print_line("size", relative ? "relative RMSE" : "RMSE", "R²", "formula");
    for (Index k = 0; const ScoredFormula& member : model.front()) {
        const FrontLine line = line_for(model.choose(k), rows);
        print_line(
            fmt::format("{:1}{:>5}", k++ == model.chosen() ? "*" : "", member.formula.size()),
            figure(relative ? line.relative_rmse : line.rmse), share(line.r2),
            line.text + (member.has_pole ? "   (has a pole in the data's range)" : ""));
    }
}

void print_numbers(const SymbolicModel<double>& model) {
    const std::vector<NotableNumber> numbers = notable_numbers(model);
    if (numbers.empty()) return;
    fmt::print("\nIts numbers from left to right{}:\n",
               model.parameters().empty() ? "" : ", with standard errors if the formula is right");
    for (const auto& [value, parameter, unit] : numbers) {
        std::string line = fmt::format("{:.6g}", value);
        if (parameter != nullptr) {
            const double error = parameter->standard_error;
            line = fmt::format("{} = {} {}", parameter->name, line,
                               std::isnan(error) ? "(not determined)" : "± " + figure(error));
        }
        print_text("  {}{}{}\n", line, unit.empty() ? "" : " ", unit);
    }
}

void print_noise(const SymbolicModel<double>& model) {
    const CurveStatistics& statistics = model.statistics();
    if (statistics.error_bars) {
        fmt::print("Reduced χ² is {} on {} degrees of freedom.\n",
                   figure(statistics.reduced_chi_squared()), statistics.degrees_of_freedom);
    } else if (model.error_scale() == ErrorScale::relative) {
        fmt::print("The error is relative: noise is taken to be a share of the target.\n");
    } else {
        fmt::print("The error is absolute: noise is taken not to grow with the target.\n");
    }
}

void print_poles(const SymbolicModel<double>& model) {
    std::vector<std::string> places;
    for (const Pole& pole : model.poles()) places.push_back(pole.zero_of.text() + " = 0");
    if (!places.empty()) {
        print_prose("It has a pole where {}. `ockham predict` flags rows near there.\n",
                    fmt::to_string(fmt::join(places, ", and where ")));
    } else if (model.front().begin()[model.chosen()].has_pole) {
        fmt::print("It may be unbounded or undefined between its rows.\n");
    }
}

}  // namespace

void print_front(const SymbolicModel<double>& model, const Dataset<>& rows) {
    print_lines(model, rows);
    print_prose(
        "\nThe search {}. Scores are those of the rounded formulas on their own rows; "
        "`ockham compare` tests on new ones. The one marked *, in full:\n\n",
        why_it_ended(model.stop_reason()));
    print_text("  {} = {}\n", rows.target_name(), model.formula());
    print_numbers(model);
    fmt::print("\n");
    print_noise(model);
    print_poles(model);
}

Json front_fields(const SymbolicModel<double>& model, const Dataset<>& rows) {
    Json fields = {{"formula", model.formula()},
                   {"latex", model.latex()},
                   {"variables", model.expression().vocabulary().variables()},
                   {"stopped", why_it_ended(model.stop_reason())},
                   {"error", name_of(model.error_scale())},
                   {"chosen", model.chosen()},
                   {"poles", Json::array()}};
    for (const Pole& pole : model.poles()) fields["poles"].push_back(pole.zero_of.text());
    for (Index k = 0; const ScoredFormula& member : model.front()) {
        const FrontLine line = line_for(model.choose(k++), rows);
        Json entry = {{"size", member.formula.size()},
                      {"formula", member.formula.text()},
                      {"training_rmse", std::sqrt(member.error)},
                      {"has_pole", member.has_pole},
                      {"rounded", line.text},
                      {"rounded_training_rmse", line.rmse}};
        if (model.error_scale() == ErrorScale::relative) {
            entry["training_relative_rmse"] = std::sqrt(member.relative_error);
            entry["rounded_training_relative_rmse"] = line.relative_rmse;
        }
        fields["front"].push_back(std::move(entry));
    }
    if (!model.parameters().empty())
        fields["parameters"] = as_json(parameter_fields(model.statistics()));
    for (const auto& [value, parameter, unit] : notable_numbers(model)) {
        if (unit.empty()) continue;
        fields["units"].push_back({{"value", value}, {"unit", unit}});
        if (parameter != nullptr) fields["parameters"][parameter->name]["unit"] = unit;
    }
    if (model.statistics().error_bars)
        fields["reduced_chi_squared"] = model.statistics().reduced_chi_squared();
    return fields;
}

}  // namespace ockham::cli
