#pragma once

#include <ockham/validate/held_out.hpp>

namespace ockham {

/// A 95% interval for a model's true RMSE, or why there is none.
struct RmseInterval {
    double low = detail::not_a_number;
    double high = detail::not_a_number;
    /// Empty if there is an interval.
    std::string why_none = {};
};

/// The interval about the RMSE of a test, whose rows are the last `test_rows` of `held_out`.
///
/// A small test seldom holds the rare large errors that make up much of the true RMSE, and so looks
/// both better and steadier than it is. The test gives the centre, therefore, but all held-out
/// errors give v, the variance of test MSE / true MSE. That ratio is taken to be χ² over its
/// degrees of freedom (Satterthwaite, 1946), whose cube root is close to normal, with mean
/// 1 - v / 9 and variance v / 9 (Wilson and Hilferty, 1931).
template <Real T>
RmseInterval rmse_interval(const HeldOut<T>& held_out, Index test_rows);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/validate/detail/test_error.hpp>
#endif
