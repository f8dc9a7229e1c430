#include <ockham/linear/detail/polynomial_tuning.hpp>

namespace ockham {

template TunedModel<float, Polynomial> TunedPolynomial::fit(const Dataset<float>&) const;
template TunedModel<double, Polynomial> TunedPolynomial::fit(const Dataset<double>&) const;

}  // namespace ockham
