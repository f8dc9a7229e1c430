#pragma once

// The points at which the terms of an additive model are drawn.

#include <ockham/core/detail/order.hpp>
#include <ockham/family/detail/print.hpp>
#include <ockham/smooth/additive_model.hpp>
#include <ockham/smooth/detail/b_splines.hpp>
#include <ockham/stats/distributions.hpp>

namespace ockham::detail::additive {

/// The codes of a column's `most` commonest labels, ascending.
inline List<double> common_labels(const ColumnSummary& seen, Index most) {
    List<double> codes;
    for (Index code = 0; code < seen.shares.size(); ++code) {
        if (seen.shares[code] > 0) codes.push_back(static_cast<double>(code));
    }
    sort_by(codes, [&](double code) { return -seen.shares[static_cast<Index>(code)]; });
    codes.resize(std::min(most, codes.size()));
    sort_by(codes, std::identity{});
    return codes;
}

/// Four points in each interval, so that they are densest where the data is.
inline List<double> points_between(const List<double>& knots) {
    List<double> points;
    for (Index k = 0; k + 1 < knots.size(); ++k) {
        for (const double share : {0.0, 0.25, 0.5, 0.75})
            points.push_back(knots[k] + share * (knots[k + 1] - knots[k]));
    }
    points.push_back(knots.back());
    return points;
}

/// A low, a middle and a high knot, short of the extremes if there are enough.
inline List<double> typical_knots(const List<double>& knots) {
    if (knots.size() <= 4) return knots;
    return std::vector{knots[1], knots[knots.size() / 2], knots[knots.size() - 2]};
}

/// A pair is drawn along the axis with more to show, with a line for a few values of the other.
inline TermPlot plot_of(const AdditiveTerm& term, const Schema& schema, double critical) {
    constexpr Index most_lines = 6;
    const auto detail_in = [](const TermAxis& axis) {
        return std::pair(axis.knots.size() > 2 ? axis.knots.size() : 0, axis.size());
    };
    const bool second = detail_in(term.axes.back()) > detail_in(term.axes.front());
    const TermAxis& along = second ? term.axes.back() : term.axes.front();
    const TermAxis& held = second ? term.axes.front() : term.axes.back();
    const Column& column = schema.column(along.column);
    const Column& other = schema.column(held.column);

    TermPlot plot{name_of(term, schema), column.name};
    if (column.categorical()) {
        plot.x = common_labels(schema.summary(along.column), along.levels);
        for (const double code : plot.x)
            plot.labels.push_back(column.levels[static_cast<std::size_t>(code)]);
    } else {
        plot.x = points_between(along.knots);
    }
    List<double> places(1, 0.0);
    if (term.is_pair()) {
        places = other.categorical() ? common_labels(schema.summary(held.column), most_lines)
                                     : typical_knots(held.knots);
    }
    for (const double place : places) {
        TermPlot::Line& line = plot.lines.emplace_back();
        if (term.is_pair()) {
            line.given = other.name + " = ";
            line.given += other.categorical() ? other.levels[static_cast<std::size_t>(place)]
                                              : with_digits(place, 4);
        }
        for (const double point : plot.x) {
            const double x = second ? place : point, z = second ? point : place;
            const double value = term.value(x, z), margin = critical * term.standard_error(x, z);
            line.values.push_back(value);
            line.lower.push_back(value - margin);
            line.upper.push_back(value + margin);
        }
    }
    return plot;
}

OCKHAM_INLINE std::vector<TermPlot> plots_of(const AdditiveParts& parts, const Schema& schema,
                                             double level) {
    const double critical = t_critical(level, 1e6);  // as good as normal
    std::vector<TermPlot> plots;
    plots.reserve(parts.terms.size());
    for (const AdditiveTerm& term : parts.terms) plots.push_back(plot_of(term, schema, critical));
    return plots;
}

}  // namespace ockham::detail::additive
