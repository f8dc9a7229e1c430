#include <ockham/smooth/detail/gp_fit.hpp>
