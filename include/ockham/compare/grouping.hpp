#pragma once

#include <ockham/core/dataset.hpp>

#include <bit>

namespace ockham {
namespace detail {

/// Rows numbered so that equal ones share a number, from 0 to `count` - 1.
struct EqualRows {
    List<Index> numbers = {};
    Index count = 0;
};

/// Bits that are equal just for equal cells, where the missing ones equal each other.
inline std::uint64_t cell_bits(double cell) {
    return std::bit_cast<std::uint64_t>(std::isnan(cell) ? not_a_number : cell + 0.0);
}

/// Numbers the rows in the order of their first copies, by a hash table of those.
template <Real T>
EqualRows equal_rows(const Dataset<T>& data, bool with_target) {
    const RowsView<T> x = data.features();
    const Index rows = x.rows(), width = x.cols() + (with_target ? 1 : 0);
    const auto bits = [&](Index i, Index j) {
        return cell_bits(j < x.cols() ? x(i, j) : data.target()[i]);
    };
    const auto same = [&](Index a, Index b) {
        Index j = 0;
        while (j < width && bits(a, j) == bits(b, j)) ++j;
        return j == width;
    };
    List<std::uint64_t> hashes;
    hashes.resize(rows);
    parallel_chunks(rows, rows_per_chunk(width), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
            std::uint64_t hash = 0;
            for (Index j = 0; j < width; ++j)
                hash = (std::rotl(hash, 29) ^ bits(i, j) ^ bits(i, j) >> 32) * 0x9e3779b97f4a7c15;
            hashes[i] = hash;
        }
    });

    const int size_bits =
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(rows + rows / 2 + 1)));
    const auto home = [&](Index i) { return static_cast<Index>(hashes[i] >> (64 - size_bits)); };
    List<Index> firsts;  // one more than a row; 0 where there is none
    firsts.resize(Index{1} << size_bits);
    EqualRows equal;
    equal.numbers.resize(rows);
    for (Index i = 0; i < rows; ++i) {
        __builtin_prefetch(&firsts[home(std::min(i + 16, rows - 1))]);
        Index at = home(i);
        while (firsts[at] > 0 && (hashes[firsts[at] - 1] != hashes[i] || !same(firsts[at] - 1, i)))
            at = (at + 1) & (firsts.size() - 1);
        if (firsts[at] == 0) firsts[at] = i + 1;
        equal.numbers[i] = firsts[at] == i + 1 ? equal.count++ : equal.numbers[firsts[at] - 1];
    }
    return equal;
}

}  // namespace detail

/// The same data, where rows that agree in the named columns form a group.
template <Real T>
Dataset<T> group_by(const Dataset<T>& data, const std::vector<std::string>& columns) {
    return data.with_groups(detail::equal_rows(data.select_columns(columns), false).numbers);
}

/// The same data, in the time order of the named column of numbers or dates.
template <Real T>
Dataset<T> order_by(const Dataset<T>& data, std::string_view column) {
    const Index j = data.schema().find(column);
    detail::require(!data.schema().column(j).categorical(), "the time column '", column,
                    "' holds text, but must hold numbers or dates");
    const Index missing = data.schema().summary(j).missing;
    detail::require(missing == 0, "the time column '", column, "' is missing in ", missing,
                    " of the rows, but needs a value in each");
    return data.with_times(Eigen::VectorX<T>(data.features().col(j)));
}

}  // namespace ockham
