#pragma once

#if defined(_OPENMP) && !defined(_WIN32)
#include <omp.h>
#include <pthread.h>
#endif

namespace ockham::detail {

/// OpenMP's threads do not survive `fork`, and libgomp would wait for them for ever. So once they
/// have started, a child process works on one thread.
inline void keep_children_to_one_thread() {
#if defined(_OPENMP) && !defined(_WIN32)
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, [] { omp_set_num_threads(1); });
#endif
}

}  // namespace ockham::detail
