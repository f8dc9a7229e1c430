#pragma once

#include <ockham/evolve/ant_colony.hpp>
#include <ockham/evolve/bee_colony.hpp>
#include <ockham/evolve/cmaes.hpp>
#include <ockham/evolve/evolution_strategy.hpp>
#include <ockham/evolve/evolve.hpp>
#include <ockham/evolve/optimizer.hpp>
#include <ockham/evolve/particle_swarm.hpp>
#include <ockham/evolve/permutation.hpp>
#include <ockham/evolve/tours.hpp>
#include <ockham/evolve/vectors.hpp>
