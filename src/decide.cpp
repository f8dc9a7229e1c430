#include <ockham/decide/detail/best_prediction.hpp>
#include <ockham/decide/detail/next_runs.hpp>
