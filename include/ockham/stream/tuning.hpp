#pragma once

#include <ockham/linear/tuned_polynomial.hpp>
#include <ockham/stream/fold_factors.hpp>

namespace ockham {

/// What `TunedPenalty{Ridge{}}` chooses among `count` penalties by the mean squared error on these
/// folds, refitted on all rows.
template <Real T>
TunedModel<T, Ridge> tune_ridge(const FoldFactors<T>& folds, Index count = 50);

/// Empty factors that between them hold every polynomial that `learner` may try on these columns:
/// one with products and, if powers alone reach a higher degree, one without.
template <Real T = double>
std::vector<FoldFactors<T>> factors_for(const TunedPolynomial& learner, const Schema& columns,
                                        Index folds);

/// What `learner` chooses, from the factors of `factors_for` once all rows are added to each.
/// Factors know only squared errors, so its metric must be `mse`.
template <Real T>
TunedModel<T, Polynomial> tune_polynomial(const TunedPolynomial& learner,
                                          const std::vector<FoldFactors<T>>& factors);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/stream/detail/factor_tuning.hpp>
#endif
