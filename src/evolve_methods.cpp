#include <ockham/evolve/detail/covariance_adaptation.hpp>
#include <ockham/evolve/detail/foraging.hpp>
#include <ockham/evolve/detail/pheromone_trails.hpp>
#include <ockham/evolve/detail/self_adaptation.hpp>
#include <ockham/evolve/detail/swarm_flight.hpp>
