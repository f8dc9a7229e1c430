#include <ockham/smooth/detail/additive_c_source.hpp>
#include <ockham/smooth/detail/additive_fields.hpp>
