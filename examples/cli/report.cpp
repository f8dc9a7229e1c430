#include "report.hpp"

#include "charts.hpp"
#include "page.hpp"
#include "report_model.hpp"

#include <ockham/compare/explain.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/io/model_view.hpp>

namespace ockham::cli {
namespace {

using Importances = std::vector<ColumnImportance>;

const char* style_of(const Standing& entry, const Comparison<double>& result) {
    if (entry.family == result.chosen) return "chosen";
    return entry.near_best ? "near" : "other";
}

/// A model far worse than the baseline would squeeze all others into a corner.
double highest_shown_error(const Comparison<double>& result) {
    const Standing* baseline = result.standing_of("mean");
    const double limit = baseline != nullptr ? 1.5 * baseline->rmse : detail::infinity;
    double highest = 0;
    for (const Standing& entry : result.ranking) {
        if (entry.rmse > limit) continue;
        highest = std::max(highest, entry.rmse + std::fmax(entry.rmse_standard_error, 0));
    }
    return highest;
}

Html summary(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    const TestScores& test = result.test;
    Html cards =
        card("Chosen model", result.chosen, fmt::format("of {} compared", result.ranking.size()));
    cards += card("Test error (RMSE)", figure(test.rmse),
                  !test.why_no_interval.empty()
                      ? "no interval: " + test.why_no_interval
                      : fmt::format("95% interval {} to {}", figure(test.rmse_low, test.rmse),
                                    figure(test.rmse_high, test.rmse)));
    cards += card("Average miss (MAE)", figure(test.mae, test.rmse), "in the target's units");
    cards += card("Explained (R²)", share(test.r2),
                  "on " + detail::counted(result.test_rows, "unseen row"));
    return html(
        "<header><p class=\"source\">{} · {} · {}</p><h1>Predicting {}</h1>\n"
        "<p class=\"verdict\">{} {}</p><div class=\"cards\">{}</div></header>\n",
        source_name(analysis.input.file), detail::counted(analysis.table.data.rows(), "row"),
        detail::counted(analysis.table.data.cols(), "column"), analysis.target(), analysis.choice(),
        analysis.test(), cards);
}

Html notes(const Analysis& analysis) {
    Html items;
    for (const std::string& note : analysis.table.notes) items += html("<li>{}</li>\n", note);
    for (const std::string& note : analysis.sampling()) items += html("<li>{}</li>\n", note);
    if (items.markup().empty()) return {};
    return html(
        R"(<section><h2>Before trusting the scores</h2><ul class="notes">{}</ul></section>)",
        items);
}

Html ranking(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    const Axis axis = Axis::linear(0, highest_shown_error(result));
    const double scale = ranking_scale(result);
    Html rows;
    for (const Standing& entry : result.ranking) {
        rows += html(
            "<tr class=\"{}\"><td>{}<small class=\"wide\">{}</small></td><td>{}</td>"
            "<td>{}</td><td class=\"wide\">{}</td><td class=\"wide\">{}</td><td>{}</td></tr>\n",
            style_of(entry, result), entry.family, analysis.description(entry.family),
            bar(axis, entry.rmse, entry.rmse_standard_error), figure(entry.rmse, scale),
            figure(entry.rmse_standard_error, scale), figure(entry.mae, scale), share(entry.r2));
    }
    for (const Skipped& entry : result.skipped) {
        rows += html(R"(<tr><td>{}</td><td class="text" colspan="5">Skipped: {}</td></tr>)",
                     entry.family, entry.reason);
    }
    return section(
        "Ranking",
        fmt::format("Error in {}-fold cross-validation on {}, ± one standard error. Blue bars are "
                    "as good as the best.",
                    result.folds, detail::counted(result.training_rows, "row")),
        html(R"(<div class="scroll"><table><tr><th>Model</th><th class="bars">{}</th><th>RMSE</th>)"
             R"(<th class="wide">±</th><th class="wide">MAE</th><th>R²</th></tr>{}</table></div>)",
             bar_scale(axis), rows));
}

Html test_plots(const Analysis& analysis) {
    const Eigen::VectorXd &actual = analysis.result.test.actual,
                          &predicted = analysis.result.test.predicted;
    std::vector<Point> pairs, misses;
    for (Index i = 0; i < actual.size(); ++i) {
        pairs.push_back({actual[i], predicted[i]});
        misses.push_back({predicted[i], actual[i] - predicted[i]});
    }
    const Axis both = Axis::linear(std::min(actual.minCoeff(), predicted.minCoeff()),
                                   std::max(actual.maxCoeff(), predicted.maxCoeff()));
    Plot fit(both, both);
    fit.scatter(pairs);
    fit.line({both.low(), both.low()}, {both.high(), both.high()}, "guide");

    const double worst = (actual - predicted).cwiseAbs().maxCoeff();
    Plot residuals(both, Axis::linear(-worst, worst));
    residuals.scatter(misses);
    residuals.line({both.low(), 0}, {both.high(), 0}, "guide");
    return pair(
        section("Predicted against actual", "Test rows. Perfect predictions lie on the line.",
                fit.draw("Actual " + analysis.target(), "Predicted")),
        section("Residuals", "A curve or a funnel shows what the model misses.",
                residuals.draw("Predicted " + analysis.target(), "Actual − predicted")));
}

Html complexity(const Comparison<double>& result) {
    const double highest = highest_shown_error(result);
    std::vector<Standing> shown = result.ranking;
    std::erase_if(shown, [&](const Standing& entry) { return entry.rmse > highest; });
    Plot plot(Axis::logarithmic(std::ranges::max(shown, {}, &Standing::size).size),
              Axis::linear(0, highest));
    // From the best model down, each that is smaller than all before it is a step of the front.
    for (const Standing* last = &shown.front(); const Standing& entry : shown) {
        if (entry.size >= last->size) continue;
        plot.line({entry.size, entry.rmse}, {last->size, entry.rmse}, "front");
        plot.line({last->size, entry.rmse}, {last->size, last->rmse}, "front");
        last = &entry;
    }
    detail::sort_by(shown, [&](const Standing& e) { return e.family != result.chosen; });
    for (const Standing& entry : shown) {
        plot.named_dot({entry.size, entry.rmse}, entry.family, style_of(entry, result));
    }
    return section("Error against complexity", "The steps trace the least error at each size.",
                   plot.draw("Numbers stored in the model", "Cross-validated RMSE"));
}

Html importance(const Importances& columns) {
    const std::size_t count = std::min<std::size_t>(columns.size(), 12);
    double most = 0;
    for (const ColumnImportance& column : columns) {
        if (std::isfinite(column.loss)) most = std::fmax(most, column.loss + column.standard_error);
    }
    const Axis axis = Axis::linear(0, most);
    Html rows;
    for (const ColumnImportance& column : std::span(columns).first(count)) {
        rows += html("<tr><td class=\"text\">{}</td><td>{}</td><td>{}</td></tr>\n", column.name,
                     bar(axis, column.loss, column.standard_error),
                     std::isfinite(column.loss) ? figure(column.loss, most) : "undefined");
    }
    return section("Importance",
                   fmt::format("The error added by shuffling a column{}.",
                               count < columns.size() ? fmt::format(": the top {}", count) : ""),
                   html(R"(<table class="importance"><tr><th>Column</th><th class="bars"></th>)"
                        "<th>+ RMSE</th></tr>{}</table>",
                        rows));
}

/// For a model that cannot be read: its response to the four numeric columns that matter most.
Html responses(const AnyModel<>& model, const Dataset<>& data, const Importances& columns) {
    std::vector<std::pair<std::string, LocalEffects>> curves;
    double low = detail::infinity, high = -detail::infinity;
    for (const ColumnImportance& column : columns) {
        if (curves.size() == 4 || !(column.loss > 0)) break;
        if (data.schema().column(data.schema().find(column.name)).categorical()) continue;
        LocalEffects curve = local_effects(model, data, column.name);
        if (curve.values.size() < 2 || !std::isfinite(curve.predictions.back())) continue;
        low = std::min(low, std::ranges::min(curve.predictions));
        high = std::max(high, std::ranges::max(curve.predictions));
        curves.emplace_back(column.name, std::move(curve));
    }
    if (curves.empty()) return {};
    Html plots;
    for (const auto& [name, curve] : curves) {
        const auto& [x, y] = curve;
        Plot plot(Axis::linear(x.front(), x.back()), Axis::linear(low, high));
        for (std::size_t i = 1; i < x.size(); ++i) {
            plot.line({x[i - 1], y[i - 1]}, {x[i], y[i]}, "curve");
        }
        plots += plot.draw(name, "Typical prediction");
    }
    return html(R"(<p class="hint">How the prediction moves with one column, while the others )"
                R"(stay as they are. This describes the model, not a cause.</p>)"
                R"(<div class="curves">{}</div>)",
                plots);
}

/// The model that is saved or, without --save, the one that was tested.
Html chosen_model(const Analysis& analysis, const Importances& columns) {
    const Comparison<double>& result = analysis.result;
    const AnyModel<> model = analysis.saved.value_or(result.model);
    const Dataset<>& data = analysis.saved ? analysis.table.data : result.training;
    const ModelView view = view_of(model, true);
    const std::string settings = analysis.chosen_family().settings_of(model);
    Html body;
    if (!view.shows_effects) body = responses(model, data, columns);
    if (const auto* tree = model.find<TreeModel<double>>()) {
        body += TreeOutline(*tree).draw();
    } else if (const auto* formula = model.find<SymbolicModel<double>>()) {
        body = html("{}{}", formula_front(*formula, rows_as_fitted(model, data)), body);
    } else if (const auto* mean = model.find<ConstantModel<double>>()) {
        body = html(R"(<p class="formula">{} = {}</p>)", analysis.target(),
                    figure(mean->value(), data.target_summary().deviation));
    } else if (!view.terms.empty()) {
        body += coefficient_table(view.terms, view.has_standard_errors, view.digits);
    }
    if (!view.fills.empty()) body += html(R"(<p class="hint">{}</p>)", view.fills);
    const Index rows =
        result.standing_of(result.chosen)->sampled_rows.value_or(result.training_rows);
    return section(
        "The chosen model: " + result.chosen,
        fmt::format("This is {}, {}{}{}.", analysis.description(result.chosen),
                    analysis.saved
                        ? fmt::format("as it is saved, refitted on all {} rows", data.rows())
                        : "fitted on " + detail::counted(rows, "training row"),
                    settings.empty() ? "" : ": ", settings),
        body);
}

/// A formula is worth seeing even where another model wins.
Html formula_beside(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    const Standing* standing = result.standing_of("formula");
    if (standing == nullptr || result.chosen == "formula") return {};
    const Dataset<> rows =
        detail::sample_rows(result.training, standing->sampled_rows, analysis.input.seed);
    const Candidate<>& family = find_family(analysis.families, standing->family);
    const AnyModel<> model = family.learner_for(rows).fit(rows);
    return section(
        "The best formula found",
        fmt::format("Not chosen: the search's cross-validated RMSE is {}, against {}.",
                    figure(standing->rmse), figure(result.standing_of(result.chosen)->rmse)),
        formula_front(*model.find<SymbolicModel<double>>(), rows_as_fitted(model, rows)));
}

Html method(const Analysis& analysis) {
    const Input& input = analysis.input;
    std::string split = input.time.empty() ? "a random " : "the latest ";
    split += detail::counted(analysis.result.test_rows, "row");
    if (!input.time.empty()) split += fmt::format(" by '{}'", input.time);
    if (!input.group.empty()) {
        split += fmt::format(", keeping groups of '{}' whole", fmt::join(input.group, "', '"));
    }
    return html(
        "<footer><p><b>Method.</b> The test part was set aside first: {}. Every model was "
        "tuned and scored on the same folds of the rest, and only the chosen one was "
        "tested. RMSE is the root of the mean squared error, and MAE the mean absolute "
        "error.</p><p>Made by Ockham {}, with seed {}.</p></footer>\n",
        split, OCKHAM_VERSION, std::to_string(input.seed));
}

}  // namespace

std::string report_page(const Analysis& analysis) {
    const Importances columns = column_importance(analysis.result, analysis.input.seed);
    const Html body =
        html("{}<main>{}{}{}{}{}{}</main>{}", summary(analysis), notes(analysis), ranking(analysis),
             test_plots(analysis), pair(complexity(analysis.result), importance(columns)),
             chosen_model(analysis, columns), formula_beside(analysis), method(analysis));
    return page("Predicting " + analysis.target(), body);
}

}  // namespace ockham::cli
