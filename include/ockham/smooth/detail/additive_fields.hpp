#pragma once

// What is stored and what is shown of an additive model.

#include <ockham/core/detail/order.hpp>
#include <ockham/smooth/additive_traits.hpp>

namespace ockham::detail::additive {

OCKHAM_INLINE Fields save_parts(const AdditiveParts& parts) {
    const auto save_axis = [](const TermAxis& axis) {
        return Fields{{"column", axis.column}, {"knots", axis.knots}};
    };
    const auto save_term = [&](const AdditiveTerm& term) {
        return Fields{{"axes", list_of(term.axes, save_axis)},
                      {"coefficients", packed_list(term.coefficients)},
                      {"errors", packed_list(term.errors)},
                      {"outer_slopes", term.outer_slopes},
                      {"penalties", term.penalties},
                      {"freedom", term.freedom},
                      {"deviation", term.deviation}};
    };
    return {{"intercept", parts.intercept},
            {"terms", list_of(parts.terms, save_term)},
            {"noise", parts.noise},
            {"stop_reason", name_in(stop_reason_names, parts.stop_reason)}};
}

OCKHAM_INLINE AdditiveParts load_parts(const FieldReader& stage, const Schema& columns) {
    const auto load_axis = [&](const FieldReader& axis) {
        const Index column = axis["column"].whole();
        axis["column"].expect(column < columns.size(), "the position of a column");
        return TermAxis{column, columns.column(column).level_count(), axis["knots"].list()};
    };
    const auto load_term = [&](const FieldReader& term) {
        const Eigen::VectorXd slopes = term["outer_slopes"].finite(2);
        term["penalties"].require_size(3);
        const std::vector<double> penalties = term["penalties"].list();
        return AdditiveTerm{.axes = term["axes"].each(load_axis),
                            .coefficients = term["coefficients"].list(),
                            .errors = term["errors"].list(),
                            .outer_slopes = {slopes[0], slopes[1]},
                            .penalties = {penalties[0], penalties[1], penalties[2]},
                            .freedom = term["freedom"].number(),
                            .deviation = term["deviation"].number()};
    };
    return {stage["intercept"].number(), stage["terms"].each(load_term), stage["noise"].number(),
            stage["stop_reason"].named<StopReason>(stop_reason_names)};
}

/// A term's shape in a few words.
inline std::string shape_of(const AdditiveTerm& term, const TermPlot& plot) {
    if (term.is_pair()) return "a pair";
    if (term.is_line()) return "a line of slope " + with_digits(term.outer_slopes[0], 4);
    const std::vector<double>& values = plot.lines[0].values;
    if (values.size() < 2) return "an effect of being missing";
    const auto place = [&](const std::vector<double>::const_iterator& at) {
        const auto k = static_cast<std::size_t>(at - values.begin());
        return concatenated(with_digits(*at, 4), " at ",
                            plot.labels.empty() ? with_digits(plot.x[k], 4) : plot.labels[k]);
    };
    return concatenated(plot.labels.empty() ? "a curve" : "labels", ", lowest ",
                        place(std::min_element(values.begin(), values.end())), ", highest ",
                        place(std::max_element(values.begin(), values.end())));
}

inline Fields fields_of(const TermPlot& plot) {
    const auto line_fields = [](const TermPlot::Line& line) {
        return Fields{{"given", line.given},
                      {"values", line.values},
                      {"lower", line.lower},
                      {"upper", line.upper}};
    };
    return {{"column", plot.column},
            {"x", plot.labels.empty() ? Field(plot.x) : Field(plot.labels)},
            {"lines", list_of(plot.lines, line_fields)}};
}

OCKHAM_INLINE void show(const AdditiveParts& parts, const Schema& columns, ModelView& view) {
    const List<AdditiveTerm> terms = parts.terms;
    const List<TermPlot> plots = plots_of(parts, columns, 0.95);
    List<Index> order = first_indices(terms.size());
    sort_by(order, [&](Index k) { return -terms[k].deviation; });

    view.add_line("It adds ", counted(terms.size(), "term"), " to the mean, ",
                  with_digits(parts.intercept, 6), ".");
    if (!terms.empty()) view.add_line("   deviation  freedom  term");
    std::vector<Field> listed;
    for (const Index k : order) {
        const AdditiveTerm& term = terms[k];
        view.add_line(right_aligned(four_digits(term.deviation, terms[order[0]].deviation), 12),
                      right_aligned(with_decimals(term.freedom, 1), 9), "  ", plots[k].term, ": ",
                      shape_of(term, plots[k]));
        Fields fields{
            {"name", plots[k].term}, {"deviation", term.deviation}, {"freedom", term.freedom}};
        if (!view.brief) fields.push_back({"curve", fields_of(plots[k])});
        listed.emplace_back(std::move(fields));
        view.plots.push_back(plots[k]);
    }
    view.fields +=
        {{"intercept", parts.intercept}, {"noise", parts.noise}, {"terms", std::move(listed)}};
    view.shows_effects = true;
}

}  // namespace ockham::detail::additive
