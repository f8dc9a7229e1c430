#include <ockham/trees/detail/boosting_rounds.hpp>

namespace ockham {

template BoostingModel<float> Boosting::fit(const Dataset<float>&) const;
template BoostingModel<double> Boosting::fit(const Dataset<double>&) const;

}  // namespace ockham
