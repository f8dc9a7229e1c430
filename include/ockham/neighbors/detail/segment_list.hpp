#pragma once

// How an index keeps its points in a list of segments, and merges their answers.

#include <ockham/core/detail/inputs.hpp>
#include <ockham/neighbors/detail/segment.hpp>
#include <ockham/neighbors/neighbor_index.hpp>

namespace ockham {

template <Real T>
void NeighborIndex<T>::complete_options(Index width) {
    if (options_.scales.size() == 0) options_.scales.setOnes(width);
    detail::require(cols() == width, "there are ", cols(), " scales for ", width, " columns");
    for (Index j = 0; j < width; ++j) {
        const double scale = options_.scales[j];
        detail::require(scale >= 0 && scale <= std::numeric_limits<T>::max(),
                        "a column's scale is ", scale, ", but must be finite and at least 0");
    }
    detail::require(options_.tolerance >= 0 && options_.tolerance <= 1e-8, "the tolerance is ",
                    options_.tolerance, ", but must be from 0 to 1e-8");
}

template <Real T>
void NeighborIndex<T>::require_valid(const RowsView<T>& values, const char* kind) const {
    detail::require(values.cols() == cols(), "a ", kind, " has ", values.cols(),
                    " columns, but the index has ", cols());
    if (values.size() > 16 && detail::all_finite(values.data(), values.size())) return;
    for (Index i = 0; i < values.size(); ++i) {
        if (std::isfinite(values.data()[i])) continue;
        detail::fail("the ", kind, " in row ", i / cols(), " has ", values.data()[i], " in column ",
                     i % cols(), ", but must be finite");
    }
}

template <Real T>
bool NeighborIndex<T>::contains(Index row) const {
    return std::ranges::any_of(segments_, [row](const auto& one) { return one->find(row) >= 0; });
}

template <Real T>
RowMatrix<T> NeighborIndex<T>::gather(Index first, Index past, Index extra) const {
    for (Index s = first; s < past; ++s) extra += segments_[s]->rows();
    RowMatrix<T> all = detail::allocate_rows<T>(extra, cols());
    for (Index s = first, row = 0; s < past; row += segments_[s++]->rows())
        segments_[s]->copy_rows(all.data() + row * cols());
    return all;
}

template <Real T>
detail::List<Index> NeighborIndex<T>::numbers_in(Index first, Index past) const {
    detail::List<Index> numbers;
    for (Index s = first; s < past; ++s) {
        for (Index row = 0; row < segments_[s]->indexed_rows(); ++row) {
            if (segments_[s]->remains(row)) numbers.push_back(segments_[s]->number(row));
        }
    }
    return numbers;
}

template <Real T>
void NeighborIndex<T>::reindex(Index first, Index past, const RowsView<T>& added) {
    RowMatrix<T> merged;
    detail::List<Index> numbers = numbers_in(first, past);
    const Index count = numbers.size() + added.rows();
    const Index lowest = first < past ? numbers.front() : next_row_;
    if (first < past) {
        merged = gather(first, past, added.rows());
        std::copy_n(added.data(), added.size(), merged.data() + numbers.size() * cols());
        for (Index i = 0; i < added.rows(); ++i) numbers.push_back(next_row_ + i);
        // Consecutive numbers need no list.
        if (numbers.back() - lowest == count - 1) numbers = detail::List<Index>();
    }
    const RowsView<T> all(first < past ? merged.data() : added.data(), count, cols());
    auto segment = std::make_shared<detail::Segment<T>>(
        all, detail::ScaledDistance<T>(all, options_.scales, options_.distance, options_.tolerance),
        options_.method, lowest, std::move(numbers));
    segments_.insert(segments_.erase(segments_.begin() + first, segments_.begin() + past),
                     std::move(segment));
}

template <Real T>
void NeighborIndex<T>::add_rows(const RowsView<T>& added) {
    require_valid(added, "point");
    detail::require(added.rows() <= most_rows - rows_, "an index of ",
                    std::int64_t{rows_} + added.rows(), " points is past the limit of ", most_rows);
    detail::require(added.rows() <= std::numeric_limits<Index>::max() - next_row_,
                    "the index has run out of row numbers");
    if (added.rows() == 0) return;
    // Each segment stays four times as large as all after it together.
    Index kept = segments_.size();
    for (Index newer = added.rows(); kept > 0 && segments_[kept - 1]->rows() / 4 <= newer;)
        newer += segments_[--kept]->rows();
    reindex(kept, segments_.size(), added);
    rows_ += added.rows();
    next_row_ += added.rows();
}

template <Real T>
void NeighborIndex<T>::remove_rows(std::span<const Index> numbers) {
    for (const Index number : numbers)
        detail::require(contains(number), "row ", number, " is not in the index");
    const RowsView<T> nothing(nullptr, 0, cols());
    for (Index s = segments_.size() - 1; s >= 0; --s) {
        bool emptied = false;
        for (Index i = 0; i < std::ssize(numbers) && !emptied; ++i) {
            const Index number = numbers.data()[i];
            if (segments_[s]->find(number) < 0) continue;
            // Counted through a copy, whose atomic update orders this after other owners' reads.
            if (std::shared_ptr(segments_[s]).use_count() > 2) reindex(s, s + 1, nothing);
            emptied = segments_[s]->rows() == 1;
            if (!emptied) segments_[s]->remove(segments_[s]->find(number));
            --rows_;
        }
        if (emptied) {
            segments_.erase(segments_.begin() + s);
        } else if (segments_[s]->rows() < segments_[s]->indexed_rows() / 2) {
            reindex(s, s + 1, nothing);
        }
    }
}

template <Real T>
void NeighborIndex<T>::search_later_segments(const T* query, detail::Request request,
                                             detail::NeighborList& found) const {
    for (Index s = 1; s < segments_.size(); ++s) {
        const Index before = found.size();
        if (before == request.k) request.radius = found.items().back().distance;
        segments_[s]->search_one(query, request, found);
        if (found.size() > before) found.keep_nearest(request.k, options_.tolerance);
    }
}

template <Real T>
void NeighborIndex<T>::search_row(const RowsView<T>& query, std::span<Neighbor> nearest) const {
    const detail::Request request{std::ssize(nearest)};
    require_k(request.k);
    require_valid(query, "query");
    detail::NeighborList found;
    segments_[0]->search_one(query.data(), request, found);
    if (segments_.size() > 1) search_later_segments(query.data(), request, found);
    for (Neighbor* to = nearest.data(); const Neighbor& point : found.items()) *to++ = point;
}

template <Real T>
void NeighborIndex<T>::for_each_answer(const RowsView<T>& queries, const detail::Request& request,
                                       const detail::AnswerSink& sink) const {
    require_valid(queries, "query");
    if (segments_.empty()) return;
    if (segments_.size() == 1) return segments_[0]->search(queries, request, sink);
    segments_[0]->search(queries, request, [&](Index query, std::span<Neighbor> nearest) {
        detail::NeighborList found;
        found.append(nearest);
        search_later_segments(queries.data() + query * cols(), request, found);
        sink(query, found.items());
    });
}

template <Real T>
Neighbors<T> NeighborIndex<T>::search_rows(const RowsView<T>& queries, Index k) const {
    require_k(k);
    Neighbors<T> answer{detail::allocate_rows<Index>(queries.rows(), k),
                        detail::allocate_rows<T>(queries.rows(), k)};
    for_each_answer(queries, {k}, [&answer](Index query, std::span<Neighbor> nearest) {
        Index* found = &answer.rows(query, 0);
        T* distances = &answer.distances(query, 0);
        for (const Neighbor& point : nearest) {
            *found++ = point.row;
            *distances++ = static_cast<T>(point.distance);
        }
    });
    return answer;
}

template <Real T>
std::vector<std::vector<Neighbor>> NeighborIndex<T>::rows_within(const RowsView<T>& queries,
                                                                 double radius) const {
    detail::require(radius >= 0, "the radius is ", radius, ", but must be at least 0");
    detail::List<std::vector<Neighbor>> answer(queries.rows());
    for_each_answer(queries, {rows(), radius}, [&answer](Index query, std::span<Neighbor> nearest) {
        answer[query].assign(nearest.begin(), nearest.end());
    });
    return answer;
}

}  // namespace ockham
