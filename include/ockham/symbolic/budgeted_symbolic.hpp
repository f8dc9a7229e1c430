#pragma once

#include <ockham/symbolic/symbolic.hpp>

namespace ockham {

/// A short search for a formula of up to 30 nodes: a round for each 240 rows, from 4 to 32.
struct BudgetedSymbolic {
    std::uint64_t seed = 0;

    template <Real T>
    SymbolicModel<T> fit(const Dataset<T>& data) const {
        const Index rounds = std::clamp<Index>(data.rows() / 240, 4, 32);
        return Symbolic{.max_size = 30, .limits = {.iterations = rounds}, .seed = seed}.fit(data);
    }
};

}  // namespace ockham
