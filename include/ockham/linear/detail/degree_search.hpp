#pragma once

#include <ockham/linear/polynomial.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham::detail {

/// The most terms that tuning tries.
inline constexpr double most_tuned_terms = 300;

inline double numeric_count(const Schema& columns) {
    return static_cast<double>(std::ranges::count(columns.columns(), false, &Column::categorical));
}

/// With products, p columns give (p + degree choose degree) - 1 terms.
inline double term_count(const Polynomial& curve, const Schema& columns) {
    const double numeric = numeric_count(columns);
    double products = 1;
    for (int k = 1; k <= curve.degree; ++k) products = products * (numeric + k) / k;
    const double labels = encoded_width(columns) - numeric;
    return labels +
           (curve.interactions ? products - 1 : numeric * static_cast<double>(curve.degree));
}

/// The choice of `TunedPolynomial`, whether the rows are in memory or streamed. `score` gives a
/// candidate's cross-validated `metric`.
template <Real T>
std::pair<Polynomial, Tuning> search_degrees(Index max_degree, const Metric& metric,
                                             const Schema& columns, Index rows,
                                             const ColumnSummary& target,
                                             const std::function<Score(const Polynomial&)>& score) {
    const double most =
        std::min({most_tuned_terms, static_cast<double>(rows) / 3, 4 * std::sqrt(rows)});
    const double sign = metric.higher_is_better ? -1 : 1;
    // Once a fit is exact, higher degrees would compete on rounding alone.
    const double variance = target.deviation * target.deviation,
                 rounding = std::numeric_limits<T>::epsilon() * variance;
    const double exact = sign * metric.from_sums({.weight = 1,
                                                  .absolute = std::sqrt(rounding),
                                                  .squared = rounding,
                                                  .truth_squared = variance});

    List<Polynomial> tried(1, {.degree = 1});
    List<Score> scores(1, score(tried[0]));
    Index best = 0;
    const auto attempt = [&](const Polynomial& curve) {
        if (sign * scores[best].value < exact || term_count(curve, columns) > most) return;
        tried.push_back(curve);
        scores.push_back(score(curve));
        if (clearly_lower(sign * scores.back().value, sign * scores[best].value))
            best = scores.size() - 1;
    };
    const double numeric = numeric_count(columns);
    for (Index degree = 2; degree <= std::min(max_degree, tried[best].degree + 2); ++degree) {
        if (numeric > 0) attempt({degree, false});
        if (numeric > 1) attempt({degree, true});
    }
    const Index chosen = choose(scores, sign, Choice::one_standard_error, std::less{});
    return {tried[chosen], {chosen, std::move(scores)}};
}

}  // namespace ockham::detail
