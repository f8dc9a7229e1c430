#pragma once

// One row's update of a least-squares fit, by Givens rotations into the triangular root R of the
// cross products (Gentleman, 1973).
//
// Taken in turn, each rotation waits for a root and a division in the one before. But the row need
// not be normalised on the way: with a = x_j / R_jj, it loses a × row j of R, and its length grows
// as α_j² = α_(j-1)² + a². Rotation j then has the cosine α_(j-1) / α_j and the sine a / α_j, so
// the roots and divisions of four rotations are taken at once, and nothing waits for them.

#include <ockham/core/simd.hpp>

namespace ockham::detail {

/// A fit to the rows so far. All is padded with zeros to a multiple of four inputs.
struct RotatedFit {
    explicit RotatedFit(Index width)
        : above(RowMatrix<double>::Zero(width, width)),
          diagonal(Eigen::VectorXd::Zero(width)),
          slopes(diagonal),
          peaks(diagonal) {}

    RowMatrix<double> above;  // R, without its diagonal
    Eigen::VectorXd diagonal;
    Eigen::VectorXd slopes;
    Eigen::VectorXd peaks;  // each input's largest distance from the origin
};

struct IncomingRow {
    const double* cells;
    const double* origin;
    double target;
    double root_weight;
    double decay;      // what R is multiplied by first
    double precision;  // of the cells
};

/// Writes the fit `to` that follows `from` and one more row, and returns whether it is finite.
/// `scratch` has room for two rows.
struct RotationKernel {
    using Four = Pack<double, 4>;

    template <int Bytes>
    [[gnu::always_inline]] static bool run(const RotatedFit& from, const IncomingRow& given,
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
            store(to.peaks.data() + j, peaks > cells ? peaks : cells);
        }
        const double error = row.root_weight * (row.target - fold_lanes<Fold::sum>(predicted));
        double squared_length = 1;
        for (Index j = 0; j < width; j += 4) rotate(from, row, j, x, steps, squared_length, to);

        // The slopes solved the old system exactly, so R × their change = the rotated error.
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
            const Four left = change * error - entries, inverse = pivots > 0 ? 1 / pivots : Four{};
            double solved[4];
            OCKHAM_UNROLL
            for (Index r = 3; r >= 0; --r) {
                solved[r] = left[r];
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
    [[gnu::always_inline]] static void take_abs(Four& x) { x = x > -x ? x : -x; }

    /// Ages rows j to j + 3 of R and rotates `x` into them. `shares` gets what each takes of it.
    [[gnu::always_inline]] static void rotate(const RotatedFit& from, const IncomingRow& row,
                                              Index j, double* x, double* shares,
                                              double& squared_length, RotatedFit& to) {
        const Index width = from.slopes.size();
        const double* before = from.above.data() + j * width;
        double* after = to.above.data() + j * width;
        Four cells, peaks, pivots;
        load(cells, row.cells + j);
        load(peaks, to.peaks.data() + j);
        load(pivots, from.diagonal.data() + j);
        take_abs(cells);
        // What the earlier inputs leave of one is news only if it is more than rounding.
        const Four rounding = row.root_weight * (2 * row.precision * cells + 1e-10 * peaks);
        // Forgetting stops at that level too, so a steady input never drives R to underflow.
        const Four decay = pivots > rounding ? Four{} + row.decay : Four{} + 1;
        // A pivot far below it does the work of 0, and can be divided by.
        const Four aged = pivots * decay,
                   least = 1e-20 * rounding + std::numeric_limits<double>::min();
        pivots = aged > least ? aged : least;
        const Four inverse = 1 / pivots, doubt = (rounding * inverse) * (rounding * inverse);

        double left[4][4], a[4], squares[5] = {squared_length};
        OCKHAM_UNROLL
        for (Index r = 0; r < 4; ++r) {
            OCKHAM_UNROLL
            for (Index c = r; c < 4; ++c) {
                left[r][c] = r == 0 ? x[j + c]
                                    : left[r - 1][c] - a[r - 1] * (decay[r - 1] *
                                                                   before[(r - 1) * width + j + c]);
            }
            a[r] = left[r][r] * inverse[r];
            if (a[r] * a[r] <= doubt[r] * squares[r]) [[unlikely]]
                a[r] = 0;
            squares[r + 1] = squares[r] + a[r] * a[r];
        }
        squared_length = squares[4];
        Four earlier = {squares[0], squares[1], squares[2], squares[3]};
        Four later = {squares[1], squares[2], squares[3], squares[4]};
        take_roots(earlier);
        take_roots(later);
        const Four ratios = {a[0], a[1], a[2], a[3]}, both = 1 / (earlier * later);
        const Four kept = earlier * both * earlier * decay, taken = ratios * both,
                   lost = ratios * decay;
        store(to.diagonal.data() + j, ratios != 0 ? pivots * (later * both * later) : aged);
        store(shares + j, taken);

        OCKHAM_UNROLL
        for (Index r = 0; r < 3; ++r) {
            OCKHAM_UNROLL
            for (Index c = r + 1; c < 4; ++c)
                after[r * width + j + c] =
                    kept[r] * before[r * width + j + c] + taken[r] * left[r][c];
        }
        for (Index k = j + 4; k < width; k += 4) {
            Four rest, entries;
            load(rest, x + k);
            OCKHAM_UNROLL
            for (Index r = 0; r < 4; ++r) {
                load(entries, before + r * width + k);
                store(after + r * width + k, kept[r] * entries + taken[r] * rest);
                rest -= lost[r] * entries;
            }
            store(x + k, rest);
        }
    }
};

}  // namespace ockham::detail
