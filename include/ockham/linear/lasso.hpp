#pragma once

#include <ockham/linear/penalized.hpp>

namespace ockham {
/// Minimises SSE / (2 n) + penalty × Σ |b|, for the coefficients b of the standardised terms. The
/// intercept is free, and weights count as if their mean were 1.
struct Lasso {
    /// In the target's units. `TunedPenalty` finds one that suits the data.
    double penalty = 0.1;
    /// For each penalty. An iteration lets some terms enter and refits, 100000 at most by default,
    /// and the error is the objective.
    Limits limits = {};
    ProgressCallback progress = {};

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

    /// Penalties from the least that makes every slope 0 down to 1/10000 of it, or to 1/100 if
    /// there are no more rows than terms.
    template <Real T>
    static std::vector<double> penalties(const Dataset<T>& data, Index count = 50);

    /// All candidates on all folds from one pass, unless a limit or a callback could stop one
    /// early.
    template <Real T>
    static std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const Lasso> candidates,
                                                            const Dataset<T>& data,
                                                            const Folds& folds);

    /// Their squared errors in each fold, with no predictions made.
    template <Real T>
    static detail::FoldErrorSums fold_errors_all(std::span<const Lasso> candidates,
                                                 const Dataset<T>& data, const Folds& folds);

    /// A larger penalty makes a simpler model.
    double complexity() const { return -penalty; }

private:
    bool is_limited() const {
        return progress || limits.iterations || limits.seconds || limits.target_error ||
               limits.patience;
    }
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/lasso_fit.hpp>
#endif
