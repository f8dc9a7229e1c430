#include "fitted_curve.hpp"

#include <ockham/compare/explain.hpp>

namespace ockham::cli {
namespace {

std::vector<std::string> names_at(const CurveStatistics& statistics,
                                  const std::vector<Index>& places) {
    std::vector<std::string> names;
    names.reserve(places.size());
    for (const Index k : places) names.push_back(statistics.parameters.data()[k].name);
    return names;
}

/// Those that are estimated, but with a standard error above their size that another's explains.
std::vector<Index> nearly_confounded(const CurveStatistics& statistics) {
    const Eigen::MatrixXd correlations = statistics.correlations();
    const std::vector<Index> estimated = estimated_parameters(statistics);
    const auto is_vague = [&](Index k) {
        const FittedParameter& parameter = statistics.parameters.data()[k];
        return parameter.standard_error > std::abs(parameter.value);
    };
    std::vector<Index> found;
    for (const Index k : estimated) {
        const auto is_partner = [&](Index j) {
            return j != k && is_vague(j) && std::abs(correlations(k, j)) > 0.99;
        };
        if (is_vague(k) && std::ranges::any_of(estimated, is_partner)) found.push_back(k);
    }
    return found;
}

/// Those whose profile never rises enough on one side, or whose standard error dwarfs their value.
std::vector<Index> unlimited(const CurveStatistics& statistics) {
    std::vector<Index> found = estimated_parameters(statistics);
    std::erase_if(found, [&](Index k) {
        if (statistics.intervals.empty()) {
            const FittedParameter& parameter = statistics.parameters.data()[k];
            return parameter.standard_error < 1e4 * std::abs(parameter.value);
        }
        const auto [lower, upper] = statistics.intervals.data()[k];
        return !std::isinf(lower) && !std::isinf(upper);
    });
    return found;
}

/// The lower triangle, if it fits a terminal.
void print_correlations(const CurveStatistics& statistics) {
    const std::vector<Index> shown = estimated_parameters(statistics);
    if (shown.size() < 2) return;
    if (shown.size() > 12) return fmt::print("\n--json gives the correlations.\n");
    const Eigen::MatrixXd correlations = statistics.correlations();
    const std::vector<std::string> names = names_at(statistics, shown);
    const std::size_t width =
        std::max<std::size_t>(std::ranges::max(names, {}, &std::string::size).size(), 6);
    fmt::print("\nCorrelations:\n  {:{}}", "", width);
    for (std::size_t j = 0; j + 1 < names.size(); ++j) print_text(" {:>{}}", names[j], width);
    for (std::size_t i = 1; i < names.size(); ++i) {
        print_text("\n  {:{}}", names[i], width);
        for (std::size_t j = 0; j < i; ++j)
            fmt::print(" {:>{}}", share(correlations(shown[i], shown[j])), width);
    }
    fmt::print("\n");
}

}  // namespace

double FittedCurve::r2() const {
    return ockham::r2(rows.target(), model.predict(rows), rows.weights());
}

std::string FittedCurve::outcome() const {
    const std::string scores = fmt::format(
        "{}RMSE {}, R² {}", rows.has_weights() ? "Weighted " : "", figure(rmse()), share(r2()));
    if (!converged()) {
        return fmt::format("The fit {} before it converged. {}.", describe(model.stop_reason()),
                           scores);
    }
    return fmt::format("The fit converged. {}, with {} of freedom.", scores,
                       counted(statistics().degrees_of_freedom, "degree"));
}

std::string FittedCurve::noise() const {
    const CurveStatistics& fit = statistics();
    if (fit.error_bars) {
        if (!converged()) return fmt::format("χ² is {}.", figure(fit.sum_of_squares));
        return fmt::format(
            "χ² is {} and reduced χ² {}. The standard errors come from the error bars.",
            figure(fit.sum_of_squares), figure(fit.reduced_chi_squared()));
    }
    const bool relative = model.error_scale() == ErrorScale::relative;
    const std::string scale = fmt::format("The error is {}", name_of(model.error_scale()));
    if (!fit.has_covariance()) return scale + '.';
    return fmt::format("{}: the noise has a deviation of {}{}{}.", scale,
                       figure(relative ? 100 * fit.deviation : fit.deviation),
                       relative ? "% of the curve" : "", rows.has_weights() ? " at weight 1" : "");
}

std::vector<std::string> FittedCurve::cautions() const {
    const CurveStatistics& fit = statistics();
    std::vector<std::string> notes;
    for (const std::vector<Index>& set : fit.confounded) {
        const std::string names = fmt::format("{}", fmt::join(names_at(fit, set), ", "));
        notes.push_back(
            set.size() == 1
                ? fmt::format("The data say nothing of {}: it has no effect on the fit.", names)
                : fmt::format("The data cannot tell {} apart. Use --fix, or a simpler formula.",
                              names));
    }
    if (const std::vector<Index> vague = nearly_confounded(fit); !vague.empty()) {
        notes.push_back(fmt::format("The data can hardly tell {} apart.",
                                    fmt::join(names_at(fit, vague), ", ")));
    }
    if (const std::vector<Index> open = unlimited(fit); !open.empty()) {
        notes.push_back(fmt::format("The data set no limit to {}, on one side at least.",
                                    fmt::join(names_at(fit, open), ", ")));
    }
    if (converged() && !fit.has_covariance())
        notes.emplace_back(
            "No rows are left to measure the noise, so there are no standard errors.");
    if (const double tail = fit.chi_squared_tail(); tail < 0.01 || tail > 0.99) {
        notes.push_back(fmt::format(
            "The scatter is {} times the error bars, which is unlikely to be chance. If the bars "
            "are at fault, multiply the standard errors by that.",
            figure(std::sqrt(fit.reduced_chi_squared()))));
    }
    if (fit.lower_sum_of_squares < fit.sum_of_squares) {
        notes.push_back(fmt::format(
            "This is the minimum at --initial. Another has {:.3g} times its sum of squares.",
            fit.lower_sum_of_squares / fit.sum_of_squares));
    }
    if (!model.poles().empty()) notes.emplace_back("The curve has a pole in the data's range.");
    return notes;
}

void FittedCurve::print() const {
    print_text("\n  {} = {}\n\n", rows.target_name(), formula);
    fmt::print("{}\n", parameter_lines(statistics()));
    print_prose("{}\n{}\n", outcome(), noise());
    for (const std::string& note : cautions()) print_prose("  - {}\n", note);
    print_correlations(statistics());
    print_text("\nIn full:\n\n  {} = {}\n", rows.target_name(), model.formula());
}

Json FittedCurve::fields() const {
    const CurveStatistics& fit = statistics();
    const SymbolicModel<double> rounded(model.encoding(), {{readable_formula(model, rows)}});
    const Json member = {{"size", model.expression().size()},
                         {"formula", model.formula()},
                         {"training_rmse", rmse()},
                         {"has_pole", model.front()[0].has_pole},
                         {"rounded", rounded.formula()},
                         {"rounded_training_rmse", std::sqrt(rounded.error_on(rows))}};
    Json all = {{"formula", model.formula()},
                {"latex", model.latex()},
                {"variables", model.expression().vocabulary().variables()},
                {"stopped", describe(model.stop_reason())},
                {"chosen", 0},
                {"front", Json::array({member})},
                {"parameters", as_json(parameter_fields(fit))},
                {"level", level},
                {"error_scale", name_of(model.error_scale())},
                {"rmse", rmse()},
                {"r2", r2()},
                {"sum_of_squares", fit.sum_of_squares},
                {"degrees_of_freedom", converged() ? Json(fit.degrees_of_freedom) : Json()},
                {"deviation", fit.deviation},
                {"correlations", Json::object()},
                {"confounded", Json::array()},
                {"cautions", cautions()}};
    if (fit.error_bars) {
        all["chi_squared"] = fit.sum_of_squares;
        all["reduced_chi_squared"] = fit.reduced_chi_squared();
        all["chi_squared_p_value"] = fit.chi_squared_tail();
    }
    const Eigen::MatrixXd correlations = fit.correlations();
    const std::vector<Index> estimated = estimated_parameters(fit);
    const std::vector<std::string> names = names_at(fit, estimated);
    for (std::size_t i = 0; i < names.size(); ++i) {
        for (std::size_t j = 0; j < names.size(); ++j)
            all["correlations"][names[i]][names[j]] = correlations(estimated[i], estimated[j]);
    }
    for (const std::vector<Index>& set : fit.confounded)
        all["confounded"].push_back(names_at(fit, set));
    return all;
}

}  // namespace ockham::cli
