#pragma once

#include <ockham/core/parallel.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/neighbors/detail/point_store.hpp>
#include <ockham/neighbors/detail/select.hpp>

#include <bit>
#include <numeric>

namespace ockham::detail {

inline constexpr int leaf_bits = 5;
inline constexpr Index leaf_size = 1 << leaf_bits;

/// The cuts of a kd-tree (Friedman, Bentley and Finkel, 1977) whose leaves are all full but the
/// last. Each left child has a power of two of them, so the tree needs no pointers.
template <Real T>
class KdPartition {
public:
    /// Cuts the rows in `order`, or all rows if it is empty, and leaves them there in leaf order.
    KdPartition(const RowsView<T>& points, const ScaledDistance<T>& metric,
                List<std::int32_t>& order)
        : size_(order.empty() ? points.rows() : order.size()),
          depth_(static_cast<int>(
              std::bit_width(static_cast<std::uint64_t>((size_ - 1) / leaf_size)))),
          cuts_(Index{1} << depth_) {
        if (order.empty()) {
            order.resize(round_up(size_, leaf_size));
            std::iota(order.begin(), order.end(), 0);
        }
        order.reserve(round_up(size_, leaf_size));
        order.resize(round_up(size_, leaf_size));
        AlignedArray<float> keys(order.size());
        const Job job{points.data(), points.cols(), metric.factors.data(),
                      order.data(),  keys.data(),   points.size() > 4 * cached_cells};
        const int shared = size_ < 4096 ? 0 : 3;  // levels cut before threads take subtrees
        for (int level = 0; level <= shared; ++level) {
            parallel_for(Index{1} << level, [&](Index i) { cut(job, level, i, level == shared); });
        }
        order.resize(size_);
    }

    /// The leaf whose cell holds each of `Count` consecutive queries. They descend in step, so that
    /// their loads overlap.
    template <int Count>
    void find_leaves(const T* queries, Index cols, std::int32_t* leaves) const {
        Index nodes[Count];
        std::fill_n(nodes, Count, 1);
        int level = 0;
        // A query alone waits for each load, so it reads both children's cuts with their parent's.
        for (; Count == 1 && level + 2 <= depth_; level += 2) {
            const Index node = nodes[0], turn = side(queries, node);
            const Index left = side(queries, 2 * node), right = side(queries, 2 * node + 1);
            nodes[0] = 4 * node + 2 * turn + ((left & ~turn) | (right & turn));
        }
        for (; level < depth_; ++level) {
            OCKHAM_UNROLL
            for (int i = 0; i < Count; ++i)
                nodes[i] = 2 * nodes[i] + side(queries + i * cols, nodes[i]);
        }
        for (int i = 0; i < Count; ++i)
            leaves[i] = static_cast<std::int32_t>(nodes[i] - cuts_.size());
    }

private:
    static constexpr Index cached_cells = (1 << 21) / sizeof(T);

    struct Cut {
        T value = std::numeric_limits<T>::infinity();  // a node with no right child sends all left
        std::int32_t column = 0;
    };

    /// 1 if a query lies right of a node's cut.
    Index side(const T* query, Index node) const {
        return query[cuts_[node].column] > cuts_[node].value ? 1 : 0;
    }

    struct Job {
        const T* points;
        Index cols;
        const double* factors;
        std::int32_t* rows;
        float* keys;
        bool scattered;  // the points are too many for the cache

        const T* point(Index row) const { return points + row * cols; }
    };

    void cut(const Job& job, int level, Index position, bool recurse) {
        if (level == depth_) return;
        const Index half = leaf_size << (depth_ - level - 1), begin = 2 * half * position;
        const Index count = std::min(2 * half, size_ - begin);
        if (count <= 0) return;
        if (recurse && job.scattered && count * job.cols <= cached_cells)
            return cut_copy(job, level, position, {job.rows + begin, job.rows + begin + count});
        if (count > half) {
            std::int32_t* rows = job.rows + begin;
            float* keys = job.keys + begin;
            const Index column = widest_column(job, rows, count), cols = job.cols;
            // Keys only steer the cut: searches rely on the leaves' boxes, whatever they hold.
            const T* values = job.points + column;
            const T origin = values[rows[0] * cols], factor = static_cast<T>(job.factors[column]);
            constexpr T most = std::numeric_limits<float>::max();
            const auto set_key = [=](Index i) {
                const T key = (values[rows[i] * cols] - origin) * factor;
                keys[i] = static_cast<float>(std::min(T{most}, std::max(-most, key)));
            };
            Index i = 0;
            for (const Index last = job.scattered ? count - 32 : 0; i < last; ++i) {
                prefetch(values + rows[i + 32] * cols);
                set_key(i);
            }
            for (; i < count; ++i) set_key(i);
            const T edge = dispatch<SelectKernel, 32>(keys, rows, count, half);
            cuts_[(Index{1} << level) + position] = {factor > 0 ? origin + edge / factor : origin,
                                                     static_cast<std::int32_t>(column)};
        }
        if (!recurse) return;
        cut(job, level + 1, 2 * position, true);
        cut(job, level + 1, 2 * position + 1, true);
    }

    /// Cuts a subtree on a compact copy of its points. In the table each lies on a page of its own,
    /// which every level would have to look up again.
    void cut_copy(Job job, int level, Index position, std::span<std::int32_t> rows) {
        const List<std::int32_t> originals(rows.begin(), rows.end());
        AlignedArray<T> copy(originals.size() * job.cols);
        for (Index i = 0; i < originals.size(); ++i) {
            prefetch_row(job.point(originals[std::min(i + 16, originals.size() - 1)]), job.cols);
            std::copy_n(job.point(originals[i]), job.cols, copy.data() + i * job.cols);
        }
        std::iota(rows.begin(), rows.end(), 0);
        job.points = copy.data();
        job.scattered = false;
        cut(job, level, position, true);
        for (std::int32_t& row : rows) row = originals[row];
    }

    /// The column with the greatest mean difference in a sample. By the variance, one wild value
    /// would win the cut for a column in which the others lie close together.
    static Index widest_column(const Job& job, const std::int32_t* rows, Index count) {
        constexpr Index most = 64;
        const Index samples = std::clamp<Index>(count / 8, 16, most), step = count / samples;
        const T* sample[most];
        for (Index i = 0; i < samples; ++i) sample[i] = job.point(rows[i * step]);
        Index widest = 0;
        double greatest = 0;
        for (Index j = 0; j < job.cols; ++j) {
            double spread = 0;
            for (Index i = 1; i < samples; ++i)
                spread += std::abs(double{sample[i][j]} - sample[i - 1][j]);
            spread *= job.factors[j];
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
