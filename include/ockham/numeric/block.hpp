#pragma once

#include <ockham/core/simd.hpp>
#include <ockham/numeric/design.hpp>

namespace ockham::detail {

/// A few rows of [terms, target, 1] in a design's frame, kept in the cache for the matrix kernels.
/// Columns lie in strips of one cache line a row, so that a kernel reads each strip in order.
class Block {
public:
    /// Not a power of two, which would put all strips in the same cache sets.
    static constexpr Index height = 120;
    static constexpr Index strip = 8;

    /// Where a column's first value is. Its next is `strip` further on.
    static constexpr Index offset(Index column) {
        return (column & -strip) * height + (column & (strip - 1));
    }

    explicit Block(Index terms) : storage_(round_up(terms + 2, strip) * height + strip, 0.0) {}

    double* values() {
        const auto skip = -reinterpret_cast<std::uintptr_t>(storage_.data()) % 64;
        return storage_.data() + skip / sizeof(double);
    }

    /// Loads the rows from position `begin`, each times the root of its weight if `weighted`, and
    /// returns how many there were.
    template <Real T>
    Index fill(const Design<T>& design, const RowSet& rows, Index begin, bool weighted) {
        const Index count = std::min(height, rows.size() - begin);
        dispatch<Fill, 32>(design, rows.part(begin, rows.size()), count,
                           weighted ? design.weights : nullptr, values());
        return count;
    }

private:
    struct Fill {
        template <int Bytes, Real T>
        [[gnu::always_inline]] static void run(const Design<T>& design, RowSet rows, Index count,
                                               const T* weights, double* block) {
            constexpr int lanes = lanes_in<double, Bytes>;
            constexpr Index lead = 12, line = 64 / sizeof(T);
            const Index terms = design.terms, whole = terms - terms % lanes;
            const T *x = design.x, *y = design.y;
            const double *centre = design.frame.centre.data(), *scale = design.frame.scale.data();
            const Index target = offset(terms), constant = offset(terms + 1);
            for (Index i = 0; i < count; ++i, block += strip) {
                if (rows.listed() && i + lead < rows.size()) {
                    const T* soon = x + rows[i + lead] * terms;
                    for (Index j = 0; j < terms; j += line) __builtin_prefetch(soon + j);
                    __builtin_prefetch(soon + terms);
                    __builtin_prefetch(y + rows[i + lead]);
                }
                const Index row = rows[i];
                const T* cells = x + row * terms;
                const double root = weights != nullptr ? std::sqrt(double{weights[row]}) : 1;
                for (Index j = 0; j < whole; j += lanes) {
                    Pack<double, lanes> value, shift, factor;
                    load(value, cells + j);
                    load(shift, centre + j);
                    load(factor, scale + j);
                    store(block + offset(j), (value - shift) * factor * root);
                }
                for (Index j = whole; j < terms; ++j) {
                    block[offset(j)] = (cells[j] - centre[j]) * scale[j] * root;
                }
                block[target] = (y[row] - centre[terms]) * scale[terms] * root;
                block[constant] = root;
            }
        }
    };

    List<double> storage_;
};

/// The register tile of a matrix product: 4 rows of `Vectors` vectors. With 3 vectors, twelve
/// multiply-adds share seven loads and fill AVX2's sixteen registers.
template <int Lanes, int Vectors>
struct Tile {
    static constexpr int rows = 4;
    Pack<double, Lanes> sums[rows][Vectors] = {};

    /// Adds the outer product of the scalars `left[r × step]` and the vectors at `right + at[v]`.
    [[gnu::always_inline]] void add_product(const double* left, Index step, const double* right,
                                            const Index (&at)[3]) {
        Pack<double, Lanes> vectors[Vectors];
        unrolled<Vectors>([&](auto v) { load(vectors[v], right + at[v]); });
        unrolled<rows>([&](auto r) {
            const double scalar = left[r * step];
            unrolled<Vectors>([&](auto v) { sums[r][v] += vectors[v] * scalar; });
        });
    }

    /// Writes `to = from + sums`, for row-major matrices with the given strides.
    [[gnu::always_inline]] void write(double* to, Index to_stride, const double* from,
                                      Index from_stride) const {
        unrolled<rows * Vectors>([&](auto cell) {
            constexpr Index r = cell / Vectors, v = cell % Vectors;
            Pack<double, Lanes> before;
            load(before, from + r * from_stride + v * Lanes);
            store(to + r * to_stride + v * Lanes, before + sums[r][v]);
        });
    }
};

/// Calls `body` with an empty tile that covers `columns`, or as many of them as a tile can.
template <int Lanes, class Body>
[[gnu::always_inline]] inline void with_tile(Index columns, Body&& body) {
    if (columns > Index{2} * Lanes) {
        body(std::type_identity<Tile<Lanes, 3>>{});
    } else if (columns > Lanes) {
        body(std::type_identity<Tile<Lanes, 2>>{});
    } else {
        body(std::type_identity<Tile<Lanes, 1>>{});
    }
}

/// Asks for the memory of the next block of rows a little at a time, so that it arrives while a
/// kernel computes on this one. Listed rows are fetched by `Block::fill` instead.
struct ReadAhead {
    template <Real T>
    ReadAhead(const Design<T>& design, const RowSet& rows, Index begin)
        : address(reinterpret_cast<const char*>(design.x)) {
        if (rows.listed() || begin + 2 * Block::height > rows.size()) return;
        address =
            reinterpret_cast<const char*>(design.x + rows[begin + Block::height] * design.terms);
        bytes = Block::height * design.terms * Index{sizeof(T)};
    }

    const char* address;
    Index bytes = 0;
};

}  // namespace ockham::detail
