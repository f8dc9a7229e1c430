#pragma once

#include <ockham/core/error.hpp>
#include <ockham/smooth/additive_term.hpp>
#include <ockham/smooth/detail/b_splines.hpp>

namespace ockham {
namespace detail::additive {

/// The spline with the given coefficients on one axis or two, which is level beyond its knots.
inline double spline_at(const std::vector<TermAxis>& axes, const double* coefficients, double x,
                        double z) {
    const Band outer = band_at(axes[0], x);
    if (axes.size() == 1) return combine(outer, [&](Index j) { return coefficients[j]; });
    const Band inner = band_at(axes[1], z);
    const Index width = axes[1].size();
    return combine(outer, [&](Index j) {
        return combine(inner, [&](Index k) { return coefficients[j * width + k]; });
    });
}

}  // namespace detail::additive

OCKHAM_INLINE double AdditiveTerm::value(double x, double z) const {
    const double within = detail::additive::spline_at(axes, coefficients.data(), x, z);
    const std::vector<double>& knots = axes[0].knots;
    if (knots.empty()) return within;
    if (x < knots.front()) return within + outer_slopes[0] * (x - knots.front());
    return x > knots.back() ? within + outer_slopes[1] * (x - knots.back()) : within;
}

OCKHAM_INLINE double AdditiveTerm::slope(Index axis, double x, double z) const {
    detail::require(axis >= 0 && axis < std::ssize(axes), "the term has no axis ", axis);
    if (axis == 1) std::swap(x, z);
    const TermAxis& along = axes.data()[axis];
    if (!along.is_spline() || std::isnan(x)) return 0;
    if (x < along.knots.front()) return outer_slopes[0];
    if (x > along.knots.back()) return outer_slopes[1];

    const detail::additive::Band across =
        is_pair() ? detail::additive::band_at(axes.data()[1 - axis], z) : detail::additive::Band{};
    const Index width = is_pair() ? axes[1].size() : 1;
    const auto coefficient = [&](Index j) {
        return detail::additive::combine(across, [&](Index k) {
            return coefficients.data()[axis == 0 ? j * width + k : k * width + j];
        });
    };
    return detail::additive::combine(detail::additive::b_splines<true>(along.knots, x), coefficient,
                                     0);
}

OCKHAM_INLINE double AdditiveTerm::standard_error(double x, double z) const {
    return detail::additive::spline_at(axes, errors.data(), x, z);
}

}  // namespace ockham
