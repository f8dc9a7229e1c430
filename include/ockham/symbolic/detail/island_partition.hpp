#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/symbolic/detail/pareto_front.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham {

struct Symbolic;

namespace detail::symbolic {

inline constexpr Index usual_islands = 8;

/// The share of the islands that one process runs. Under MPI each rank is one of `parts`; without
/// it there is one part, which runs them all.
struct IslandPartition {
    /// The number of islands in all parts together. This part runs [`first()`, `last()`).
    Index islands = usual_islands;
    Index part = 0;
    Index parts = 1;
    /// Collective operations, which every part calls after each round. `merge_fronts` takes this
    /// part's Pareto front and returns that of all parts. `agree_to_stop` takes this part's reason
    /// to stop, if it has one, and returns one if any part has, so that all stop in the same round.
    std::function<ParetoFront(const ParetoFront&)> merge_fronts = std::identity{};
    std::function<std::optional<StopReason>(std::optional<StopReason>)> agree_to_stop =
        std::identity{};

    Index first() const { return islands * part / parts; }
    Index last() const { return islands * (part + 1) / parts; }
};

/// `options.fit(data)`, of which this process runs only its share of the islands.
template <Real T>
SymbolicModel<T> search_islands(const Symbolic& options, const Dataset<T>& data,
                                const IslandPartition& partition);

}  // namespace detail::symbolic
}  // namespace ockham
