#pragma once

// What compiler_pack.hpp gives, in standard C++: an array, and loops for the compiler to vectorise.

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#define OCKHAM_SELECT(comparison, yes, no) ::ockham::detail::select_lanes(comparison, yes, no)
#define OCKHAM_SHUFFLE(first, second, ...) ::ockham::detail::shuffled<__VA_ARGS__>(first, second)
#define OCKHAM_CONVERT(values, ...) ::ockham::detail::converted<__VA_ARGS__>(values)
#define OCKHAM_BITS_AS(values, ...) std::bit_cast<__VA_ARGS__>(values)

namespace ockham::detail {

template <class T, int Lanes>
struct Pack {
    T lanes[Lanes];

    T& operator[](std::integral auto i) { return lanes[i]; }
    const T& operator[](std::integral auto i) const { return lanes[i]; }

    /// The vector whose lane i is `value(i)`.
    template <std::invocable<int> Value>
    static Pack of(const Value& value) {
        Pack all;
        for (int i = 0; i < Lanes; ++i) all.lanes[i] = static_cast<T>(value(i));
        return all;
    }
};

template <class V>
inline constexpr bool is_pack = false;
template <class T, int Lanes>
inline constexpr bool is_pack<Pack<T, Lanes>> = true;

/// Two vectors, or a vector and a number that stands in every lane.
template <class A, class B>
concept PackOperands = (is_pack<A> && (is_pack<B> || std::is_arithmetic_v<B>)) ||
                       (std::is_arithmetic_v<A> && is_pack<B>);

template <class A, class B>
struct PackResult : PackResult<B, B> {};

template <class T, int Lanes, class B>
struct PackResult<Pack<T, Lanes>, B> {
    using Values = Pack<T, Lanes>;
    using Flag = std::conditional_t<sizeof(T) >= 4,
                                    std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>,
                                    std::conditional_t<sizeof(T) == 2, std::int16_t, std::int8_t>>;
    using Mask = Pack<Flag, Lanes>;

    template <class Operand>
    static T lane(const Operand& operand, [[maybe_unused]] int i) {
        if constexpr (is_pack<Operand>) {
            return static_cast<T>(operand[i]);
        } else {
            return static_cast<T>(operand);
        }
    }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define OCKHAM_LANE_ARITHMETIC(op)                                                   \
    template <class A, class B>                                                      \
        requires PackOperands<A, B>                                                  \
    auto operator op(const A& a, const B& b) {                                       \
        using R = PackResult<A, B>;                                                  \
        return R::Values::of([&](int i) { return R::lane(a, i) op R::lane(b, i); }); \
    }                                                                                \
    template <class T, int Lanes, class B>                                           \
    Pack<T, Lanes>& operator op## = (Pack<T, Lanes> & a, const B& b) {               \
        return a = a op b;                                                           \
    }
#define OCKHAM_LANE_COMPARISON(op)                                                          \
    template <class A, class B>                                                             \
        requires PackOperands<A, B>                                                         \
    auto operator op(const A& a, const B& b) {                                              \
        using R = PackResult<A, B>;                                                         \
        return R::Mask::of([&](int i) { return R::lane(a, i) op R::lane(b, i) ? -1 : 0; }); \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
OCKHAM_LANE_ARITHMETIC(+) OCKHAM_LANE_ARITHMETIC(-) OCKHAM_LANE_ARITHMETIC(*)
OCKHAM_LANE_ARITHMETIC(/) OCKHAM_LANE_ARITHMETIC(&) OCKHAM_LANE_ARITHMETIC(|)
OCKHAM_LANE_ARITHMETIC(^) OCKHAM_LANE_ARITHMETIC(<<) OCKHAM_LANE_ARITHMETIC(>>)
OCKHAM_LANE_COMPARISON(<) OCKHAM_LANE_COMPARISON(<=) OCKHAM_LANE_COMPARISON(==)
OCKHAM_LANE_COMPARISON(>) OCKHAM_LANE_COMPARISON(>=) OCKHAM_LANE_COMPARISON(!=)
#undef OCKHAM_LANE_ARITHMETIC
#undef OCKHAM_LANE_COMPARISON

template <class T, int Lanes>
Pack<T, Lanes> operator-(const Pack<T, Lanes>& a) {
    return Pack<T, Lanes>::of([&](int i) { return -a[i]; });
}
// clang-format on

template <class T, int Lanes>
Pack<T, Lanes> operator~(const Pack<T, Lanes>& a) {
    return Pack<T, Lanes>::of([&](int i) { return ~a[i]; });
}

template <class Mask, class A, class B>
    requires is_pack<Mask> && PackOperands<A, B>
auto select_lanes(const Mask& comparison, const A& yes, const B& no) {
    using R = PackResult<A, B>;
    return R::Values::of(
        [&](int i) { return comparison[i] != 0 ? R::lane(yes, i) : R::lane(no, i); });
}

/// For code that serves both vectors and numbers.
template <class T>
T select_lanes(bool comparison, const T& yes, const std::type_identity_t<T>& no) {
    return comparison ? yes : no;
}

template <int... Sources, class T, int Lanes>
Pack<T, int{sizeof...(Sources)}> shuffled(const Pack<T, Lanes>& first,
                                          const Pack<T, Lanes>& second) {
    return {(Sources < Lanes ? first : second)[Sources < 0 ? 0 : Sources % Lanes]...};
}

template <class V, class T, int Lanes>
V converted(const Pack<T, Lanes>& values) {
    return V::of([&](int i) { return values[i]; });
}

template <class T, int Lanes>
void read_lanes(Pack<T, Lanes>& to, const T* from) {
    std::memcpy(to.lanes, from, sizeof to.lanes);
}

template <class T, int Lanes>
void write_lanes(T* to, const Pack<T, Lanes>& from) {
    std::memcpy(to, from.lanes, sizeof from.lanes);
}

}  // namespace ockham::detail
