#pragma once

#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham {

/// A learner that keeps the formulas that a search found, and its choice among them.
template <Real T>
struct FixedFormula {
    SymbolicModel<T> model;

    /// Refits the fitted numbers from their present values, on the model's error scale. Columns and
    /// levels are matched by name, and `given` may have more of them than the model had.
    SymbolicModel<T> fit(const Dataset<T>& given) const;
};

template <Real T>
FixedFormula(SymbolicModel<T>) -> FixedFormula<T>;

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/refit.hpp>
#endif
