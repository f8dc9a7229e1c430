#include <ockham/trees/detail/boosting_rounds.hpp>
#include <ockham/trees/detail/boosting_tuning.hpp>

namespace ockham {

template BoostingModel<float> Boosting::fit(const Dataset<float>&) const;
template BoostingModel<double> Boosting::fit(const Dataset<double>&) const;
template TunedModel<float, Boosting> TunedBoosting::fit(const Dataset<float>&) const;
template TunedModel<double, Boosting> TunedBoosting::fit(const Dataset<double>&) const;

}  // namespace ockham
