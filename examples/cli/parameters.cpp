#include "parameters.hpp"

namespace ockham::cli {

std::string estimate_text(double value, double error) {
    const double decades = std::log10(std::abs(value) / error);
    const int digits = std::isfinite(decades) ? static_cast<int>(decades) + 3 : 0;
    return fmt::format("{:.{}g}", value, std::clamp(digits, 6, 12));
}

std::string error_text(const CurveStatistics& statistics, Index k) {
    const double error = statistics.parameters.data()[k].standard_error;
    switch (statistics.status.empty() ? ParameterStatus::fitted : statistics.status.data()[k]) {
        case ParameterStatus::fixed: return "(fixed)";
        case ParameterStatus::at_bound: return "(at its bound)";
        case ParameterStatus::undetermined: return "(undetermined)";
        default: return std::isnan(error) ? "" : "± " + figure(error);
    }
}

std::string interval_text(const CurveStatistics& statistics, Index k) {
    if (statistics.intervals.empty() || statistics.status.data()[k] == ParameterStatus::fixed)
        return "";
    const auto [lower, upper] = statistics.intervals.data()[k];
    if (std::isnan(lower)) return "";
    const double error = statistics.parameters.data()[k].standard_error;
    return fmt::format("{} to {}", estimate_text(lower, error), estimate_text(upper, error));
}

std::string parameter_lines(const CurveStatistics& statistics) {
    detail::List<std::string> estimates;
    std::size_t width = 0;
    for (const auto& [name, value, error] : statistics.parameters) {
        const std::string doubt = error_text(statistics, estimates.size());
        estimates.push_back(format_text("  {} = {}{}{}", name, estimate_text(value, error),
                                        doubt.empty() ? "" : " ", doubt));
        width = std::max(width, estimates.back().size());
    }
    std::string lines;
    if (!statistics.intervals.empty() && !estimated_parameters(statistics).empty()) {
        lines = fmt::format("{:{}}  {:g}% profile interval\n", "", width, 100 * statistics.level);
    }
    for (Index k = 0; k < estimates.size(); ++k) {
        const std::string interval = interval_text(statistics, k);
        lines += interval.empty() ? estimates[k] + '\n'
                                  : fmt::format("{:{}}  {}\n", estimates[k], width, interval);
    }
    return lines;
}

Json parameter_fields(const CurveStatistics& statistics) {
    Json fields = Json::object();
    for (std::size_t k = 0; const auto& [name, value, error] : statistics.parameters) {
        Json& entry = fields[name] = {{"value", value}, {"standard_error", error}};
        if (!statistics.status.empty())
            entry["status"] = parameter_status_names[static_cast<int>(statistics.status[k])];
        if (!statistics.intervals.empty())
            entry["interval"] = {statistics.intervals[k].lower, statistics.intervals[k].upper};
        ++k;
    }
    return fields;
}

detail::List<Index> estimated_parameters(const CurveStatistics& statistics) {
    detail::List<Index> found = detail::first_indices(std::ssize(statistics.parameters));
    std::erase_if(found, [&](Index k) {
        return !std::isnormal(statistics.parameters.data()[k].standard_error);
    });
    return found;
}

}  // namespace ockham::cli
