#include <ockham/linear/detail/sgd_fit.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                             \
    template SgdModel<T> Sgd::fit(const Dataset<T>&) const;                        \
    template SgdModel<T> Sgd::fit(const Dataset<T>&, const LinearModel<T>&) const; \
    template SgdModel<T> detail::fit_sgd_chunks(const Sgd&, const detail::SgdChunks<T>&);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
