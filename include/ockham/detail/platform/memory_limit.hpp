#pragma once

#include <ockham/detail/platform/posix.hpp>
#include <ockham/detail/platform/windows.hpp>

#include <algorithm>
#include <limits>

#ifdef OCKHAM_POSIX
#include <sys/resource.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

namespace ockham::detail {

/// The bytes that `ulimit -v` allows.
inline double address_space_limit() {
#ifdef OCKHAM_POSIX
    if (rlimit limit = {}; ::getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        return static_cast<double>(limit.rlim_cur);
#endif
    return static_cast<double>(std::numeric_limits<std::size_t>::max());
}

inline double memory_limit() {
    double installed = std::numeric_limits<double>::infinity();
#if defined(OCKHAM_POSIX)
    installed = static_cast<double>(::sysconf(_SC_PHYS_PAGES)) *
                static_cast<double>(::sysconf(_SC_PAGESIZE));
#elif defined(_WIN32)
    MEMORYSTATUSEX status = {};
    status.dwLength = sizeof status;
    if (GlobalMemoryStatusEx(&status) != 0) installed = static_cast<double>(status.ullTotalPhys);
#endif
    return std::min(installed, address_space_limit());
}

/// Each thread reserves addresses that it hardly uses: 8 MB of stack and, with glibc, 64 MB of
/// heap.
inline void save_address_space() {
    const double limit = address_space_limit();
    if (limit > 1e12) return;
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
#ifdef _OPENMP
    omp_set_num_threads(
        static_cast<int>(std::clamp<double>(limit / 48e6, 1, omp_get_max_threads())));
#endif
}

}  // namespace ockham::detail
