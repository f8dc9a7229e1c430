#pragma once

#include <ockham/io/forecaster.hpp>

namespace ockham {

struct COptions {
    /// What the name of every function and table starts with.
    std::string name = "model";
    /// Computes and stores in float, for a processor that has no doubles.
    bool use_float = false;
    /// These two are for the opening comment.
    std::string target = {};
    std::string description = {};
    /// If given, the file also has a function for prediction intervals of this level.
    std::optional<double> level = {};
    /// The errors that those come from, as for `Forecaster`.
    Conformal held_out = {};
};

/// A model as one C99 file, and how well that does.
struct CSource {
    std::string text = {};
    /// The size of the constant tables that the functions read, without labels and test vectors.
    Index table_bytes = 0;
    /// The number of rows at which the file's arithmetic was compared with the model.
    Index rows = 0;
    /// The largest difference there, in the target's units. It includes rounding inputs to float.
    double largest_difference = 0;
    /// The highest less the lowest of the model's predictions there, to judge the difference by.
    double prediction_range = 0;
    /// Set if the file has NAME_gradient: the largest difference from the model's gradient at the
    /// test vectors. Each derivative is multiplied by its column's range, so it is in the target's
    /// units.
    std::optional<double> gradient_difference = {};
};

namespace detail::c {

/// Exports, and measures at rows of `data` or, if that is null, at rows that are drawn.
template <Real T>
CSource export_model(const AnyModel<T>& model, const COptions& options, const Dataset<T>* data);

}  // namespace detail::c

/// Writes a model with its preprocessing as one C99 file that needs only <math.h>. The difference
/// from the model is measured at 1000 rows drawn from within the training ranges.
template <detail::KnowsColumns M>
CSource export_c(const M& model, const COptions& options = {}) {
    return detail::c::export_model<typename M::Scalar>(model, options, nullptr);
}

/// The same, measured at up to 4096 evenly spaced rows of `data`. Eight become the test vectors.
template <detail::KnowsColumns M>
CSource export_c(const M& model, const COptions& options, const Dataset<typename M::Scalar>& data) {
    return detail::c::export_model<typename M::Scalar>(model, options, &data);
}

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/c/file.hpp>
#endif
