#pragma once

// Each column is sorted once. A node owns the same stretch of every column, and a split partitions
// those stretches stably, so they stay sorted (Shafer, Agrawal and Mehta, 1996).

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/simd/lanes.hpp>

#include <bit>
#include <cstring>
#include <numeric>

namespace ockham::detail {

/// A row's number, with `new_value` set if its cell differs from that of the entry before. Cuts
/// can then be found without reading the cells, in four bytes for each.
using Entry = std::uint32_t;
inline constexpr Entry new_value = Entry{1} << 31;

constexpr Index row_of(Entry entry) { return entry & ~new_value; }

/// An array that starts uninitialised.
template <class T>
using Buffer = Eigen::Array<T, Eigen::Dynamic, 1>;

/// Sorts a column's rows by value, stably, with missing cells last.
template <Real T>
class ColumnSorter {
public:
    /// For the listed rows, or all if there is no list.
    ColumnSorter(const Dataset<T>& data, std::span<const Index> rows)
        : data_(data),
          rows_(rows),
          items_(allocate<Buffer<std::uint64_t>>(rows.empty() ? data.rows() : std::ssize(rows))),
          spare_(allocate<Buffer<std::uint64_t>>(items_.size())) {}

    /// Writes the entries, and returns whether any value repeats.
    bool sort(Index column, Entry* out) {
        // A radix sort of the 32 leading bits in which keys can differ settles nearly all.
        const T* cells = data_.features().data() + column;
        const Index stride = data_.cols(), count = items_.size();
        const ColumnSummary& summary = data_.schema().summary(column);
        const std::uint64_t low = key_of(summary.low), span = key_of(summary.high) - low;
        const int shift = std::max(0, 32 - std::countl_zero(span));
        std::uint32_t counts[passes][digits] = {};
        std::uint64_t all_bits = 0;
        Index present = 0, missing = 0;
        for (Index i = 0; i < count; ++i) {
            const Index row = rows_.empty() ? i : rows_.data()[i];
            const T cell = cells[row * stride];
            if (std::isnan(cell)) {
                out[missing++] = static_cast<Entry>(row);
                continue;
            }
            const std::uint64_t key = key_of(cell) - low;
            const std::uint64_t item = key >> shift << 32 | static_cast<std::uint64_t>(row);
            all_bits |= key;
            items_[present++] = item;
            unrolled<passes>([&](int pass) { ++counts[pass][digit_of(item, pass)]; });
        }
        std::memmove(out + present, out, static_cast<std::size_t>(missing) * sizeof(Entry));
        if (missing > 0) out[present] |= new_value;
        for (int pass = 0; pass < passes && present > 0; ++pass)
            scatter_by_digit(pass, counts[pass], present);

        const bool keys_complete = std::countr_zero(all_bits) >= shift;
        for (Index begin = 0, end = 0; begin < present; begin = end) {
            const std::uint64_t leading = items_[begin] >> 32;
            for (; end < present && items_[end] >> 32 == leading; ++end)
                out[end] = static_cast<Entry>(items_[end]);
            if (end - begin > 1 && !keys_complete) sort_run(cells, out + begin, end - begin);
            out[begin] |= new_value;
        }
        return std::any_of(out, out + count, [](Entry entry) { return entry < new_value; });
    }

private:
    static constexpr int passes = 3, digit_bits = 11, digits = 1 << digit_bits;

    /// An integer that orders as the value does. Both zeros have the same.
    static std::uint64_t key_of(double value) {
        const auto bits = std::bit_cast<std::int64_t>(value);
        const std::int64_t negative = bits >> 63;
        const std::int64_t size = bits & std::numeric_limits<std::int64_t>::max();
        return static_cast<std::uint64_t>((size ^ negative) - negative) + (std::uint64_t{1} << 63);
    }

    static std::uint64_t digit_of(std::uint64_t item, int pass) {
        return item >> (32 + pass * digit_bits) & (digits - 1);
    }

    void scatter_by_digit(int pass, std::uint32_t* next, Index count) {
        if (next[digit_of(items_[0], pass)] == count) return;
        std::exclusive_scan(next, next + digits, next, std::uint32_t{0});
        const std::uint64_t* from = items_.data();
        std::uint64_t* to = spare_.data();
        for (Index i = 0; i < count; ++i) to[next[digit_of(from[i], pass)]++] = from[i];
        items_.swap(spare_);
    }

    /// Orders a run of rows whose leading bits agree.
    void sort_run(const T* cells, Entry* run, Index count) {
        const Index stride = data_.cols();
        const T first = cells[run[0] * stride];
        if (std::all_of(run, run + count,
                        [&](Entry row) { return cells[row * stride] == first; })) {
            return;
        }
        List<std::pair<T, Entry>> pairs(count);
        for (Index i = 0; i < count; ++i) pairs[i] = {cells[run[i] * stride], run[i]};
        std::sort(pairs.begin(), pairs.end());
        for (Index i = 0; i < count; ++i) {
            run[i] =
                pairs[i].second | (i > 0 && pairs[i].first != pairs[i - 1].first ? new_value : 0);
        }
    }

    const Dataset<T>& data_;
    std::span<const Index> rows_;
    Buffer<std::uint64_t> items_, spare_;  // leading bits, then the row
};

/// Some of a table's rows, in the order of each column.
class SortedColumns {
public:
    SortedColumns() = default;

    /// Sorts the listed rows, or all if there is no list.
    template <Real T>
    explicit SortedColumns(const Dataset<T>& data, std::span<const Index> rows = {})
        : rows_(rows.empty() ? data.rows() : std::ssize(rows)),
          entries_(allocate<Buffer<Entry>>(rows_ * std::max<Index>(data.cols(), 1))),
          repeats_(data.cols()) {
        for (Index i = 0; i < rows_ && cols() == 0; ++i) {  // the root still reads its rows here
            entries_[i] = static_cast<Entry>(rows.empty() ? i : rows.data()[i]);
        }
        const Index workers = workers_for(rows_, 4 * sizeof(float) / sizeof(T));
        parallel_for(workers, [&](Index worker) {
            ColumnSorter<T> sorter(data, rows);
            for (Index j = worker; j < cols(); j += workers)
                repeats_[j] = sorter.sort(j, column(j));
        });
    }

    Index rows() const { return rows_; }
    Index cols() const { return repeats_.size(); }
    Entry* column(Index j) { return entries_.data() + j * rows_; }
    const Entry* column(Index j) const { return entries_.data() + j * rows_; }

    /// The threads to share a pass over `count` rows. Each needs scratch memory, so there is at
    /// most one for every `columns_each` columns.
    Index workers_for(Index count, Index columns_each) const {
        if (count * cols() < 1 << 14) return 1;
        return std::clamp<Index>(cols() / columns_each, 1, available_threads());
    }

    /// Becomes the `count` rows of `all` whose `kept` is 1, without sorting again.
    void select(const SortedColumns& all, const std::uint8_t* kept, Index count) {
        rows_ = count;
        repeats_ = all.repeats_;
        const Index stored = std::max<Index>(cols(), 1);
        if (entries_.size() <= count * stored) entries_.resize((count + count / 64) * stored + 1);
        for (Index j = 0; j < stored; ++j) {
            Entry* out = column(j);
            Entry passed = 0;
            for (const Entry entry : std::span(all.column(j), all.column(j + 1))) {
                const Entry keep = kept[row_of(entry)];
                *out = entry | passed;
                passed = (entry | passed) & new_value & (keep - 1);
                out += keep;
            }
        }
    }

    /// Whether a stretch of column `j` holds one value. It then offers no cut, and need not be
    /// partitioned: whichever rows its parts list, they are constant too.
    bool is_constant(Index j, Index begin, Index count) const {
        if (repeats_[j] == 0) return false;
        const Entry* entries = column(j) + begin;
        if ((entries[count - 1] | entries[count / 2]) >= new_value) return false;
        Index i = 1;
        for (Pack<Entry, 4> a, b; i + 8 <= count; i += 8) {
            load(a, entries + i);
            load(b, entries + i + 4);
            if (lane_mask(OCKHAM_BITS_AS(a | b, Ints<4>) < 0) != 0) return false;
        }
        Entry flags = 0;
        for (; i < count; ++i) flags |= entries[i];
        return flags < new_value;
    }

    /// Moves the rows whose `goes_right` is 1 to the end of a stretch of column `j`.
    void partition(Index j, Index begin, Index count, const std::uint8_t* goes_right,
                   Entry* spare) {
        if (is_constant(j, begin, count)) return;
        if (count >= 32 && vector_path() != VectorPath::baseline) {
            dispatch<PartitionKernel, 32>(column(j) + begin, count, goes_right, spare);
        } else if (repeats_[j] != 0) {
            partition<true>(column(j) + begin, count, goes_right, spare);
        } else {
            partition<false>(column(j) + begin, count, goes_right, spare);
        }
    }

private:
    struct PartitionKernel {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(Entry* entries, Index count,
                                                 const std::uint8_t* goes_right, Entry* spare) {
            constexpr int lanes = lanes_in<Entry, Bytes>;
            constexpr unsigned all = (1U << lanes) - 1;
            Pack<Entry, lanes> some, shifts;
            count_lanes(shifts);
            shifts = 31 - shifts;
            Index i = 0, rights = 0;
            unsigned carry_left = 0, carry_right = 0;
            for (; i + lanes <= count; i += lanes) {
                unsigned right = 0;
                OCKHAM_UNROLL
                for (int k = lanes - 1; k >= 0; --k)
                    right = 2 * right + goes_right[row_of(entries[i + k])];
                load(some, entries + i);
                const unsigned changes = lane_mask(OCKHAM_BITS_AS(some, Ints<lanes>) < 0);
                const auto send = [&](Entry* to, unsigned others,
                                      unsigned& carry) OCKHAM_INLINE_LAMBDA {
                    // Binary addition carries each `new_value` flag through a run of the other
                    // side's entries, to this side's next.
                    const unsigned carried = (changes & others) + others + carry;
                    carry = carried >> lanes;
                    const Pack<Entry, lanes> flags =
                        (Pack<Entry, lanes>{} + carried) << shifts & new_value;
                    compress(to, some | flags, others ^ all);
                };
                send(entries + i - rights, right, carry_left);
                send(spare + rights, right ^ all, carry_right);
                rights += std::popcount(right);
            }
            partition<true>(entries, count, goes_right, spare, i, rights, carry_left << 31,
                            carry_right << 31);
        }
    };

    /// A stable partition with no branch: each entry is written to both sides, and only one side
    /// advances. If an entry with `new_value` goes to one side, the next entry of the other side
    /// starts a new value too, so the flag is carried until then.
    template <bool Repeats>
    static void partition(Entry* entries, Index count, const std::uint8_t* goes_right, Entry* spare,
                          Index done = 0, Index rights = 0, Entry carry_left = 0,
                          Entry carry_right = 0) {
        Entry* left = entries;
        OCKHAM_UNROLL_BY(2)
        for (Index i = done; i < count; ++i) {
            const Entry entry = entries[i], right = goes_right[row_of(entry)];
            left[i - rights] = entry | carry_left;
            spare[rights] = entry | carry_right;
            if constexpr (Repeats) {
                carry_left = (entry | carry_left) & right << 31;
                carry_right = (entry | carry_right) & (right ^ 1) << 31;
            }
            rights += right;
        }
        std::copy_n(spare, rights, entries + count - rights);
    }

    Index rows_ = 0;
    Buffer<Entry> entries_;
    List<char> repeats_;  // whether the column has a value twice
};

}  // namespace ockham::detail
