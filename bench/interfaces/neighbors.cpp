#include <ockham/neighbors/knn.hpp>
#include <ockham/validate/grid.hpp>
#include <ockham/validate/tuned.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::subject_of;

namespace {

const bench::Offer offer({{"knn", subject_of(Knn{})},
                          {"tuned_knn", subject_of(Tuned{grid(Knn{}, &Knn::k, {1, 3, 5, 9})})}});

}  // namespace
