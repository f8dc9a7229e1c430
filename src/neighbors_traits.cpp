#include <ockham/neighbors/detail/stored_fields.hpp>

namespace ockham {

template struct StageTraits<KnnModel<float>>;
template struct StageTraits<KnnModel<double>>;

}  // namespace ockham
