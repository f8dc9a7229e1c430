#include <ockham/trees/detail/bagging.hpp>
#include <ockham/trees/detail/cart.hpp>
#include <ockham/trees/detail/forest_tuning.hpp>

namespace ockham {

template TreeModel<float> Tree::fit(const Dataset<float>&) const;
template TreeModel<double> Tree::fit(const Dataset<double>&) const;
template ForestModel<float> Forest::fit(const Dataset<float>&) const;
template ForestModel<double> Forest::fit(const Dataset<double>&) const;
template TunedModel<float, Forest> TunedForest::fit(const Dataset<float>&) const;
template TunedModel<double, Forest> TunedForest::fit(const Dataset<double>&) const;

}  // namespace ockham
