#pragma once

#include <ockham/stats/summary.hpp>

#include <array>
#include <locale>
#include <sstream>

namespace ockham {

namespace detail {

OCKHAM_INLINE std::string figure(double value, int digits) {
    if (std::isnan(value)) return "undefined";
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(digits);
    text << std::showpoint << value;
    std::string written = text.str();
    if (written.back() == '.') written.pop_back();
    return written;
}

inline std::string p_figure(double p) { return p < 2e-16 ? "< 2e-16" : figure(p, 3); }

inline const char* stars(double p) {
    if (p < 0.01) return p < 0.001 ? " ***" : " **";
    if (p < 0.05) return " *";
    return p < 0.1 ? " ." : "";
}

}  // namespace detail

OCKHAM_INLINE std::ostream& operator<<(std::ostream& out, const Summary& summary) {
    using detail::figure;
    using Line = std::array<std::string, 6>;
    std::vector<Line> lines(1, {"", "Estimate", "Std. Error", "t value", "Pr(>|t|)", ""});
    for (const TermSummary& term : summary.terms) {
        const std::string name = detail::printable(term.name);
        lines.push_back(term.aliased ? Line{name, "aliased", "-", "-", "-", ""}
                                     : Line{name, figure(term.estimate, summary.digits),
                                            figure(term.standard_error, 4), figure(term.t, 4),
                                            detail::p_figure(term.p), detail::stars(term.p)});
    }
    std::array<std::size_t, 5> widths = {};
    for (const Line& line : lines) {
        for (std::size_t c = 0; c < widths.size(); ++c)
            widths[c] = std::max(widths[c], detail::text_width(line[c]));
    }
    for (const Line& line : lines) {
        out << line[0] << std::string(widths[0] - detail::text_width(line[0]), ' ');
        for (std::size_t c = 1; c < widths.size(); ++c)
            out << std::string(widths[c] + 2 - line[c].size(), ' ') << line[c];
        out << line[5] << '\n';
    }
    const std::string freedom = std::to_string(summary.residual_degrees_of_freedom);
    out << "---\nSignificance: *** 0.001, ** 0.01, * 0.05, . 0.1\n\n"
        << "Residual standard error: " << figure(summary.residual_standard_error, 4) << " on "
        << freedom << " degrees of freedom (" << std::to_string(summary.rows) << " rows)\n"
        << "R-squared: " << figure(summary.r_squared, 4)
        << ", adjusted: " << figure(summary.adjusted_r_squared, 4) << '\n';
    if (summary.model_degrees_of_freedom == 0) return out;
    return out << "F-statistic: " << figure(summary.f, 4) << " on "
               << std::to_string(summary.model_degrees_of_freedom) << " and " << freedom
               << " degrees of freedom, p-value: " << detail::p_figure(summary.f_p) << '\n';
}

}  // namespace ockham
