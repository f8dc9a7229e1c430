#include "report_effects.hpp"

#include "charts.hpp"
#include "output.hpp"

#include <ockham/compare/explain.hpp>
#include <ockham/validate/sampling.hpp>

namespace ockham::cli {
namespace {

/// A value for one label, and the ends of its band if it has one.
struct LabelValue {
    std::string label;
    double value;
    double lower = not_a_number;
    double upper = not_a_number;
};

/// The labels from the highest value down. Of many, those in the middle are only counted.
Html label_plot(std::vector<LabelValue> labels, const Axis& axis, std::string_view column,
                std::string_view title) {
    constexpr std::size_t each_end = 5;
    std::ranges::stable_sort(labels, std::greater{}, &LabelValue::value);
    const std::size_t hidden = labels.size() > 2 * each_end + 1 ? labels.size() - 2 * each_end : 0;
    Html rows;
    for (std::size_t k = 0; k < labels.size(); ++k) {
        if (hidden > 0 && k == each_end) {
            rows += html(R"(<tr><td class="text hint" colspan="3">{} others between</td></tr>)",
                         hidden);
            k += hidden;
        }
        const auto& [label, value, lower, upper] = labels[k];
        rows +=
            html("<tr><td class=\"text\">{}</td><td class=\"bars\">{}</td><td>{}</td></tr>\n",
                 label, dot(axis, value, lower, upper), amount(value, axis.high() - axis.low()));
    }
    return html(R"(<div class="plot labels"><p>{}, by {}</p><table>{}</table></div>)", title,
                column, rows);
}

/// The mean prediction when every row of a sample is given one label, for the commonest labels.
std::vector<LabelValue> label_responses(const AnyModel<>& model, const Dataset<>& data, Index j) {
    const auto& shares = data.schema().summary(j).shares;
    std::vector<Index> codes = positions(shares.size());
    std::erase_if(codes, [&](Index code) { return shares[code] == 0; });
    std::ranges::stable_sort(codes, std::greater{}, [&](Index code) { return shares[code]; });
    codes.resize(std::min<std::size_t>(codes.size(), 100));

    const Dataset<> sample = sample_rows(data, std::ssize(codes) > 10 ? 200 : 1000, 0);
    std::vector<LabelValue> labels;
    for (const Index code : codes) {
        RowMatrix<double> cells = sample.features();
        cells.col(j).setConstant(static_cast<double>(code));
        const double mean =
            model.predict(sample.with_features(std::move(cells), sample.schema())).mean();
        if (std::isfinite(mean))
            labels.push_back({data.schema().column(j).levels.data()[code], mean});
    }
    return labels;
}

/// One column's response: a curve, or a value for each label.
struct Response {
    std::string column;
    LocalEffects curve = {};
    std::vector<LabelValue> labels = {};
};

Html term_plot(const TermPlot& term, const Axis& axis) {
    const std::string title = term.term == term.column ? "Effect" : "Joint effect of " + term.term;
    Html plots, legend;
    Plot plot(Axis::linear(term.x.front(), term.x.back()), axis);
    for (std::size_t series = 0; const TermPlot::Line& line : term.lines) {
        if (!term.labels.empty()) {
            std::vector<LabelValue> labels;
            labels.reserve(term.labels.size());
            for (std::size_t k = 0; k < term.labels.size(); ++k)
                labels.push_back({term.labels[k], line.values[k], line.lower[k], line.upper[k]});
            plots += label_plot(std::move(labels), axis, term.column,
                                line.given.empty() ? title : title + " at " + line.given);
            continue;
        }
        const auto points = [&](const std::vector<double>& heights) {
            std::vector<Point> along(term.x.size());
            for (std::size_t k = 0; k < along.size(); ++k) along[k] = {term.x[k], heights[k]};
            return along;
        };
        const std::string colour = fmt::format("series{}", series++ % 8);
        plot.band(points(line.lower), points(line.upper),
                  (term.lines.size() == 1 ? "band inner " : "band ") + colour);
        plot.path(points(line.values), "fitted " + colour);
        if (!line.given.empty())
            legend += html(R"(<span class="{}">{}</span> )", colour, line.given);
    }
    if (!term.labels.empty()) return plots;
    return html(R"(<div>{}<p class="legend">{}</p></div>)", plot.draw(term.column, title), legend);
}

}  // namespace

Html term_plots(const std::vector<TermPlot>& terms, const std::string& target) {
    // A band may be far wider than any effect where there are few rows, and is then cut off.
    double low = 0, high = 0, band_low = 0, band_high = 0;
    for (const TermPlot& term : terms) {
        for (const TermPlot::Line& line : term.lines) {
            for (std::size_t k = 0; k < line.values.size(); ++k) {
                low = std::min(low, line.values[k]);
                high = std::max(high, line.values[k]);
                band_low = std::min(band_low, line.lower[k]);
                band_high = std::max(band_high, line.upper[k]);
            }
        }
    }
    const double room = (high - low) / 4;
    const Axis axis =
        Axis::linear(std::max(band_low, low - room), std::min(band_high, high + room));
    constexpr std::size_t most = 8;
    Html first, rest;
    for (std::size_t count = 0; const TermPlot& term : terms) {
        if (!term.x.empty()) (count++ < most ? first : rest) += term_plot(term, axis);
    }
    Html all = html(
        R"(<p class="hint">What each term adds to {}, with its 95% band. The prediction is the mean plus these )"
        R"(effects. This describes the model, not a cause.</p><div class="curves">{}</div>)",
        target, first);
    if (!rest.markup().empty())
        all += html(
            R"(<details><summary>The weaker terms</summary><div class="curves">{}</div></details>)",
            rest);
    return all;
}

Html responses(const AnyModel<>& model, const Dataset<>& data,
               const std::vector<ColumnImportance>& columns) {
    std::vector<Response> shown;
    std::vector<double> heights;
    for (const ColumnImportance& column : columns) {
        if (shown.size() == 4 || !(column.loss > 0)) break;
        Response response{column.name};
        if (const Index j = data.schema().find(column.name);
            data.schema().column(j).categorical()) {
            response.labels = label_responses(model, data, j);
            if (response.labels.size() < 2) continue;
        } else {
            response.curve = local_effects(model, data, column.name);
            if (response.curve.values.size() < 2 ||
                !std::isfinite(response.curve.predictions.back()))
                continue;
        }
        for (const LabelValue& label : response.labels) heights.push_back(label.value);
        for (const double prediction : response.curve.predictions) heights.push_back(prediction);
        shown.push_back(std::move(response));
    }
    if (shown.empty()) return {};
    const Axis axis = Axis::linear(std::ranges::min(heights), std::ranges::max(heights));
    Html plots;
    for (const auto& [name, curve, labels] : shown) {
        if (!labels.empty()) {
            plots += label_plot(labels, axis, name, "Typical prediction");
            continue;
        }
        const auto& [x, y] = curve;
        Plot plot(Axis::linear(x.front(), x.back()), axis);
        for (std::size_t i = 1; i < x.size(); ++i)
            plot.line({x[i - 1], y[i - 1]}, {x[i], y[i]}, "curve");
        plots += plot.draw(name, "Typical prediction");
    }
    return html(R"(<p class="hint">How the prediction moves with one column, while the others )"
                R"(stay as they are. This describes the model, not a cause.</p>)"
                R"(<div class="curves">{}</div>)",
                plots);
}

}  // namespace ockham::cli
