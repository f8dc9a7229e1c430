#pragma once

#include <ockham/core/types.hpp>

#include <array>
#include <cmath>

namespace ockham {

/// How a term reads one column: as a cubic B-spline, or as one coefficient for each label.
struct TermAxis {
    Index column = 0;
    /// The number of labels; 0 for a numeric column.
    Index levels = 0;
    /// Ascending, across the training range of a numeric column.
    std::vector<double> knots = {};

    /// False for labels, and for a column that held only one number beside missing values.
    bool is_spline() const { return knots.size() > 1; }

    /// The number of coefficients. The last is for a missing value, and the one after the labels'
    /// is for any other label.
    Index size() const { return is_spline() ? std::ssize(knots) + 3 : levels + 2; }
};

/// One summand of an `AdditiveModel`: a function of one column or of a pair, which averages 0 over
/// the training rows. In its functions `x` is the first axis's cell, and `z` the second's.
struct AdditiveTerm {
    std::vector<TermAxis> axes = {};
    /// For a pair, a row of the second axis's for each of the first's.
    std::vector<double> coefficients = {};
    /// The term's standard error, as a spline on the same axes.
    std::vector<double> errors = {};
    /// A curve's slopes below and above its knots. A pair is level there.
    std::array<double, 2> outer_slopes = {};
    /// The ridge penalties on its straight part or its labels, on its bends, and on the effect of
    /// a missing value. A part that has shrunk to nothing has infinity.
    std::array<double, 3> penalties = {detail::infinity, detail::infinity, detail::infinity};
    /// Effective degrees of freedom: about 1 for a line, and more for each bend.
    double freedom = 0;
    /// The standard deviation of its values over the training rows.
    double deviation = 0;

    bool is_pair() const { return axes.size() == 2; }
    /// Whether it is a curve whose bends have shrunk to nothing.
    bool is_line() const { return !is_pair() && axes[0].is_spline() && std::isinf(penalties[1]); }

    /// What it adds to a prediction.
    double value(double x, double z = 0) const;
    /// The derivative of `value` along axis 0 or 1; 0 for labels and missing values.
    double slope(Index axis, double x, double z = 0) const;
    /// The Bayesian standard error of `value` (Wahba, 1983), given the penalties. Beyond the knots
    /// it is that at the nearest.
    double standard_error(double x, double z = 0) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/smooth/detail/term_values.hpp>
#endif
