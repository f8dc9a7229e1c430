#pragma once

#include <ockham/evolve/evolve.hpp>
#include <ockham/evolve/permutation.hpp>
#include <ockham/evolve/tours.hpp>
#include <ockham/evolve/vectors.hpp>
