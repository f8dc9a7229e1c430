#pragma once

// How the numbers of a formula are shown.

#include <ockham/family/model_view.hpp>
#include <ockham/symbolic/curve_statistics.hpp>

namespace ockham {

/// The positions of the parameters that have standard errors, and so correlations.
inline std::vector<Index> estimated_parameters(const CurveStatistics& statistics) {
    std::vector<Index> found = detail::first_indices(std::ssize(statistics.parameters));
    std::erase_if(found, [&](Index k) {
        return !std::isnormal(statistics.parameters.data()[k].standard_error);
    });
    return found;
}

/// A value with six digits, or as many more as it takes to show a change of a tenth of `error`.
inline std::string estimate_text(double value, double error) {
    const double decades = std::log10(std::abs(value) / error);
    const int digits = std::isfinite(decades) ? static_cast<int>(decades) + 3 : 0;
    return detail::with_digits(value, std::clamp(digits, 6, 12));
}

/// Parameter k's standard error, or why it has none; empty if the fit has none at all.
inline std::string error_text(const CurveStatistics& statistics, Index k) {
    const double error = statistics.parameters.data()[k].standard_error;
    switch (statistics.status.empty() ? ParameterStatus::fitted : statistics.status.data()[k]) {
        case ParameterStatus::fixed: return "(fixed)";
        case ParameterStatus::at_bound: return "(at its bound)";
        case ParameterStatus::undetermined: return "(undetermined)";
        default: return std::isnan(error) ? "" : "± " + detail::four_digits(error, error);
    }
}

/// Its profile interval; empty if it has none.
inline std::string interval_text(const CurveStatistics& statistics, Index k) {
    if (statistics.intervals.empty() || statistics.status.data()[k] == ParameterStatus::fixed)
        return "";
    const auto [lower, upper] = statistics.intervals.data()[k];
    if (std::isnan(lower)) return "";
    const double error = statistics.parameters.data()[k].standard_error;
    return estimate_text(lower, error) + " to " + estimate_text(upper, error);
}

/// A line for each parameter, with its standard error and its interval.
inline std::string parameter_lines(const CurveStatistics& statistics) {
    detail::List<std::string> estimates;
    std::size_t width = 0;
    for (const auto& [name, value, error] : statistics.parameters) {
        const std::string doubt = error_text(statistics, estimates.size());
        estimates.push_back(detail::concatenated("  ", detail::printable(name), " = ",
                                                 estimate_text(value, error),
                                                 doubt.empty() ? "" : " ", doubt));
        width = std::max(width, estimates.back().size());
    }
    std::string lines;
    const auto add_line = [&](const std::string& left, const std::string& right) {
        const std::size_t gap = right.empty() ? 0 : width + 2 - detail::text_width(left);
        lines.append(left).append(gap, ' ').append(right).append("\n");
    };
    if (!statistics.intervals.empty() && !estimated_parameters(statistics).empty())
        add_line("", detail::with_digits(100 * statistics.level, 6) + "% profile interval");
    for (Index k = 0; k < estimates.size(); ++k)
        add_line(estimates[k], interval_text(statistics, k));
    return lines;
}

/// The same with a field for each parameter.
inline Fields parameter_fields(const CurveStatistics& statistics) {
    Fields fields;
    for (std::size_t k = 0; const auto& [name, value, error] : statistics.parameters) {
        Fields entry = {{"value", value}, {"standard_error", error}};
        if (!statistics.status.empty())
            entry.push_back({"status", name_in(parameter_status_names, statistics.status[k])});
        if (!statistics.intervals.empty()) {
            const auto [lower, upper] = statistics.intervals[k];
            entry.push_back({"interval", std::array{lower, upper}});
        }
        fields.push_back({name, std::move(entry)});
        ++k;
    }
    return fields;
}

}  // namespace ockham
