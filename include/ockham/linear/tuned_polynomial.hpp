#pragma once

#include <ockham/linear/polynomial.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {

/// A polynomial, with or without products of columns, by cross-validation. The degree rises until
/// two in a row fail to help, or the terms outnumber 300, a third of the rows, or 4 √rows. The
/// lowest within one standard error of the best is kept.
struct TunedPolynomial {
    Index max_degree = 6;
    std::uint64_t seed = 0;
    /// What the held-out predictions are judged by.
    Metric metric = mse;

    /// Chooses the degree and the products, and refits on all rows.
    template <Real T>
    TunedModel<T, Polynomial> fit(const Dataset<T>& given) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/polynomial_tuning.hpp>
#endif
