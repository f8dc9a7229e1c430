#pragma once

#include <ockham/family/fit_cost.hpp>
#include <ockham/symbolic/budgeted_symbolic.hpp>
#include <ockham/symbolic/fixed_formula.hpp>
#include <ockham/symbolic/traits.hpp>

namespace ockham {

template <Real T>
struct FormulaFamily {
    static constexpr const char* name = "formula";
    static constexpr const char* description = "a formula found by symbolic regression";
    static constexpr FitCost cost{.per_row = 20'000, .per_term = 1000, .per_triple = 20};
    using Models = TypeList<SymbolicModel<T>>;

    static BudgetedSymbolic learner(std::uint64_t seed) { return {seed}; }
    static FixedFormula<T> settled(const SymbolicModel<T>& model) { return {model}; }

    static std::string settings(const SymbolicModel<T>& model) {
        return detail::counted(model.expression().size(), "node");
    }
};

}  // namespace ockham
