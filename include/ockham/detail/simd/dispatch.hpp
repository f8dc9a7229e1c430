#pragma once

#include <ockham/core/vector_path.hpp>

#ifdef OCKHAM_X86
#define OCKHAM_AVX2 gnu::target("avx2,fma,bmi,bmi2,popcnt")
// Tests define OCKHAM_EMULATE_AVX512 to run 64-byte kernels on AVX2, when OCKHAM_VECTORS asks.
#ifdef OCKHAM_EMULATE_AVX512
#define OCKHAM_AVX512 OCKHAM_AVX2
#else
#define OCKHAM_AVX512 gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx2,fma,bmi,bmi2,popcnt")
#endif
#endif

namespace ockham::detail {

template <class Kernel, class... Args>
[[OCKHAM_FLATTEN, OCKHAM_NEVER_INLINE]] auto run_baseline(Args&&... args) {
    return Kernel::template run<16>(args...);
}

#ifdef OCKHAM_X86
template <class Kernel, class... Args>
[[OCKHAM_AVX2, OCKHAM_FLATTEN, OCKHAM_NEVER_INLINE]] auto run_avx2(Args&&... args) {
    return Kernel::template run<32>(args...);
}

template <class Kernel, class... Args>
[[OCKHAM_AVX512, OCKHAM_FLATTEN, OCKHAM_NEVER_INLINE]] auto run_avx512(Args&&... args) {
    return Kernel::template run<64>(args...);
}
#endif

/// Calls `Kernel::run<Bytes>(args...)`, compiled for the processor's vectors, up to `MaxBytes`.
///
/// `run` and its helpers are `[[OCKHAM_ALWAYS_INLINE]]`, so they take the instruction set of the
/// function that they land in. They call no Eigen, which keeps its compile-time width, and pass no
/// vector by value, which has a different ABI on each path. Mark cold callees
/// `[[OCKHAM_NEVER_INLINE]]`.
template <class Kernel, int MaxBytes = 64, class... Args>
auto dispatch(Args&&... args) {
#ifdef OCKHAM_X86
    const VectorPath path = vector_path();
    if constexpr (MaxBytes >= 64) {
        if (path == VectorPath::avx512) return run_avx512<Kernel>(args...);
    }
    if (path != VectorPath::baseline) return run_avx2<Kernel>(args...);
#endif
    return run_baseline<Kernel>(args...);
}

}  // namespace ockham::detail
