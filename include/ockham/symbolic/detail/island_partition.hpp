#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/symbolic/detail/front.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham {

struct Symbolic;

namespace detail::symbolic {

inline constexpr Index usual_islands = 8;

/// Which of a search's islands this process runs. Under MPI each rank has a part, and otherwise one
/// process has them all.
struct IslandPartition {
    /// The number of islands over all parts. This one runs those from `first()` up to `last()`.
    Index islands = usual_islands;
    Index part = 0;
    Index parts = 1;
    /// Called by every part after each round. The first returns the Pareto front of all parts, and
    /// the second a reason to stop if any part has one, so that all stop together.
    std::function<Front(const Front&)> merge_fronts = std::identity{};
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
