#pragma once

#include <ockham/core/parallel.hpp>
#include <ockham/detail/platform/fork.hpp>

namespace ockham::detail {

OCKHAM_INLINE void run_tasks(Index count, [[maybe_unused]] Index ranges, const void* body,
                             void (*call)(const void*, Index)) {
#ifdef _OPENMP
    if (count > 1 && available_threads() > 1) {
        keep_children_to_one_thread();
        constexpr Index most_ranges = 32;
        struct alignas(64) {
            std::atomic<Index> taken;
        } counters[most_ranges];
        ranges = std::min(ranges, most_ranges);
        std::atomic<Index> first_failure = count;
        std::exception_ptr failure;
#pragma omp parallel
        for (Index turn = 0; turn < ranges; ++turn) {
            const Index range = (omp_get_thread_num() + turn) % ranges;
            const Index first = count * range / ranges, last = count * (range + 1) / ranges;
            for (Index i = first + counters[range].taken++; i < last && i < first_failure;
                 i = first + counters[range].taken++) {
                try {
                    call(body, i);
                } catch (...) {
#pragma omp critical(ockham_failure)
                    if (i < first_failure) {
                        first_failure = i;
                        failure = std::current_exception();
                    }
                }
            }
        }
        if (failure) std::rethrow_exception(failure);
        return;
    }
#endif
    for (Index i = 0; i < count; ++i) call(body, i);
}

}  // namespace ockham::detail
