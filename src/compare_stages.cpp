// What visits a model's stages, and so needs every family.

#include <ockham/io/c/file.hpp>
#include <ockham/io/detail/forecasting.hpp>
#include <ockham/io/detail/inversion.hpp>
#include <ockham/io/detail/stage_views.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                            \
    template class Forecaster<T>;                                                 \
    template class InverseForecaster<T>;                                          \
    template ModelView detail::view_of_stages(const AnyModel<T>&, bool);          \
    template CSource detail::c::export_model(const AnyModel<T>&, const COptions&, \
                                             const Dataset<T>*);
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
