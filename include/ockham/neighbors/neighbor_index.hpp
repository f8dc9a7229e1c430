#pragma once

#include <ockham/core/detail/inputs.hpp>
#include <ockham/neighbors/segment.hpp>

namespace ockham {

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
        if (options_.scales.size() == 0) options_.scales.setOnes(points.cols());
        detail::require(options_.scales.size() == points.cols(), "there are ",
                        options_.scales.size(), " scales for ", points.cols(), " columns");
        for (const double scale : options_.scales) {
            detail::require(scale >= 0 && scale <= std::numeric_limits<T>::max(),
                            "a column's scale is ", scale, ", but must be finite and at least 0");
        }
        detail::require(options_.tolerance >= 0 && options_.tolerance <= 1e-8, "the tolerance is ",
                        options_.tolerance, ", but must be from 0 to 1e-8");
        add(points);
    }

    /// The number of points.
    Index rows() const { return segments_.empty() ? 0 : segments_.back().end(); }
    /// The length of a point.
    Index cols() const { return options_.scales.size(); }
    /// Those given, with a scale for every column.
    const IndexOptions& options() const { return options_; }

    /// A copy of the points.
    RowMatrix<T> points() const { return gather(0, 0); }

    /// Appends points, which take the next row numbers. Only the newest points are indexed again,
    /// so each is indexed O(log n) times in all (Bentley and Saxe, 1980).
    template <class X>
    void add(const Eigen::DenseBase<X>& new_points) {
        add_rows(detail::AsRows<T>(new_points).view());
    }

    /// The k nearest points to each row of `queries`, found on threads.
    template <class X>
    Neighbors<T> search(const Eigen::DenseBase<X>& queries, Index k) const {
        require_k(k);
        Neighbors<T> answer{detail::allocate_rows<Index>(queries.rows(), k),
                            detail::allocate_rows<T>(queries.rows(), k)};
        for_each_answer(detail::AsRows<T>(queries).view(), {k},
                        [&answer](Index query, std::span<Neighbor> nearest) {
                            Index* found = &answer.rows(query, 0);
                            T* distances = &answer.distances(query, 0);
                            for (const Neighbor& point : nearest) {
                                *found++ = point.row;
                                *distances++ = static_cast<T>(point.distance);
                            }
                        });
        return answer;
    }

    /// The k nearest points to one row or column vector, nearest first.
    template <class X>
    std::vector<Neighbor> search_one(const Eigen::DenseBase<X>& query, Index k) const {
        require_k(k);
        const detail::AsRows<T> values(query);
        detail::require(query.rows() == 1 || query.cols() == 1, "search_one takes a vector, not ",
                        query.rows(), " by ", query.cols(), " values");
        require_valid({values.view().data(), 1, query.size()}, "query");
        if (segments_.size() > 1) return search_segments(values.view().data(), {k});
        return segments_[0].segment->search_one(values.view().data(), {k});
    }

    /// For each row of `queries`, the points at a distance of at most `radius`, nearest first.
    template <class X>
    std::vector<std::vector<Neighbor>> within(const Eigen::DenseBase<X>& queries,
                                              double radius) const {
        detail::require(radius >= 0, "the radius is ", radius, ", but must be at least 0");
        detail::List<std::vector<Neighbor>> answer(queries.rows());
        for_each_answer(detail::AsRows<T>(queries).view(), {rows(), radius},
                        [&answer](Index query, std::span<Neighbor> nearest) {
                            answer[query].assign(nearest.begin(), nearest.end());
                        });
        return answer;
    }

    /// Hands each answer to `sink`, on threads, and keeps none.
    void for_each_answer(const RowsView<T>& queries, const detail::Request& request,
                         const detail::AnswerSink& sink) const {
        require_valid(queries, "query");
        if (segments_.empty()) return;
        segments_[0].segment->search(
            queries, request,
            segments_.size() == 1 ? sink : [&](Index query, std::span<Neighbor> nearest) {
                std::vector<Neighbor> merged =
                    search_segments(queries.data() + query * cols(), request, 1, nearest);
                sink(query, merged);
            });
    }

private:
    struct Part {
        std::shared_ptr<const detail::Segment<T>> segment;
        Index first;

        Index size() const { return segment->rows(); }
        Index end() const { return first + size(); }
    };

    void require_k(Index k) const {
        detail::require(k >= 1 && k <= rows(), "k is ", k,
                        ", but must be from 1 to the number of rows, ", rows());
    }

    void require_valid(const RowsView<T>& values, const char* kind) const {
        detail::require(values.cols() == cols(), "a ", kind, " has ", values.cols(),
                        " columns, but the index has ", cols());
        if (detail::all_finite(values.data(), values.size())) return;
        for (Index i = 0; i < values.size(); ++i) {
            detail::require(std::isfinite(values.data()[i]), "the ", kind, " in row ", i / cols(),
                            " has ", values.data()[i], " in column ", i % cols(),
                            ", but must be finite");
        }
    }

    /// The points of the segments from `first` on, with room for `extra` more rows.
    RowMatrix<T> gather(Index first, Index extra) const {
        const Index start = first < segments_.size() ? segments_[first].first : rows();
        RowMatrix<T> all = detail::allocate_rows<T>(rows() - start + extra, cols());
        for (Index s = first; s < segments_.size(); ++s) {
            segments_[s].segment->copy_rows(all.data() + (segments_[s].first - start) * cols());
        }
        return all;
    }

    void add_rows(const RowsView<T>& added) {
        require_valid(added, "point");
        const Index total = rows() + added.rows();
        detail::require(total <= most_rows, "an index of ", total, " points is past the limit of ",
                        most_rows);
        if (added.rows() == 0) return;
        // Each segment stays several times as large as all after it together.
        Index kept = segments_.size();
        while (kept > 0 && segments_[kept - 1].size() <= 4 * (total - segments_[kept - 1].end()))
            --kept;
        RowMatrix<T> merged;
        if (kept < segments_.size()) {
            merged = gather(kept, added.rows());
            merged.bottomRows(added.rows()) = added;
        }
        const RowsView<T> all =
            merged.rows() > 0 ? RowsView<T>(merged.data(), merged.rows(), cols()) : added;
        auto segment = std::make_shared<const detail::Segment<T>>(
            all, detail::Ruler<T>(all, options_.scales, options_.distance, options_.tolerance),
            options_.method);
        segments_.resize(kept);
        segments_.push_back({std::move(segment), total - all.rows()});
    }

    /// One query's answer from the segments from `first` on, and what the earlier ones `found`.
    std::vector<Neighbor> search_segments(const T* query, const detail::Request& request,
                                          Index first = 0,
                                          std::span<const Neighbor> found = {}) const {
        detail::List<Neighbor> nearest(found.begin(), found.end());
        for (Index s = first; s < segments_.size(); ++s) {
            const Part& part = segments_[s];
            for (const auto [row, distance] : part.segment->search_one(query, request)) {
                nearest.push_back({part.first + row, distance});
            }
        }
        detail::order_neighbors(nearest, options_.tolerance);
        nearest.resize(std::min(nearest.size(), request.k));
        return nearest;
    }

    static constexpr Index most_rows = 2'000'000'000;

    IndexOptions options_;
    detail::List<Part> segments_;
};

template <class X>
NeighborIndex(const Eigen::DenseBase<X>&, IndexOptions = {}) -> NeighborIndex<detail::RealOf<X>>;

}  // namespace ockham
