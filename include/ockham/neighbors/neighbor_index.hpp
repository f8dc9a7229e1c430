#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/neighbors/neighbor.hpp>

namespace ockham {
namespace detail {

class NeighborList;
template <Real T>
class Segment;

}  // namespace detail

struct IndexOptions {
    Distance distance = Distance::euclidean;
    SearchMethod method = SearchMethod::automatic;
    /// What each column's differences are multiplied by; empty for 1. Scaling differences, and not
    /// points, keeps equal distances equal however far the data lies from the origin.
    Eigen::VectorXd scales = {};
    /// Distances that differ by at most this share are ties. The default covers only rounding.
    double tolerance = 2e-13;
};

/// One row for each query, nearest first.
template <Real T>
struct Neighbors {
    RowMatrix<Index> rows;
    RowMatrix<T> distances;
};

/// Exact nearest-neighbour search: the answers are those of a plain loop in double, with ties going
/// to the lowest row. It owns a copy of the points, which its own copies share, and may be searched
/// from many threads.
template <Real T = double>
class NeighborIndex {
public:
    /// Indexes the rows of any dense Eigen expression.
    template <class X>
    explicit NeighborIndex(const Eigen::DenseBase<X>& points, IndexOptions given = {})
        : options_(std::move(given)) {
        complete_options(points.cols());
        add_rows(detail::AsRows<T>(points).view());
    }

    /// The number of points.
    Index rows() const { return rows_; }
    /// The length of a point.
    Index cols() const { return options_.scales.size(); }
    /// Those given, with a scale for every column.
    const IndexOptions& options() const { return options_; }

    /// The row number that the next added point will take: `rows()`, unless some were removed.
    Index next_row() const { return next_row_; }
    /// Whether a point has this row number, and has not been removed.
    bool contains(Index row) const;
    /// The row numbers of the points, ascending.
    std::vector<Index> row_numbers() const { return numbers_in(0, segments_.size()); }
    /// A copy of the points, in that order.
    RowMatrix<T> points() const { return gather(0, segments_.size(), 0); }

    /// Appends the rows of a matrix, or the one point in a column vector. They take the next row
    /// numbers. Only the newest points are indexed again, so each is indexed O(log n) times in all
    /// (Bentley and Saxe, 1980).
    template <class X>
    void add(const Eigen::DenseBase<X>& new_points) {
        const detail::AsRows<T> values(new_points);
        const bool column = new_points.cols() == 1 && new_points.rows() == cols();
        add_rows(column ? RowsView<T>(values.view().data(), 1, cols()) : values.view());
    }

    /// Removes points by their row numbers. The others keep theirs, and none is used again.
    template <detail::IndexRange Rows>
    void remove(const Rows& numbers) {
        std::vector<Index> listed;
        std::ranges::transform(numbers, std::back_inserter(listed),
                               [](auto number) { return static_cast<Index>(number); });
        remove_rows(listed);
    }
    void remove(std::initializer_list<Index> numbers) { remove_rows(numbers); }
    void remove(Index row) { remove_rows({&row, 1}); }

    /// The k nearest points to each row of `queries`, found on threads.
    template <class X>
    Neighbors<T> search(const Eigen::DenseBase<X>& queries, Index k) const {
        return search_rows(detail::AsRows<T>(queries).view(), k);
    }

    /// The k nearest points to one row or column vector, nearest first.
    template <class X>
    std::vector<Neighbor> search_one(const Eigen::DenseBase<X>& query, Index k) const {
        require_k(k);
        std::vector<Neighbor> nearest(static_cast<std::size_t>(k));
        search_one(query, nearest);
        return nearest;
    }

    /// The same into the caller's array, whose length is k. With up to 64 neighbours and 256
    /// columns, it allocates nothing.
    template <class X>
    void search_one(const Eigen::DenseBase<X>& query, std::span<Neighbor> nearest) const {
        detail::require(query.rows() == 1 || query.cols() == 1, "search_one takes a vector, not ",
                        query.rows(), " by ", query.cols(), " values");
        // An expression such as a product is evaluated once, and stored values are read in place.
        const std::conditional_t<detail::Stored<X>, const X&, typename X::PlainObject> values =
            query.derived();
        detail::RowBuffer<T> row(query.size(),
                                 [&](Index j) { return detail::vector_entry<T>(values, j); });
        search_row(row.view(), nearest);
    }

    /// For each row of `queries`, the points at a distance of at most `radius`, nearest first.
    template <class X>
    std::vector<std::vector<Neighbor>> within(const Eigen::DenseBase<X>& queries,
                                              double radius) const {
        return rows_within(detail::AsRows<T>(queries).view(), radius);
    }

    /// Hands each answer to `sink`, on threads, and keeps none.
    void for_each_answer(const RowsView<T>& queries, const detail::Request& request,
                         const detail::AnswerSink& sink) const;

private:
    static constexpr Index most_rows = 2'000'000'000;

    void complete_options(Index width);
    void require_k(Index k) const {
        detail::require(k >= 1 && k <= rows(), "k is ", k,
                        ", but must be from 1 to the number of rows, ", rows());
    }
    void require_valid(const RowsView<T>& values, const char* kind) const;

    /// The points of the segments [first, past), with room for `extra` more rows.
    RowMatrix<T> gather(Index first, Index past, Index extra) const;
    detail::List<Index> numbers_in(Index first, Index past) const;
    /// Replaces the segments [first, past) by one that holds their points and the `added` ones.
    void reindex(Index first, Index past, const RowsView<T>& added);

    void add_rows(const RowsView<T>& added);
    void remove_rows(std::span<const Index> numbers);

    Neighbors<T> search_rows(const RowsView<T>& queries, Index k) const;
    void search_row(const RowsView<T>& query, std::span<Neighbor> nearest) const;
    std::vector<std::vector<Neighbor>> rows_within(const RowsView<T>& queries, double radius) const;
    /// Merges the answers of the later segments into that of the first, which is in `found`.
    void search_later_segments(const T* query, detail::Request request,
                               detail::NeighborList& found) const;

    IndexOptions options_;
    Index rows_ = 0;
    Index next_row_ = 0;
    /// From old to new, none of them empty. One that a copy shares is never changed.
    detail::List<std::shared_ptr<detail::Segment<T>>> segments_;
};

template <class X>
NeighborIndex(const Eigen::DenseBase<X>&, IndexOptions = {}) -> NeighborIndex<detail::RealOf<X>>;

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/neighbors/detail/segment_list.hpp>
#endif
