#include <ockham/evolve/detail/parent_shares.hpp>
#include <ockham/evolve/detail/ranking.hpp>
#include <ockham/evolve/detail/tour_moves.hpp>
