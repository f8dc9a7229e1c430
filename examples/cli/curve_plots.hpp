#pragma once

#include "fitted_curve.hpp"
#include "page.hpp"

namespace ockham::cli {

/// The sections that show the points with the curve and its bands, and the residuals. A formula of
/// several numeric columns has no one curve, so its points are shown against their predictions.
Html curve_plots(const FittedCurve& curve);

}  // namespace ockham::cli
