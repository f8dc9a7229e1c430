#pragma once

#include "fitted_curve.hpp"

namespace ockham::cli {

/// A fitted curve as one HTML page: points, curve, bands, residuals and parameters.
std::string curve_page(const FittedCurve& curve, const Input& input,
                       const std::vector<std::string>& notes);

}  // namespace ockham::cli
