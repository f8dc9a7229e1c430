#include "families.hpp"

#include <ockham/compare/families.hpp>

namespace ockham::cli {

std::vector<Candidate<>> all_families(std::uint64_t seed) { return every_family(seed); }

Candidate<> untuned_candidate(const std::string& name, std::uint64_t seed) {
    return find_family(every_family_untuned(seed), name);
}

}  // namespace ockham::cli
