#include <ockham/compare/detail/listed_families.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                 \
    template double model_size(const AnyModel<T>&);                    \
    template std::vector<Candidate<T>> every_family<T>(std::uint64_t); \
    template std::vector<Candidate<T>> every_family_untuned<T>(std::uint64_t);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
