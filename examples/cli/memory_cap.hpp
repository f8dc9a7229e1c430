#pragma once

#include <ockham/core/parallel.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace ockham::cli {

/// The bytes that `ulimit -v` and `ulimit -d` allow.
inline double address_space_cap() {
    double cap = detail::infinity;
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
        rlimit limit = {};
        if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            cap = std::min(cap, static_cast<double>(limit.rlim_cur));
        }
    }
    return cap;
}

/// The least limit of this process's control groups and their parents, in either version. Each line
/// of /proc/self/cgroup is "number:controllers:path", and version 2 lists no controllers.
inline double control_group_cap(const std::filesystem::path& root = "/") {
    double cap = detail::infinity;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                                std::getline(groups, controllers, ':') &&
                                                std::getline(groups, path);) {
        if (!controllers.empty() && controllers != "memory") continue;
        std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
        for (const std::filesystem::path& name : std::filesystem::path(path)) {
            folder /= name.relative_path();
            std::ifstream file(folder /
                               (controllers.empty() ? "memory.max" : "memory.limit_in_bytes"));
            if (double limit = 0; file >> limit) cap = std::min(cap, limit);
        }
    }
    return cap;
}

/// The most bytes that this process can have.
inline double memory_cap() {
    const double installed =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    return std::min({installed, address_space_cap(), control_group_cap()});
}

/// Each thread reserves addresses that it hardly uses: 8 MB of stack and, with glibc, 64 MB of
/// heap. Those count against `ulimit -v`. Call this before any thread starts.
inline void save_address_space() {
    const double cap = address_space_cap();
    if (std::isinf(cap)) return;
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
#ifdef _OPENMP
    omp_set_num_threads(static_cast<int>(std::clamp<double>(cap / 48e6, 1, omp_get_max_threads())));
#endif
}

}  // namespace ockham::cli
