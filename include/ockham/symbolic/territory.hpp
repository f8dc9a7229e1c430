#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/symbolic/front.hpp>

namespace ockham::detail::gp {

inline constexpr Index usual_islands = 8;

/// This process's part in a search. By default it is the only one.
struct Territory {
    /// Those of all parts. Each runs a stretch of them, from `first()` up to `last()`.
    Index islands = usual_islands;
    Index part = 0;
    Index parts = 1;
    /// After each round, these turn this part's front and reason to stop into those of all.
    std::function<Front(const Front&)> merge_fronts = std::identity{};
    std::function<std::optional<StopReason>(std::optional<StopReason>)> agree_to_stop =
        std::identity{};

    Index first() const { return islands * part / parts; }
    Index last() const { return islands * (part + 1) / parts; }
};

}  // namespace ockham::detail::gp
