#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>

namespace ockham::detail {

/// The most terms that a linear fit takes. Their cross products fill 512 MB.
inline constexpr Index max_terms = 8192;

inline void require_few_terms(Index terms) {
    require(terms <= max_terms, "there are ", terms, " terms, but a linear fit takes at most ",
            max_terms);
}

}  // namespace ockham::detail
