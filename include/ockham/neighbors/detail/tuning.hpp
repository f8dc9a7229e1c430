#pragma once

#include <ockham/neighbors/tuned_knn.hpp>
#include <ockham/validate/detail/tried.hpp>
#include <ockham/validate/grid.hpp>

namespace ockham {

template <Real T>
TunedModel<T, Knn> TunedKnn::fit(const Dataset<T>& data) const {
    const Dataset<T> sample =
        detail::sample_rows(detail::training_rows(data), detail::most_tuning_rows, seed);
    const UpToKFold resampler{.seed = seed};
    const Folds folds = resampler.partition(sample);
    std::vector<Index> ks = {1, 2, 3, 5, 7, 10, 15, 20, 30, 50};
    for (Index fold = 0; fold < folds.size(); ++fold) {
        std::erase_if(ks, [rows = std::ssize(folds.train(fold))](Index k) { return k > rows; });
    }
    const detail::List<Knn> candidates = grid(grid(Knn{}, &Knn::k, ks), &Knn::weighting,
                                              {Weighting::uniform, Weighting::inverse_distance});
    const ScoredBy criterion{resampler, metric};
    detail::List<Score> scores = detail::score_all(candidates, sample, criterion);
    const Index best =
        detail::choose(scores, detail::loss_sign(criterion), Choice::best, std::less{});
    return {candidates[best].fit(data), data.schema(), candidates[best], best, std::move(scores)};
}

}  // namespace ockham
