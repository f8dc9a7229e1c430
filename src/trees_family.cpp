#include <ockham/trees/detail/ensemble_tuning.hpp>
#include <ockham/trees/detail/stages.hpp>

namespace ockham {

template TunedModel<float, Forest> TunedForest::fit(const Dataset<float>&) const;
template TunedModel<double, Forest> TunedForest::fit(const Dataset<double>&) const;
template TunedModel<float, Boosting> TunedBoosting::fit(const Dataset<float>&) const;
template TunedModel<double, Boosting> TunedBoosting::fit(const Dataset<double>&) const;
template struct StageTraits<TreeModel<float>>;
template struct StageTraits<TreeModel<double>>;
template struct StageTraits<EnsembleModel<float>>;
template struct StageTraits<EnsembleModel<double>>;
template struct StageTraits<ForestModel<float>>;
template struct StageTraits<ForestModel<double>>;
template struct StageTraits<BoostingModel<float>>;
template struct StageTraits<BoostingModel<double>>;

}  // namespace ockham
