#include <ockham/trees/detail/stages.hpp>

namespace ockham {

template struct StageTraits<TreeModel<float>>;
template struct StageTraits<TreeModel<double>>;
template struct StageTraits<EnsembleModel<float>>;
template struct StageTraits<EnsembleModel<double>>;
template struct StageTraits<ForestModel<float>>;
template struct StageTraits<ForestModel<double>>;
template struct StageTraits<BoostingModel<float>>;
template struct StageTraits<BoostingModel<double>>;

}  // namespace ockham
