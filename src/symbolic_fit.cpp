#include <ockham/symbolic/detail/curve_fitting.hpp>
#include <ockham/symbolic/detail/run.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                 \
    template struct FixedFormula<T>;                                                   \
    template FormulaChoice Symbolic::choice_for(const Dataset<T>&) const;              \
    template SymbolicModel<T> Symbolic::fit(const Dataset<T>&) const;                  \
    template SymbolicModel<T> detail::symbolic::search_islands(                        \
        const Symbolic&, const Dataset<T>&, const detail::symbolic::IslandPartition&); \
    template SymbolicModel<T> CurveFit::fit(const Dataset<T>&) const;                  \
    template std::vector<std::string> CurveFit::parameter_names(const Dataset<T>&) const;
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
