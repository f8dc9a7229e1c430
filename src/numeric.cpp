#include <ockham/numeric/detail/descent_loop.hpp>
#include <ockham/numeric/detail/row_loss.hpp>
