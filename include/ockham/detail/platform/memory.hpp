#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ockham::detail {

/// Asks for huge pages under a large, untouched buffer. Filling it then takes 512 times fewer page
/// faults, which otherwise cost more than the copy, and reading it at random misses the TLB less.
template <class T>
void prefer_huge_pages([[maybe_unused]] T* buffer, [[maybe_unused]] std::ptrdiff_t count) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = 1 << 21;
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
    if (bytes < 2 * page) return;
    const std::size_t skip = -reinterpret_cast<std::uintptr_t>(buffer) % page;
    madvise(reinterpret_cast<char*>(buffer) + skip, (bytes - skip) / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace ockham::detail
