#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/vector_path.hpp>

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace ockham {

namespace detail {

inline VectorPath widest_supported_path() {
#ifdef OCKHAM_X86
    __builtin_cpu_init();
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
          __builtin_cpu_supports("bmi2"))) {
        return VectorPath::baseline;
    }
#ifdef OCKHAM_EMULATE_AVX512
    return std::getenv("OCKHAM_VECTORS") != nullptr ? VectorPath::avx512 : VectorPath::avx2;
#else
    const bool avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    return avx512 ? VectorPath::avx512 : VectorPath::avx2;
#endif
#else
    return VectorPath::baseline;
#endif
}

inline VectorPath widest_allowed_path() {
    const char* setting = std::getenv("OCKHAM_VECTORS");
    const std::string_view name = setting != nullptr ? setting : "";
    if (name == "baseline") return VectorPath::baseline;
    if (name == "avx2") return VectorPath::avx2;
    require(name.empty() || name == "avx512", "OCKHAM_VECTORS is '", name,
            "', but must be baseline, avx2 or avx512");
    return VectorPath::avx512;
}

}  // namespace detail

OCKHAM_INLINE VectorPath vector_path() {
    static const VectorPath path =
        std::min(detail::widest_supported_path(), detail::widest_allowed_path());
    return path;
}

}  // namespace ockham
