#pragma once

#include <ockham/core/types.hpp>

#include <string>
#include <vector>

namespace ockham {

/// A number that the user named in a formula, as `CurveFit` estimated it.
struct FittedParameter {
    std::string name = {};
    double value = 0;
    /// NaN if the data cannot tell this parameter from the others.
    double standard_error = detail::not_a_number;
};

/// What a fit says about the numbers of a formula.
struct CurveStatistics {
    std::vector<FittedParameter> parameters = {};
};

}  // namespace ockham
