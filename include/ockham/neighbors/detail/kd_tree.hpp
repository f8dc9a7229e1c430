#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/neighbors/detail/kd_partition.hpp>
#include <ockham/neighbors/detail/shortlist.hpp>

#include <bit>

namespace ockham::detail {

/// Searches the leaves of a `KdPartition` through a tree of their bounding boxes.
///
/// A node has eight children, whose boxes are measured in one vector operation. That takes a third
/// of the unpredictable branches of a binary descent, and boxes prune more than cutting planes.
/// Node n of level 0 has the leaves 8n to 8n + 7; node n of each later level has those nodes of the
/// level below. The box of an absent or empty child is NaN, so that no search enters it.
template <Real T>
class KdTree {
public:
    /// `store` holds the points in the partition's order, and outlives the tree.
    KdTree(const PointStore<T>& store, KdPartition<T> cuts)
        : store_(&store), cuts_(std::move(cuts)) {
        const Index leaves = divide_up(store.size(), leaf_size), cols = store.cols();
        Index nodes = 0;
        for (Index children = leaves; levels_ == 0 || children > 1; ++levels_) {
            first_node_[levels_] = nodes;
            nodes += children = divide_up(children, fan);
        }
        boxes_ = AlignedArray<T>(nodes * cols * 2 * fan);
        std::fill_n(boxes_.data(), nodes * cols * 2 * fan, std::numeric_limits<T>::quiet_NaN());
        parallel_chunks(leaves, 512, [&](Index begin, Index end) {
            for (Index leaf = begin; leaf < end; ++leaf) enclose(0, leaf);
        });
        for (int level = 1; level < levels_; ++level) {
            for (Index child = 0; child < first_node_[level] - first_node_[level - 1]; ++child)
                enclose(level, child);
        }
    }

    /// Shrinks the boxes around a slot that the store has erased.
    void erase(Index slot) {
        for (int level = 0; level < levels_; ++level) enclose(level, slot / leaf_size >> 3 * level);
    }

    const KdPartition<T>& cuts() const { return cuts_; }

    /// Offers `list` every point that may be wanted, starting from the query's `home` leaf.
    /// Returns the number of leaves and nodes that it measured.
    Index search(const T* query, Index home, Shortlist<T>& list) const {
        // Each difference, product and sum rounds once, and the key once more to float.
        const float rounding =
            static_cast<float>(store_->cols() + 8) * std::numeric_limits<float>::epsilon();
        list.start(query, {.relative = rounding, .absolute = 0}, list.k() / 3 + 3);
        if (store_->metric().kind == Distance::euclidean) {
            return dispatch<SearchKernel<Distance::euclidean>, 32>(*this, query, home, list);
        }
        return dispatch<SearchKernel<Distance::manhattan>, 32>(*this, query, home, list);
    }

private:
    static constexpr Index fan = 8;
    static constexpr int most_levels = 10;

    /// Child c of node n is entry 8n + c. Its lowest value in column j is at 16j, its highest 8 on.
    const T* box(Index entry) const { return boxes_.data() + box_offset(entry); }
    Index box_offset(Index entry) const {
        return entry / fan * store_->cols() * 2 * fan + entry % fan;
    }

    /// Sets the box of a level's child, which is a leaf or a node of the level below.
    void enclose(int level, Index child) {
        constexpr int lanes = lanes_in<T, 16>;
        constexpr T beyond = std::numeric_limits<T>::infinity();
        const T* lows = level == 0 ? store_->point(child * leaf_size)
                                   : box((first_node_[level - 1] + child) * fan);
        const T* highs = level == 0 ? lows : lows + fan;
        const Index count = level == 0 ? leaf_size : fan, stride = level == 0 ? leaf_size : 2 * fan;
        T* edges = boxes_.data() + box_offset(first_node_[level] * fan + child);
        for (Index j = 0; j < store_->cols(); ++j, edges += 2 * fan) {
            Pack<T, lanes> some, least = Pack<T, lanes>{} + beyond, most = -least;
            for (Index i = j * stride; i < j * stride + count; i += lanes) {
                load(some, lows + i);
                least = OCKHAM_SELECT(some < least, some, least);
                load(some, highs + i);
                most = OCKHAM_SELECT(some > most, some, most);
            }
            edges[0] = fold_lanes<Fold::min>(least);
            edges[fan] = fold_lanes<Fold::max>(most);
            if (edges[0] > edges[fan]) edges[0] = edges[fan] = std::numeric_limits<T>::quiet_NaN();
        }
    }

    template <Distance Kind>
    struct SearchKernel {
        /// Writes the keys of `Count` points, or of boxes, whose columns are `Stride` values apart.
        template <int Bytes, Index Count, bool Boxes>
        [[OCKHAM_ALWAYS_INLINE]] static void measure(Pack<float, Bytes / 4>* keys, const T* values,
                                                     const T* query, const T* factors, Index cols) {
            constexpr int lanes = lanes_in<T, Bytes>, vectors = Count / lanes;
            Pack<T, lanes> sums[vectors] = {}, difference, high;
            for (Index j = 0; j < cols; ++j, values += Boxes ? 2 * Count : Count) {
                OCKHAM_UNROLL
                for (int v = 0; v < vectors; ++v) {
                    load(difference, values + v * lanes);
                    if constexpr (Boxes) {  // the box's nearest value
                        load(high, values + Count + v * lanes);
                        high = OCKHAM_SELECT(high > query[j], query[j], high);
                        keep_max(difference, high);
                    }
                    add_difference<Kind>(sums[v], (difference - query[j]) * factors[j]);
                }
            }
            OCKHAM_UNROLL
            for (int v = 0; v < Count / lanes_in<float, Bytes>; ++v) {
                if constexpr (std::same_as<T, float>) {
                    keys[v] = sums[v];
                } else {
                    narrow(keys[v], sums[2 * v], sums[2 * v + 1]);
                }
            }
        }

        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void scan_leaf(const PointStore<T>& store, const T* query,
                                                       Index leaf, Shortlist<T>& list) {
            constexpr int lanes = lanes_in<float, Bytes>, vectors = leaf_size / lanes;
            Pack<float, lanes> keys[vectors], least = {};
            measure<Bytes, leaf_size, false>(keys, store.point(leaf * leaf_size), query,
                                             store.metric().rounded_factors.data(), store.cols());
            least += std::numeric_limits<float>::max();
            OCKHAM_UNROLL
            for (int v = 0; v < vectors; ++v)
                least = OCKHAM_SELECT(keys[v] < least, keys[v], least);
            if (lane_mask(least <= list.bound()) == 0) return;
            if (list.k() == 1) {
                const float nearest = fold_lanes<Fold::min>(least);
                list.found_nearest(nearest);
                unsigned within = 0;
                OCKHAM_UNROLL
                for (int v = 0; v < vectors; ++v)
                    within |= lane_mask(keys[v] <= list.bound()) << (v * lanes);
                if (std::has_single_bit(within)) {  // the usual case, and much the cheaper
                    list.offer(Pack<float, 1>{nearest}, leaf * leaf_size + std::countr_zero(within),
                               1);
                    return list.shorten_if_due();
                }
            }
            const float bound = list.bound();
            OCKHAM_UNROLL
            for (int v = 0; v < vectors; ++v) {
                list.offer(keys[v], leaf * leaf_size + v * lanes, lane_mask(keys[v] <= bound));
            }
            list.shorten_if_due();
        }

        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static Index run(const KdTree& tree, const T* query, Index home,
                                                  Shortlist<T>& list) {
            constexpr int lanes = lanes_in<float, Bytes>, vectors = fan / lanes;
            constexpr std::int32_t done = INT32_MAX;
            const PointStore<T>& store = *tree.store_;

            // For the open node of each level, its children's keys as integers, with the child's
            // number in the lowest three bits: the least is the nearest child, and says which.
            Ints<lanes> children[most_levels][vectors], numbers;
            Index open[most_levels];
            count_lanes(numbers);
            const auto open_node = [&](int level, Index node,
                                       std::int32_t visited) OCKHAM_INLINE_LAMBDA {
                const Index entry = (tree.first_node_[level] + node) * fan;
                Pack<float, lanes> keys[vectors];
                measure<Bytes, fan, true>(keys, tree.box(entry), query,
                                          store.metric().rounded_factors.data(), store.cols());
                OCKHAM_UNROLL
                for (int v = 0; v < vectors; ++v) {
                    const Ints<lanes> child = numbers + v * lanes;
                    const Ints<lanes> tagged =
                        (OCKHAM_BITS_AS(keys[v], Ints<lanes>) & 0x7ffffff8) | child;
                    children[level][v] = OCKHAM_SELECT(child != visited, tagged, done);
                }
                open[level] = node;
            };

            for (int level = 0; level < tree.levels_; ++level) {
                open_node(level, home >> (3 * level + 3),
                          static_cast<std::int32_t>(home >> (3 * level) & 7));
            }
            const bool cached = store.size() * store.cols() * Index{sizeof(T)} < 1 << 20;
            const Index prefetch_after = cached ? INT32_MAX : 16;
            Index work = tree.levels_, waiting = -1;
            int level = 0;
            for (Index child = home;; ++work) {
                if (level == 0) {
                    // On a long search, each leaf is prefetched now and scanned one step later.
                    if (work > prefetch_after) {
                        const T* values = store.point(child * leaf_size);
                        for (Index i = 0; i < leaf_size * store.cols(); i += 64 / Index{sizeof(T)})
                            prefetch(values + i);
                        std::swap(child, waiting);
                    }
                    if (child >= 0) scan_leaf<Bytes>(store, query, child, list);
                } else {
                    open_node(--level, child, -1);
                }
                const std::int32_t limit = std::bit_cast<std::int32_t>(list.bound()) | 7;
                Ints<lanes> least = {};
                for (;; ++level) {
                    if (level == tree.levels_) break;
                    least = children[level][0];
                    OCKHAM_UNROLL
                    for (int v = 1; v < vectors; ++v)
                        least =
                            OCKHAM_SELECT(children[level][v] < least, children[level][v], least);
                    if (lane_mask(least <= limit) != 0) break;
                }
                if (level == tree.levels_) {
                    if (waiting >= 0) scan_leaf<Bytes>(store, query, waiting, list);
                    return work + 1;
                }
                const std::int32_t nearest = fold_lanes<Fold::min>(least);
                // Marks it done. Clang makes a select into a masked store, which is slow on AMD.
                OCKHAM_UNROLL
                for (int v = 0; v < vectors; ++v) {
                    const Ints<lanes> taken = children[level][v] == nearest;
                    children[level][v] |= OCKHAM_BITS_AS(
                        OCKHAM_BITS_AS(taken, Pack<std::uint32_t, lanes>) >> 1, Ints<lanes>);
                }
                child = open[level] * fan + (nearest & 7);
            }
        }
    };

    const PointStore<T>* store_;
    KdPartition<T> cuts_;
    int levels_ = 0;
    Index first_node_[most_levels] = {};
    AlignedArray<T> boxes_;
};

}  // namespace ockham::detail
