#pragma once

// The few vector operations that the compiler's generic vectors cannot spell. Each has a portable
// form, and x86 overloads that are inlined once the kernel has landed in its target function.

#include <ockham/detail/simd/simd.hpp>

#include <array>
#include <bit>
#include <cstdint>

#if defined(OCKHAM_X86) && defined(OCKHAM_EMULATE_AVX512)
#include <immintrin.h>
#include <simde/x86/avx512/compress.h>
#include <simde/x86/avx512/madd.h>
#include <simde/x86/avx512/mov_mask.h>
#include <simde/x86/avx512/storeu.h>
#define OCKHAM_512(intrinsic) simde##intrinsic
#elif defined(OCKHAM_X86)
#include <immintrin.h>
#define OCKHAM_512(intrinsic) intrinsic
#endif

namespace ockham::detail {

template <int Lanes>
using Ints = Pack<std::int32_t, Lanes>;

/// Bit i is set if lane i of a comparison holds.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline unsigned lane_mask(const V& comparison) {
    unsigned mask = 0;
    for (int i = 0; i < lane_count<V>; ++i) mask |= (comparison[i] != 0 ? 1U : 0U) << i;
    return mask;
}

/// sums[i] += a[2i] b[2i] + a[2i + 1] b[2i + 1], for 16-bit `a` and `b`.
template <class Sums, class Shorts>
[[OCKHAM_ALWAYS_INLINE]] inline void add_pair_products(Sums& sums, const Shorts& a,
                                                       const Shorts& b) {
    const auto x = OCKHAM_BITS_AS(a, Sums), y = OCKHAM_BITS_AS(b, Sums);
    sums += ((x << 16) >> 16) * ((y << 16) >> 16) + (x >> 16) * (y >> 16);
}

/// Writes the lanes that `mask` marks next to each other. May write a whole vector.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void compress(void* to, const V& values, unsigned mask) {
    auto* out = static_cast<LaneType<V>*>(to);
    for (int i = 0; i < lane_count<V>; ++i) {
        *out = values[i];
        out += (mask >> i) & 1U;
    }
}

#ifdef OCKHAM_X86

[[OCKHAM_AVX2]] inline void take_roots(Pack<float, 8>& values) { values = _mm256_sqrt_ps(values); }

inline unsigned lane_mask(const Ints<4>& comparison) {
    return static_cast<unsigned>(_mm_movemask_ps(reinterpret_cast<__m128>(comparison)));
}

[[OCKHAM_AVX2]] inline unsigned lane_mask(const Ints<8>& comparison) {
    return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<__m256>(comparison)));
}

inline void add_pair_products(Ints<4>& sums, const Pack<std::int16_t, 8>& a,
                              const Pack<std::int16_t, 8>& b) {
    sums += reinterpret_cast<Ints<4>>(
        _mm_madd_epi16(reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
}

[[OCKHAM_AVX2]] inline void add_pair_products(Ints<8>& sums, const Pack<std::int16_t, 16>& a,
                                              const Pack<std::int16_t, 16>& b) {
    sums += reinterpret_cast<Ints<8>>(
        _mm256_madd_epi16(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
}

/// For each mask of 8 bits, the positions of its set bits, one a byte.
inline constexpr std::array<std::uint64_t, 256> set_bit_positions = [] {
    std::array<std::uint64_t, 256> table = {};
    for (unsigned mask = 0; mask < 256; ++mask) {
        for (unsigned bit = 8; bit-- > 0;) {
            if (((mask >> bit) & 1U) != 0) table[mask] = table[mask] << 8 | bit;
        }
    }
    return table;
}();

template <class V>
    requires(sizeof(V) == 32 && lane_count<V> == 8)
[[OCKHAM_AVX2]] inline void compress(void* to, const V& values, unsigned mask) {
    const auto positions = static_cast<long long>(set_bit_positions[mask]);
    const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(positions));
    _mm256_storeu_si256(static_cast<__m256i*>(to),
                        _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(values), order));
}

[[OCKHAM_AVX512]] inline unsigned lane_mask(const Ints<16>& comparison) {
    return OCKHAM_512(_mm512_movepi32_mask)(reinterpret_cast<OCKHAM_512(__m512i)>(comparison));
}

[[OCKHAM_AVX512]] inline void add_pair_products(Ints<16>& sums, const Pack<std::int16_t, 32>& a,
                                                const Pack<std::int16_t, 32>& b) {
    sums += reinterpret_cast<Ints<16>>(OCKHAM_512(_mm512_madd_epi16)(
        reinterpret_cast<OCKHAM_512(__m512i)>(a), reinterpret_cast<OCKHAM_512(__m512i)>(b)));
}

template <class V>
    requires(sizeof(V) == 64 && lane_count<V> == 16)
[[OCKHAM_AVX512]] inline void compress(void* to, const V& values, unsigned mask) {
    OCKHAM_512(_mm512_storeu_si512)(
        to, OCKHAM_512(_mm512_maskz_compress_epi32)(static_cast<std::uint16_t>(mask),
                                                    reinterpret_cast<OCKHAM_512(__m512i)>(values)));
}
#endif

/// Sets the lanes to 0, 1, 2, ...
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void count_lanes(V& positions) {
    static constexpr std::int32_t numbers[] = {0, 1, 2,  3,  4,  5,  6,  7,
                                               8, 9, 10, 11, 12, 13, 14, 15};
    load(positions, numbers);
}

}  // namespace ockham::detail
