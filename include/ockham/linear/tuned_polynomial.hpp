#pragma once

#include <ockham/prepare/detail/monomials.hpp>
#include <ockham/stream/fold_factors.hpp>
#include <ockham/validate/resamplers.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {

/// A polynomial, with or without products of columns, by cross-validation. The degree rises until
/// two in a row fail to help, or the terms outnumber 300, a third of the rows, or 4 √rows. The
/// lowest within one standard error of the best is kept.
struct TunedPolynomial {
    Index max_degree = 6;
    std::uint64_t seed = 0;

    /// Chooses the degree and the products, and refits on all rows.
    template <Real T>
    TunedModel<T, Polynomial> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given);
        const DealtKFold resampler{.seed = seed};
        const auto rows = static_cast<double>(data.rows());
        const double held = detail::max_basis_cells / 4.0 / rows;  // terms that fit in memory
        if (held < most_terms && data.times().empty()) {
            const Folds folds = resampler.partition(data);
            detail::List<Index> fold_of_row(data.rows());
            for (Index fold = 0; fold < folds.size(); ++fold) {
                for (const Index row : folds.test(fold)) fold_of_row[row] = fold;
            }
            std::vector<FoldFactors<T>> factors = factors_for<T>(data.schema(), folds.size());
            for (FoldFactors<T>& factor : factors) factor.add(data, fold_of_row);
            return fit(factors);
        }
        const auto score = [&](const Polynomial& curve) -> Score {
            const CrossValidation<T> cv = cross_validate(curve, data, resampler);
            return {cv.score(mse), cv.standard_error(mse)};
        };
        const auto [winner, tuning] = choose(data.schema(), std::min(held, terms_for(data.rows())),
                                             rounding<T>(data.target_summary()), score);
        return {winner.fit(data), data.schema(), winner, tuning.chosen, tuning.scores};
    }

    /// Empty factors that between them hold every polynomial that `fit` may try on these columns:
    /// one with products and, if powers alone reach a higher degree, one without.
    template <Real T>
    std::vector<FoldFactors<T>> factors_for(const Schema& columns, Index folds) const {
        const auto richest = [&](bool products) {
            Index degree = 1;
            while (degree < max_degree && terms_of({degree + 1, products}, columns) <= most_terms)
                ++degree;
            return FactorOptions{degree, products};
        };
        std::vector<FoldFactors<T>> factors = {FoldFactors<T>({.folds = folds}, richest(true))};
        if (richest(false).degree > richest(true).degree)
            factors.emplace_back(HashedFolds{.folds = folds}, richest(false));
        return factors;
    }

    /// The same choice from the factors of `factors_for`, once all rows are added to each.
    template <Real T>
    TunedModel<T, Polynomial> fit(const std::vector<FoldFactors<T>>& factors) const {
        const auto holding = [&](const Polynomial& curve) -> const FoldFactors<T>& {
            return curve.interactions ? factors.front() : factors.back();
        };
        const auto score = [&](const Polynomial& curve) -> Score {
            const FoldErrors errors = holding(curve).cross_validate(curve);
            return {errors.mse(), errors.standard_error()};
        };
        const TableSummary table = factors.front().whole().summary();
        const auto [winner, tuning] =
            choose(table.schema, terms_for(table.rows), rounding<T>(table.target), score);
        return {holding(winner).whole().fit(winner), table.schema, winner, tuning.chosen,
                tuning.scores};
    }

private:
    static constexpr double most_terms = 300;

    static double terms_for(Index rows) {
        return std::min({most_terms, static_cast<double>(rows) / 3, 4 * std::sqrt(rows)});
    }

    static double numeric_count(const Schema& columns) {
        return static_cast<double>(
            std::ranges::count(columns.columns(), false, &Column::categorical));
    }

    /// With products, p columns give (p + degree choose degree) - 1 terms.
    static double terms_of(const Polynomial& curve, const Schema& columns) {
        const double numeric = numeric_count(columns);
        double products = 1;
        for (int k = 1; k <= curve.degree; ++k) products = products * (numeric + k) / k;
        const double labels = detail::encoded_width(columns) - numeric;
        return labels +
               (curve.interactions ? products - 1 : numeric * static_cast<double>(curve.degree));
    }

    /// The MSE of an exact fit. Past that, higher degrees would compete on rounding alone.
    template <Real T>
    static double rounding(const ColumnSummary& target) {
        return std::numeric_limits<T>::epsilon() * target.deviation * target.deviation;
    }

    std::pair<Polynomial, Tuning> choose(
        const Schema& columns, double most, double exact,
        const std::function<Score(const Polynomial&)>& score) const {
        detail::List<Polynomial> tried(1, {.degree = 1});
        detail::List<Score> scores(1, score(tried[0]));
        Index best = 0;
        const auto attempt = [&](const Polynomial& curve) {
            if (scores[best].value < exact || terms_of(curve, columns) > most) return;
            tried.push_back(curve);
            scores.push_back(score(curve));
            if (detail::clearly_lower(scores.back().value, scores[best].value))
                best = scores.size() - 1;
        };
        const double numeric = numeric_count(columns);
        for (Index degree = 2; degree <= std::min(max_degree, tried[best].degree + 2); ++degree) {
            if (numeric > 0) attempt({degree, false});
            if (numeric > 1) attempt({degree, true});
        }
        const Index chosen = detail::choose(scores, 1, Choice::one_standard_error, std::less{});
        return {tried[chosen], {chosen, std::move(scores)}};
    }
};

}  // namespace ockham
