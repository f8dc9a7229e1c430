#pragma once

#include <ockham/core/parallel.hpp>
#include <ockham/neighbors/point_store.hpp>

namespace ockham::detail {

inline constexpr int leaf_bits = 5;
inline constexpr Index leaf_size = 1 << leaf_bits;

/// Moves the `rank` smallest of distinct `items` to the front, and returns the last of those or
/// the first of the rest. This is quickselect with Lomuto's partition, which needs no branch and so
/// beats `std::nth_element`, the fallback for hostile orders.
inline std::uint64_t select_smallest(std::uint64_t* items, Index count, Index rank) {
    for (int rounds = 0; rounds < 64; ++rounds) {
        Index chosen = count / 2;
        if (count > 512) {
            // Floyd and Rivest (1975): aim just past the rank, so that the next round is short.
            const Index samples = count > 8192 ? 127 : 31, step = count / samples;
            for (Index i = 0; i < samples; ++i) std::swap(items[i], items[i * step]);
            chosen = rank * samples / count + (4 * rank < count ? 1 : 0) -
                     (4 * rank > 3 * count ? 1 : 0);
            std::nth_element(items, items + chosen, items + samples);
        } else {
            const std::uint64_t a = items[0], b = items[chosen], c = items[count - 1];
            chosen = (a < b) == (b < c) ? chosen : ((a < b) == (a < c) ? count - 1 : 0);
        }
        const std::uint64_t pivot = std::exchange(items[chosen], items[count - 1]);
        Index below = 0;
        for (Index i = 0; i < count - 1; ++i) {
            const std::uint64_t item = items[i];
            items[i] = items[below];
            items[below] = item;
            below += item < pivot ? 1 : 0;
        }
        items[count - 1] = items[below];
        items[below] = pivot;
        if (rank == below || rank == below + 1) return pivot;
        const Index skipped = rank > below ? below + 1 : 0;
        count = rank > below ? count - skipped : below;
        items += skipped;
        rank -= skipped;
    }
    std::nth_element(items, items + rank, items + count);
    return items[rank];
}

/// The cuts of a kd-tree (Friedman, Bentley and Finkel, 1977) whose leaves are all full but the
/// last. Each left child has a power of two of them, so the tree needs no pointers.
template <Real T>
class KdPartition {
public:
    /// Cuts the rows in `order`, or all rows if it is empty, and leaves them there in leaf order.
    KdPartition(const RowsView<T>& points, const Ruler<T>& ruler, List<std::int32_t>& order)
        : size_(order.empty() ? points.rows() : order.size()),
          depth_(static_cast<int>(
              std::bit_width(static_cast<std::uint64_t>((size_ - 1) / leaf_size)))),
          cuts_(Index{1} << depth_) {
        // A coordinate above a row number, so that all differ.
        AlignedArray<std::uint64_t> items(size_);
        std::iota(items.data(), items.data() + size_, 0);
        std::ranges::copy(order, items.data());
        const Job job{points, ruler.factors.data(), items.data()};
        const int shared = size_ < 4096 ? 0 : 3;  // levels cut before threads take subtrees
        for (int level = 0; level <= shared; ++level) {
            parallel_for(Index{1} << level, [&](Index i) { cut(job, level, i, level == shared); });
        }
        order.resize(size_);
        for (Index i = 0; i < order.size(); ++i)
            order[i] = static_cast<std::int32_t>(items.data()[i]);
    }

    /// The leaf whose cell holds each of `Count` consecutive queries. They descend in step, so that
    /// their loads overlap.
    template <int Count>
    void find_leaves(const T* queries, Index cols, std::int32_t* leaves) const {
        Index nodes[Count];
        std::fill_n(nodes, Count, 1);
        for (int level = 0; level < depth_; ++level) {
            OCKHAM_UNROLL
            for (int i = 0; i < Count; ++i) {
                const Cut& at = cuts_[nodes[i]];
                nodes[i] = 2 * nodes[i] + (queries[i * cols + at.column] > at.value ? 1 : 0);
            }
        }
        for (int i = 0; i < Count; ++i)
            leaves[i] = static_cast<std::int32_t>(nodes[i] - cuts_.size());
    }

private:
    struct Cut {
        T value = std::numeric_limits<T>::infinity();  // a node with no right child sends all left
        std::int32_t column = 0;
    };

    struct Job {
        const RowsView<T>& points;
        const double* factors;
        std::uint64_t* items;

        const T* point(std::uint64_t item) const {
            return points.data() + static_cast<std::int32_t>(item) * points.cols();
        }
    };

    void cut(const Job& job, int level, Index position, bool recurse) {
        if (level == depth_) return;
        const Index half = leaf_size << (depth_ - level - 1), begin = 2 * half * position;
        const Index count = std::min(2 * half, size_ - begin);
        if (count <= 0) return;
        if (count > half) {
            std::uint64_t* items = job.items + begin;
            const Index column = widest_column(job, items, count);
            const double origin = job.point(items[0])[column], factor = job.factors[column];
            for (Index i = 0; i < count; ++i) {
                if (i + 24 < count) __builtin_prefetch(job.point(items[i + 24]) + column);
                const auto key =
                    static_cast<float>((job.point(items[i])[column] - origin) * factor);
                // Flipping the sign, and all bits of a negative, makes floats order as integers.
                const auto bits = std::bit_cast<std::int32_t>(key + 0.0F);
                const auto ordered = static_cast<std::uint32_t>(bits ^ (bits >> 31 | INT32_MIN));
                items[i] = std::uint64_t{ordered} << 32 | (items[i] & 0xffffffff);
            }
            const std::uint64_t edge = select_smallest(items, count, half);
            cuts_[(Index{1} << level) + position] = {job.point(edge)[column],
                                                     static_cast<std::int32_t>(column)};
        }
        if (!recurse) return;
        cut(job, level + 1, 2 * position, true);
        cut(job, level + 1, 2 * position + 1, true);
    }

    /// The column of greatest variance in a sample.
    static Index widest_column(const Job& job, const std::uint64_t* items, Index count) {
        constexpr Index most = 64;
        const Index samples = std::clamp<Index>(count / 8, 16, most), step = count / samples;
        const T* sample[most];
        for (Index i = 0; i < samples; ++i) sample[i] = job.point(items[i * step]);
        Index widest = 0;
        double greatest = 0;
        for (Index j = 0; j < job.points.cols(); ++j) {
            double sum = 0, squares = 0;
            for (Index i = 1; i < samples; ++i) {
                const double gap = (sample[i][j] - sample[0][j]) * job.factors[j];
                sum += gap;
                squares += gap * gap;
            }
            const double spread = squares * static_cast<double>(samples) - sum * sum;
            widest = spread > greatest ? j : widest;
            greatest = std::max(greatest, spread);
        }
        return widest;
    }

    Index size_;
    int depth_;
    List<Cut> cuts_;  // a heap: node n has the children 2n and 2n + 1
};

}  // namespace ockham::detail
