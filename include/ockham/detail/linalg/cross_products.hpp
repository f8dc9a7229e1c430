#pragma once

#include <ockham/detail/linalg/block.hpp>
#include <ockham/detail/simd/simd.hpp>

#include <optional>

namespace ockham::detail {

/// A row-major square matrix of `double` or `DoubleDouble`, which starts as zeros.
template <class Number>
class Square {
public:
    explicit Square(Index size = 0) : size_(size), cells_(size * size) {}

    Index size() const { return size_; }
    Number* operator[](Index row) { return cells_.data() + row * size_; }
    const Number* operator[](Index row) const { return cells_.data() + row * size_; }

private:
    Index size_;
    List<Number> cells_;
};

/// The Gram matrix Σ w z zᵀ of some rows, for z = [terms, target, 1] in a design's frame: the
/// sufficient statistics of a linear fit. Those of disjoint rows in the same frame add and
/// subtract.
template <class Number>
struct CrossProducts {
    CrossProducts() = default;
    explicit CrossProducts(Index term_count)
        : terms(term_count), sums(round_up(terms + 2, Block::strip)) {}

    Number weight() const { return sums[terms + 1][terms + 1]; }
    /// The weighted mean of z_j.
    Number mean(Index j) const { return sums[terms + 1][j] / weight(); }

    /// Adds the rows of `other`, or takes them out if `sign` is -1.
    void merge(const CrossProducts& other, int sign = 1) {
        rows += sign * other.rows;
        for (Index j = 0; j < terms + 2; ++j) {
            for (Index k = 0; k <= j; ++k)
                sums[j][k] += sign > 0 ? other.sums[j][k] : -other.sums[j][k];
        }
    }

    /// The lower triangle of Σ w z zᵀ for [terms, target]; if `centred`, of Σ w (z - z̄)(z - z̄)ᵀ.
    Square<Number> moments(bool centred) const {
        Square<Number> result(terms + 1);
        for (Index j = 0; j <= terms; ++j) {
            const Number shift = centred ? mean(j) : Number(0);
            for (Index k = 0; k <= j; ++k) result[j][k] = sums[j][k] - shift * sums[terms + 1][k];
        }
        return result;
    }

    Index terms = 0;
    Index rows = 0;
    /// Only the lower triangle of the first `terms + 2` rows has meaning.
    Square<Number> sums;
};

/// Adds Zᵀ Z to the lower triangle of `sums`, for the block Z.
struct GramKernel {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const double* block, Index count, Index width,
                                             double* sums, Index stride, ReadAhead ahead) {
        constexpr int lanes = lanes_in<double, Bytes>;
        constexpr Index panel = Index{3} * lanes;
        Index tiles = 0;
        for (Index k = 0; k < width; k += panel) tiles += divide_up(width, 4) - k / 4;
        const Index pace = ahead.bytes / (tiles * count);
        const char* soon = ahead.address;

        for (Index k = 0; k < width; k += panel) {
            const Index at[3] = {Block::offset(k), Block::offset(k + lanes),
                                 Block::offset(k + Index{2} * lanes)};
            for (Index j = k - k % 4; j < width; j += 4) {
                with_tile<lanes>(std::min(j + 4, width) - k, [&](auto kind) {
                    typename decltype(kind)::type tile;
                    const Index left = Block::offset(j);
                    const double* end = block + count * Block::strip;
                    for (const double* row = block; row != end; row += Block::strip, soon += pace) {
                        prefetch_to_l2(soon);
                        tile.add_product(row + left, 1, row, at);
                    }
                    tile.write(sums + j * stride + k, stride, sums + j * stride + k, stride);
                });
            }
        }
    }
};

/// The same in `DoubleDouble`, by the compensated dot product Dot2 of Ogita, Rump and Oishi (2005).
/// Each column of the block is `height` high parts and then as many low parts.
///
/// It cannot share `GramKernel`'s loop. One compensated product takes about ten operations and two
/// accumulators, so a tile of them would not fit the registers, and would save nothing: loads do
/// not limit it.
struct DoubleDoubleGramKernel {
    static constexpr Index height = 248;

    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const double* block, Index count, Index width,
                                             DoubleDouble* sums, Index stride) {
        constexpr int lanes = lanes_in<double, Bytes>;
        for (Index j = 0; j < width; ++j) {
            for (Index k = 0; k <= j; ++k) {
                const double *left = block + 2 * height * j, *right = block + 2 * height * k;
                Pack<double, lanes> a, a_low, b, b_low, product = {}, lost = {}, sum = {},
                                                        error = {};
                for (Index i = 0; i < count; i += lanes) {
                    load(a, left + i);
                    load(b, right + i);
                    load(a_low, left + height + i);
                    load(b_low, right + height + i);
                    unrolled<lanes>([&](int l) { product[l] = std::fma(a[l], b[l], 0.0); });
                    unrolled<lanes>([&](int l) { lost[l] = std::fma(a[l], b[l], -product[l]); });
                    lost += a * b_low + a_low * b;
                    add_exactly(sum, lost, product);
                    error += lost;
                }
                double high = 0, low = fold_lanes<Fold::sum>(error);
                unrolled<lanes>([&](int l) { add_exactly(high, low, double{sum[l]}); });
                sums[j * stride + k] += DoubleDouble(high, low);
            }
        }
    }
};

template <Real T>
void add_rows(CrossProducts<double>& products, const Design<T>& design, const RowSet& rows) {
    Block block(design.terms);
    for (Index begin = 0; begin < rows.size(); begin += Block::height) {
        const Index count = block.fill(design, rows, begin, true, !rows.listed());
        dispatch<GramKernel>(block.values(), count, design.terms + 2, products.sums[0],
                             products.sums.size(), ReadAhead(design, rows, begin));
    }
    products.rows += rows.size();
}

template <Real T>
void add_rows(CrossProducts<DoubleDouble>& products, const Design<T>& design, const RowSet& rows) {
    constexpr Index height = DoubleDoubleGramKernel::height;
    const Index terms = design.terms;
    List<double> block(2 * height * (terms + 2), 0.0);
    List<DoubleDouble> z(terms + 2);
    for (Index begin = 0; begin < rows.size(); begin += height) {
        const RowSet part = rows.part(begin, height);
        if (begin > 0 && part.size() < height) std::ranges::fill(block, 0.0);
        for (Index i = 0; i < part.size(); ++i) {
            const Index row = part[i];
            std::copy_n(design.x + row * terms, terms, z.data());
            if (design.exact_terms) design.exact_terms(row, z.data());
            z[terms] = design.y[row];
            z[terms + 1] = 1;
            for (Index j = 0; j <= terms; ++j) {
                z[j] -= design.frame.centre[j];
                z[j].high *= design.frame.scale[j];
                z[j].low *= design.frame.scale[j];
            }
            const double root = std::sqrt(design.weight(row));
            for (Index j = 0; j < terms + 2; ++j) {
                const DoubleDouble value = root == 1 ? z[j] : z[j] * root;
                block[2 * height * j + i] = value.high;
                block[2 * height * j + height + i] = value.low;
            }
        }
        dispatch<DoubleDoubleGramKernel, 32>(block.data(), part.size(), terms + 2, products.sums[0],
                                             products.sums.size());
    }
    products.rows += rows.size();
}

/// The cross products of `rows`, in one pass on threads. `DoubleDouble` ones take about ten times
/// the arithmetic of `double` ones.
template <class Number, Real T>
CrossProducts<Number> cross_products(const Design<T>& design, const RowSet& rows) {
    // Each task has its own matrix of sums, so it needs many more rows than columns to repay
    // clearing and adding that.
    const Index least = std::max(rows_per_chunk(design.terms), 24 * design.terms);
    const Index share = round_up(std::max(least, divide_up(rows.size(), 64)), Block::height);

    List<CrossProducts<Number>> parts(std::max<Index>(divide_up(rows.size(), share), 1));
    parallel_for(parts.size(), [&](Index s) {
        parts[s] = CrossProducts<Number>(design.terms);
        add_rows(parts[s], design, rows.part(s * share, share));
    });
    for (Index s = 1; s < parts.size(); ++s) parts[0].merge(parts[s]);
    return std::move(parts[0]);
}

}  // namespace ockham::detail
