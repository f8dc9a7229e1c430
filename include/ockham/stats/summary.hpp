#pragma once

#include <ockham/core/detail/text.hpp>
#include <ockham/core/types.hpp>

#include <algorithm>
#include <cmath>
#include <ostream>
#include <string>

namespace ockham {

/// One coefficient, with the test that it is 0. An aliased term has 0 and then NaN.
struct TermSummary {
    std::string name = {};
    double estimate = 0;
    double standard_error = detail::not_a_number;
    double t = detail::not_a_number;
    double p = detail::not_a_number;
    bool aliased = false;
};

/// The figures of R's `summary.lm`. Stream it for a table; what is undefined is NaN.
struct Summary {
    /// The intercept, if there is one, and then each term.
    std::vector<TermSummary> terms = {};
    Index rows = 0;
    double residual_standard_error = detail::not_a_number;
    Index residual_degrees_of_freedom = 0;
    /// About the mean or, without an intercept, about 0.
    double r_squared = detail::not_a_number;
    double adjusted_r_squared = detail::not_a_number;
    /// The test that every slope is 0.
    double f = detail::not_a_number;
    Index model_degrees_of_freedom = 0;
    double f_p = detail::not_a_number;
    /// The digits that the estimates need if predictions are to be worked out from them.
    int digits = 6;
};

namespace detail {

/// The significant digits, from 6, at which rounding the terms of a sum changes it by under a
/// thousandth of `spread`. `magnitude` bounds Σ |term|, which is large where terms cancel.
inline int digits_to_predict(double magnitude, double spread) {
    if (!(spread > 0 && magnitude > 0)) return 6;
    return static_cast<int>(
        std::clamp(std::ceil(std::log10(5000 * magnitude / spread)), 6.0, 17.0));
}

/// With trailing zeros, so that a column of figures has as many digits in each.
std::string figure(double value, int digits);

/// The characters in UTF-8 text.
inline std::size_t text_width(const std::string& text) {
    return static_cast<std::size_t>(
        std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; }));
}

}  // namespace detail

std::ostream& operator<<(std::ostream& out, const Summary& summary);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/stats/detail/summary_text.hpp>
#endif
