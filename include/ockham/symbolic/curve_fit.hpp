#pragma once

#include <ockham/symbolic/curve_bands.hpp>

#include <map>

namespace ockham {

/// The values that a parameter may take.
struct ParameterBounds {
    double low = -detail::infinity;
    double high = detail::infinity;
};

/// Nonlinear least squares for a formula that is known but for some numbers. It needs no values to
/// start from.
struct CurveFit {
    /// Such as "a*exp(-b*t) + c". Each name that is not a column is a parameter.
    std::string formula = {};
    /// Values to start from, which pick one minimum among several.
    std::map<std::string, double> initial = {};
    std::map<std::string, ParameterBounds> bounds = {};
    /// Parameters that are held at these values.
    std::map<std::string, double> fixed = {};
    /// Parameters with a value for each group, named as in "A[label]". In the three maps above, "A"
    /// stands for all of those.
    std::vector<std::string> per_group = {};
    /// The categorical columns whose labels make those groups.
    std::vector<std::string> group = {};
    /// Whether the data's weights are 1/σ² for known σ, and not merely in proportion to that.
    bool error_bars = false;
    ErrorScale error = ErrorScale::automatic;
    /// If set, the level of a profile confidence interval for each parameter, such as 0.95.
    std::optional<double> profile = {};
    std::vector<CustomFunction> custom = {};
    /// The most starts of the global search. More than the default also allows it more work.
    Index tries = 256;
    /// An iteration is one step of one descent.
    Limits limits = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;

    /// Estimates the parameters, and their standard errors if it converges.
    template <Real T>
    SymbolicModel<T> fit(const Dataset<T>& given) const;

    /// The parameters that a fit to `data` would have.
    template <Real T>
    std::vector<std::string> parameter_names(const Dataset<T>& data) const;

    /// The positions of the columns that the formula and its groups read.
    std::vector<Index> columns_read(const Schema& columns) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/curve_fitting.hpp>
#endif
