#include <ockham/subset/detail/annealing_walk.hpp>
#include <ockham/subset/detail/enumeration.hpp>
#include <ockham/subset/detail/genetic_search.hpp>
#include <ockham/subset/detail/greedy_steps.hpp>
#include <ockham/subset/detail/moves.hpp>
#include <ockham/subset/detail/search_records.hpp>
