#include "report.hpp"

#include "charts.hpp"
#include "page.hpp"
#include "report_effects.hpp"
#include "report_model.hpp"

#include <ockham/compare/explain.hpp>
#include <ockham/io/model_view.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/validate/sampling.hpp>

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
    const double limit = baseline != nullptr ? 1.5 * baseline->score : infinity;
    double highest = 0;
    for (const Standing& entry : result.ranking) {
        if (!std::isfinite(entry.score) || entry.score > limit) continue;
        highest = std::max(highest, entry.score + std::fmax(entry.score_standard_error, 0));
    }
    return highest;
}

/// What a score is multiplied by on an axis: a share is drawn as a percentage.
double drawn_unit(const Metric& metric) { return metric == mape ? 100 : 1; }

/// A second opinion on the test error: the comparison's metric if that is not the RMSE, or else the
/// MAE.
Html miss_card(const Comparison<double>& result) {
    const TestScores& test = result.test;
    if (result.metric == mape || result.metric == rmsle)
        return card(fmt::format("Relative miss ({})", result.metric.name),
                    score_text(result.metric, test.score), "what the choice went by");
    const double exact = 100 * test.mae / result.testing.target_summary().mean;
    const double percentage = std::round(10 * exact) / 10;
    const bool positive =
        percentage > 0 && test.actual.minCoeff() > 0 && result.training.target_summary().low > 0;
    return card("Average miss (MAE)", amount(test.mae, test.rmse),
                positive ? fmt::format("{}% of the average value", cell_text(percentage))
                         : "in the target's units");
}

Html summary(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    const TestScores& test = result.test;
    Html cards = card("Chosen model", ranked_name(*result.standing_of(result.chosen)),
                      fmt::format("of {} compared", result.ranking.size()));
    if (result.metric != rmse) cards += miss_card(result);
    cards += card("Test error (RMSE)", amount(test.rmse),
                  !test.why_no_interval.empty()
                      ? "no interval: " + test.why_no_interval
                      : fmt::format("95% interval {} to {}", amount(test.rmse_low, test.rmse),
                                    amount(test.rmse_high, test.rmse)));
    if (result.metric == rmse) cards += miss_card(result);
    cards +=
        card("Explained (R²)", share(test.r2), "on " + counted(result.test_rows, "unseen row"));
    return html(
        "<header><p class=\"source\">{} · {} · {}</p><h1>Predicting {}</h1>\n"
        "<p class=\"verdict\">{} {} {}</p><div class=\"cards\">{}</div></header>\n",
        source_name(analysis.input.file), counted(analysis.table.data.rows(), "row"),
        counted(analysis.table.data.cols(), "column"), analysis.target(), analysis.choice(),
        analysis.test(), analysis.coverage(), cards);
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
    const double unit = drawn_unit(result.metric);
    const Axis axis = Axis::linear(0, unit * highest_shown_error(result));
    Html rows, footnotes;
    for (const Standing& entry : result.ranking) {
        const RankingCells cells = analysis.ranking_cells(entry);
        rows += html(
            "<tr class=\"{}\"><td>{}<small class=\"wide\">{}</small></td><td>{}</td>"
            "<td>{}</td><td class=\"wide\">{}</td><td class=\"wide\">{}</td><td>{}</td></tr>\n",
            style_of(entry, result), ranked_name(entry), analysis.description(entry.family),
            bar(axis, unit * entry.score, unit * entry.score_standard_error), cells[0], cells[1],
            cells[2], cells[3]);
    }
    for (const Skipped& entry : result.skipped) {
        rows += html(R"(<tr><td>{}</td><td class="text" colspan="5">Skipped: {}</td></tr>)",
                     entry.family, entry.reason);
    }
    for (const std::string& note : analysis.ranking_notes())
        footnotes += html(R"(<p class="hint below">{}</p>)", note);
    const RankingCells headings = analysis.ranking_headings();
    return section(
        "Ranking",
        fmt::format("Error in {}-fold cross-validation on {}, ± one standard error. Blue bars are "
                    "as good as the best.",
                    result.folds, counted(result.training_rows, "row")),
        html(R"(<div class="scroll"><table><tr><th>Model</th><th class="bars">{}</th><th>{}</th>)"
             R"(<th class="wide">±</th><th class="wide">{}</th><th>R²</th></tr>{}</table></div>{})",
             bar_scale(axis), headings[0], headings[2], rows, footnotes));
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
    const double unit = drawn_unit(result.metric), highest = highest_shown_error(result);
    std::vector<Standing> shown = result.ranking;
    std::erase_if(
        shown, [&](const Standing& entry) { return entry.dropped || !(entry.score <= highest); });
    if (shown.empty()) return {};
    for (Standing& entry : shown) entry.score *= unit;
    Plot plot(Axis::logarithmic(std::ranges::max(shown, {}, &Standing::size).size),
              Axis::linear(0, unit * highest));
    // From the best model down, each that is smaller than all before it is a step of the front.
    for (const Standing* last = &shown.front(); const Standing& entry : shown) {
        if (entry.size >= last->size) continue;
        plot.line({entry.size, entry.score}, {last->size, entry.score}, "front");
        plot.line({last->size, entry.score}, {last->size, last->score}, "front");
        last = &entry;
    }
    std::ranges::stable_partition(shown,
                                  [&](const Standing& e) { return e.family == result.chosen; });
    for (const Standing& entry : shown) {
        plot.named_dot({entry.size, entry.score}, entry.family, style_of(entry, result));
    }
    return section(
        "Error against complexity", "The steps trace the least error at each size.",
        plot.draw("Numbers stored in the model",
                  fmt::format("Cross-validated {}{}", result.metric.name, unit != 1 ? ", %" : "")));
}

Html importance(const Importances& columns, const Metric& metric) {
    const std::size_t count = std::min<std::size_t>(columns.size(), 12);
    double most = 0;
    for (const ColumnImportance& column : columns) {
        if (std::isfinite(column.loss)) most = std::fmax(most, column.loss + column.standard_error);
    }
    const Axis axis = Axis::linear(0, most);
    Html rows;
    for (const ColumnImportance& column : std::span(columns).first(count)) {
        rows +=
            html("<tr><td class=\"text\">{}</td><td>{}</td><td>{}</td></tr>\n", column.name,
                 bar(axis, column.loss, column.standard_error),
                 std::isfinite(column.loss) ? score_text(metric, column.loss, most) : "undefined");
    }
    return section("Importance",
                   fmt::format("The error added by shuffling a column{}.",
                               count < columns.size() ? fmt::format(": the top {}", count) : ""),
                   html(R"(<table class="importance"><tr><th>Column</th><th class="bars"></th>)"
                        "<th>+ {}</th></tr>{}</table>",
                        metric.name, rows));
}

/// What a family's model is made of, where that can be read.
Html own_form(const OwnFit& own, const ModelView& view) {
    if (const auto* tree = own.model.find<TreeModel<double>>()) return TreeOutline(*tree).draw();
    if (own.formula() != nullptr) return formula_front(*own.formula(), own.rows);
    if (const auto* blend = own.model.find<BlendModel<double>>()) return blend_table(*blend);
    if (const auto* mean = own.model.find<ConstantModel<double>>()) {
        return html(R"(<p class="formula">{} = {}</p>)", own.rows.target_name(),
                    amount(mean->value(), own.rows.target_summary().deviation));
    }
    if (!view.plots.empty()) return term_plots(view.plots, own.rows.target_name());
    if (!view.terms.empty())
        return coefficient_table(view.terms, view.has_standard_errors, view.digits);
    Html lines;
    std::istringstream text(view.text);
    for (std::string line; std::getline(text, line);) lines += html("{}\n", line);
    return html(R"(<details class="printed"><summary>Its details</summary><pre>{}</pre></details>)",
                lines);
}

/// The model that is saved or, without --save, the one that was tested.
Html chosen_model(const Analysis& analysis, const Importances& columns) {
    const Comparison<double>& result = analysis.result;
    const AnyModel<> model = analysis.saved.value_or(result.model);
    const Dataset<>& data = analysis.saved ? analysis.table.data : result.training;
    const std::string settings = analysis.chosen_family().settings_of(model);
    const OwnFit own(model, data);
    const ModelView view = view_of(own.model, true);
    Html body = own_form(own, view);
    if (own.log_scale) {
        body = html(
            R"(<p class="hint">It is a model of {}, so adding 0.1 to it raises the prediction by about 10%. Its exponential is multiplied by {}, which takes out the bias.</p>{})",
            own.rows.target_name(), figure(own.log_scale->factor()), body);
    }
    if (!view.shows_effects) {
        const Html plots = responses(model, data, columns);
        body = view.terms.empty() ? html("{}{}", body, plots) : html("{}{}", plots, body);
    }
    if (const std::string fills = view_of(model, true).fills; !fills.empty())
        body += html(R"(<p class="hint below">{}</p>)", fills);
    const Index rows =
        result.standing_of(result.chosen)->sampled_rows.value_or(result.training_rows);
    return section(
        "The chosen model: " + result.chosen,
        fmt::format("This is {}, {}{}{}.", analysis.description(result.chosen),
                    analysis.saved
                        ? fmt::format("as it is saved, refitted on all {} rows", data.rows())
                        : "fitted on " + counted(rows, "training row"),
                    settings.empty() ? "" : ": ", settings),
        body);
}

/// A formula is worth seeing even where another model wins.
Html formula_beside(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    const Standing* standing = result.standing_of("formula");
    if (standing == nullptr || result.chosen == "formula") return {};
    const Dataset<> rows =
        sample_rows(result.training, standing->sampled_rows, analysis.input.seed);
    const Candidate<>& family = find_family(analysis.families, standing->family);
    const Candidate<> variant = standing->log_scale ? family.on_log_scale(result.metric, 1.0)
                                                    : family.judged_by(result.metric);
    try {
        const OwnFit own(variant.learner_for(rows).fit(rows), rows);
        return section(
            "The best formula found",
            fmt::format("Not chosen: the search's cross-validated {} is {}, against {}.",
                        result.metric.name, score_text(result.metric, standing->score),
                        score_text(result.metric, result.standing_of(result.chosen)->score)),
            html("<details><summary>Show it</summary>{}</details>",
                 formula_front(*own.formula(), own.rows)));
    } catch (const Error&) {
        return {};  // a search that was not chosen must not cost the report
    }
}

Html method(const Analysis& analysis) {
    const Input& input = analysis.input;
    const Metric& metric = analysis.result.metric;
    std::string split = input.time.empty() ? "a random " : "the latest ";
    split += counted(analysis.result.test_rows, "row");
    if (!input.time.empty()) split += fmt::format(" by '{}'", input.time);
    if (!input.group.empty()) {
        split += fmt::format(", keeping groups of '{}' whole", fmt::join(input.group, "', '"));
    }
    return html(
        "<footer><p><b>Method.</b> The test part was set aside first: {}. Every model was "
        "tuned and scored on the same folds of the rest, and only the chosen one was "
        "tested. RMSE is the root of the mean squared error, and MAE the mean absolute "
        "error.{}</p><p>Made by Ockham {}, with seed {}.</p></footer>\n",
        split,
        metric == mape    ? " MAPE is the mean of each error as a share of the actual value."
        : metric == rmsle ? " RMSLE is the RMSE of log(1 + value)."
                          : "",
        OCKHAM_VERSION, std::to_string(input.seed));
}

}  // namespace

std::string report_page(const Analysis& analysis) {
    const Importances columns = column_importance(analysis.result, analysis.input.seed);
    const Html body =
        html("{}<main>{}{}{}{}{}{}</main>{}", summary(analysis), notes(analysis), ranking(analysis),
             test_plots(analysis),
             pair(complexity(analysis.result), importance(columns, analysis.result.metric)),
             chosen_model(analysis, columns), formula_beside(analysis), method(analysis));
    return page("Predicting " + analysis.target(), body);
}

}  // namespace ockham::cli
