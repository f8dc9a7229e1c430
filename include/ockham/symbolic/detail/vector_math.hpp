#pragma once

// Elementary functions on vectors of floats, good to a few units in the last place. They only
// guide the search: every formula that is kept is scored in double with <cmath>.

#include <ockham/detail/linalg/double_double.hpp>
#include <ockham/detail/simd/lanes.hpp>

#include <bit>
#include <numbers>

namespace ockham::detail::symbolic {

template <class V>
using BitsOf = Pack<std::uint32_t, lane_count<V>>;

inline constexpr float float_nan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float float_infinity = std::numeric_limits<float>::infinity();
inline constexpr std::uint32_t sign_bit = 0x80000000;

/// Rounds x to the whole number n, which is also left in the low bits of `shifted`.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void round_to_whole(V& n, V& shifted, const V& x) {
    constexpr float rounder = 0x1.8p23F;  // from here on, floats are whole numbers
    shifted = x + rounder;
    settle(shifted);
    n = shifted - rounder;
    settle(n);
}

/// x - n c, for a constant c in parts whose products with n are exact (Cody and Waite, 1980).
template <class V, class... Parts>
[[OCKHAM_ALWAYS_INLINE]] inline void subtract_in_parts(V& x, const V& n, Parts... parts) {
    ((x -= n * parts, settle(x)), ...);
}

/// result = c₀ + c₁ x + c₂ x² + ...
template <class V, class... Rest>
[[OCKHAM_ALWAYS_INLINE]] inline void horner(V& result, const V& x, double first, Rest... rest) {
    if constexpr (sizeof...(Rest) == 0) {
        result = V{} + static_cast<float>(first);
    } else {
        horner(result, x, rest...);
        result = result * x + static_cast<float>(first);
    }
}

/// Flips the sign of the lanes in which `bits` has its top bit set.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void flip_signs(V& x, const BitsOf<V>& bits) {
    x = OCKHAM_BITS_AS(OCKHAM_BITS_AS(x, BitsOf<V>) ^ (bits & sign_bit), V);
}

template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void take_abs(V& x) {
    x = OCKHAM_BITS_AS(OCKHAM_BITS_AS(x, BitsOf<V>) & ~sign_bit, V);
}

/// e^x = scale (1 + excess), where scale = 2^n and excess = e^r - 1 for r = x - n log 2.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void exp_parts(V& scale, V& excess, const V& x) {
    V n, shifted, r = x;
    round_to_whole(n, shifted, x * std::numbers::log2e_v<float>);
    subtract_in_parts(r, n, 0x1.62e4p-1F, 0x1.7f7d1cp-20F);  // log 2
    horner(excess, r, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720);
    excess *= r;
    scale = OCKHAM_BITS_AS((OCKHAM_BITS_AS(shifted, BitsOf<V>) + 127) << 23, V);
}

template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void take_exp(V& x) {
    V scale, excess;
    exp_parts(scale, excess, x);
    x = OCKHAM_SELECT(x > 88, V{} + float_infinity,
                      OCKHAM_SELECT(x < -87, V{}, scale * excess + scale));
}

/// log(2^n m) = n log 2 + 2 atanh((m - 1) / (m + 1)), for m from √½ to √2.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void take_log(V& x) {
    constexpr auto root_half = std::bit_cast<std::uint32_t>(std::numbers::sqrt2_v<float> / 2);
    const BitsOf<V> bits = OCKHAM_BITS_AS(x, BitsOf<V>) - root_half;
    const V n = OCKHAM_CONVERT(OCKHAM_BITS_AS(bits, Ints<lane_count<V>>) >> 23, V);
    const V m = OCKHAM_BITS_AS((bits & 0x7fffff) + root_half, V), s = (m - 1) / (m + 1);
    V series;
    horner(series, s * s, 2, 2. / 3, 2. / 5, 2. / 7);
    const V at_edge = OCKHAM_SELECT(x < 0, V{} + float_nan, V{} - float_infinity);
    // 0 x is NaN for infinity and NaN, which have no useful logarithm.
    x = OCKHAM_SELECT(x < std::numeric_limits<float>::min(), at_edge,
                      series * s + n * std::numbers::ln2_v<float> + x * 0);
}

/// sin(x + quarters π/2), for 0 or 1 quarters: ±sin r, where r = x - (n - quarters/2) π.
template <int Quarters, class V>
[[OCKHAM_ALWAYS_INLINE]] inline void take_wave(V& x) {
    constexpr float half = Quarters * 0.5F;
    V n, shifted, series, r = x;
    round_to_whole(n, shifted, x * std::numbers::inv_pi_v<float> + half);
    subtract_in_parts(r, n - half, 0x1.92p1F, 0x1.fb4p-11F, 0x1.4442d2p-23F);  // π
    horner(series, r * r, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800);
    series *= r;
    flip_signs(series, OCKHAM_BITS_AS(shifted, BitsOf<V>) << 31);
    // Beyond this a float's rounding hides the phase.
    take_abs(x);
    x = OCKHAM_SELECT(x < 1e4F, series, V{} + float_nan);
}

/// tanh x = u / (u + 2), for u = e^(2x) - 1.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void take_tanh(V& x) {
    V scale, excess;
    exp_parts(scale, excess,
              OCKHAM_SELECT(x > 10, V{} + 20, OCKHAM_SELECT(x < -10, V{} - 20, x * 2)));
    V u = scale - 1;
    settle(u);
    u += scale * excess;
    x = u / (u + 2);
}

/// By its series up to ½, and above by asin x = π/2 - 2 asin √((1 - x) / 2).
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void take_asin(V& x) {
    V size = x, series;
    take_abs(size);
    const V square = OCKHAM_SELECT(size > 0.5F, (1 - size) * 0.5F, size * size);
    V root = square;
    take_roots(root);
    horner(series, square, 1, 1. / 6, 3. / 40, 15. / 336, 105. / 3456, 945. / 42240,
           10395. / 599040, 135135. / 9676800, 2027025. / 175472640);
    series = OCKHAM_SELECT(size > 0.5F, std::numbers::pi_v<float> / 2 - 2 * root * series,
                           size * series);
    flip_signs(series, OCKHAM_BITS_AS(x, BitsOf<V>));
    x = series;
}

/// x^p = ±e^(p log |x|), where a negative x needs a whole p.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void take_power(V& x, const V& p) {
    V result = x;
    take_abs(result);
    take_log(result);
    result = OCKHAM_SELECT(p == 0, V{}, result * p);
    take_exp(result);
    V whole, shifted;
    round_to_whole(whole, shifted, p);
    V for_negative = OCKHAM_SELECT(whole == p, result, V{} + float_nan);
    flip_signs(for_negative, OCKHAM_BITS_AS(shifted, BitsOf<V>) << 31);
    x = OCKHAM_SELECT(x < 0, for_negative, result);
}

}  // namespace ockham::detail::symbolic
