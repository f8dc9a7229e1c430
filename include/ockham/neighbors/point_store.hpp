#pragma once

#include <ockham/core/memory.hpp>
#include <ockham/neighbors/neighbor.hpp>

#include <cmath>
#include <numeric>

namespace ockham::detail {

/// How distances are measured: each difference is multiplied by its column's factor.
///
/// The factors include a power of two, `1 / unit`, that makes the points' extent about 1. It
/// changes no rounding, and keeps squares in range whatever the user's units.
template <Real T>
struct Ruler {
    Ruler(const RowsView<T>& points, const Eigen::VectorXd& scales, Distance distance, double ties)
        : kind(distance), tolerance(ties) {
        double extent = 0;  // a sample's is close enough
        for (Index i = 1; i < points.rows(); i += 1 + points.rows() / 64) {
            for (Index j = 0; j < points.cols(); ++j) {
                extent =
                    std::max(extent, std::abs(double{points(i, j)} - points(0, j)) * scales[j]);
            }
        }
        if (extent == 0)
            extent = points.row(0)
                         .template cast<double>()
                         .cwiseProduct(scales.transpose())
                         .template lpNorm<Eigen::Infinity>();
        constexpr int limit = std::numeric_limits<T>::max_exponent * 2 / 5;
        unit = extent > 0 ? std::ldexp(1.0, std::clamp(std::ilogb(extent), -limit, limit)) : 1;
        factors = scales / unit;
        rounded_factors = factors.template cast<T>();
    }

    /// What searches compare, which for Euclidean distance is the square.
    double key_of(double distance) const {
        return kind == Distance::euclidean ? distance * distance : distance;
    }

    Distance kind;
    double tolerance;
    double unit;
    Eigen::VectorXd factors;
    Eigen::VectorX<T> rounded_factors;
};

/// Points in the order that a search visits them, each at a slot. They lie in blocks of
/// 2^`block_bits`, and within a block one coordinate at a time; blocks of 1 are plain rows.
template <Real T>
class PointStore {
public:
    /// Slot s holds row `order[s]` of `points`, or row s if `order` is empty. The last block is
    /// padded with NaN, which no comparison lets through.
    PointStore(const RowsView<T>& points, Ruler<T> given, List<std::int32_t> order, int block_bits)
        : ruler_(std::move(given)),
          size_(points.rows()),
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
                if (slot + 16 < size_) __builtin_prefetch(points.data() + row(slot + 16) * cols_);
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
    const Ruler<T>& ruler() const { return ruler_; }
    Index row(Index slot) const { return rows_.empty() ? slot : rows_[slot]; }
    /// The slot's first coordinate; the next is `stride()` further on.
    const T* point(Index slot) const { return values_.data() + offset(slot); }
    Index stride() const { return Index{1} << bits_; }

    /// Each slot with its distance from `query`, in double and in the ruler's unit.
    void measure(const T* query, const std::int32_t* slots, Index count, Neighbor* out) const {
        if (ruler_.kind == Distance::euclidean) {
            dispatch<MeasureKernel<Distance::euclidean>, 32>(*this, query, slots, count, out);
        } else {
            dispatch<MeasureKernel<Distance::manhattan>, 32>(*this, query, slots, count, out);
        }
    }

    /// Writes the points to `to` as rows, in their first order.
    void copy_rows(T* to) const {
        for (Index slot = 0; slot < size_; ++slot) {
            for (Index j = 0; j < cols_; ++j) to[row(slot) * cols_ + j] = point(slot)[j << bits_];
        }
    }

private:
    Index offset(Index slot) const {
        const Index lane = slot & (stride() - 1);
        return (slot - lane) * cols_ + lane;
    }

    template <Distance Kind>
    struct MeasureKernel {
        template <int Bytes>
        [[gnu::always_inline]] static void run(const PointStore& store, const T* query,
                                               const std::int32_t* slots, Index count,
                                               Neighbor* out) {
            constexpr Index lanes = lanes_in<double, Bytes>;
            const Index cols = store.cols_, stride = store.stride();
            const Index whole = stride == 1 ? cols - cols % (2 * lanes) : 0;
            const double* factors = store.ruler_.factors.data();
            for (Index i = 0; i < count; ++i) {
                const T* x = store.point(slots[i]);
                double sum = 0;
                if (whole > 0) {
                    const T* next = store.point(slots[std::min(i + 2, count - 1)]);
                    Pack<double, lanes> sums[2] = {}, a, b, factor;
                    for (Index j = 0; j < whole; j += 2 * lanes) {
                        __builtin_prefetch(next + j);
                        OCKHAM_UNROLL
                        for (Index half = 0; half < 2; ++half) {
                            load(a, x + j + half * lanes);
                            load(b, query + j + half * lanes);
                            load(factor, factors + j + half * lanes);
                            add_difference<Kind>(sums[half], (a - b) * factor);
                        }
                    }
                    sum = fold_lanes<Fold::sum>(sums[0] + sums[1]);
                }
                for (Index j = whole; j < cols; ++j) {
                    add_difference<Kind>(sum, (double{x[j * stride]} - query[j]) * factors[j]);
                }
                out[i] = {store.row(slots[i]), Kind == Distance::euclidean ? std::sqrt(sum) : sum};
            }
        }
    };

    Ruler<T> ruler_;
    Index size_;
    Index cols_;
    int bits_;
    List<std::int32_t> rows_;
    AlignedArray<T> values_;
};

}  // namespace ockham::detail
