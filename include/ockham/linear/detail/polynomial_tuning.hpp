#pragma once

#include <ockham/linear/detail/degree_search.hpp>
#include <ockham/linear/tuned_polynomial.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {

template <Real T>
TunedModel<T, Polynomial> TunedPolynomial::fit(const Dataset<T>& given) const {
    const Dataset<T> data = detail::training_rows(given);
    const auto score = [&](const Polynomial& curve) -> Score {
        const CrossValidation<T> cv = cross_validate(curve, data, DealtKFold{.seed = seed});
        return {cv.score(metric), cv.standard_error(metric)};
    };
    const auto [winner, tuning] = detail::search_degrees<T>(
        max_degree, metric, data.schema(), data.rows(), data.target_summary(), score);
    return {winner.fit(data), data.schema(), winner, tuning.chosen, tuning.scores};
}

}  // namespace ockham
