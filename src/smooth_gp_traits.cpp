#include <ockham/smooth/detail/gp_c_source.hpp>
#include <ockham/smooth/detail/gp_stored.hpp>
