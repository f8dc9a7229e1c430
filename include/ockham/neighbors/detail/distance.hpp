#pragma once

#include <ockham/detail/simd/lanes.hpp>
#include <ockham/neighbors/neighbor.hpp>

#include <algorithm>
#include <cmath>

namespace ockham::detail {

/// Adds one coordinate's term to a key, or to each key in a vector. A key is what searches compare
/// in place of a distance: the squared Euclidean distance, or the Manhattan distance.
template <Distance Kind, class V>
[[OCKHAM_ALWAYS_INLINE]] inline void add_difference(V& sum, const V& difference) {
    if constexpr (Kind == Distance::euclidean) {
        sum += difference * difference;
    } else {
        const V negated = -difference;
        sum += OCKHAM_SELECT(negated > difference, negated, difference);
    }
}

/// A distance on scaled columns: each difference is multiplied by its column's factor.
///
/// The factors include a power of two, `1 / unit`, that makes the points' extent about 1. It
/// changes no rounding, and keeps squares in range at any scale of the data.
template <Real T>
struct ScaledDistance {
    ScaledDistance(const RowsView<T>& points, const Eigen::VectorXd& scales, Distance distance,
                   double ties)
        : kind(distance), tolerance(ties) {
        double extent = 0, magnitude = 0;  // those of a sample are close enough
        for (Index j = 0; j < points.cols(); ++j) {
            const double origin = points(0, j);
            magnitude = std::max(magnitude, std::abs(origin) * scales[j]);
            for (Index i = 1; i < points.rows(); i += 1 + points.rows() / 64)
                extent = std::max(extent, std::abs(points(i, j) - origin) * scales[j]);
        }
        if (extent == 0) extent = magnitude;
        constexpr int limit = std::numeric_limits<T>::max_exponent * 2 / 5;
        unit = extent > 0 ? std::ldexp(1.0, std::clamp(std::ilogb(extent), -limit, limit)) : 1;
        for (Index j = 0; j < points.cols(); ++j) {
            factors.push_back(scales[j] / unit);
            rounded_factors.push_back(static_cast<T>(factors.back()));
        }
    }

    double key_of(double distance) const {
        return kind == Distance::euclidean ? distance * distance : distance;
    }

    Distance kind;
    double tolerance;
    double unit;
    List<double> factors;
    List<T> rounded_factors;
};

}  // namespace ockham::detail
