#pragma once

#include <ockham/linear/calibration.hpp>

namespace ockham::detail {

/// Where `holds` turns false between `inside`, where it is true, and `outside`.
template <std::predicate<double> Test>
double find_edge(double inside, double outside, const Test& holds) {
    for (int step = 0; step < 64; ++step) {
        const double middle = inside / 2 + outside / 2;
        (holds(middle) ? inside : outside) = middle;
    }
    return inside;
}

/// The first such edge from `start` in the direction of `width`, up to a million widths away.
template <std::predicate<double> Test>
double walk_to_edge(double start, double width, const Test& holds) {
    double inside = start;
    for (int step = -80; step <= 160; ++step) {
        const double next = start + width * std::exp2(step / 8.0);
        if (!holds(next)) return find_edge(inside, next, holds);
        inside = next;
    }
    return std::copysign(infinity, width);
}

/// Where `miss` changes sign in [low, high] or, if it does not, nearest beyond those ends.
template <std::invocable<double> Miss>
List<double> find_crossings(double low, double high, const Miss& miss) {
    constexpr int pieces = 1024;
    const auto same_side_as = [&](double start) {
        return [&miss, above = miss(start) > 0](double x) {
            return above ? miss(x) > 0 : miss(x) < 0;
        };
    };
    List<double> found;
    for (int k = 0; k <= pieces; ++k) {
        const double left = std::lerp(low, high, k / double{pieces}),
                     right = std::lerp(low, high, (k + 1) / double{pieces});
        if (miss(left) == 0) {
            found.push_back(left);
        } else if (k < pieces && miss(right) != 0 && !same_side_as(left)(right)) {
            found.push_back(find_edge(left, right, same_side_as(left)));
        }
    }
    if (!found.empty()) return found;
    const double below = walk_to_edge(low, low - high, same_side_as(low));
    const double above = walk_to_edge(high, high - low, same_side_as(high));
    const double nearest = low - below < above - high ? below : above;
    if (std::isfinite(nearest)) found.push_back(nearest);
    return found;
}

OCKHAM_INLINE Calibration invert_curve(const FittedCurve& curve, double y,
                                       const CalibrationOptions& options) {
    const Schema& columns = curve.columns;
    require(columns.size() == 1 && !columns.has_categories(),
            "calibration needs a model of one numeric column, but this has ", columns.size(),
            columns.has_categories() ? " with categories" : "");
    require(std::isfinite(y), "the measurement is ", y, ", but must be finite");
    require(options.weight > 0, "the measurement's weight is ", options.weight,
            ", but must be above 0");
    const auto freedom = static_cast<double>(curve.degrees_of_freedom);
    const double t = t_critical(options.level, std::max(freedom, 1.0));
    const double low = columns.summary(0).low, high = columns.summary(0).high;
    const auto miss = [&](double x) { return curve.value(x) - y; };

    const List<double> roots = find_crossings(low, high, miss);
    require(roots.size() == 1, "the curve reaches ", y, " at ", roots.size(), " values of '",
            columns.column(0).name, "', but calibration needs exactly 1");
    Calibration result{.x = roots[0], .extrapolated = roots[0] < low || roots[0] > high};
    if (freedom == 0) return result;

    const double noise = curve.sigma / std::sqrt(options.weight);
    const auto plausible = [&](double x) {
        return std::abs(miss(x)) <= t * std::hypot(noise, curve.standard_error(x));
    };
    const double width = high > low ? high - low : std::abs(high);
    result.lower = walk_to_edge(result.x, -width, plausible);
    result.upper = walk_to_edge(result.x, width, plausible);
    return result;
}

}  // namespace ockham::detail
