#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/linalg/design.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

/// A block of rows of Z = √w [terms, target, 1] in a design's frame, small enough to stay in the
/// cache. It is packed for the matrix kernels (Goto and van de Geijn, 2008): columns are grouped in
/// strips of eight, one cache line a row, and each strip is contiguous.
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
        const auto skip = -reinterpret_cast<std::uintptr_t>(storage_.data()) % 64 / sizeof(double);
        return storage_.data() + skip;
    }

    /// Loads the rows of a design without indicators from position `begin`, each times the root of
    /// its weight if `weighted`, and returns their number. It also prefetches the next block,
    /// unless the caller `reads_ahead` itself.
    template <Real T>
    Index fill(const Design<T>& design, const RowSet& rows, Index begin, bool weighted,
               bool reads_ahead = false) {
        const Index terms = design.terms;
        const RowSet part = rows.part(begin, height);
        const double centre = design.frame.centre[terms], scale = design.frame.scale[terms];
        const T* weights = weighted ? design.weights : nullptr;
        double *target = values() + offset(terms), *roots = values() + offset(terms + 1);
        for (Index i = 0; i < part.size(); ++i) {
            const double root = weights != nullptr ? std::sqrt(double{weights[part[i]]}) : 1;
            target[i * strip] = (design.y[part[i]] - centre) * scale * root;
            roots[i * strip] = root;
        }
        if (design.compute) {
            computed_.resize(part.size() * terms);
            for (Index i = 0; i < part.size(); ++i)
                design.compute(part[i], computed_.data() + i * terms);
            pack(computed_.data(), {0, part.size()}, design.frame);
            return part.size();
        }
        const RowSet next = rows.part(begin + part.size(), reads_ahead ? 0 : height);
        for (Index i = 0; i < next.size(); ++i) {
            prefetch_row(design.x + next[i] * terms, terms);
            prefetch_to_l2(design.y + next[i]);
        }
        pack(design.x, part, design.frame);
        return part.size();
    }

private:
    template <Real T>
    void pack(const T* table, const RowSet& rows, const Frame& frame) {
        const Index terms = frame.terms();
        const T* starts[height];
        for (Index i = 0; i < rows.size(); ++i) starts[i] = table + rows[i] * terms;
        dispatch<Fill, 32>(+starts, rows.size(), terms, frame.centre.data(), frame.scale.data(),
                           values() + offset(terms + 1), values());
    }

    /// Goes down the block a strip at a time, with the strip's centres and scales in registers.
    struct Fill {
        template <int Bytes, Real T>
        [[OCKHAM_ALWAYS_INLINE]] static void run(const T* const* starts, Index count, Index terms,
                                                 const double* centre, const double* scale,
                                                 const double* roots, double* block) {
            constexpr int lanes = lanes_in<double, Bytes>, vectors = strip / lanes;
            Index j = 0;
            for (; j + strip <= terms; j += strip) {
                Pack<double, lanes> shift[vectors], factor[vectors], value;
                unrolled<vectors>([&](Index v) {
                    load(shift[v], centre + j + v * lanes);
                    load(factor[v], scale + j + v * lanes);
                });
                double* to = block + offset(j);
                for (Index i = 0; i < count; ++i) {
                    const T* cells = starts[i] + j;
                    const double root = roots[i * strip];
                    unrolled<vectors>([&](Index v) {
                        load(value, cells + v * lanes);
                        store(to + i * strip + v * lanes, (value - shift[v]) * factor[v] * root);
                    });
                }
            }
            for (; j < terms; ++j) {
                const double shift = centre[j], factor = scale[j];
                double* to = block + offset(j);
                for (Index i = 0; i < count; ++i)
                    to[i * strip] = (starts[i][j] - shift) * factor * roots[i * strip];
            }
        }
    };

    List<double> storage_;
    List<double> computed_;
};

/// The register tile of a matrix product: 4 rows of `Vectors` vectors. With 3 vectors, twelve
/// multiply-adds share seven loads and fill AVX2's sixteen registers.
template <int Lanes, int Vectors>
struct Tile {
    static constexpr int rows = 4;
    Pack<double, Lanes> sums[rows][Vectors];

    [[OCKHAM_ALWAYS_INLINE]] Tile() { zero_each(sums); }

    /// Adds the outer product of the scalars `left[r × step]` and the vectors at `right + at[v]`.
    [[OCKHAM_ALWAYS_INLINE]] void add_product(const double* left, Index step, const double* right,
                                              const Index (&at)[3]) {
        Pack<double, Lanes> vectors[Vectors];
        OCKHAM_UNROLL
        for (Index v = 0; v < Vectors; ++v) load(vectors[v], right + at[v]);
        OCKHAM_UNROLL
        for (Index r = 0; r < rows; ++r) {
            const double scalar = left[r * step];
            OCKHAM_UNROLL
            for (Index v = 0; v < Vectors; ++v) sums[r][v] += vectors[v] * scalar;
        }
    }

    /// Writes `to = from + sums`, for row-major matrices with the given strides.
    [[OCKHAM_ALWAYS_INLINE]] void write(double* to, Index to_stride, const double* from,
                                        Index from_stride) const {
        OCKHAM_UNROLL
        for (int cell = 0; cell < rows * Vectors; ++cell) {
            const Index r = cell / Vectors, v = cell % Vectors;
            Pack<double, Lanes> before;
            load(before, from + r * from_stride + v * Lanes);
            store(to + r * to_stride + v * Lanes, before + sums[r][v]);
        }
    }
};

/// Calls `body` with an empty tile that covers `columns`, or as many of them as a tile can.
template <int Lanes, class Body>
[[OCKHAM_ALWAYS_INLINE]] inline void with_tile(Index columns, Body&& body) {
    if (columns > Index{2} * Lanes) {
        body(std::type_identity<Tile<Lanes, 3>>{});
    } else if (columns > Lanes) {
        body(std::type_identity<Tile<Lanes, 2>>{});
    } else {
        body(std::type_identity<Tile<Lanes, 1>>{});
    }
}

/// The memory of the next block of rows, which a kernel prefetches a little at a time while it
/// computes on this one. It is empty for listed rows, which `Block::fill` prefetches.
struct ReadAhead {
    template <Real T>
    ReadAhead(const Design<T>& design, const RowSet& rows, Index begin)
        : address(reinterpret_cast<const char*>(design.x)) {
        if (design.compute || rows.listed() || begin + 2 * Block::height > rows.size()) return;
        address =
            reinterpret_cast<const char*>(design.x + rows[begin + Block::height] * design.terms);
        bytes = Block::height * design.terms * Index{sizeof(T)};
    }

    const char* address;
    Index bytes = 0;
};

}  // namespace ockham::detail
