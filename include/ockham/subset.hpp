#pragma once

#include <ockham/linear/least_squares.hpp>
#include <ockham/neighbors/knn.hpp>
#include <ockham/subset/annealing.hpp>
#include <ockham/subset/exhaustive.hpp>
#include <ockham/subset/genetic.hpp>
#include <ockham/subset/selected.hpp>
#include <ockham/subset/stability.hpp>
#include <ockham/subset/stepwise.hpp>
