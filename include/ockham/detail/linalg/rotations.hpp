#pragma once

// Updates a least-squares fit with one more row, by Givens rotations (Gentleman, 1973).
//
// R is the upper triangular matrix with RᵀR = XᵀWX. Rotation j combines row j of R with the new row
// x so that x_j becomes 0. In the textbook form, each rotation needs a square root and a division
// from the one before. Here x is left unnormalised, α times its textbook value. Starting from α =
// 1, step j is
//
//     a   = x_j / R_jj
//     α'² = α² + a²
//     R_j ← (α / α') R_j + g_j x,    with the gain g_j = a / (α α')
//     x   ← x - a R_j,               with R_j as it was
//
// The recurrences for x and α² hold no root, so the roots and divisions of four steps are taken in
// one vector instruction each. Last, the slopes change by the solution Δ of R Δ = g e, where e is
// the new row's weighted residual under the old slopes.

#include <ockham/detail/linalg/rotated_fit.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

struct IncomingRow {
    const double* cells;
    const double* origin;  // subtracted from the cells
    double target;
    double root_weight;
    double decay;      // the root of the forgetting factor, which multiplies R first
    double precision;  // the machine epsilon of the type that the cells came in
};

/// Writes to `to` the fit `from` updated with one row, and returns whether it is finite. `scratch`
/// has room for two rows.
struct RotationKernel {
    using Four = Pack<double, 4>;

    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static bool run(const RotatedFit& from, const IncomingRow& given,
                                             double* scratch, RotatedFit& to) {
        const IncomingRow row = given;
        const Index width = from.slopes.size();
        double *const x = scratch, *const steps = scratch + width;
        Four predicted = {};
        for (Index j = 0; j < width; j += 4) {
            Four cells, origin, slopes, peaks;
            load(cells, row.cells + j);
            load(origin, row.origin + j);
            load(slopes, from.slopes.data() + j);
            load(peaks, from.peaks.data() + j);
            cells -= origin;
            predicted += cells * slopes;
            store(x + j, cells * row.root_weight);
            take_abs(cells);
            store(to.peaks.data() + j, OCKHAM_SELECT(peaks > cells, peaks, cells));
        }
        const double error = row.root_weight * (row.target - fold_lanes<Fold::sum>(predicted));
        double squared_length = 1;
        for (Index j = 0; j < width; j += 4) rotate(from, row, j, x, steps, squared_length, to);

        // Back substitution for R Δ = g e, four rows at a time. `steps` holds g, and is overwritten
        // by Δ. Since 0 × v is NaN unless v is finite, `probe` stays 0 just if all is.
        Four probe = {};
        for (Index j = width - 4; j >= 0; j -= 4) {
            const double* above = to.above.data() + j * width;
            Four sums[4] = {}, entries, change, pivots, slopes;
            for (Index k = width - 4; k > j; k -= 4) {
                load(change, steps + k);
                OCKHAM_UNROLL
                for (Index r = 0; r < 4; ++r) {
                    load(entries, above + r * width + k);
                    sums[r] += entries * change;
                }
            }
            sum_each(entries, sums[0], sums[1], sums[2], sums[3]);
            load(change, steps + j);
            load(pivots, to.diagonal.data() + j);
            const Four right_side = change * error - entries,
                       inverse = OCKHAM_SELECT(pivots > 0, 1 / pivots, Four{});
            double solved[4];
            OCKHAM_UNROLL
            for (Index r = 3; r >= 0; --r) {
                solved[r] = right_side[r];
                OCKHAM_UNROLL
                for (Index c = 3; c > r; --c) solved[r] -= above[r * width + j + c] * solved[c];
                solved[r] *= inverse[r];
            }
            change = Four{solved[0], solved[1], solved[2], solved[3]};
            store(steps + j, change);
            load(slopes, from.slopes.data() + j);
            store(to.slopes.data() + j, slopes + change);
            probe += (slopes + change) * 0 + pivots * 0;
        }
        return fold_lanes<Fold::sum>(probe) == 0;
    }

private:
    [[OCKHAM_ALWAYS_INLINE]] static void take_abs(Four& x) { x = OCKHAM_SELECT(x > -x, x, -x); }

    /// Steps j to j + 3: multiplies those rows of R by the decay, rotates `x` into them, and writes
    /// their gains g.
    [[OCKHAM_ALWAYS_INLINE]] static void rotate(const RotatedFit& from, const IncomingRow& row,
                                                Index j, double* x, double* all_gains,
                                                double& squared_length, RotatedFit& to) {
        const Index width = from.slopes.size();
        const double* before = from.above.data() + j * width;
        double* after = to.above.data() + j * width;
        Four cells, peaks, pivots;
        load(cells, row.cells + j);
        load(peaks, to.peaks.data() + j);
        load(pivots, from.diagonal.data() + j);
        take_abs(cells);
        // The rounding error of each cell. If x_j is within it after the earlier steps, the input
        // is collinear with earlier ones in this row, and a is taken as 0.
        const Four rounding = row.root_weight * (2 * row.precision * cells + 1e-10 * peaks);
        // A diagonal entry stops decaying at that size, or a constant input would drive it to
        // underflow.
        const Four decay = OCKHAM_SELECT(pivots > rounding, Four{} + row.decay, Four{} + 1);
        // A diagonal entry of 0 is replaced by one far below the rounding error, which gives the
        // same rotation and can be divided by.
        const Four decayed = pivots * decay,
                   least = 1e-20 * rounding + std::numeric_limits<double>::min();
        pivots = OCKHAM_SELECT(decayed > least, decayed, least);
        const Four inverse = 1 / pivots,
                   noise_squared = (rounding * inverse) * (rounding * inverse);

        // reduced[r] is x after r of the four steps, and squares[r] is α² then.
        double reduced[4][4], a[4], squares[5] = {squared_length};
        OCKHAM_UNROLL
        for (Index r = 0; r < 4; ++r) {
            OCKHAM_UNROLL
            for (Index c = r; c < 4; ++c) {
                reduced[r][c] =
                    r == 0 ? x[j + c]
                           : reduced[r - 1][c] -
                                 a[r - 1] * (decay[r - 1] * before[(r - 1) * width + j + c]);
            }
            a[r] = reduced[r][r] * inverse[r];
            if (a[r] * a[r] <= noise_squared[r] * squares[r]) [[unlikely]]
                a[r] = 0;
            squares[r + 1] = squares[r] + a[r] * a[r];
        }
        squared_length = squares[4];
        Four alpha = {squares[0], squares[1], squares[2], squares[3]};
        Four next_alpha = {squares[1], squares[2], squares[3], squares[4]};
        take_roots(alpha);
        take_roots(next_alpha);
        const Four ratios = {a[0], a[1], a[2], a[3]}, reciprocal = 1 / (alpha * next_alpha);
        const Four cosines = alpha * reciprocal * alpha * decay, gains = ratios * reciprocal,
                   multipliers = ratios * decay;
        store(to.diagonal.data() + j,
              OCKHAM_SELECT(ratios != 0, pivots * (next_alpha * reciprocal * next_alpha), decayed));
        store(all_gains + j, gains);

        OCKHAM_UNROLL
        for (Index r = 0; r < 3; ++r) {
            OCKHAM_UNROLL
            for (Index c = r + 1; c < 4; ++c)
                after[r * width + j + c] =
                    cosines[r] * before[r * width + j + c] + gains[r] * reduced[r][c];
        }
        for (Index k = j + 4; k < width; k += 4) {
            Four rest, entries;
            load(rest, x + k);
            OCKHAM_UNROLL
            for (Index r = 0; r < 4; ++r) {
                load(entries, before + r * width + k);
                store(after + r * width + k, cosines[r] * entries + gains[r] * rest);
                rest -= multipliers[r] * entries;
            }
            store(x + k, rest);
        }
    }
};

}  // namespace ockham::detail
