#pragma once

#include <ockham/core/types.hpp>

#include <algorithm>
#include <atomic>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace ockham {
namespace detail {

/// The threads that a `parallel_for` would use here: one without OpenMP or inside another.
inline int available_threads() {
#ifdef _OPENMP
    return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
#else
    return 1;
#endif
}

/// Holds the calling thread's OpenMP work to one thread while it lives. Put one before a large
/// Eigen matrix product, which otherwise rounds differently for each thread count.
class OneThread {
public:
#ifdef _OPENMP
    OneThread() { omp_set_num_threads(1); }
    ~OneThread() { omp_set_num_threads(threads_); }
#else
    OneThread() {}  // NOLINT(modernize-use-equals-default): a trivial guard warns as unused
#endif
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;

#ifdef _OPENMP
private:
    int threads_ = omp_get_max_threads();
#endif
};

/// The loop of `parallel_for`. The body's type is erased, so that a program compiles it once. The
/// indices are cut into `ranges` consecutive ranges. Each thread starts on its own, and then takes
/// work from the others.
void run_tasks(Index count, Index ranges, const void* body, void (*call)(const void*, Index));

template <std::invocable<Index> Task>
void run_tasks(Index count, Index ranges, const Task& task) {
    run_tasks(count, ranges, &task,
              [](const void* erased, Index i) { (*static_cast<const Task*>(erased))(i); });
}

}  // namespace detail

/// Calls `body(i)` for each i in [0, count), on OpenMP's threads if there are any. Nested calls run
/// inline. If bodies throw, the exception of the lowest index is rethrown, as a plain loop would.
template <std::invocable<Index> Body>
void parallel_for(Index count, const Body& body) {
    detail::run_tasks(count, 1, [&body](Index i) { body(i); });
}

namespace detail {

/// Calls `body(begin, end)` on pieces of [0, count) whose bounds do not depend on the threads.
/// Threads work far apart, since two that first touch the same huge page both wait for it.
template <std::invocable<Index, Index> Body>
void parallel_chunks(Index count, Index chunk, const Body& body) {
    run_tasks(divide_up(count, chunk), available_threads(),
              [&](Index i) { body(i * chunk, std::min(count, (i + 1) * chunk)); });
}

/// Rows in a chunk of a simple pass over a table: enough to repay a thread, few enough for L2.
constexpr Index rows_per_chunk(Index cols) {
    return round_up(32768 / std::clamp<Index>(cols, 1, 256), 16);
}

/// Columns in a chunk of a pass that takes them one at a time.
constexpr Index columns_per_chunk(Index rows) { return divide_up(8192, std::max<Index>(rows, 1)); }

}  // namespace detail
}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/core/detail/tasks.hpp>
#endif
