#include <ockham/io/detail/region_cover.hpp>
