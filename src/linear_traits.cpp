#include <ockham/linear/detail/stored_models.hpp>

namespace ockham {

#define INSTANTIATE(T)                                             \
    template struct StageTraits<LinearModel<T>>;                   \
    template struct StageTraits<PenalizedModel<T>>;                \
    template struct StageTraits<RobustModel<T>>;                   \
    template struct StageTraits<SgdModel<T>>;                      \
    template struct StageTraits<LeastSquaresModel<T>>;             \
    template struct StageTraits<PolynomialModel<T>>;               \
    template struct detail::InferenceTraits<LeastSquaresModel<T>>; \
    template struct detail::InferenceTraits<PolynomialModel<T>>;
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
