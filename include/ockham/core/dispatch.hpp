#pragma once

#include <ockham/core/error.hpp>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#ifdef __x86_64__
#define OCKHAM_AVX2 gnu::target("avx2,fma,bmi,bmi2,popcnt")
// Tests define OCKHAM_EMULATE_AVX512 to run 64-byte kernels on AVX2 instructions.
#ifdef OCKHAM_EMULATE_AVX512
#define OCKHAM_AVX512 OCKHAM_AVX2
#else
#define OCKHAM_AVX512 gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,bmi,bmi2,popcnt")
#endif
#endif

namespace ockham {

/// The instruction sets that kernels are compiled for. Each value is its vector's size in bytes.
enum class VectorPath { baseline = 16, avx2 = 32, avx512 = 64 };

namespace detail {

inline VectorPath widest_supported_path() {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
          __builtin_cpu_supports("bmi2"))) {
        return VectorPath::baseline;
    }
#ifdef OCKHAM_EMULATE_AVX512
    return VectorPath::avx512;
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

/// The path that kernels take: the widest this processor has, capped by `OCKHAM_VECTORS`.
inline VectorPath vector_path() {
    static const VectorPath path =
        std::min(detail::widest_supported_path(), detail::widest_allowed_path());
    return path;
}

namespace detail {

template <class Kernel, class... Args>
[[gnu::flatten, gnu::noinline]] auto run_baseline(Args&&... args) {
    return Kernel::template run<16>(args...);
}

#ifdef __x86_64__
template <class Kernel, class... Args>
[[OCKHAM_AVX2, gnu::flatten, gnu::noinline]] auto run_avx2(Args&&... args) {
    return Kernel::template run<32>(args...);
}

template <class Kernel, class... Args>
[[OCKHAM_AVX512, gnu::flatten, gnu::noinline]] auto run_avx512(Args&&... args) {
    return Kernel::template run<64>(args...);
}
#endif

/// Calls `Kernel::run<Bytes>(args...)`, compiled for the processor's vectors, up to `MaxBytes`.
///
/// `run` and its helpers are `[[gnu::always_inline]]`, so they take the instruction set of the
/// function that they land in. They call no Eigen, which keeps its compile-time width, and pass no
/// vector by value, which has a different ABI on each path. Mark cold callees `[[gnu::noinline]]`.
template <class Kernel, int MaxBytes = 64, class... Args>
auto dispatch(Args&&... args) {
#ifdef __x86_64__
    const VectorPath path = vector_path();
    if constexpr (MaxBytes >= 64) {
        if (path == VectorPath::avx512) return run_avx512<Kernel>(args...);
    }
    if (path != VectorPath::baseline) return run_avx2<Kernel>(args...);
#endif
    return run_baseline<Kernel>(args...);
}

}  // namespace detail
}  // namespace ockham
