#pragma once

#include <ockham/detail/platform/compiler.hpp>

#include <cmath>

namespace ockham::detail {

/// Knuth's two-sum, for scalars or vectors: adds `term` to `sum`, and the rounding error of that
/// addition to `error`.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void add_exactly(V& sum, V& error, const V& term) {
    V total = sum + term;
    settle(total);
    V term_part = total - sum;
    settle(term_part);
    V sum_part = total - term_part;
    settle(sum_part);
    V sum_lost = sum - sum_part, term_lost = term - term_part;
    settle(sum_lost);
    settle(term_lost);
    error += sum_lost + term_lost;
    sum = total;
}

/// A double-double: a number of about 32 digits, held as the unevaluated sum of two doubles
/// (Dekker, 1971). Unlike `long double`, it has the same precision on every platform.
struct DoubleDouble {
    double high = 0;
    double low = 0;

    DoubleDouble() = default;
    DoubleDouble(double value) : high(value) {}
    /// The exact sum.
    DoubleDouble(double first, double second) : high(first) { add_exactly(high, low, second); }

    explicit operator double() const { return high; }

    friend DoubleDouble operator-(DoubleDouble a) {
        a.high = -a.high;
        a.low = -a.low;
        return a;
    }
    friend DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
        double error = a.low + b.low;
        add_exactly(a.high, error, b.high);
        return {a.high, error};
    }
    [[OCKHAM_NEVER_INLINE]] friend DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
        // A plain a * b could be fused into the next addition, and never be rounded.
        const double product = std::fma(a.high, b.high, 0.0);
        return {product, std::fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high)};
    }
    [[OCKHAM_NEVER_INLINE]] friend DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
        const double first = a.high / b.high;
        return {first, (a - b * first).high / b.high};
    }
    friend DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }
    [[OCKHAM_NEVER_INLINE]] friend DoubleDouble sqrt(DoubleDouble a) {
        const double root = std::sqrt(a.high);
        return {root, (a - DoubleDouble(root) * root).high / (2 * root)};
    }
    DoubleDouble& operator+=(DoubleDouble other) { return *this = *this + other; }
    DoubleDouble& operator-=(DoubleDouble other) { return *this = *this - other; }
};

}  // namespace ockham::detail
