#pragma once

// What the library asks of a compiler beyond standard C++. Each has a standard form, which is taken
// by compilers other than GCC and Clang, and by all if OCKHAM_STANDARD is defined.

#include <cstdint>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "Ockham marks missing values with NaN: add -fno-finite-math-only after -ffast-math"
#endif

// Marks a definition that `ockham::compiled` holds, and that is otherwise in every user's file.
#ifdef OCKHAM_COMPILED
#define OCKHAM_INLINE
#else
#define OCKHAM_INLINE inline
#endif

#define OCKHAM_PRAGMA(text) _Pragma(#text)

#if (defined(__GNUC__) || defined(__clang__)) && !defined(OCKHAM_STANDARD)
#define OCKHAM_EXTENSIONS
#define OCKHAM_ALWAYS_INLINE gnu::always_inline
#define OCKHAM_NEVER_INLINE gnu::noinline
#define OCKHAM_FLATTEN gnu::flatten
#define OCKHAM_COLD gnu::cold
#define OCKHAM_INLINE_LAMBDA __attribute__((always_inline))
#define OCKHAM_RESTRICT __restrict
#define OCKHAM_UNROLL_BY(count) OCKHAM_PRAGMA(GCC unroll count)
#else
#define OCKHAM_ALWAYS_INLINE
#define OCKHAM_NEVER_INLINE
#define OCKHAM_FLATTEN
#define OCKHAM_COLD
#define OCKHAM_INLINE_LAMBDA
#define OCKHAM_RESTRICT
#define OCKHAM_UNROLL_BY(count)
#endif

// GCC for Windows keeps wide vectors on a stack that it has not aligned for them (its bug 54412).
// So it gets them only with -Wa,-muse-unaligned-vector-move, which the CMake targets pass.
#if defined(OCKHAM_EXTENSIONS) && defined(__x86_64__) && \
    (!defined(_WIN32) || defined(__clang__) || defined(OCKHAM_UNALIGNED_MOVES))
#define OCKHAM_X86
#endif

// Unrolls the next loop fully. At -O2 GCC leaves even short loops rolled, which keeps arrays of
// accumulators in memory instead of registers.
#if defined(OCKHAM_EXTENSIONS) && defined(__clang__)
#define OCKHAM_UNROLL OCKHAM_PRAGMA(unroll)
#else
#define OCKHAM_UNROLL OCKHAM_UNROLL_BY(16)
#endif

namespace ockham::detail {

/// Asks for the cache line at `address`, which need not be valid.
[[OCKHAM_ALWAYS_INLINE]] inline void prefetch([[maybe_unused]] const void* address) {
#ifdef OCKHAM_EXTENSIONS
    __builtin_prefetch(address);
#endif
}

/// The same for a line that is needed later, and would crowd the first-level cache until then.
[[OCKHAM_ALWAYS_INLINE]] inline void prefetch_to_l2([[maybe_unused]] const void* address) {
#ifdef OCKHAM_EXTENSIONS
    __builtin_prefetch(address, 0, 2);
#endif
}

/// An optimisation barrier. Without it, -ffast-math would simplify (a + b) - a to b, and lose the
/// rounding error that is being computed.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void settle([[maybe_unused]] V& value) {
#if defined(OCKHAM_EXTENSIONS) && \
    (defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__NO_MATH_ERRNO__))
    asm("" : "+m"(value));
#endif
}

/// ⌊a b / 2⁶⁴⌋, by long multiplication in digits of 32 bits.
constexpr std::uint64_t high_product_by_halves(std::uint64_t a, std::uint64_t b) {
    constexpr std::uint64_t low = 0xffffffff;
    const std::uint64_t first = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
    const std::uint64_t second = (a & low) * (b >> 32) + (first & low);
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

/// The same in one instruction, where the processor has it.
constexpr std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
#if defined(OCKHAM_EXTENSIONS) && defined(__SIZEOF_INT128__)
    __extension__ using Product = unsigned __int128;
    return static_cast<std::uint64_t>(Product{a} * b >> 64);
#else
    return high_product_by_halves(a, b);
#endif
}

}  // namespace ockham::detail
