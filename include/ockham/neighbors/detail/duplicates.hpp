#pragma once

#include <ockham/core/detail/equal_rows.hpp>
#include <ockham/neighbors/detail/scratch.hpp>

namespace ockham::detail {

/// The rows that repeat an earlier point. No bound can prune the duplicates of a neighbour, so
/// where they are many, only each point's first row is indexed, and the others are added to the
/// answers.
///
/// The answers stay exact. Ties go to the lowest row, so if a row is among the k nearest rows, its
/// point is among the k nearest distinct points.
class Duplicates {
public:
    /// Looks for copies if a sample shows many.
    template <Real T>
    explicit Duplicates(const RowsView<T>& points) {
        const Index step = std::max<Index>(8, points.rows() / 2048);
        if (points.rows() < 64) return;
        const List<std::int32_t> sample = link(points, step);
        if (50 * std::ranges::count_if(sample, [](std::int32_t next) { return next != none; }) <=
            sample.size())
            return;
        next_ = link(points, 1);
    }

    /// Each point's first row; empty unless there are `any` copies.
    List<std::int32_t> first_rows() const {
        List<std::int32_t> distinct;
        List<bool> repeats(next_.size(), false);
        for (std::int32_t row = 0; row < next_.size(); ++row) {
            if (!repeats[row]) distinct.push_back(row);
            if (next_[row] != none) repeats[next_[row]] = true;
        }
        return distinct;
    }

    bool any() const { return !next_.empty(); }
    /// The next row with the same point, or `none`.
    Index next(Index row) const { return any() ? next_[row] : none; }
    static constexpr std::int32_t none = -1;

    /// Sets `rows` to the k nearest rows, given the k nearest points.
    void expand(std::span<const Neighbor> points, Index k, double tolerance,
                NeighborList& rows) const {
        rows.clear();
        bool any_tied = false;
        for (double last = -1; const auto [first, distance] : points) {
            const bool tied = distance <= std::exchange(last, distance) * (1 + 2 * tolerance);
            if (rows.size() >= k && !tied) break;
            any_tied = any_tied || tied;
            if (rows.size() > 2 * k) rows.keep_nearest(k, tolerance);
            for (Index row = first, taken = 0; row != none && taken < k; row = next(row), ++taken) {
                const Neighbor copy{row, distance};
                rows.append({&copy, 1});
            }
        }
        if (any_tied) rows.keep_nearest(k, tolerance);
        rows.truncate(k);
    }

    /// Takes a row out of its point's list.
    void unlink(Index row) {
        if (!any()) return;
        if (previous_.empty()) {
            previous_ = List<std::int32_t>(next_.size(), none);
            for (std::int32_t i = 0; i < next_.size(); ++i) {
                if (next_[i] != none) previous_[next_[i]] = i;
            }
        }
        if (previous_[row] != none) next_[previous_[row]] = next_[row];
        if (next_[row] != none) previous_[next_[row]] = previous_[row];
    }

private:
    /// For every `step`-th row, the next of those that is the same point, by a hash table of the
    /// latest. Going through `equal_rows` would take several times the memory and the time.
    template <Real T>
    static List<std::int32_t> link(const RowsView<T>& points, Index step) {
        const Index cols = points.cols();
        const auto point = [&](Index i) { return points.data() + i * step * cols; };
        List<std::int32_t> next(divide_up(points.rows(), step), none);
        List<std::int32_t> latest(next.size() * 3 / 2, none);
        for (std::int32_t i = 0; i < next.size(); ++i) {
            const T* cells = point(i);
            std::uint64_t hash = 0;
            for (Index j = 0; j < cols; ++j) hash = extend_hash(hash, cell_bits(cells[j]));
            auto at =
                static_cast<Index>(high_product(hash, static_cast<std::uint64_t>(latest.size())));
            while (latest[at] != none && !std::equal(cells, cells + cols, point(latest[at])))
                at = at + 1 < latest.size() ? at + 1 : 0;
            if (latest[at] != none) next[latest[at]] = i;
            latest[at] = i;
        }
        return next;
    }

    List<std::int32_t> next_;      // empty unless there are many copies
    List<std::int32_t> previous_;  // empty until a row is unlinked
};

}  // namespace ockham::detail
