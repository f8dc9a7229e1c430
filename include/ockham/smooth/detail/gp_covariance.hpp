#pragma once

// Distances and correlations between points. A set of points is a matrix with a column for each.

#include <ockham/detail/linalg/panel_matrix.hpp>
#include <ockham/smooth/detail/gp_prior.hpp>

#include <numbers>

namespace ockham::detail::kriging {

inline constexpr Index panel_width = PanelMatrix::width;

/// r² from `Rows` × `groups` points to the twelve of a panel, one row of the result for each.
/// Coordinate k of point i is `from[k × step + i]`. Differences are taken first, since
/// ‖a‖² + ‖b‖² − 2 aᵀb would lose the small distances on which interpolation depends.
template <int Rows>
struct SquaredDistances {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const Prior& prior, const double* from, Index step,
                                             Index groups, const double* panel, double* out) {
        constexpr Index lanes = lanes_in<double, Bytes>;
        using V = Pack<double, lanes>;
        const Index numeric = prior.numeric, size = prior.size();
        for (Index row = 0; row < Rows * groups; row += Rows) {
            for (Index col = 0; col < panel_width; col += 3 * lanes) {
                V sums[Rows][3], other;
                zero_each(sums);
                for (Index k = 0; k < numeric; ++k) {
                    OCKHAM_UNROLL
                    for (Index cell = 0; cell < Index{3} * Rows; ++cell) {
                        load(other, panel + k * panel_width + col + cell % 3 * lanes);
                        other -= from[k * step + row + cell / 3];
                        sums[cell / 3][cell % 3] += other * other;
                    }
                }
                for (Index k = numeric; k < size; ++k) {
                    const V apart = V{} + prior.axes[k].scale * prior.axes[k].scale;
                    OCKHAM_UNROLL
                    for (Index cell = 0; cell < Index{3} * Rows; ++cell) {
                        load(other, panel + k * panel_width + col + cell % 3 * lanes);
                        sums[cell / 3][cell % 3] +=
                            OCKHAM_SELECT(other != from[k * step + row + cell / 3], apart, V{});
                    }
                }
                OCKHAM_UNROLL
                for (Index cell = 0; cell < Index{3} * Rows; ++cell)
                    store(out + (row + cell / 3) * panel_width + col + cell % 3 * lanes,
                          sums[cell / 3][cell % 3]);
            }
        }
    }
};

/// The kernel k, and its slope dk / dr² if that is wanted, at a multiple of four values of r².
struct Correlations {
    using V = Pack<double, 4>;

    /// e⁻ˢ = 2ⁿ eˣ, for x = −s − n log 2 and Taylor's series to x¹³. What is too small to matter
    /// becomes 0, since products of it would be subnormal, and slow.
    [[OCKHAM_ALWAYS_INLINE]] static void decay(V& result, const V& s) {
        constexpr double rounder = 0x1.8p52;  // from here on, doubles are whole numbers
        V shifted = rounder - s * std::numbers::log2e;
        settle(shifted);
        V n = shifted - rounder;
        settle(n);
        V x = -s - n * 0x1.62e42feep-1;
        settle(x);
        x -= n * 0x1.a39ef35793c76p-33;
        const V x2 = x * x, x4 = x2 * x2;
        const V low = (x * (1. / 6) + 1. / 2) + x2 * (x * (1. / 120) + 1. / 24);
        const V middle = (x * (1. / 5040) + 1. / 720) + x2 * (x * (1. / 362880) + 1. / 40320);
        const V high =
            (x * (1. / 39916800) + 1. / 3628800) + x2 * (x * (1. / 6227020800) + 1. / 479001600);
        const V series = 1.0 + (x + x2 * (low + x4 * (middle + x4 * high)));
        const auto power = (OCKHAM_BITS_AS(shifted, Pack<std::uint64_t, 4>) + 1023) << 52;
        result = OCKHAM_SELECT(s < 60.0, series * OCKHAM_BITS_AS(power, V), V{});
    }

    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(GpKernel kernel, const double* squares, Index count,
                                             double* values, double* slopes) {
        constexpr double rates[] = {1, 3, 5, 0.5};
        const double rate = rates[static_cast<int>(kernel)];
        for (Index i = 0; i < count; i += 4) {
            V s, value, slope;
            load(s, squares + i);
            keep_min(s, V{} + 1e4);  // also where a distance overflowed
            s *= rate;
            if (kernel != GpKernel::squared_exponential) take_roots(s);
            decay(value, s);
            slope = value * -0.5;
            if (kernel == GpKernel::matern32) {
                slope *= 3.0;
                value *= 1.0 + s;
            } else if (kernel == GpKernel::matern52) {
                slope *= (1.0 + s) * (5. / 3);
                value *= 1.0 + s + s * s * (1. / 3);
            } else if (kernel == GpKernel::matern12 && slopes != nullptr) {
                slope = OCKHAM_SELECT(s > 1e-9, slope / s, V{});  // it has a cusp at 0
            }
            store(values + i, value);
            if (slopes != nullptr) store(slopes + i, slope);
        }
    }
};

/// Turns values of r² into correlations, in place.
inline void correlate(GpKernel kernel, double* cells, Index count, double* slopes = nullptr) {
    dispatch<Correlations, 32>(kernel, cells, count, cells, slopes);
}

/// Fills one panel of `out`, as far as it is stored, with r² from each of `rows` to each of `cols`.
inline void fill_distances(const Prior& prior, const PanelMatrix& rows, const PanelMatrix& cols,
                           Index panel, PanelMatrix& out) {
    for (Index i = 0; i < (out.upper() ? panel + 1 : out.row_blocks()); ++i)
        dispatch<SquaredDistances<3>, 32>(prior, rows.block(0, i), panel_width, panel_width / 3,
                                          cols.block(0, panel), out.block(i, panel));
}

/// Fills `out` with the correlations, from its panel `first` on.
inline void fill_correlations(const Prior& prior, const PanelMatrix& rows, const PanelMatrix& cols,
                              PanelMatrix& out, Index first = 0) {
    each_panel(first, out.panels(), out.row_blocks(), [&](Index panel) {
        fill_distances(prior, rows, cols, panel, out);
        correlate(prior.kernel, out.block(0, panel), out.block(0, panel + 1) - out.block(0, panel));
    });
}

/// r² from one point to those in some panels.
inline void fill_distances(const Prior& prior, const double* z, const PanelMatrix& points,
                           BlockRange panels, double* out) {
    for (Index panel = panels.begin; panel < panels.end; ++panel, out += panel_width)
        dispatch<SquaredDistances<1>, 32>(prior, z, 1, 1, points.block(0, panel), out);
}

}  // namespace ockham::detail::kriging
