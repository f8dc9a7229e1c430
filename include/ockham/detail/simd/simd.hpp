#pragma once

#include <ockham/core/dispatch.hpp>
#include <ockham/core/types.hpp>

#include <cstring>
#include <type_traits>
#include <utility>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

// Unrolls the next loop fully. At -O2 GCC leaves even short loops rolled, which keeps arrays of
// accumulators in memory instead of registers.
#ifdef __clang__
#define OCKHAM_UNROLL _Pragma("unroll")
#else
#define OCKHAM_UNROLL _Pragma("GCC unroll 16")
#endif

namespace ockham::detail {

template <class T, int Lanes>
struct PackOf {
    using Aligned [[gnu::vector_size(Lanes * sizeof(T))]] = T;
    // A packed member is how GCC and Clang both spell an unaligned access.
    struct [[gnu::packed, gnu::may_alias]] Unaligned {
        Aligned value;
    };
};

/// The compiler's vector of `Lanes` values. Arithmetic, comparisons and `?:` work lane by lane.
template <class T, int Lanes>
using Pack = typename PackOf<T, Lanes>::Aligned;

/// How many `T` fill a register of `Bytes`.
template <class T, int Bytes>
inline constexpr int lanes_in = Bytes / static_cast<int>(sizeof(T));

template <class V>
using LaneType = std::remove_cvref_t<decltype(std::declval<V>()[0])>;

template <class V>
inline constexpr int lane_count = lanes_in<LaneType<V>, sizeof(V)>;

template <class V, class Source, int... I>
[[gnu::always_inline]] inline void convert(V& to, const Source& from,
                                           std::integer_sequence<int, I...> /*lanes*/) {
    const auto twice = __builtin_convertvector(
        __builtin_shufflevector(from, from, I..., (I * 0 - 1)...), Pack<double, 2 * sizeof...(I)>);
    to = __builtin_shufflevector(twice, twice, I...);
}

/// Converts each lane. GCC 12 widens floats half a vector at a time when asked for the whole, but
/// in one instruction when asked for the lower half of a vector twice as long.
template <class V, class Source>
[[gnu::always_inline]] inline void convert(V& to, const Source& from) {
    if constexpr (std::same_as<LaneType<Source>, float> && std::same_as<LaneType<V>, double>) {
        convert(to, from, std::make_integer_sequence<int, lane_count<V>>{});
    } else {
        to = __builtin_convertvector(from, V);
    }
}

/// Reads a vector from memory of any alignment, converting each value to the vector's type.
template <class V, class T>
[[gnu::always_inline]] inline void load(V& to, const T* from) {
    using Source = typename PackOf<T, lane_count<V>>::Unaligned;
    const Pack<T, lane_count<V>> values = reinterpret_cast<const Source*>(from)->value;
    convert(to, values);
}

/// Writes a vector to memory of any alignment.
template <class V>
[[gnu::always_inline]] inline void store(LaneType<V>* to, const V& from) {
    reinterpret_cast<typename PackOf<LaneType<V>, lane_count<V>>::Unaligned*>(to)->value = from;
}

/// Calls `body(0)`, ..., `body(Count - 1)` with constant arguments. At -O2 compilers leave short
/// loops rolled, which keeps arrays of accumulators in memory instead of registers.
template <int Count, class Body>
[[gnu::always_inline]] inline void unrolled(Body&& body) {
    [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
        (body(std::integral_constant<int, I>{}), ...);
    }(std::make_integer_sequence<int, Count>{});
}

template <class Half, class V, int... I>
[[gnu::always_inline]] inline void split_lanes(Half& low, Half& high, const V& whole,
                                               std::integer_sequence<int, I...> /*lanes*/) {
    low = __builtin_shufflevector(whole, whole, I...);
    high = __builtin_shufflevector(whole, whole, (I + lane_count<Half>)...);
}

/// The lower and upper halves of a vector.
template <class Half, class V>
[[gnu::always_inline]] inline void split_lanes(Half& low, Half& high, const V& whole) {
    split_lanes(low, high, whole, std::make_integer_sequence<int, lane_count<Half>>{});
}

template <class Floats, class Doubles, int... I>
[[gnu::always_inline]] inline void narrow(Floats& whole, const Doubles& low, const Doubles& high,
                                          std::integer_sequence<int, I...> /*lanes*/) {
    using Half = Pack<float, lane_count<Doubles>>;
    whole = __builtin_shufflevector(__builtin_convertvector(low, Half),
                                    __builtin_convertvector(high, Half), I...);
}

/// Rounds two vectors of doubles into one of floats.
template <class Floats, class Doubles>
[[gnu::always_inline]] inline void narrow(Floats& whole, const Doubles& low, const Doubles& high) {
    narrow(whole, low, high, std::make_integer_sequence<int, lane_count<Floats>>{});
}

/// Replaces each lane by its square root.
[[gnu::always_inline]] inline void take_roots(Pack<double, 4>& values) {
#ifdef __x86_64__
    Pack<double, 2> low, high;
    split_lanes(low, high, values);
    values = __builtin_shufflevector(_mm_sqrt_pd(low), _mm_sqrt_pd(high), 0, 1, 2, 3);
#else
    for (int i = 0; i < 4; ++i) values[i] = __builtin_sqrt(values[i]);
#endif
}

[[gnu::always_inline]] inline void take_roots(Pack<float, 4>& values) {
#ifdef __x86_64__
    values = _mm_sqrt_ps(values);
#else
    for (int i = 0; i < 4; ++i) values[i] = __builtin_sqrtf(values[i]);
#endif
}

enum class Fold { sum, min, max };

/// Reduces the lanes to one value, by halves.
template <Fold Operation, class V>
[[gnu::always_inline]] inline LaneType<V> fold_lanes(const V& whole) {
    if constexpr (lane_count<V> == 1) {
        return whole[0];
    } else {
        Pack<LaneType<V>, lane_count<V> / 2> low, high;
        split_lanes(low, high, whole);
        if constexpr (Operation == Fold::sum) low += high;
        if constexpr (Operation == Fold::min) low = low < high ? low : high;
        if constexpr (Operation == Fold::max) low = low > high ? low : high;
        return fold_lanes<Operation>(low);
    }
}

template <int Span, class V, int... I>
[[gnu::always_inline]] inline void merge_halves(V& out, const V& a, const V& b,
                                                std::integer_sequence<int, I...> /*lanes*/) {
    constexpr int count = lane_count<V>;
    // Two blends and a swap. Asked for the same in two shuffles, GCC takes four instructions.
    const V others = __builtin_shufflevector(a, b, ((I & Span) != 0 ? I : I + count)...);
    out = __builtin_shufflevector(a, b, ((I & Span) != 0 ? I + count : I)...) +
          __builtin_shufflevector(others, others, (I ^ Span)...);
}

/// The sums of four vectors' lanes, in a third of the operations of four separate folds: each merge
/// halves two vectors and shares one register between them.
template <class V>
[[gnu::always_inline]] inline void sum_each(Pack<LaneType<V>, 4>& sums, const V& a, const V& b,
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
