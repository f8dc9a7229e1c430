#pragma once

#include <ockham/core/types.hpp>
#include <ockham/detail/simd/dispatch.hpp>

#ifdef OCKHAM_EXTENSIONS
#include <ockham/detail/simd/compiler_pack.hpp>
#else
#include <ockham/detail/simd/standard_pack.hpp>
#endif

#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

#ifdef OCKHAM_X86
#include <emmintrin.h>
#endif

namespace ockham::detail {

/// How many `T` fill a register of `Bytes`.
template <class T, int Bytes>
inline constexpr int lanes_in = Bytes / static_cast<int>(sizeof(T));

template <class V>
using LaneType = std::remove_cvref_t<decltype(std::declval<V>()[0])>;

template <class V>
inline constexpr int lane_count = lanes_in<LaneType<V>, sizeof(V)>;

template <class V, class Source, int... I>
[[OCKHAM_ALWAYS_INLINE]] inline void convert(V& to, const Source& from,
                                             std::integer_sequence<int, I...> /*lanes*/) {
    const auto padded = OCKHAM_SHUFFLE(from, from, I..., (I * 0 - 1)...);
    const auto twice = OCKHAM_CONVERT(padded, Pack<double, 2 * sizeof...(I)>);
    to = OCKHAM_SHUFFLE(twice, twice, I...);
}

/// Converts each lane. GCC 12 widens floats half a vector at a time when asked for the whole, but
/// in one instruction when asked for the lower half of a vector twice as long.
template <class V, class Source>
[[OCKHAM_ALWAYS_INLINE]] inline void convert(V& to, const Source& from) {
    if constexpr (std::same_as<LaneType<Source>, float> && std::same_as<LaneType<V>, double>) {
        convert(to, from, std::make_integer_sequence<int, lane_count<V>>{});
    } else {
        to = OCKHAM_CONVERT(from, V);
    }
}

/// Reads a vector from memory of any alignment, converting each value to the vector's type.
template <class V, class T>
[[OCKHAM_ALWAYS_INLINE]] inline void load(V& to, const T* from) {
    Pack<T, lane_count<V>> values;
    read_lanes<T, lane_count<V>>(values, from);
    convert(to, values);
}

/// Writes a vector to memory of any alignment.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void store(LaneType<V>* to, const V& from) {
    write_lanes<LaneType<V>, lane_count<V>>(to, from);
}

/// Sets a tile of sums to 0. Given one plain zero for all, GCC 16 holds a register for it and keeps
/// a sum in memory, which halves a kernel's speed. Reading a volatile zero gives each sum its own.
template <class V, int Rows, int Cols>
[[OCKHAM_ALWAYS_INLINE]] inline void zero_each(V (&sums)[Rows][Cols]) {
    const std::conditional_t<std::is_class_v<V>, V, volatile V> zero = {};
    OCKHAM_UNROLL
    for (int cell = 0; cell < Rows * Cols; ++cell) sums[cell / Cols][cell % Cols] = zero;
}

/// Calls `body(0)`, ..., `body(Count - 1)` with constant arguments. At -O2 compilers leave short
/// loops rolled, which keeps arrays of accumulators in memory instead of registers.
template <int Count, class Body>
[[OCKHAM_ALWAYS_INLINE]] inline void unrolled(Body&& body) {
    [&]<int... I>(std::integer_sequence<int, I...>) OCKHAM_INLINE_LAMBDA {
        (body(std::integral_constant<int, I>{}), ...);
    }(std::make_integer_sequence<int, Count>{});
}

template <class Half, class V, int... I>
[[OCKHAM_ALWAYS_INLINE]] inline void split_lanes(Half& low, Half& high, const V& whole,
                                                 std::integer_sequence<int, I...> /*lanes*/) {
    low = OCKHAM_SHUFFLE(whole, whole, I...);
    high = OCKHAM_SHUFFLE(whole, whole, (I + lane_count<Half>)...);
}

/// The lower and upper halves of a vector.
template <class Half, class V>
[[OCKHAM_ALWAYS_INLINE]] inline void split_lanes(Half& low, Half& high, const V& whole) {
    split_lanes(low, high, whole, std::make_integer_sequence<int, lane_count<Half>>{});
}

template <class Floats, class Doubles, int... I>
[[OCKHAM_ALWAYS_INLINE]] inline void narrow(Floats& whole, const Doubles& low, const Doubles& high,
                                            std::integer_sequence<int, I...> /*lanes*/) {
    using Half = Pack<float, lane_count<Doubles>>;
    whole = OCKHAM_SHUFFLE(OCKHAM_CONVERT(low, Half), OCKHAM_CONVERT(high, Half), I...);
}

/// Rounds two vectors of doubles into one of floats.
template <class Floats, class Doubles>
[[OCKHAM_ALWAYS_INLINE]] inline void narrow(Floats& whole, const Doubles& low,
                                            const Doubles& high) {
    narrow(whole, low, high, std::make_integer_sequence<int, lane_count<Floats>>{});
}

/// Replaces each lane by its square root.
[[OCKHAM_ALWAYS_INLINE]] inline void take_roots(Pack<double, 4>& values) {
#ifdef OCKHAM_X86
    Pack<double, 2> low, high;
    split_lanes(low, high, values);
    values = OCKHAM_SHUFFLE(_mm_sqrt_pd(low), _mm_sqrt_pd(high), 0, 1, 2, 3);
#else
    for (int i = 0; i < 4; ++i) values[i] = std::sqrt(values[i]);
#endif
}

[[OCKHAM_ALWAYS_INLINE]] inline void take_roots(Pack<float, 4>& values) {
#ifdef OCKHAM_X86
    values = _mm_sqrt_ps(values);
#else
    for (int i = 0; i < 4; ++i) values[i] = std::sqrt(values[i]);
#endif
}

/// Lowers each lane of `least` to that of `other`, unless it is below it. A NaN in either gives
/// `other`.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void keep_min(V& least, const V& other) {
    least = OCKHAM_SELECT(least < other, least, other);
}

/// The same for the larger of each pair.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void keep_max(V& most, const V& other) {
    most = OCKHAM_SELECT(most > other, most, other);
}

enum class Fold { sum, min, max };

/// Reduces the lanes to one value, by halves.
template <Fold Operation, class V>
[[OCKHAM_ALWAYS_INLINE]] inline LaneType<V> fold_lanes(const V& whole) {
    if constexpr (lane_count<V> == 1) {
        return whole[0];
    } else {
        Pack<LaneType<V>, lane_count<V> / 2> low, high;
        split_lanes(low, high, whole);
        if constexpr (Operation == Fold::sum) low += high;
        if constexpr (Operation == Fold::min) keep_min(low, high);
        if constexpr (Operation == Fold::max) keep_max(low, high);
        return fold_lanes<Operation>(low);
    }
}

template <int Span, class V, int... I>
[[OCKHAM_ALWAYS_INLINE]] inline void merge_halves(V& out, const V& a, const V& b,
                                                  std::integer_sequence<int, I...> /*lanes*/) {
    constexpr int count = lane_count<V>;
    // Two blends and a swap. Asked for the same in two shuffles, GCC takes four instructions.
    const V others = OCKHAM_SHUFFLE(a, b, ((I & Span) != 0 ? I : I + count)...);
    out = OCKHAM_SHUFFLE(a, b, ((I & Span) != 0 ? I + count : I)...) +
          OCKHAM_SHUFFLE(others, others, (I ^ Span)...);
}

/// The sums of four vectors' lanes, in a third of the operations of four separate folds: each merge
/// halves two vectors and shares one register between them.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void sum_each(Pack<LaneType<V>, 4>& sums, const V& a, const V& b,
                                              const V& c, const V& d) {
    constexpr std::make_integer_sequence<int, lane_count<V>> lanes;
    V first, second, all;
    merge_halves<1>(first, a, b, lanes);
    merge_halves<1>(second, c, d, lanes);
    merge_halves<2>(all, first, second, lanes);
    if constexpr (lane_count<V> == 4) {
        sums = all;
    } else {
        Pack<LaneType<V>, lane_count<V> / 2> low, high;
        split_lanes(low, high, all);
        if constexpr (lane_count<V> == 8) {
            sums = low + high;
        } else {
            Pack<LaneType<V>, 4> rest;
            split_lanes(sums, rest, low + high);
            sums += rest;
        }
    }
}

}  // namespace ockham::detail
