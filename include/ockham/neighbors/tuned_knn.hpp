#pragma once

#include <ockham/neighbors/knn.hpp>
#include <ockham/validate/detail/tried.hpp>
#include <ockham/validate/grid.hpp>

namespace ockham {

/// k-NN, with k from 1 to 50 and the weighting chosen by cross-validation.
struct TunedKnn {
    std::uint64_t seed = 0;

    /// Chooses k and the weighting on a sample, and indexes all rows.
    template <Real T>
    TunedModel<T, Knn> fit(const Dataset<T>& data) const {
        const Dataset<T> sample =
            detail::sample_rows(detail::training_rows(data), detail::most_tuning_rows, seed);
        const UpToKFold resampler{.seed = seed};
        const Folds folds = resampler.partition(sample);
        std::vector<Index> ks = {1, 2, 3, 5, 7, 10, 15, 20, 30, 50};
        for (Index fold = 0; fold < folds.size(); ++fold) {
            std::erase_if(ks, [rows = std::ssize(folds.train(fold))](Index k) { return k > rows; });
        }
        detail::Tried<Knn> tried{grid(grid(Knn{}, &Knn::k, ks), &Knn::weighting,
                                      {Weighting::uniform, Weighting::inverse_distance})};
        tried.scores = detail::score_all(tried.learners, sample, resampler);
        return tried.fit(tried.learners[tried.best()], data);
    }
};

}  // namespace ockham
