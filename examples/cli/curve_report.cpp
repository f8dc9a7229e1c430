#include "curve_report.hpp"

#include "curve_plots.hpp"

namespace ockham::cli {
namespace {

Html curve_header(const FittedCurve& curve, const Input& input) {
    const CurveStatistics& fit = curve.statistics();
    const std::string& target = curve.rows.target_name();
    Html cards = card(curve.rows.has_weights() ? "Weighted RMSE" : "RMSE", figure(curve.rmse()),
                      "in the target's units");
    cards += card("Explained (R²)", share(curve.r2()), "on the fitted rows");
    cards += fit.error_bars
                 ? card("Reduced χ²", figure(fit.reduced_chi_squared()), "near 1 for a good fit")
                 : card("Noise", name_of(curve.model.error_scale()),
                        curve.model.error_scale() == ErrorScale::relative ? "a share of the curve"
                                                                          : "whatever the value");
    cards += card("Parameters", std::to_string(fit.parameters.size()),
                  "from " + counted(curve.rows.rows(), "row"));
    return html(
        "<header><p class=\"source\">{}</p><h1>A curve for {}</h1>\n"
        "<p class=\"formula\">{} = {}</p><p class=\"verdict\">{} {}</p>"
        "<div class=\"cards\">{}</div></header>\n",
        source_name(input.file), target, target, curve.formula, curve.outcome(), curve.noise(),
        cards);
}

Html curve_notes(const FittedCurve& curve, const std::vector<std::string>& notes) {
    Html items;
    for (const std::string& note : curve.cautions()) items += html("<li>{}</li>\n", note);
    for (const std::string& note : notes) items += html("<li>{}</li>\n", note);
    if (items.markup().empty()) return {};
    return html(R"(<section><h2>Before trusting the fit</h2><ul class="notes">{}</ul></section>)",
                items);
}

Html parameter_table(const CurveStatistics& fit) {
    const bool profiled = !fit.intervals.empty();
    Html rows = html("<tr><th>Parameter</th><th>Value</th><th>Standard error</th>{}</tr>\n",
                     profiled ? html("<th>{:g}% interval</th>", 100 * fit.level) : Html());
    for (Index k = 0; const auto& [name, value, error] : fit.parameters) {
        rows += html("<tr><td>{}</td><td>{}</td><td>{}</td>{}</tr>\n", name,
                     estimate_text(value, error), error_text(fit, k),
                     profiled ? html("<td>{}</td>", interval_text(fit, k)) : Html());
        ++k;
    }
    return section("Parameters",
                   profiled ? "The intervals follow the profile of the sum of squares, and so may "
                              "be lopsided."
                            : "",
                   html(R"(<div class="scroll"><table>{}</table></div>)", rows));
}

Html correlation_table(const CurveStatistics& fit) {
    const std::vector<Index> shown = estimated_parameters(fit);
    if (shown.size() < 2 || shown.size() > 24) return {};
    const Eigen::MatrixXd correlations = fit.correlations();
    const auto name = [&](std::size_t k) { return fit.parameters.data()[shown[k]].name; };
    Html head, rows;
    for (std::size_t i = 1; i < shown.size(); ++i) {
        head += html("<th>{}</th>", name(i - 1));
        Html cells;
        for (std::size_t j = 0; j + 1 < shown.size(); ++j) {
            const double value = correlations(shown[i], shown[j]);
            cells += j >= i ? html("<td></td>")
                            : html(R"x(<td style="background:rgb(92 156 232/{:.2f})">{}</td>)x",
                                   value * value / 2, share(value));
        }
        rows += html("<tr><td>{}</td>{}</tr>\n", name(i), cells);
    }
    return section(
        "Correlations", "Near 1 or −1, one parameter can make up for the other.",
        html(R"(<div class="scroll"><table><tr><th></th>{}</tr>{}</table></div>)", head, rows));
}

}  // namespace

std::string curve_page(const FittedCurve& curve, const Input& input,
                       const std::vector<std::string>& notes) {
    const Html footer = html(
        "<footer><p><b>In full.</b> <code>{}</code></p><p>Made by Ockham {}, with seed {}.</p>"
        "</footer>\n",
        curve.model.formula(), OCKHAM_VERSION, std::to_string(input.seed));
    return page(
        "A curve for " + curve.rows.target_name(),
        html("{}<main>{}{}{}{}</main>{}", curve_header(curve, input), curve_notes(curve, notes),
             curve_plots(curve), parameter_table(curve.statistics()),
             correlation_table(curve.statistics()), footer));
}

}  // namespace ockham::cli
