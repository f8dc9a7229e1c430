#include <ockham/prepare/detail/fills.hpp>
#include <ockham/prepare/detail/indicators.hpp>
#include <ockham/prepare/detail/monomial_order.hpp>
#include <ockham/prepare/detail/principal_axes.hpp>
#include <ockham/prepare/detail/scale_kernel.hpp>
#include <ockham/prepare/detail/spline_knots.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                        \
    template class ImputeModel<T>;                                            \
    template class OneHotModel<T>;                                            \
    template class PcaModel<T>;                                               \
    template class ScaleModel<T>;                                             \
    template class SplinesModel<T>;                                           \
    template ImputeModel<T> Impute::fit(const Dataset<T>&) const;             \
    template ImputeModel<T> Impute::fit_means<T>(const Schema&, Index) const; \
    template PcaModel<T> Pca::fit(const Dataset<T>&) const;                   \
    template SplinesModel<T> Splines::fit(const Dataset<T>&) const;
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
