#include <ockham/prepare/detail/spectrum_filters.hpp>
#include <ockham/prepare/detail/stored_spectra.hpp>

namespace ockham {

#define INSTANTIATE(T)                                          \
    template class StandardNormalVariateModel<T>;               \
    template class SavitzkyGolayModel<T>;                       \
    template struct StageTraits<StandardNormalVariateModel<T>>; \
    template struct StageTraits<SavitzkyGolayModel<T>>;
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
