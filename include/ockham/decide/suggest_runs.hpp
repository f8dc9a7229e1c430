#pragma once

#include <ockham/decide/input_search.hpp>
#include <ockham/io/saved_model.hpp>

namespace ockham {

/// The inputs of the next `count` experiments, by expected improvement (Jones, Schonlau and Welch,
/// 1998). The model must be a Gaussian process, which may be behind steps or on the log scale. The
/// runs can be made at the same time: each allows for those before it. There are fewer than `count`
/// only if a limit is reached, or no other inputs are left.
Dataset<> suggest_runs(const SavedModel<>& saved, Index count, const InputSearch& search = {});

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/decide/detail/next_runs.hpp>
#endif
