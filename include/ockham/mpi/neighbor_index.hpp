#pragma once

#include <ockham/mpi/detail/exchange.hpp>
#include <ockham/neighbors/neighbor_index.hpp>

#include <cstring>

namespace ockham {
namespace detail {

/// The answers to the queries of all ranks, k for each, and which of them this rank asked.
struct SpreadAnswers {
    List<Neighbor> nearest;
    Index k;
    Index first_query;

    std::span<const Neighbor> mine(Index query) const {
        return {nearest.data() + (first_query + query) * k, static_cast<std::size_t>(k)};
    }
};

/// The best k of two ranks' lists, each of which has as many neighbours for every query.
inline std::string merge_nearest(const std::string& lower, const std::string& higher, Index queries,
                                 Index k, double tolerance) {
    const auto count = static_cast<std::size_t>(queries);
    const std::size_t left = lower.size() / count, right = higher.size() / count;
    if (left == 0 || right == 0) return lower + higher;
    const std::size_t kept = std::min(left + right, static_cast<std::size_t>(k) * sizeof(Neighbor));
    std::string merged(count * kept, '\0');
    parallel_chunks(queries, 1024, [&](Index begin, Index end) {
        std::vector<Neighbor> both((left + right) / sizeof(Neighbor));
        for (auto q = static_cast<std::size_t>(begin); q < static_cast<std::size_t>(end); ++q) {
            std::memcpy(both.data(), &lower[q * left], left);
            std::memcpy(&both[left / sizeof(Neighbor)], &higher[q * right], right);
            order_neighbors(both, tolerance);
            std::memcpy(&merged[q * kept], both.data(), kept);
        }
    });
    return merged;
}

}  // namespace detail

namespace mpi {

/// Exact nearest-neighbour search among points that stay on their ranks. They are numbered in rank
/// order, and the answers are those of one `ockham::NeighborIndex` of them all.
template <Real T = double>
class NeighborIndex {
public:
    /// Indexes this rank's points, if it has any. The communicator must outlive the index.
    template <class X>
    NeighborIndex(MPI_Comm among, const Eigen::DenseBase<X>& my_points,
                  const IndexOptions& options = {})
        : NeighborIndex(together(among, [&] {
              return NeighborIndex(detail::Ranks(among), detail::AsRows<T>(my_points).view(),
                                   options);
          })) {}

    /// The ranks that share it.
    MPI_Comm communicator() const { return ranks_.communicator(); }
    /// The number of points on all ranks.
    Index rows() const { return starts_.back(); }
    /// The length of a point.
    Index cols() const { return local_.cols(); }
    /// The number of this rank's first point.
    Index first_row() const { return starts_[ranks_.rank()]; }

    /// The k nearest points to each of this rank's queries. Every rank must call it, with or
    /// without queries. If all bring the same ones, those are searched once.
    template <class X>
    Neighbors<T> search(const Eigen::DenseBase<X>& my_queries, Index k) const {
        return together(communicator(), [&] {
            const detail::SpreadAnswers answers = answer(detail::AsRows<T>(my_queries).view(), k);
            Neighbors<T> found{RowMatrix<Index>(my_queries.rows(), k),
                               RowMatrix<T>(my_queries.rows(), k)};
            for (Index query = 0; query < my_queries.rows(); ++query) {
                for (Index j = 0; const Neighbor& point : answers.mine(query)) {
                    found.rows(query, j) = point.row;
                    found.distances(query, j++) = static_cast<T>(point.distance);
                }
            }
            return found;
        });
    }

    /// For models, within `together`: the answers to every rank's queries.
    detail::SpreadAnswers answer(const RowsView<T>& mine, Index k) const {
        detail::require(k >= 1 && k <= rows(), "k is ", k,
                        ", but must be from 1 to the number of rows, ", rows());
        // An empty index checks the queries while their rows are still this rank's own.
        if (mine.rows() > 0) {
            ockham::NeighborIndex<T>(RowMatrix<T>(0, cols())).for_each_answer(mine, {k}, {});
        }
        ranks_.require_same(k, "the ranks must all ask for the same k");
        const auto [low, high] = ranks_.range(
            "compare queries", detail::Fingerprint().add(mine.rows()).add_all(mine).value());
        if (low == high) return {nearest_to(mine, k), k, 0};

        const detail::List<Index> starts = detail::starts_of(ranks_, mine.rows());
        RowMatrix<T> all = RowMatrix<T>::Zero(starts.back(), cols());
        std::copy_n(mine.data(), mine.size(), all.data() + starts[ranks_.rank()] * cols());
        detail::overlay(ranks_, all.data(), all.size());
        return {nearest_to({all.data(), all.rows(), cols()}, k), k, starts[ranks_.rank()]};
    }

private:
    NeighborIndex(const detail::Ranks& ranks, const RowsView<T>& points,
                  const IndexOptions& options)
        : ranks_(ranks),
          starts_(detail::starts_of(ranks, points.rows())),
          local_(RowMatrix<T>(0, ranks.range("count columns", points.cols()).second), options) {
        if (points.rows() > 0) local_.add(points);
        ranks.require_same(detail::Fingerprint()
                               .add(&options.distance, 1)
                               .add(&options.tolerance, 1)
                               .add_all(local_.options().scales)
                               .value(),
                           "the ranks must all have the same distance, scales and tolerance");
    }

    /// Each of the k nearest of all is among the k nearest on its own rank.
    detail::List<Neighbor> nearest_to(const RowsView<T>& queries, Index k) const {
        if (queries.rows() == 0) return {};
        const Index own = std::min(k, local_.rows());
        detail::List<Neighbor> nearest(queries.rows() * own);
        local_.for_each_answer(queries, {own}, [&](Index query, std::span<Neighbor> found) {
            for (Index at = query * own; const auto [row, distance] : found) {
                nearest[at++] = {first_row() + row, distance};
            }
        });
        const std::string merged = detail::reduce_bytes(
            ranks_, std::string(detail::bytes_of(nearest.data(), nearest.size())),
            [&](const std::string& lower, const std::string& higher) {
                return detail::merge_nearest(lower, higher, queries.rows(), k,
                                             local_.options().tolerance);
            });
        nearest.resize(queries.rows() * k);
        std::memcpy(nearest.data(), merged.data(), merged.size());
        return nearest;
    }

    detail::Ranks ranks_;
    detail::List<Index> starts_;
    ockham::NeighborIndex<T> local_;
};

template <class X>
NeighborIndex(MPI_Comm, const Eigen::DenseBase<X>&, const IndexOptions& = {})
    -> NeighborIndex<detail::RealOf<X>>;

}  // namespace mpi
}  // namespace ockham
