#include <ockham/compare/detail/blending.hpp>
#include <ockham/compare/detail/comparing.hpp>
#include <ockham/compare/detail/wrapping.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                            \
    template struct Candidate<T>;                                                                 \
    template Comparison<T> Compare::run(const std::vector<Candidate<T>>&, const Dataset<T>&)      \
        const;                                                                                    \
    template Candidate<T> blend_of(const std::vector<Candidate<T>>&, std::uint64_t);              \
    template BlendModel<T> detail::fit_blend(const std::vector<Candidate<T>>&, const Dataset<T>&, \
                                             const Compare&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
