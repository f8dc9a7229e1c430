#include <ockham/neighbors/detail/ranking.hpp>
#include <ockham/neighbors/detail/segment_list.hpp>

namespace ockham {

template class NeighborIndex<float>;
template class NeighborIndex<double>;

}  // namespace ockham
