#pragma once

#include <ockham/linear/penalized.hpp>

namespace ockham {
/// Minimises SSE + penalty × Σ b², for the coefficients b of the standardised terms. The intercept
/// is free, and weights count as if their mean were 1.
struct Ridge {
    double penalty = 1;

    /// The model for `penalty`.
    template <Real T>
    PenalizedModel<T> fit(const Dataset<T>& data) const {
        return std::move(path(data, {penalty}).front());
    }

    /// The model for each penalty, from one pass over the rows.
    template <Real T>
    std::vector<PenalizedModel<T>> path(const Dataset<T>& data,
                                        const std::vector<double>& strengths) const;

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
    static std::vector<double> penalties(Index rows, Index count = 50);

    /// All candidates on all folds from one pass. Each fold is standardised by its own rows.
    template <Real T>
    static std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const Ridge> candidates,
                                                            const Dataset<T>& data,
                                                            const Folds& folds);

    /// Their squared errors in each fold, with no predictions made.
    template <Real T>
    static detail::FoldErrorSums fold_errors_all(std::span<const Ridge> candidates,
                                                 const Dataset<T>& data, const Folds& folds);

    /// A larger penalty makes a simpler model.
    double complexity() const { return -penalty; }
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/ridge_fit.hpp>
#endif
