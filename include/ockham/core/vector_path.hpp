#pragma once

#include <ockham/detail/platform/compiler.hpp>

namespace ockham {

/// The instruction sets that kernels are compiled for. Each value is its vector's size in bytes.
enum class VectorPath { baseline = 16, avx2 = 32, avx512 = 64 };

/// The path that kernels take: the widest this processor has, capped by `OCKHAM_VECTORS`.
VectorPath vector_path();

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/detail/simd/processor.hpp>
#endif
