#pragma once

#include <ockham/smooth/additive_model.hpp>

namespace ockham {

/// An additive model: a smooth curve for each numeric column, a shrunken effect for each label, and
/// a few pairs of columns. Restricted maximum likelihood (REML) chooses how smooth each term is,
/// and drops those that the data does not support.
struct Additive {
    /// Numeric columns along which the prediction never falls, and never rises.
    std::vector<std::string> increasing = {};
    std::vector<std::string> decreasing = {};
    /// The most pairs of columns that get a term of their own.
    Index pairs = 10;
    /// The most knots of a curve. By default, from 4 to 40 by the shape of the table.
    std::optional<Index> knots = {};
    /// An iteration updates every penalty once, and its error is the estimate of the noise.
    Limits limits = {};
    ProgressCallback progress = {};

    /// Fits on one thread or many, with the same result. Missing features are allowed.
    template <Real T>
    AdditiveModel<T> fit(const Dataset<T>& data) const;
};

/// Keeps a model's terms, knots and penalties, and fits only the coefficients.
struct FixedSmoothness {
    std::vector<AdditiveTerm> terms = {};
    /// As in `Additive`.
    std::vector<std::string> increasing = {};
    std::vector<std::string> decreasing = {};

    /// The columns must be those of the terms' model, in its order. The outer knots move out to
    /// cover a wider range.
    template <Real T>
    AdditiveModel<T> fit(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/smooth/detail/additive_fit.hpp>
#endif
