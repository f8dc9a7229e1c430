#pragma once

#include <ockham/neighbors/tuned_knn.hpp>
#include <ockham/validate/detail/tried.hpp>
#include <ockham/validate/grid.hpp>

namespace ockham {
namespace detail {

/// Five folds or, where searching for every row would be slow, the last few of them. Each still
/// trains on four fifths of the rows, which keeps the best k what it was, and candidates are
/// compared on the same rows, for which a thousand are enough.
struct AffordableFolds {
    std::uint64_t seed = 0;

    template <Real T>
    Folds partition(const Dataset<T>& data) const {
        const Folds all = UpToKFold{.seed = seed}.partition(data);
        // The rough nanoseconds of a query: to rank 50 neighbours, to encode and pack its share of
        // the training rows, and to scan them.
        const double query =
            6000 + encoded_width(data.schema()) * (100 + static_cast<double>(data.rows()) / 50);
        const double affordable = 7e7 / query;
        List<Index> chosen;
        for (Index fold = all.size() - 1, tested = 0; fold >= 0; --fold) {
            const Index more = tested + std::ssize(all.test(fold));
            if (tested >= 1000 && static_cast<double>(more) > affordable) break;
            chosen.insert(chosen.begin(), fold);
            tested = more;
        }
        return chosen.size() == all.size() ? all : all.select(chosen);
    }
};

}  // namespace detail

template <Real T>
TunedModel<T, Knn> TunedKnn::fit(const Dataset<T>& data) const {
    const Dataset<T> sample =
        detail::sample_rows(detail::training_rows(data), detail::most_tuning_rows, seed);
    const detail::AffordableFolds resampler{seed};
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
