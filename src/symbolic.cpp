#include <ockham/symbolic/detail/delta_method.hpp>
#include <ockham/symbolic/detail/early_stopping.hpp>
#include <ockham/symbolic/detail/formula_text.hpp>
#include <ockham/symbolic/detail/prediction.hpp>
#include <ockham/symbolic/detail/stored_model.hpp>
#include <ockham/symbolic/detail/unit_parser.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                      \
    template class SymbolicModel<T>;                                                        \
    template SymbolicModel<T> BudgetedSymbolic::fit(const Dataset<T>&) const;               \
    template struct StageTraits<SymbolicModel<T>>;                                          \
    template Intervals confidence_band(const SymbolicModel<T>&, const Dataset<T>&, double); \
    template Intervals prediction_band(const SymbolicModel<T>&, const Dataset<T>&, double);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
