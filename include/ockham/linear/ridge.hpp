#pragma once

#include <ockham/linear/penalized.hpp>
#include <ockham/numeric/ridge.hpp>

namespace ockham {

/// Minimises SSE + penalty × Σ b², for the coefficients b of the standardised terms. The intercept
/// is free, and weights count as if their mean were 1.
struct Ridge {
    double penalty = 1;

    template <Real T>
    PenalizedModel<T> fit(const Dataset<T>& data) const {
        return std::move(path(data, {penalty}).front());
    }

    /// The model for each penalty, from one pass over the rows.
    template <Real T>
    std::vector<PenalizedModel<T>> path(const Dataset<T>& data,
                                        const std::vector<double>& strengths) const {
        const detail::List<double> all = detail::checked_penalties("Ridge", strengths);
        const detail::Terms<T> terms(data, detail::Levels::all);
        const detail::Design design(terms.data);
        const auto products = detail::cross_products<double>(design, design.all());
        if (const auto fits = detail::ridge_path(products, design.frame, products, all)) {
            return detail::path_models(terms.encoding, design.frame, products, *fits, all);
        }
        const auto wide = detail::cross_products<detail::Wide>(design, design.all());
        return detail::path_models(terms.encoding, design.frame, wide,
                                   *detail::ridge_path(wide, design.frame, wide, all), all);
    }

    /// The models for `penalties(data)`.
    template <Real T>
    std::vector<PenalizedModel<T>> path(const Dataset<T>& data) const {
        return path(data, penalties(data));
    }

    /// Penalties from 1000 n, which leaves almost nothing of the slopes, down to n / 100000.
    template <Real T>
    static std::vector<double> penalties(const Dataset<T>& data, Index count = 50) {
        return penalties(data.drop_absent().rows(), count);
    }
    static std::vector<double> penalties(Index rows, Index count = 50) {
        return detail::falling_penalties(1e3 * static_cast<double>(rows), 1e-8, count);
    }

    /// All candidates on all folds from one pass. Each fold is standardised by its own rows.
    template <Real T>
    static std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const Ridge> candidates,
                                                            const Dataset<T>& data,
                                                            const Folds& folds) {
        if (!detail::can_subtract(data, folds)) return std::nullopt;
        const auto all = detail::checked_penalties("Ridge", detail::penalties_of(candidates));
        const detail::Terms<T> terms(data, detail::Levels::all);
        const detail::Design design(terms.data);
        const auto attempt = [&]<class Number>(const detail::FoldProducts<Number, T>& products) {
            return detail::predict_paths(
                design, folds, products, all.size(), [&](const auto& training) {
                    return detail::ridge_path(training, design.frame, products.whole(), all);
                });
        };
        detail::Shortcut<T> shortcut = attempt(detail::FoldProducts<double, T>(design, folds));
        if (2 * shortcut.refits.size() > folds.size())
            shortcut = attempt(detail::FoldProducts<detail::Wide, T>(design, folds));
        return detail::complete(std::move(shortcut), candidates, data, folds);
    }

    double complexity() const { return -penalty; }
};

}  // namespace ockham
