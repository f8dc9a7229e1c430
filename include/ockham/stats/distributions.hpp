#pragma once

// The tails of Student's t and Fisher's F, from the incomplete beta function.

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>

namespace ockham {

/// P(F > f), for F with the given degrees of freedom.
double f_tail(double f, double numerator_degrees, double denominator_degrees);

/// P(|T| > |t|), the two-sided p-value, for Student's T.
inline double t_tails(double t, double degrees) { return f_tail(t * t, 1, degrees); }

/// The t for which P(|T| ≤ t) = `level`: the half-width of an interval, in standard errors.
double t_critical(double level, double degrees);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/stats/detail/incomplete_beta.hpp>
#endif
