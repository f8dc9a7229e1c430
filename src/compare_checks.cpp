#include <ockham/compare/detail/exact_relations.hpp>
#include <ockham/compare/detail/influence.hpp>
#include <ockham/compare/detail/marker_values.hpp>
#include <ockham/compare/detail/repeats.hpp>
#include <ockham/compare/detail/useless_columns.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                     \
    template Screened<T> Screen::apply(const Dataset<T>&) const;                           \
    template std::vector<std::string> columns_determining_target(const Dataset<T>&);       \
    template std::vector<DominantRow> dominant_rows(const Dataset<T>&);                    \
    template std::optional<RepeatedCombinations> repeated_combinations(const Dataset<T>&); \
    template std::optional<std::string> likely_time_column(const Dataset<T>&);             \
    template detail::List<T> detail::customary_markers<T>();
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
