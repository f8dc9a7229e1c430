#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

/// A dense matrix in panels of twelve columns, each of them contiguous and row-major. That is the
/// order in which matrix kernels read (Goto and van de Geijn, 2008), so nothing is ever repacked.
/// Rows and columns are padded to a multiple of twelve.
class PanelMatrix {
public:
    static constexpr Index width = 12;
    /// The cells of a block: twelve rows of a panel.
    static constexpr Index block_size = width * width;

    /// Takes a new shape, in the memory that it has if that is enough. The cells are undefined.
    void reshape(Index rows, Index cols) { reshape(rows, cols, false); }

    /// The same for a square of which only the blocks on and above the diagonal are stored.
    void reshape_upper(Index size) { reshape(size, size, true); }

    /// Takes a new shape, with every cell 0.
    void reset(Index rows, Index cols) {
        reshape(rows, cols);
        set_zero();
    }

    void set_zero() { std::fill_n(data(), stored(), 0.0); }

    Index rows() const { return rows_; }
    Index cols() const { return cols_; }
    Index row_blocks() const { return divide_up(rows_, width); }
    Index panels() const { return divide_up(cols_, width); }
    bool upper() const { return upper_; }
    /// The number of cells in memory, with the padding.
    Index stored() const { return offset(panels()); }

    double* data() { return cells_.data(); }
    const double* data() const { return cells_.data(); }
    double* block(Index row_block, Index panel) {
        return data() + offset(panel) + row_block * block_size;
    }
    const double* block(Index row_block, Index panel) const {
        return data() + offset(panel) + row_block * block_size;
    }
    /// The first cell of a column. Its next is `width` further on.
    double* column(Index j) { return block(0, j / width) + j % width; }
    const double* column(Index j) const { return block(0, j / width) + j % width; }
    double& operator()(Index i, Index j) { return column(j)[i * width]; }
    double operator()(Index i, Index j) const { return column(j)[i * width]; }

private:
    Index offset(Index panel) const {
        return (upper_ ? panel * (panel + 1) / 2 : panel * height_) * block_size;
    }

    void reshape(Index rows, Index cols, bool upper) {
        rows_ = rows;
        cols_ = cols;
        height_ = row_blocks();
        upper_ = upper;
        if (stored() <= capacity_) return;
        capacity_ = stored();
        cells_ = AlignedArray<double>();  // so that the two are never held at once
        cells_ = AlignedArray<double>(capacity_);
    }

    Index rows_ = 0;
    Index cols_ = 0;
    Index height_ = 0;
    bool upper_ = false;
    Index capacity_ = 0;
    AlignedArray<double> cells_;
};

/// block += sign × Aᵀ B, for `depth` rows of two panels. A tile is three rows by three vectors:
/// with a fourth row, Clang keeps a sum in memory, which halves the speed.
struct BlockProduct {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(double* block, double sign, const double* a,
                                             const double* b, Index depth) {
        constexpr Index lanes = lanes_in<double, Bytes>, width = PanelMatrix::width;
        for (Index row = 0; row < width; row += 3) {
            for (Index col = 0; col < width; col += 3 * lanes) {
                Pack<double, lanes> sums[3][3], right[3];
                zero_each(sums);
                for (Index k = 0; k < depth * width; k += width) {
                    OCKHAM_UNROLL
                    for (Index v = 0; v < 3; ++v) load(right[v], b + k + col + v * lanes);
                    OCKHAM_UNROLL
                    for (Index r = 0; r < 3; ++r) {
                        const double left = a[k + row + r];
                        OCKHAM_UNROLL
                        for (Index v = 0; v < 3; ++v) sums[r][v] += right[v] * left;
                    }
                }
                OCKHAM_UNROLL
                for (Index cell = 0; cell < 9; ++cell) {
                    double* to = block + (row + cell / 3) * width + col + cell % 3 * lanes;
                    load(right[0], to);
                    store(to, right[0] + sums[cell / 3][cell % 3] * sign);
                }
            }
        }
    }
};

/// The row blocks [begin, end) of a panel.
struct BlockRange {
    Index begin = 0;
    Index end = 0;
};

/// Adds sign × Aᵀ B to some blocks of one panel of C, summing over the row blocks `depth` of A and
/// B. The sum is taken in pieces, so that B's piece stays in the first-level cache.
inline void add_panel_product(PanelMatrix& c, Index panel, BlockRange blocks, double sign,
                              const PanelMatrix& a, const PanelMatrix& b, BlockRange depth) {
    constexpr Index piece = 11;
    for (Index k = depth.begin; k < depth.end; k += piece) {
        const Index rows = std::min(piece, depth.end - k) * PanelMatrix::width;
        for (Index i = blocks.begin; i < blocks.end; ++i)
            dispatch<BlockProduct, 32>(c.block(i, panel), sign, a.block(k, i), b.block(k, panel),
                                       rows);
    }
}

/// Calls `body(panel)` for each of [begin, end), on threads if `row_blocks` are enough to pay.
template <std::invocable<Index> Body>
void each_panel(Index begin, Index end, Index row_blocks, const Body& body) {
    parallel_chunks(end - begin, row_blocks < 32 ? std::max<Index>(end - begin, 1) : 1,
                    [&](Index first, Index last) {
                        for (Index panel = first; panel < last; ++panel) body(begin + panel);
                    });
}

/// C += Aᵀ B, as far as C is stored. Padded rows must be 0 in A or B, and finite in both. If B is
/// `triangular`, its blocks above the diagonal are taken for 0.
inline void add_product(PanelMatrix& c, const PanelMatrix& a, const PanelMatrix& b,
                        bool triangular = false) {
    each_panel(0, c.panels(), a.row_blocks(), [&](Index panel) {
        add_panel_product(c, panel, {0, c.upper() ? panel + 1 : c.row_blocks()}, 1, a, b,
                          {triangular ? panel : 0, a.row_blocks()});
    });
}

/// aᵀ b, in four sums that do not wait for each other.
inline double dot_product(const double* a, const double* b, Index count) {
    double sums[4] = {};
    Index i = 0;
    for (; i + 4 <= count; i += 4) {
        OCKHAM_UNROLL
        for (Index k = 0; k < 4; ++k) sums[k] += a[i + k] * b[i + k];
    }
    for (; i < count; ++i) sums[0] += a[i] * b[i];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/// The squared norm of each column, over the rows that are not padding.
inline List<double> column_squares(const PanelMatrix& matrix) {
    constexpr Index width = PanelMatrix::width;
    List<double> squares(matrix.panels() * width, 0.0);
    for (Index panel = 0; panel < matrix.panels(); ++panel) {
        const double* cells = matrix.block(0, panel);
        double sums[width] = {};
        for (Index i = 0; i < matrix.rows(); ++i, cells += width) {
            OCKHAM_UNROLL
            for (Index j = 0; j < width; ++j) sums[j] += cells[j] * cells[j];
        }
        std::copy_n(sums, width, &squares[panel * width]);
    }
    squares.resize(matrix.cols());
    return squares;
}

}  // namespace ockham::detail
