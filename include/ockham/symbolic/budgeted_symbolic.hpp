#pragma once

#include <ockham/symbolic/symbolic.hpp>

namespace ockham {

/// A short search for a formula of up to 30 nodes: a round for each 240 rows, from 4 to 32. It
/// gives up from the sixth round on, as `StopReason::patience`, once nothing suggests a law.
struct BudgetedSymbolic {
    std::uint64_t seed = 0;

    template <Real T>
    SymbolicModel<T> fit(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/early_stopping.hpp>
#endif
