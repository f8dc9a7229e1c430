#pragma once

// A model's own form in the report: its table of coefficients, its tree or its formula.

#include "charts.hpp"
#include "output.hpp"

#include <ockham/compare/explain.hpp>
#include <ockham/stats/summary.hpp>
#include <ockham/trees/tree_model.hpp>
#include <ockham/validate/blend_model.hpp>

namespace ockham::cli {

inline Html coefficient_table(const std::vector<TermSummary>& terms, bool inference, int digits) {
    constexpr std::size_t most = 25;
    const Html head =
        html(R"(<div class="scroll"><table><tr><th>Term</th><th>Coefficient</th>{}</tr>)",
             inference ? html(R"(<th>Std. error</th><th class="wide">t</th><th>p</th>)") : Html());
    Html first, rest;
    for (std::size_t count = 0; const TermSummary& term : terms) {
        const auto cell = [&](const std::string& text) { return term.aliased ? "" : text; };
        (count++ < most ? first : rest) +=
            html("<tr><td class=\"text\">{}</td><td title=\"{}\">{}</td>{}</tr>\n", term.name,
                 term.estimate, term.aliased ? "redundant" : cell_text(term.estimate),
                 inference ? html(R"(<td>{}</td><td class="wide">{}</td><td>{}</td>)",
                                  cell(amount(term.standard_error)),
                                  cell(std::abs(term.t) < 100 ? fmt::format("{:.3g}", term.t)
                                                              : amount(term.t, 1000)),
                                  cell(term.p < 0.001 ? "< 0.001" : share(term.p)))
                           : Html());
    }
    Html table = html("{}{}</table></div>", head, first);
    if (terms.size() > most) {
        table += html("<details><summary>The other {} terms</summary>{}{}</table></div></details>",
                      terms.size() - most, head, rest);
    }
    if (digits > 6) {
        table += html(
            R"(<p class="hint">Terms cancel, so predicting by hand takes more digits: point at a coefficient to see them.</p>)");
    }
    return table;
}

inline Html blend_table(const BlendModel<double>& blend) {
    const Axis axis = Axis::linear(0, 1);
    Html rows;
    for (const auto& member : blend.members()) {
        rows += html("<tr><td>{}</td><td>{}</td><td>{:.0f}%</td></tr>\n", member.name,
                     bar(axis, member.weight, not_a_number), 100 * member.weight);
    }
    return html(
        R"(<table class="importance members"><tr><th>Member</th><th class="bars"></th><th>Weight</th></tr>{}</table>)",
        rows);
}

/// A tree as nested lists that fold. The top three levels start open, and eight are drawn.
class TreeOutline {
public:
    explicit TreeOutline(const TreeModel<double>& model)
        : model_(model), schema_(model.schema()), means_(model.weights().size()) {
        const std::vector<double>& weights = model.weights();
        for (std::size_t at = means_.size(); at-- > 0;) {  // children follow their parent
            const TreeNode& node = model.tree().nodes.data()[at];
            const std::size_t left = node.left, right = left + 1;
            means_[at] = node.is_split
                             ? std::lerp(means_[left], means_[right], weights[right] / weights[at])
                             : node.value;
        }
        spread_ = std::ranges::max(means_) - std::ranges::min(means_);
    }

    Html draw() const { return html(R"(<ul class="tree">{}</ul>)", branch(0, "All rows", 0)); }

private:
    Html branch(std::size_t at, const std::string& condition, int depth) const {
        const TreeNode& node = model_.tree().nodes.data()[at];
        const bool cut = node.is_split && depth == 8;
        const Html line =
            html("{} → <b>{}</b> <small>{}{}</small>", condition,
                 amount(means_[at], spread_ > 0 ? spread_ / 2 : means_[at]),
                 counted(std::llround(model_.weights()[at]), "row"), cut ? ", split further" : "");
        if (!node.is_split || cut) return html("<li>{}</li>\n", line);
        return html("<li><details{}><summary>{}</summary><ul>{}{}</ul></details></li>",
                    depth < 3 ? " open" : "", line, branch(node.left, side(node, false), depth + 1),
                    branch(node.left + 1, side(node, true), depth + 1));
    }

    std::string side(const TreeNode& node, bool right) const {
        const Column& column = schema_.column(node.column);
        if (std::isinf(node.value)) return column.name + (right ? " is missing" : " is present");
        const bool gaps = schema_.summary(node.column).missing > 0 && right == node.missing_right;
        const char* ending = gaps ? ", or missing" : "";
        if (!node.categorical) {
            return fmt::format("{} {} {}{}", column.name, right ? ">" : "≤", cell_text(node.value),
                               ending);
        }
        std::vector<std::string_view> labels;
        for (const Index code : model_.tree().levels(node).codes()) {
            labels.emplace_back(column.levels[static_cast<std::size_t>(code)]);
        }
        return fmt::format("{} is {}{}{}", column.name, right ? "not " : "",
                           fmt::join(labels, " or "), ending);
    }

    const TreeModel<double>& model_;
    const Schema& schema_;
    std::vector<double> means_;
    double spread_ = 0;
};

/// A formula's text, which may break after a product's or a quotient's sign.
inline Html breakable(const Formula& formula) {
    const std::string text = formula.text();
    Html pieces;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
        end = text.find_first_not_of("*/", text.find_first_of("*/", begin));
        pieces += html("{}<wbr>", text.substr(begin, end - begin));
    }
    return pieces;
}

/// The chosen formula, and the best of each size, with digits enough for the rows of `data`.
inline Html formula_front(const SymbolicModel<double>& model, const Dataset<>& data) {
    const double scale =
        std::max(std::sqrt(model.front().back().error), data.target_summary().deviation / 1000);
    Html rows;
    for (Index position = 0; const ScoredFormula& entry : model.front()) {
        rows += html(
            "<tr class=\"{}\"><td>{}</td><td>{}</td>"
            "<td class=\"text\"><code>{}</code>{}</td></tr>\n",
            position == model.chosen() ? "chosen" : "", entry.formula.size(),
            amount(std::sqrt(entry.error), scale),
            breakable(readable_formula(model.choose(position), data)),
            entry.has_pole ? html("<small>may be unbounded</small>") : Html());
        ++position;
    }
    return html(R"(<p class="formula">{} = {}</p><p class="hint">The best formula of each size, )"
                R"(with its RMSE on the rows that the search saw. Numbers are rounded.</p>)"
                R"(<table class="formulas"><tr><th>Size</th><th>RMSE</th>)"
                R"(<th class="text">Formula</th></tr>{}</table>)",
                data.target_name(), breakable(readable_formula(model, data)), rows);
}

}  // namespace ockham::cli
