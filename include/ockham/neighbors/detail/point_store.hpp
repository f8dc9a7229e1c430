#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/neighbors/detail/distance.hpp>

#include <cmath>
#include <numeric>

namespace ockham::detail {

/// Points in the order that a search visits them, each at a slot. They lie in blocks of
/// 2^`block_bits`, and within a block one coordinate at a time; blocks of 1 are plain rows.
template <Real T>
class PointStore {
public:
    /// Slot s holds row `order[s]` of `points`, or row s if `order` is empty. The last block is
    /// padded with NaN, which no comparison lets through.
    PointStore(const RowsView<T>& points, ScaledDistance<T> given, List<std::int32_t> order,
               int block_bits)
        : metric_(std::move(given)),
          size_(order.empty() ? points.rows() : order.size()),
          cols_(points.cols()),
          bits_(block_bits),
          rows_(std::move(order)),
          values_(round_up(size_, stride()) * cols_) {
        parallel_chunks(round_up(size_, stride()), 4096, [&](Index begin, Index end) {
            if (bits_ == 0 && rows_.empty()) {
                std::copy_n(points.data() + begin * cols_, (end - begin) * cols_,
                            values_.data() + begin * cols_);
                return;
            }
            for (Index slot = begin; slot < end; ++slot) {
                if (slot + 16 < size_) prefetch_row(points.data() + row(slot + 16) * cols_, cols_);
                T* to = values_.data() + offset(slot);
                const T* from = slot < size_ ? points.data() + row(slot) * cols_ : nullptr;
                for (Index j = 0; j < cols_; ++j) {
                    to[j << bits_] =
                        from != nullptr ? from[j] : std::numeric_limits<T>::quiet_NaN();
                }
            }
        });
    }

    Index size() const { return size_; }
    Index cols() const { return cols_; }
    const ScaledDistance<T>& metric() const { return metric_; }
    Index row(Index slot) const { return rows_.empty() ? slot : rows_[slot]; }
    /// The slot's first coordinate; the next is `stride()` further on.
    const T* point(Index slot) const { return values_.data() + offset(slot); }
    Index stride() const { return Index{1} << bits_; }

    /// Each slot with its distance from `query`, in double and in the metric's unit. `out` has
    /// room for `count` rounded up to 4.
    void measure(const T* query, const std::int32_t* slots, Index count, Neighbor* out) const {
        if (metric_.kind == Distance::euclidean) {
            dispatch<MeasureKernel<Distance::euclidean>, 32>(*this, query, slots, count, out);
        } else {
            dispatch<MeasureKernel<Distance::manhattan>, 32>(*this, query, slots, count, out);
        }
    }

    /// Writes a slot's coordinates next to each other.
    void copy_point(Index slot, T* to) const {
        for (Index j = 0; j < cols_; ++j) to[j] = point(slot)[j << bits_];
    }

    /// Lets a slot stand for another row with the same point.
    void set_row(Index slot, Index row) {
        if (rows_.empty()) {
            rows_.resize(size_);
            std::iota(rows_.begin(), rows_.end(), 0);
        }
        rows_[slot] = static_cast<std::int32_t>(row);
    }

    /// Turns a slot into padding.
    void erase(Index slot) {
        set_row(slot, -1);
        for (Index j = 0; j < cols_; ++j)
            values_.data()[offset(slot) + (j << bits_)] = std::numeric_limits<T>::quiet_NaN();
    }
    bool erased(Index slot) const { return row(slot) < 0; }

private:
    Index offset(Index slot) const {
        const Index lane = slot & (stride() - 1);
        return (slot - lane) * cols_ + lane;
    }

    /// Measures four points at a time: across columns while whole vectors of a row remain, and
    /// then with a point in each lane.
    template <Distance Kind>
    struct MeasureKernel {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(const PointStore& store, const T* query,
                                                 const std::int32_t* slots, Index count,
                                                 Neighbor* out) {
            using Four = Pack<double, 4>;
            const Index cols = store.cols_, stride = store.stride();
            const Index whole = stride == 1 ? cols - cols % 4 : 0;
            const double* factors = store.metric_.factors.data();
            const T* values = store.values_.data();
            for (Index first = 0; first < count; first += 4) {
                const T* x[4];
                OCKHAM_UNROLL
                for (Index i = 0; i < 4; ++i)
                    x[i] = values + store.offset(slots[std::min(first + i, count - 1)]);
                Four totals = {};
                if (whole > 0) {
                    Four sums[4] = {}, a, b, factor;
                    for (Index j = 0; j < whole; j += 4) {
                        load(b, query + j);
                        load(factor, factors + j);
                        OCKHAM_UNROLL
                        for (Index i = 0; i < 4; ++i) {
                            load(a, x[i] + j);
                            add_difference<Kind>(sums[i], (a - b) * factor);
                        }
                    }
                    sum_each(totals, sums[0], sums[1], sums[2], sums[3]);
                }
                for (Index j = whole, at = whole; j < cols; ++j, at += stride) {
                    Four a;
                    convert(a, Pack<T, 4>{x[0][at], x[1][at], x[2][at], x[3][at]});
                    add_difference<Kind>(totals, (a - double{query[j]}) * factors[j]);
                }
                if constexpr (Kind == Distance::euclidean) take_roots(totals);
                OCKHAM_UNROLL
                for (Index i = 0; i < 4; ++i) {
                    out[first + i] = {store.row(slots[std::min(first + i, count - 1)]), totals[i]};
                }
            }
        }
    };

    ScaledDistance<T> metric_;
    Index size_;
    Index cols_;
    int bits_;
    List<std::int32_t> rows_;
    AlignedArray<T> values_;
};

}  // namespace ockham::detail
