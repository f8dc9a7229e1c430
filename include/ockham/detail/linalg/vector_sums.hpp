#pragma once

// The two loops that the solvers spend their time in: a·b, and a ← a - c b.

#include <ockham/detail/linalg/double_double.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

struct DotKernel {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static double run(const double* a, const double* b, Index count) {
        constexpr Index lanes = lanes_in<double, Bytes>, chains = Bytes / 8;
        Pack<double, lanes> left, right, sums[chains] = {};
        Index i = 0;
        for (; i + chains * lanes <= count; i += chains * lanes) {
            OCKHAM_UNROLL
            for (Index v = 0; v < chains; ++v) {
                load(left, a + i + v * lanes);
                load(right, b + i + v * lanes);
                sums[v] += left * right;
            }
        }
        OCKHAM_UNROLL
        for (Index v = 1; v < chains; ++v) sums[0] += sums[v];
        for (; lanes > 2 && i + lanes <= count; i += lanes) {
            load(left, a + i);
            load(right, b + i);
            sums[0] += left * right;
        }
        double sum = fold_lanes<Fold::sum>(sums[0]);
        for (; i < count; ++i) sum += a[i] * b[i];
        return sum;
    }
};

struct SubtractKernel {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(double* to, double factor, const double* from,
                                             Index count) {
        constexpr int lanes = lanes_in<double, Bytes>;
        Pack<double, lanes> before, part;
        Index i = 0;
        for (; i + lanes <= count; i += lanes) {
            load(before, to + i);
            load(part, from + i);
            store(to + i, before - factor * part);
        }
        for (; i < count; ++i) to[i] -= factor * from[i];
    }
};

/// A vector shorter than this does not repay the call of a wider kernel.
inline constexpr Index long_vector = 32;

inline double dot(const double* a, const double* b, Index count) {
    return count < long_vector ? DotKernel::run<16>(a, b, count)
                               : dispatch<DotKernel, 32>(a, b, count);
}

/// to -= factor × from.
inline void subtract_multiple(double* to, double factor, const double* from, Index count) {
    if (count < long_vector) return SubtractKernel::run<16>(to, factor, from, count);
    dispatch<SubtractKernel, 32>(to, factor, from, count);
}

/// a × b + c in each lane, rounded once.
template <class V>
[[OCKHAM_ALWAYS_INLINE]] inline void fused_multiply_add(V& result, const V& a, const V& b,
                                                        const V& c) {
    OCKHAM_UNROLL
    for (int l = 0; l < lane_count<V>; ++l) result[l] = std::fma(a[l], b[l], c[l]);
}

/// A `DoubleDouble` in each of four lanes.
struct DoubleDoublePack {
    Pack<double, 4> high = {};
    Pack<double, 4> low = {};

    /// Adds a × b, as a step of the compensated dot product Dot2 of Ogita, Rump and Oishi (2005).
    [[OCKHAM_ALWAYS_INLINE]] void add_product(const DoubleDoublePack& a,
                                              const DoubleDoublePack& b) {
        Pack<double, 4> product = {}, lost = {};
        fused_multiply_add(product, a.high, b.high, Pack<double, 4>{});
        fused_multiply_add(lost, a.high, b.high, -product);
        lost += a.high * b.low + a.low * b.high;
        add_exactly(high, lost, product);
        low += lost;
    }

    /// The sum of the lanes.
    [[OCKHAM_ALWAYS_INLINE]] DoubleDouble total() const {
        double sum = 0, error = fold_lanes<Fold::sum>(low);
        OCKHAM_UNROLL
        for (int l = 0; l < 4; ++l) add_exactly(sum, error, double{high[l]});
        return {sum, error};
    }
};

/// `dot` and `subtract_multiple` in `DoubleDouble`, four numbers at a time.
struct DoubleDoubleKernel {
    using Four = DoubleDoublePack;

    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static DoubleDouble run(const DoubleDouble* a, const DoubleDouble* b,
                                                     Index count) {
        Four left, right, sum;
        for (Index i = 0; i < count; i += 4) {
            read(left, a + i, count - i);
            read(right, b + i, count - i);
            sum.add_product(left, right);
        }
        return sum.total();
    }

    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(DoubleDouble* to, DoubleDouble factor,
                                             const DoubleDouble* from, Index count) {
        Four negated, part, sum;
        negated.high -= factor.high;
        negated.low -= factor.low;
        for (Index i = 0; i < count; i += 4) {
            read(sum, to + i, count - i);
            read(part, from + i, count - i);
            sum.add_product(negated, part);
            Pack<double, 4> low = {};
            add_exactly(sum.high, low, sum.low);
            if (count - i >= 4) {
                store(reinterpret_cast<double*>(to + i), OCKHAM_SHUFFLE(sum.high, low, 0, 4, 2, 6));
                store(reinterpret_cast<double*>(to + i + 2),
                      OCKHAM_SHUFFLE(sum.high, low, 1, 5, 3, 7));
                continue;
            }
            OCKHAM_UNROLL
            for (Index k = 0; k < 3; ++k) {
                if (i + k >= count) break;
                to[i + k].high = sum.high[k * 2 % 3];
                to[i + k].low = low[k * 2 % 3];
            }
        }
    }

private:
    /// Reads four numbers, or pads the last `count` with zeros. They land in the lanes 0, 2, 1, 3,
    /// which takes the cheapest shuffles.
    [[OCKHAM_ALWAYS_INLINE]] static void read(Four& to, const DoubleDouble* from, Index count) {
        if (count < 4) {
            const DoubleDouble a = from[0], b = count > 1 ? from[1] : 0,
                               c = count > 2 ? from[2] : 0;
            to.high = Pack<double, 4>{a.high, c.high, b.high, 0};
            to.low = Pack<double, 4>{a.low, c.low, b.low, 0};
            return;
        }
        Pack<double, 4> first, second;
        load(first, reinterpret_cast<const double*>(from));
        load(second, reinterpret_cast<const double*>(from + 2));
        to.high = OCKHAM_SHUFFLE(first, second, 0, 4, 2, 6);
        to.low = OCKHAM_SHUFFLE(first, second, 1, 5, 3, 7);
    }
};

inline DoubleDouble dot(const DoubleDouble* a, const DoubleDouble* b, Index count) {
    return dispatch<DoubleDoubleKernel, 32>(a, b, count);
}

inline void subtract_multiple(DoubleDouble* to, DoubleDouble factor, const DoubleDouble* from,
                              Index count) {
    dispatch<DoubleDoubleKernel, 32>(to, factor, from, count);
}

}  // namespace ockham::detail
