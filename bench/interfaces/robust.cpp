#include <ockham/linear/robust.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::subject_of;

namespace {

const bench::Offer offer({{"least_absolute", subject_of(LeastAbsolute{})},
                          {"huber", subject_of(Huber{})}});

}  // namespace
