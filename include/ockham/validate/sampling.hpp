#pragma once

#include <ockham/validate/detail/sampling.hpp>

namespace ockham {

/// `sample_rows(data, count, seed)` is at most `count` random rows, in their order. It is the
/// sample that `Compare` gives a slow candidate.
using detail::sample_rows;

/// `sample_of(positions, count, generator)` is the same of a list of positions.
using detail::sample_of;

}  // namespace ockham
