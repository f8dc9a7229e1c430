#pragma once

#include <ockham/linear/penalized.hpp>
#include <ockham/numeric/lasso.hpp>

namespace ockham {

/// Minimises SSE / (2 n) + penalty × Σ |b|, for the coefficients b of the standardised terms. The
/// intercept is free, and weights count as if their mean were 1.
struct Lasso {
    /// In the target's units. `TunedPenalty` finds one that suits the data.
    double penalty = 0.1;
    /// For each penalty. An iteration is a sweep over the terms, 100000 at most by default, and the
    /// error is the objective.
    Limits limits = {};
    ProgressCallback progress = {};

    template <Real T>
    PenalizedModel<T> fit(const Dataset<T>& data) const {
        return std::move(path(data, {penalty}).front());
    }

    /// The model for each penalty, from one pass over the rows.
    template <Real T>
    std::vector<PenalizedModel<T>> path(const Dataset<T>& data,
                                        const std::vector<double>& strengths) const {
        const detail::List<double> all = detail::checked_penalties("Lasso", strengths);
        const detail::Terms<T> terms(data, detail::Levels::all);
        const detail::Design design(terms.data);
        const auto products = detail::cross_products<double>(design, design.all());
        return detail::path_models(
            terms.encoding, design.frame, products,
            *detail::lasso_path(products, design.frame, products, all, limits, progress), all);
    }

    /// The models for `penalties(data)`.
    template <Real T>
    std::vector<PenalizedModel<T>> path(const Dataset<T>& data) const {
        return path(data, penalties(data));
    }

    /// Penalties from the least that makes every slope 0 down to 1/10000 of it, or to 1/100 if
    /// there are no more rows than terms.
    template <Real T>
    static std::vector<double> penalties(const Dataset<T>& data, Index count = 50) {
        const detail::Terms<T> terms(data, detail::Levels::all);
        const detail::Design design(terms.data);
        const auto products = detail::cross_products<double>(design, design.all());
        const detail::Standardized problem(products, products);
        double pull = 0;
        for (const double each : problem.pulls) pull = std::max(pull, std::abs(each));
        return detail::falling_penalties(
            pull * problem.freedom / problem.rows / design.frame.scale[design.terms],
            design.rows > design.terms ? 1e-4 : 1e-2, count);
    }

    /// All candidates on all folds from one pass, unless a limit or a callback could stop one
    /// early.
    template <Real T>
    static std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const Lasso> candidates,
                                                            const Dataset<T>& data,
                                                            const Folds& folds) {
        if (!detail::can_subtract(data, folds) ||
            std::ranges::any_of(candidates, &Lasso::is_limited))
            return std::nullopt;
        const auto all = detail::checked_penalties("Lasso", detail::penalties_of(candidates));
        const detail::Terms<T> terms(data, detail::Levels::all);
        const detail::Design design(terms.data);
        const detail::FoldProducts<double, T> products(design, folds);
        const auto solve = [&](const detail::CrossProducts<double>& training) {
            return detail::lasso_path(training, design.frame, products.whole(), all);
        };
        return detail::complete(detail::predict_paths(design, folds, products, all.size(), solve),
                                candidates, data, folds);
    }

    double complexity() const { return -penalty; }

private:
    bool is_limited() const {
        return progress || limits.iterations || limits.seconds || limits.target_error ||
               limits.patience;
    }
};

}  // namespace ockham
