#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/core/random.hpp>

#include <bit>

namespace ockham::detail {

/// Bits that are equal just for equal cells, where -0 equals 0 and missing cells equal each other.
inline std::uint64_t cell_bits(double cell) {
    const auto bits = std::bit_cast<std::uint64_t>(std::isnan(cell) ? not_a_number : cell);
    return bits & -std::uint64_t{bits << 1 != 0};  // a branch on 0 would be mispredicted
}

/// The hash of a row, given that of its earlier cells and the bits of one more. It is the same on
/// every platform. `HashedFolds` deals rows by it, so a change would change results for a seed.
inline std::uint64_t extend_hash(std::uint64_t hash, std::uint64_t bits) {
    return 0x9e3779b97f4a7c15 * hash + Random(bits).bits();
}

/// Rows numbered so that equal ones share a number, from 0 to `count` - 1.
struct EqualRows {
    List<Index> numbers = {};
    Index count = 0;
};

/// Numbers the rows of the table `cell(i, j)` in order of first appearance, by a hash table with
/// linear probing.
template <std::invocable<Index, Index> Cell>
EqualRows equal_rows(Index rows, Index width, const Cell& cell) {
    const auto same = [&](Index a, Index b) {
        Index j = 0;
        while (j < width && cell_bits(cell(a, j)) == cell_bits(cell(b, j))) ++j;
        return j == width;
    };
    List<std::uint64_t> hashes(rows);
    parallel_chunks(rows, rows_per_chunk(width), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
            std::uint64_t hash = 0;
            for (Index j = 0; j < width; ++j) hash = extend_hash(hash, cell_bits(cell(i, j)));
            hashes[i] = hash;
        }
    });

    const int size_bits =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(rows + rows / 2 + 1)));
    const auto home = [&](Index i) { return static_cast<Index>(hashes[i] >> (64 - size_bits)); };
    // One more than a row; 0 where there is none.
    auto firsts = allocate<Eigen::VectorX<Index>>(Index{1} << size_bits);
    firsts.setZero();
    EqualRows equal;
    equal.numbers.resize(rows);
    for (Index i = 0; i < rows; ++i) {
        prefetch(&firsts[home(std::min(i + 16, rows - 1))]);
        Index at = home(i);
        while (firsts[at] > 0 && (hashes[firsts[at] - 1] != hashes[i] || !same(firsts[at] - 1, i)))
            at = (at + 1) & (firsts.size() - 1);
        if (firsts[at] == 0) firsts[at] = i + 1;
        equal.numbers[i] = firsts[at] == i + 1 ? equal.count++ : equal.numbers[firsts[at] - 1];
    }
    return equal;
}

}  // namespace ockham::detail
