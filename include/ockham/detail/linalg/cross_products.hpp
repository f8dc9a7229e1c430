#pragma once

#include <ockham/detail/linalg/block.hpp>
#include <ockham/detail/linalg/square.hpp>
#include <ockham/detail/linalg/vector_sums.hpp>

#include <bit>
#include <optional>

namespace ockham::detail {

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

    /// For a sparse indicator: its level's share of the weight, and whether no row has that level.
    double share(Index j, const Frame& frame) const {
        return frame.centre[j] + static_cast<double>(mean(j));
    }
    bool lacks_level(Index j, const Frame& frame) const {
        return frame.centre[j] == 0 && static_cast<double>(sums[j][j]) == 0;
    }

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

/// The same in `DoubleDouble`. Each column of the block is `height` high parts and then as many low
/// parts.
///
/// Each lane's sum for columns a and b starts from a power of two above 2 ‖a‖ ‖b‖. By the
/// Cauchy-Schwarz inequality it stays within half of that bias, so the difference of two successive
/// sums is exact, and one more fused multiply-add gives the rounding error of the step. That takes
/// half the operations of a general compensated sum.
struct DoubleDoubleGramKernel {
    static constexpr Index height = 248;

    /// `block` and the scratch space `norms` are padded with zeros to a multiple of four columns.
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const double* block, double* norms, Index count,
                                             Index width, DoubleDouble* sums, Index stride) {
        constexpr int lanes = lanes_in<double, Bytes>;
        for (Index j = 0; j < width; ++j) {
            Pack<double, lanes> cells, squares = {};
            for (Index i = 0; i < count; i += lanes) {
                load(cells, block + 2 * height * j + i);
                squares += cells * cells;
            }
            norms[j] = std::sqrt(fold_lanes<Fold::max>(squares));
        }
        for (Index k = 0; k < width; k += 4) {
            for (Index j = k; j < width; ++j) {
                const double *left = block + 2 * height * j, *right = block + 2 * height * k;
                Pack<double, lanes> high[4], low[4], a, a_low, b, b_low, next = {}, lost = {};
                double bias[4];
                OCKHAM_UNROLL
                for (Index v = 0; v < 4; ++v) {
                    bias[v] = power_of_two_below(4.01 * norms[j] * norms[k + v]);
                    low[v] = Pack<double, lanes>{};
                    high[v] = low[v] + bias[v];
                }
                for (Index i = 0; i < count; i += lanes) {
                    load(a, left + i);
                    load(a_low, left + height + i);
                    OCKHAM_UNROLL
                    for (Index v = 0; v < 4; ++v) {
                        load(b, right + 2 * height * v + i);
                        load(b_low, right + 2 * height * v + height + i);
                        fused_multiply_add(next, a, b, high[v]);
                        fused_multiply_add(lost, a, b, high[v] - next);
                        low[v] += lost + a * b_low + a_low * b;
                        high[v] = next;
                    }
                }
                OCKHAM_UNROLL
                for (Index v = 0; v < 4; ++v) {
                    high[v] -= bias[v];
                    settle(high[v]);
                    // The sum of two lanes is exact, but that of four may not be.
                    Pack<double, lanes / 2> first, second;
                    split_lanes(first, second, high[v]);
                    double sum = fold_lanes<Fold::sum>(first),
                           error = fold_lanes<Fold::sum>(low[v]);
                    add_exactly(sum, error, fold_lanes<Fold::sum>(second));
                    sums[j * stride + k + v] += DoubleDouble(sum, error);
                }
            }
        }
    }

    [[OCKHAM_ALWAYS_INLINE]] static double power_of_two_below(double value) {
        return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) >> 52 << 52);
    }
};

template <Real T>
void add_numeric_rows(CrossProducts<double>& products, const Design<T>& design,
                      const RowSet& rows) {
    Block block(design.terms);
    for (Index begin = 0; begin < rows.size(); begin += Block::height) {
        const Index count = block.fill(design, rows, begin, true, !rows.listed());
        dispatch<GramKernel>(block.values(), count, design.terms + 2, products.sums[0],
                             products.sums.size(), ReadAhead(design, rows, begin));
    }
    products.rows += rows.size();
}

template <Real T>
void add_numeric_rows(CrossProducts<DoubleDouble>& products, const Design<T>& design,
                      const RowSet& rows) {
    constexpr Index height = DoubleDoubleGramKernel::height;
    const Index terms = design.terms;
    List<double> block(2 * height * round_up(terms + 2, 4)), norms(round_up(terms + 2, 4));
    List<DoubleDouble> z(terms + 2);
    for (Index begin = 0; begin < rows.size(); begin += height) {
        const RowSet part = rows.part(begin, height);
        if (begin > 0 && part.size() < height) std::ranges::fill(block, 0.0);
        for (Index i = 0; i < part.size(); ++i) {
            const Index row = part[i];
            design.read_framed(row, z.data());
            const double root = std::sqrt(design.weight(row));
            for (Index j = 0; j < terms + 2; ++j) {
                const DoubleDouble value = root == 1 ? z[j] : z[j] * root;
                block[2 * height * j + i] = value.high;
                block[2 * height * j + height + i] = value.low;
            }
        }
        dispatch<DoubleDoubleGramKernel, 32>(block.data(), norms.data(), part.size(), terms + 2,
                                             products.sums[0], products.sums.size());
    }
    products.rows += rows.size();
}

/// Adds rows. An indicator's products are sums over the few rows where it is not 0, so a row costs
/// what its columns do, however many levels they have.
template <class Number, Real T>
void add_rows(CrossProducts<Number>& products, const Design<T>& design, const RowSet& rows) {
    if (design.indicators == nullptr) return add_numeric_rows(products, design, rows);
    const Indicators& indicators = *design.indicators;
    const Design<T> numeric = design.numeric_part();
    CrossProducts<Number> among_numeric(numeric.terms);
    add_numeric_rows(among_numeric, numeric, rows);

    const Index width = numeric.terms + 2;
    List<Number> z(width), with_numeric(design.terms * width);
    for (Index i = 0; i < rows.size(); ++i) {
        const std::span<const std::int32_t> nonzeros = indicators.of(rows[i]);
        if (nonzeros.empty()) continue;
        numeric.read_framed(rows[i], z.data());
        const double root = std::sqrt(design.weight(rows[i]));
        const Number weight = Number(root) * root;  // as the numeric terms have it
        for (const Index j : nonzeros) {
            const Number own = scaled_exactly(weight, indicators.values[j]);
            subtract_multiple(&with_numeric[j * width], -own, z.data(), width);
            Number* sums = products.sums[j];
            for (const std::int32_t* k = nonzeros.data(); *k < j; ++k)
                sums[*k] += scaled_exactly(own, indicators.values[*k]);
            sums[j] += weight;
        }
    }

    for (Index a = 0; a < width; ++a) {
        const auto term = [&](Index k) {
            return k < numeric.terms ? indicators.numeric[k] : design.terms + k - numeric.terms;
        };
        for (Index b = 0; b <= a; ++b) products.sums[term(a)][term(b)] += among_numeric.sums[a][b];
        for (Index j = 0; j < design.terms; ++j)
            products.sums[std::max(j, term(a))][std::min(j, term(a))] +=
                with_numeric[j * width + a];
    }
    products.rows += rows.size();
}

/// The cross products of `rows`, in one pass on threads. `DoubleDouble` ones take about five times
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
