#include <ockham/trees/detail/ensemble_queries.hpp>
#include <ockham/trees/detail/leaf_means.hpp>
#include <ockham/trees/detail/tree_queries.hpp>

namespace ockham {

template class EnsembleModel<float>;
template class EnsembleModel<double>;
template struct FixedSplits<float>;
template struct FixedSplits<double>;
template class TreeModel<float>;
template class TreeModel<double>;
template TreeModel<float> TreeModel<float>::pruned(const Dataset<float>&) const;
template TreeModel<double> TreeModel<double>::pruned(const Dataset<float>&) const;
template TreeModel<float> TreeModel<float>::pruned(const Dataset<double>&) const;
template TreeModel<double> TreeModel<double>::pruned(const Dataset<double>&) const;

}  // namespace ockham
