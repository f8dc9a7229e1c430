#pragma once

// The factorisation A = Uᵀ U of a large positive definite matrix, and what follows from it. Nearly
// all of the work is in `BlockProduct`.

#include <ockham/detail/linalg/panel_matrix.hpp>

namespace ockham::detail {

/// block = U⁻ᵀ block for a diagonal block U, by forward substitution. If it `Factors`, the block
/// is U itself, and each pivot's root is taken on the way. Returns whether all were positive.
template <bool Factors>
struct BlockSubstitution {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static bool run(double* block, const double* upper) {
        constexpr Index lanes = lanes_in<double, Bytes>, width = PanelMatrix::width;
        constexpr Index vectors = width / lanes;
        for (Index i = 0; i < width; ++i) {
            double* cells = block + i * width;
            Pack<double, lanes> row[vectors], earlier;
            OCKHAM_UNROLL
            for (Index v = 0; v < vectors; ++v) load(row[v], cells + v * lanes);
            for (Index k = 0; k < i; ++k) {
                const double factor = upper[k * width + i];
                OCKHAM_UNROLL
                for (Index v = 0; v < vectors; ++v) {
                    load(earlier, block + k * width + v * lanes);
                    row[v] -= earlier * factor;
                }
            }
            if constexpr (Factors) {
                OCKHAM_UNROLL
                for (Index v = 0; v < vectors; ++v) store(cells + v * lanes, row[v]);
                if (!(cells[i] > 0)) return false;
            }
            const double reciprocal = 1 / (Factors ? std::sqrt(cells[i]) : upper[i * width + i]);
            OCKHAM_UNROLL
            for (Index v = 0; v < vectors; ++v) store(cells + v * lanes, row[v] * reciprocal);
            if constexpr (Factors) std::fill_n(cells, i, 0.0);
        }
        return true;
    }
};

/// Row blocks are solved this many at a time, so that their panels of U stay in the cache.
inline constexpr Index blocks_at_once = 8;

/// Solves Uᵀ X = B for some blocks of one panel, in place, given those above them. Blocks before
/// `first` are 0.
inline void substitute(const PanelMatrix& upper, PanelMatrix& x, Index panel, BlockRange blocks,
                       Index first = 0) {
    blocks.begin = std::max(blocks.begin, first);
    add_panel_product(x, panel, blocks, -1, upper, x, {first, blocks.begin});
    for (Index i = blocks.begin; i < blocks.end; ++i) {
        add_panel_product(x, panel, {i, i + 1}, -1, upper, x, {blocks.begin, i});
        dispatch<BlockSubstitution<false>, 32>(x.block(i, panel), upper.block(i, i));
    }
}

/// Replaces the upper triangle of A by U, and its padding by the identity's. Returns false if A is
/// not positive definite to rounding. The first `done` panels are those of U already.
inline bool factor_cholesky(PanelMatrix& a, Index done = 0) {
    const Index panels = a.panels(), padded = panels * PanelMatrix::width;
    for (Index j = a.cols(); j < padded; ++j) {
        for (Index i = 0; i < padded; ++i) a(i, j) = i == j ? 1 : 0;
        for (Index i = padded - PanelMatrix::width; i < j; ++i) a(j, i) = 0;
    }
    each_panel(done, panels, done, [&](Index j) { substitute(a, a, j, {0, done}); });
    for (Index begin = done; begin < panels; begin += blocks_at_once) {
        const Index end = std::min(panels, begin + blocks_at_once);
        for (Index j = begin; j < end; ++j) {
            substitute(a, a, j, {begin, j});
            add_panel_product(a, j, {j, j + 1}, -1, a, a, {0, j});
            if (!dispatch<BlockSubstitution<true>, 32>(a.block(j, j), a.block(j, j))) return false;
        }
        each_panel(end, panels, panels, [&](Index j) { substitute(a, a, j, {begin, end}); });
    }
    return true;
}

/// X = U⁻ᵀ X. If X is `triangular`, its blocks above the diagonal are 0.
inline void solve_transposed(const PanelMatrix& upper, PanelMatrix& x, bool triangular = false) {
    for (Index begin = 0; begin < upper.panels(); begin += blocks_at_once) {
        const Index end = std::min(upper.panels(), begin + blocks_at_once);
        each_panel(0, triangular ? end : x.panels(), upper.panels(),
                   [&](Index j) { substitute(upper, x, j, {begin, end}, triangular ? j : 0); });
    }
}

/// x = U⁻ᵀ x.
inline void solve_transposed(const PanelMatrix& upper, List<double>& x) {
    PanelMatrix column;
    column.reset(x.size(), 1);
    for (Index i = 0; i < x.size(); ++i) column(i, 0) = x[i];
    solve_transposed(upper, column);
    for (Index i = 0; i < x.size(); ++i) x[i] = column(i, 0);
}

/// x = U⁻¹ x, by back substitution.
inline void solve_upper(const PanelMatrix& upper, List<double>& x) {
    constexpr Index width = PanelMatrix::width;
    x.resize(upper.panels() * width);
    for (Index panel = upper.panels() - 1; panel >= 0; --panel) {
        const double* diagonal = upper.block(panel, panel);
        double* solved = &x[panel * width];
        for (Index i = width - 1; i >= 0; --i) {
            for (Index j = i + 1; j < width; ++j) solved[i] -= diagonal[i * width + j] * solved[j];
            solved[i] /= diagonal[i * width + i];
        }
        const double* row = upper.block(0, panel);
        for (Index i = 0; i < panel * width; ++i, row += width) {
            double sum = 0;
            OCKHAM_UNROLL
            for (Index j = 0; j < width; ++j) sum += row[j] * solved[j];
            x[i] -= sum;
        }
    }
    x.resize(upper.cols());
}

/// A⁻¹ b.
inline List<double> solve_cholesky(const PanelMatrix& upper, List<double> b) {
    solve_transposed(upper, b);
    solve_upper(upper, b);
    return b;
}

/// Sets `lower` to U⁻ᵀ, so that A⁻¹ = lowerᵀ lower.
inline void invert_transposed(const PanelMatrix& upper, PanelMatrix& lower) {
    lower.reset(upper.cols(), upper.cols());
    for (Index i = 0; i < upper.cols(); ++i) lower(i, i) = 1;
    solve_transposed(upper, lower, true);
}

/// The last `count` entries of the diagonal of A⁻¹, for which the last rows of U are enough.
inline List<double> inverse_diagonal(const PanelMatrix& upper, Index count) {
    const Index skipped = (upper.cols() - count) / PanelMatrix::width;
    PanelMatrix corner, lower;
    if (skipped > 0) {
        corner.reshape_upper(upper.cols() - skipped * PanelMatrix::width);
        for (Index j = 0; j < corner.panels(); ++j)
            std::copy_n(upper.block(skipped, skipped + j), (j + 1) * PanelMatrix::block_size,
                        corner.block(0, j));
    }
    invert_transposed(skipped > 0 ? corner : upper, lower);
    const List<double> squares = column_squares(lower);
    return {squares.end() - count, squares.end()};
}

/// log det A.
inline double log_determinant(const PanelMatrix& upper) {
    double sum = 0;
    for (Index i = 0; i < upper.cols(); ++i) sum += std::log(upper(i, i));
    return 2 * sum;
}

}  // namespace ockham::detail
