#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/detail/thin_qr.hpp>

#include <bit>
#include <complex>
#include <numbers>

namespace ockham::detail::symbolic::curve {

inline constexpr double full_turn = 2 * std::numbers::pi;

/// The discrete Fourier transform of a power of 2 of values, in place and in bit-reversed order
/// (Gentleman and Sande, 1966).
inline void scrambled_fourier_transform(List<std::complex<double>>& values) {
    for (Index half = values.size() / 2; half >= 1; half /= 2) {
        const auto turn = std::polar(1.0, -std::numbers::pi / static_cast<double>(half));
        for (Index first = 0; first < values.size(); first += 2 * half) {
            std::complex<double> twiddle = 1;
            for (Index i = first; i < first + half; ++i, twiddle *= turn) {
                const std::complex<double> difference = values[i] - values[i + half];
                values[i] += values[i + half];
                values[i + half] = difference * twiddle;
            }
        }
    }
}

/// The least distance between two of `points` that differ; infinite if none do.
inline double least_gap(Vector points) {
    sort_ascending(points);
    const double rounding = 1e-9 * (points[points.size() - 1] - points[0]);
    double least = infinity;
    for (Index i = 1; i < points.size(); ++i) {
        const double gap = points[i] - points[i - 1];
        if (gap > rounding) least = std::min(least, gap);
    }
    return least;
}

/// Angular frequencies at which values at uneven times oscillate.
struct Periodogram {
    /// One cycle over the whole span of the times; 0 if they have none.
    double lowest = 0;
    /// Nyquist's frequency, or for uneven times a few times that of as many even ones.
    double highest = 0;
    /// The strongest local maxima of |Σ v e^(iωt)|², strongest first.
    List<double> peaks = {};
    /// The cells of the grid that it took.
    Index cells = 0;
};

/// Spreads the values on an even grid, so that one transform gives every frequency (Press and
/// Rybicki, 1989). They are a sample of `population` values, which may hold faster cycles.
inline Periodogram periodogram(const Vector& times, const Vector& values, Index population) {
    const double start = times.minCoeff(), span = times.maxCoeff() - start;
    if (!times.allFinite() || !std::isnormal(span)) return {};
    const auto n = static_cast<double>(times.size());
    const double cycles =
        std::min({span / (2 * least_gap(times)), 8 * n,
                  std::clamp(static_cast<double>(population) / 2, 1024.0, 65536.0)});
    // Four cells to the shortest cycle, and four frequencies to the width of a peak.
    constexpr double oversampling = 4;
    const auto cells = std::bit_ceil(static_cast<std::size_t>(4 * oversampling * cycles));
    List<std::complex<double>> grid(static_cast<Index>(cells));
    for (Index i = 0; i < times.size(); ++i) {
        const double place = (times[i] - start) / span * static_cast<double>(cells) / oversampling;
        const double beyond = place - std::floor(place);
        grid[static_cast<Index>(place)] += (1 - beyond) * values[i];
        grid[static_cast<Index>(place) + 1] += beyond * values[i];
    }
    scrambled_fourier_transform(grid);
    List<double> power(static_cast<Index>(oversampling * cycles) + 1);
    for (Index k = 0, reversed = 0; k < power.size(); ++k) {
        power[k] = std::norm(grid[reversed]);
        for (Index bit = grid.size() / 2; ((reversed ^= bit) & bit) == 0;) bit /= 2;
    }

    List<Index> maxima;
    for (Index k = 1; k + 1 < power.size(); ++k) {
        if (power[k] > power[k - 1] && power[k] >= power[k + 1]) maxima.push_back(k);
    }
    sort_by(maxima, [&](Index k) { return -power[k]; });
    Periodogram result{full_turn / span, cycles * full_turn / span, {}, grid.size()};
    for (Index k = 0; k < std::min<Index>(maxima.size(), 32); ++k)
        result.peaks.push_back(static_cast<double>(maxima[k]) / oversampling * result.lowest);
    return result;
}

}  // namespace ockham::detail::symbolic::curve
