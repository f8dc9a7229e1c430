#pragma once

#include <ockham/linear/inference.hpp>

namespace ockham {

struct CalibrationOptions {
    double level = 0.95;
    /// The measurement's weight. For the mean of several readings, their number.
    double weight = 1;
};

/// The input that a measurement points to. A bound is infinite where the curve is too flat, for its
/// noise, to rule anything out; both are NaN if the fit left no degrees of freedom.
struct Calibration {
    double x = detail::not_a_number;
    double lower = detail::not_a_number;
    double upper = detail::not_a_number;
    /// Whether `x` lies outside the training range.
    bool extrapolated = false;
};

/// A least-squares fit, such as those of `LeastSquares` and `Polynomial`.
template <class M>
concept CalibrationCurve = std::derived_from<M, Inference<M, typename M::Scalar>>;

namespace detail {

/// What calibration needs of a model.
struct FittedCurve {
    Schema columns;
    std::function<double(double)> value;
    std::function<double(double)> standard_error;
    double sigma;
    Index degrees_of_freedom;
};

Calibration invert_curve(const FittedCurve& curve, double y, const CalibrationOptions& options);

}  // namespace detail

/// Reads a one-input curve backwards: the x at which it gives `y`, and the x around it whose
/// prediction intervals hold `y`. For a line, that is Fieller's interval.
template <CalibrationCurve M>
Calibration calibrate(const M& curve, double y, const CalibrationOptions& options = {}) {
    using T = typename M::Scalar;
    const auto row = [](double x) { return Eigen::Vector<T, 1>(static_cast<T>(x)); };
    return detail::invert_curve(
        {curve.schema(), [&](double x) { return curve.predict_one({static_cast<T>(x)}); },
         [&](double x) { return curve.standard_errors_at(row(x))[0]; },
         curve.residual_standard_error(), curve.residual_degrees_of_freedom()},
        y, options);
}

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/curve_inversion.hpp>
#endif
