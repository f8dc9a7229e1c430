#pragma once

#include <ockham/linear/detail/degree_search.hpp>
#include <ockham/stream/tuning.hpp>

namespace ockham {

template <Real T>
TunedModel<T, Ridge> tune_ridge(const FoldFactors<T>& folds, Index count) {
    const LinearFactor<T> whole = folds.whole();
    const detail::List<double> penalties = Ridge::penalties(whole.rows(), count);
    detail::List<Score> scores;
    for (const FoldErrors& errors : folds.cross_validate_ridge(penalties))
        scores.push_back({errors.mse(), errors.standard_error()});
    const Index best = detail::choose(scores, 1, Choice::best, std::less{});
    const Ridge winner{penalties[best]};
    return {whole.fit(winner), whole.schema(), winner, best, scores};
}

template <Real T>
std::vector<FoldFactors<T>> factors_for(const TunedPolynomial& learner, const Schema& columns,
                                        Index folds) {
    const auto richest = [&](bool products) {
        Index degree = 1;
        while (degree < learner.max_degree &&
               detail::term_count({degree + 1, products}, columns) <= detail::most_tuned_terms)
            ++degree;
        return FactorOptions{degree, products};
    };
    std::vector<FoldFactors<T>> factors = {FoldFactors<T>({.folds = folds}, richest(true))};
    if (richest(false).degree > richest(true).degree)
        factors.emplace_back(HashedFolds{.folds = folds}, richest(false));
    return factors;
}

template <Real T>
TunedModel<T, Polynomial> tune_polynomial(const TunedPolynomial& learner,
                                          const std::vector<FoldFactors<T>>& factors) {
    detail::require(learner.metric.name == mse.name, "TunedPolynomial.metric is ",
                    learner.metric.name, ", but factors can only be scored by MSE");
    detail::require(!factors.empty(),
                    "there are no factors to tune on: make them with factors_for");
    const auto holding = [&](const Polynomial& curve) -> const FoldFactors<T>& {
        return curve.interactions ? factors.front() : factors.back();
    };
    const auto score = [&](const Polynomial& curve) -> Score {
        const FoldErrors errors = holding(curve).cross_validate(curve);
        return {errors.mse(), errors.standard_error()};
    };
    const TableSummary table = factors.front().whole().summary();
    const auto [winner, tuning] = detail::search_degrees<T>(learner.max_degree, mse, table.schema,
                                                            table.rows, table.target, score);
    return {holding(winner).whole().fit(winner), table.schema, winner, tuning.chosen,
            tuning.scores};
}

}  // namespace ockham
