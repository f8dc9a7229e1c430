#pragma once

#include <ockham/neighbors/knn.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {

/// k-NN, with k from 1 to 50 and the weighting chosen by cross-validation.
struct TunedKnn {
    std::uint64_t seed = 0;
    /// What the candidates are judged by.
    Metric metric = mse;

    /// Chooses k and the weighting on a sample, and indexes all rows.
    template <Real T>
    TunedModel<T, Knn> fit(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/neighbors/detail/tuning.hpp>
#endif
