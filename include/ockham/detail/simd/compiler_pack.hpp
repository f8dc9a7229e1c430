#pragma once

// `Pack` as the vector type of GCC and Clang. Operations that give a vector are macros, because a
// function that returned one would have a different ABI for each instruction set.

#include <ockham/detail/platform/compiler.hpp>

/// Lane by lane, `yes` where the comparison holds, and `no` elsewhere. One of them may be a number.
#define OCKHAM_SELECT(comparison, yes, no) ((comparison) ? (yes) : (no))
/// The listed lanes of two vectors laid end to end; -1 is any value.
#define OCKHAM_SHUFFLE(first, second, ...) __builtin_shufflevector(first, second, __VA_ARGS__)
/// Each lane converted to that of the given vector type.
#define OCKHAM_CONVERT(values, ...) __builtin_convertvector(values, __VA_ARGS__)
/// The same bits as the given vector type.
#define OCKHAM_BITS_AS(values, ...) reinterpret_cast<__VA_ARGS__>(values)

namespace ockham::detail {

template <class T, int Lanes>
struct PackOf {
    using Aligned [[gnu::vector_size(Lanes * sizeof(T))]] = T;
    // A packed member is how GCC and Clang both spell an unaligned access.
    struct [[gnu::packed, gnu::may_alias]] Unaligned {
        Aligned value;
    };
};

/// A vector of `Lanes` values. Arithmetic works lane by lane, and a comparison gives -1 or 0 in
/// each.
template <class T, int Lanes>
using Pack = typename PackOf<T, Lanes>::Aligned;

template <class T, int Lanes>
[[OCKHAM_ALWAYS_INLINE]] inline void read_lanes(Pack<T, Lanes>& to, const T* from) {
    to = reinterpret_cast<const typename PackOf<T, Lanes>::Unaligned*>(from)->value;
}

template <class T, int Lanes>
[[OCKHAM_ALWAYS_INLINE]] inline void write_lanes(T* to, const Pack<T, Lanes>& from) {
    reinterpret_cast<typename PackOf<T, Lanes>::Unaligned*>(to)->value = from;
}

}  // namespace ockham::detail
