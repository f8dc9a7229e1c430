#pragma once

#include <ockham/neighbors/detail/duplicates.hpp>
#include <ockham/neighbors/detail/kd_tree.hpp>
#include <ockham/neighbors/detail/scan.hpp>

#include <bit>
#include <mutex>
#include <numeric>
#include <optional>

namespace ockham::detail {

/// Points that were indexed together, and the choice of how to search them. Its own rows count from
/// 0; answers give their numbers in the whole index.
template <Real T>
class Segment {
public:
    /// The points have the ascending `numbers` or, without any, those from `first_number` on.
    Segment(const RowsView<T>& points, const ScaledDistance<T>& metric, SearchMethod method,
            Index first_number = 0, List<Index> numbers = {})
        : method_(method),
          indexed_rows_(points.rows()),
          rows_(points.rows()),
          first_number_(first_number),
          numbers_(std::move(numbers)),
          duplicates_(points) {
        List<std::int32_t> order = duplicates_.first_rows();
        std::optional<KdPartition<T>> cuts;
        if (points.cols() > 0 && method != SearchMethod::scan &&
            (method == SearchMethod::kd_tree || tree_may_pay(points, order, metric))) {
            cuts.emplace(points, metric, order);
        }
        store_.emplace(points, metric, std::move(order), cuts ? leaf_bits : 0);
        points_ = store_->size();
        if (cuts) {
            tree_.emplace(*store_, *std::move(cuts));
        } else {
            scan();
        }
    }

    /// The rows that remain, and those that were indexed.
    Index rows() const { return rows_; }
    Index indexed_rows() const { return indexed_rows_; }

    Index number(Index row) const { return numbers_.empty() ? first_number_ + row : numbers_[row]; }
    bool remains(Index row) const { return slots_.empty() || slots_[row] != none; }

    /// The remaining row that has a number, or `none`.
    Index find(Index wanted) const {
        if (wanted < number(0) || wanted > number(indexed_rows_ - 1)) return none;
        const Index row = numbers_.empty()
                              ? wanted - first_number_
                              : std::ranges::lower_bound(numbers_, wanted) - numbers_.begin();
        return number(row) == wanted && remains(row) ? row : none;
    }

    /// Writes the remaining points to `to`, in the order of their rows.
    void copy_rows(T* to) const {
        const Index cols = store_->cols();
        if (slots_.empty()) {
            return for_each_row(
                [&](Index row, Index slot) { store_->copy_point(slot, to + row * cols); });
        }
        for (const std::int32_t slot : slots_) {
            if (slot != none) store_->copy_point(slot, std::exchange(to, to + cols));
        }
    }

    /// Removes a remaining row, but not the last one.
    void remove(Index row) {
        if (slots_.empty()) {
            slots_.resize(indexed_rows_);
            for_each_row([&](Index i, Index slot) { slots_[i] = static_cast<std::int32_t>(slot); });
        }
        duplicates_.unlink(row);
        const Index slot = std::exchange(slots_[row], none), copy = duplicates_.next(row);
        --rows_;
        if (store_->row(slot) != row) return;
        if (copy != none) return store_->set_row(slot, copy);
        store_->erase(slot);
        --points_;
        if (tree_) tree_->erase(slot);
        if (scan_) scan_->erase(slot);
    }

    /// Appends the answer to one query to `found`.
    void search_one(const T* query, const Request& request, NeighborList& found) const {
        Shortlist<T> list(*store_, among_points(request));
        if (tree_) {
            search_tree(query, list);
        } else {
            scan().search(query, 1, &list);
        }
        NeighborList room;
        found.append(as_rows(list.finish(), request.k, room));
    }

    /// Searches for each query, on threads.
    void search(const RowsView<T>& queries, const Request& request, const AnswerSink& sink) const {
        if (!duplicates_.any() && !renumbers())
            return search_points(queries, among_points(request), sink);
        search_points(queries, among_points(request), [&](Index query, std::span<Neighbor> points) {
            NeighborList room;
            sink(query, as_rows(points, request.k, room));
        });
    }

private:
    static constexpr Index trials = 12;
    static constexpr std::int32_t none = Duplicates::none;

    Request among_points(const Request& request) const {
        return {std::min(request.k, points_), request.radius};
    }

    bool renumbers() const { return first_number_ != 0 || !numbers_.empty(); }

    /// The k nearest rows by their numbers, given the k nearest distinct points.
    std::span<Neighbor> as_rows(std::span<Neighbor> nearest, Index k, NeighborList& room) const {
        if (duplicates_.any()) {
            duplicates_.expand(nearest, k, store_->metric().tolerance, room);
            nearest = room.items();
        }
        if (renumbers()) {
            for (Neighbor& point : nearest) point.row = number(point.row);
        }
        return nearest;
    }

    /// Calls `visit(row, slot)` for each row, on threads.
    void for_each_row(const std::invocable<Index, Index> auto& visit) const {
        parallel_chunks(
            store_->size(), rows_per_chunk(store_->cols()), [&](Index begin, Index end) {
                for (Index slot = begin; slot < end; ++slot) {
                    for (Index row = store_->row(slot); row != none; row = duplicates_.next(row))
                        visit(row, slot);
                }
            });
    }

    void search_points(const RowsView<T>& queries, const Request& request,
                       const AnswerSink& sink) const {
        if (!tree_ || (method_ == SearchMethod::automatic && scan_is_faster(queries, request))) {
            return search_by_scan(queries, request, sink);
        }
        // Sorting takes 8 bytes a query, so it takes them in batches of bounded size.
        const Index batch = std::max<Index>(store_->size() / 4, 4096);
        for (Index begin = 0; begin < queries.rows(); begin += batch) {
            search_by_tree(queries, begin, std::min(batch, queries.rows() - begin), request, sink);
        }
    }

    /// Whether a tree on a sample of the points prunes enough to be worth building on all.
    static bool tree_may_pay(const RowsView<T>& points, const List<std::int32_t>& distinct,
                             const ScaledDistance<T>& metric) {
        if (points.cols() <= 10) return true;
        const Index size = distinct.empty() ? points.rows() : distinct.size();
        const Index count = std::min<Index>(size / 4, 4096);
        if (count < 16 * leaf_size) return false;
        RowMatrix<T> sample(count + trials, points.cols());
        const auto take = [&](Index to, Index step, Index offset) {
            const Index i = static_cast<Index>(std::int64_t{step} * size / count) + offset;
            std::copy_n(points.data() + (distinct.empty() ? i : distinct[i]) * points.cols(),
                        points.cols(), &sample(to, 0));
        };
        // The last rows are the trial queries, which lie between the sampled points.
        for (Index i = 0; i < count; ++i) take(i, i, 0);
        for (Index i = 0; i < trials; ++i) take(count + i, i * count / trials, 1);
        const Segment pilot({sample.data(), count, points.cols()}, metric, SearchMethod::kd_tree);
        const double work = pilot.tree_work({&sample(count, 0), trials, points.cols()}, {1});
        // The share of leaves that a search visits falls as the points grow, at about this rate.
        const double growth = static_cast<double>(size) / static_cast<double>(count);
        return work * leaf_size / static_cast<double>(count) < 0.25 * std::pow(growth, 0.2);
    }

    /// The leaves and nodes that the tree measures for a query, on average over a few.
    double tree_work(const RowsView<T>& queries, const Request& request) const {
        Shortlist<T> list(*store_, request);
        Index work = 0;
        for (Index i = 0; i < trials; ++i)
            work +=
                search_tree(queries.data() + i * queries.rows() / trials * queries.cols(), list);
        return static_cast<double>(work) / trials;
    }

    /// Compares the methods' costs in cycles, the tree's from a trial on these very queries.
    bool scan_is_faster(const RowsView<T>& queries, const Request& request) const {
        if (queries.cols() < 4 || queries.rows() < 16 * trials) return false;
        const auto points = static_cast<double>(store_->size()),
                   cols = static_cast<double>(queries.cols());
        const auto k = static_cast<double>(request.radius < infinity ? 1 : request.k);
        // Both costs were fitted for vectors of 32 bytes, and grow as the vectors narrow.
        const double narrowness = 32 / static_cast<double>(vector_path());
        const double passes = store_->metric().kind == Distance::euclidean ? 1 : 2.5;
        const double scan_cost =
            points * (passes * cols + 5) / 26 * narrowness + 40 * k * std::log(points / k + 1);
        const double tree_cost =
            tree_work(queries, request) * (50 + cols * sizeof(T) * 1.2 * std::max(narrowness, 1.0));
        const bool cached = points * cols * sizeof(T) < 1 << 23;  // the scan reads in order anyway
        return scan_cost < tree_cost * (cached ? 1 : 1.6);
    }

    Index search_tree(const T* query, Shortlist<T>& list) const {
        std::int32_t home = 0;
        tree_->cuts().template find_leaves<1>(query, store_->cols(), &home);
        return tree_->search(query, home, list);
    }

    /// Takes the queries in the order of their home leaves, so that each finds the leaves of the
    /// last one still in the cache.
    void search_by_tree(const RowsView<T>& queries, Index first, Index count,
                        const Request& request, const AnswerSink& sink) const {
        const Index cols = queries.cols();
        const T* values = queries.data() + first * cols;
        List<std::int32_t> homes(count), order(count);
        parallel_chunks(count, 2048, [&](Index i, Index end) {
            for (; i + 8 <= end; i += 8)
                tree_->cuts().template find_leaves<8>(values + i * cols, cols, &homes[i]);
            for (; i < end; ++i)
                tree_->cuts().template find_leaves<1>(values + i * cols, cols, &homes[i]);
        });
        // A counting sort, in which neighbouring leaves share a bucket if the queries are few.
        const Index leaves = divide_up(store_->size(), leaf_size);
        const auto shift = std::bit_width(static_cast<std::uint64_t>(leaves / count));
        List<std::int32_t> starts((leaves >> shift) + 2, 0);
        for (const std::int32_t home : homes) ++starts[(home >> shift) + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::int32_t i = 0; i < count; ++i) order[starts[homes[i] >> shift]++] = i;

        parallel_chunks(count, 128, [&](Index begin, Index end) {
            Shortlist<T> list(*store_, request);
            for (Index i = begin; i < end; ++i) {
                prefetch(values + order[std::min(i + 4, count - 1)] * cols);
                tree_->search(values + order[i] * cols, homes[order[i]], list);
                sink(first + order[i], list.finish());
            }
        });
    }

    void search_by_scan(const RowsView<T>& queries, const Request& request,
                        const AnswerSink& sink) const {
        const Scan<T>& all = scan();
        const Index tiles =
            std::clamp<Index>(std::min(queries.rows() / 48, 2048 / request.k), 1, 16);
        parallel_chunks(queries.rows(), tiles * Scan<T>::tile, [&](Index begin, Index end) {
            List<Shortlist<T>> lists;
            lists.reserve(end - begin);
            for (Index i = begin; i < end; ++i) lists.emplace_back(*store_, request);
            all.search(queries.data() + begin * queries.cols(), end - begin, lists.data());
            for (Index i = begin; i < end; ++i) sink(i, lists[i - begin].finish());
        });
    }

    /// Beside a tree, the scan is built only once a search wants it.
    const Scan<T>& scan() const {
        std::call_once(scan_built_, [this] { scan_.emplace(*store_); });
        return *scan_;
    }

    SearchMethod method_;
    Index indexed_rows_;
    Index rows_;
    Index points_ = 0;  // the distinct ones that remain
    Index first_number_;
    List<Index> numbers_;
    List<std::int32_t> slots_;  // of each row, or `none`; empty until one is removed
    Duplicates duplicates_;
    std::optional<PointStore<T>> store_;
    std::optional<KdTree<T>> tree_;
    mutable std::once_flag scan_built_;
    mutable std::optional<Scan<T>> scan_;
};

}  // namespace ockham::detail
