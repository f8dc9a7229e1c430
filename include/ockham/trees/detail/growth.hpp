#pragma once

// What the growers share: limits, and the order of their work.

#include <ockham/core/error.hpp>
#include <ockham/core/parallel.hpp>
#include <ockham/core/random.hpp>
#include <ockham/core/ties.hpp>
#include <ockham/trees/detail/sorted_columns.hpp>

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <span>

namespace ockham::detail {

/// When a node stays a leaf.
struct Growth {
    static constexpr Index unlimited = std::numeric_limits<Index>::max();

    Index min_leaf = 1;
    Index max_depth = unlimited;
    Index max_leaves = unlimited;
    double min_gain = 0;  // a share of the root's SSE

    /// From the options of the learner called `name`.
    static Growth checked(const char* name, Index min_leaf, std::optional<Index> max_depth,
                          std::optional<Index> max_leaves, double min_gain) {
        const Growth growth{min_leaf, max_depth.value_or(unlimited), max_leaves.value_or(unlimited),
                            min_gain};
        require(growth.min_leaf >= 1, name, ".min_leaf is ", growth.min_leaf,
                ", but must be at least 1");
        require(growth.max_depth >= 0, name, ".max_depth is ", growth.max_depth,
                ", but must be at least 0");
        require(growth.max_leaves >= 1, name, ".max_leaves is ", growth.max_leaves,
                ", but must be at least 1");
        require(growth.min_gain >= 0 && growth.min_gain <= 1, name, ".min_gain is ",
                growth.min_gain, ", but must be from 0 to 1");
        return growth;
    }

    bool may_split(Index rows, Index depth) const {
        return rows / 2 >= min_leaf && depth < max_depth;
    }
};

inline void require_share(double share, const char* option) {
    require(share > 0 && share <= 1, option, " is ", share, ", but must be above 0 and at most 1");
}

/// The columns that a node tries: all in order, or a share of them drawn afresh.
class ColumnDraw {
public:
    explicit ColumnDraw(Index cols) : columns_(first_indices(cols)), count_(cols) {}
    ColumnDraw(Index cols, double share, Random generator)
        : columns_(first_indices(cols)),
          count_(static_cast<Index>(
              std::ceil(share * static_cast<double>(cols) * (1 - tie_tolerance)))),
          generator_(generator) {}

    Index size() const { return columns_.size(); }

    /// The column in place `i`, drawn from those in no earlier place.
    Index draw(Index i) {
        if (generator_) std::swap(columns_[i], columns_[i + generator_->below(size() - i)]);
        return columns_[i];
    }

    /// The next share of the columns, after `tried` of them gave no split.
    std::span<const Index> draw_after(Index tried) {
        const Index end = std::min(tried + count_, size());
        for (Index i = tried; i < end && generator_; ++i) draw(i);
        return {columns_.data() + tried, columns_.data() + end};
    }

private:
    List<Index> columns_;
    Index count_;
    std::optional<Random> generator_;
};

/// Sorts levels by their `mean`. Those within a tie of each other, as a share of `spread`, go by
/// their `code`.
template <class Level, class Code>
void sort_by_mean(List<Level>& levels, Code Level::* code, double spread) {
    std::sort(levels.begin(), levels.end(),
              [](const Level& a, const Level& b) { return a.mean < b.mean; });
    for (auto first = levels.begin(), last = first; first != levels.end(); first = last) {
        const double limit = first->mean + tie_tolerance * spread;
        last = std::find_if(first + 1, levels.end(),
                            [&](const Level& level) { return level.mean > limit; });
        if (last - first == 1) continue;
        std::sort(first, last, [&](const Level& a, const Level& b) { return a.*code < b.*code; });
    }
}

/// A stable partition of a list of rows, without a branch for each row.
template <std::invocable<Entry> Side>
std::array<std::span<Entry>, 2> partition_rows(std::span<Entry> list, Entry* spare,
                                               Side goes_right) {
    Entry* rows = list.data();
    const Index count = std::ssize(list);
    Index rights = 0;
    OCKHAM_UNROLL_BY(4)
    for (Index i = 0; i < count; ++i) {
        const Entry row = rows[i];
        rows[i - rights] = row;
        spare[rights] = row;
        rights += goes_right(row);
    }
    Entry* middle = rows + count - rights;
    std::copy_n(spare, rights, middle);
    return {std::span(rows, middle), std::span(middle, rows + count)};
}

/// Leaves that wait to be split, the greatest gain first. Ties go to the lowest node.
template <class Leaf>
class BestFirst {
public:
    bool empty() const { return waiting_.empty(); }
    void push(double gain, Index node, Leaf leaf) {
        waiting_.emplace(Key{-gain, node}, std::move(leaf));
    }

    Leaf pop() {
        auto best = waiting_.begin();
        const double top = best->first.first;
        for (auto it = best; it != waiting_.end() && !clearly_lower(top, it->first.first);
             it = waiting_.upper_bound({it->first.first, Growth::unlimited})) {
            if (it->first.second < best->first.second) best = it;
        }
        return std::move(waiting_.extract(best).mapped());
    }

private:
    using Key = std::pair<double, Index>;
    std::map<Key, Leaf> waiting_;
};

/// Runs tasks on threads, and hands their results to `take(i, result)` one at a time and in order,
/// until it returns false. Each thread calls `make_worker()` once, and then `worker(i)`.
template <std::invocable MakeWorker, class Take>
void run_in_order(Index count, const MakeWorker& make_worker, const Take& take) {
    std::map<Index, std::invoke_result_t<std::invoke_result_t<MakeWorker>&, Index>> finished;
    std::mutex mutex;
    Index started = 0, taken = 0;
    bool going = true;
    parallel_for(std::min<Index>(count, available_threads()), [&](Index /*thread*/) {
        auto worker = make_worker();
        std::unique_lock lock(mutex);
        while (going && started < count) {
            const Index task = started++;
            lock.unlock();
            auto result = worker(task);
            lock.lock();
            finished.emplace(task, std::move(result));
            for (; going && finished.contains(taken); ++taken) {
                going = false;  // and stays so if `take` throws
                going = take(taken, std::move(finished.extract(taken).mapped()));
            }
        }
    });
}

}  // namespace ockham::detail
