#pragma once

#include <ockham/numeric/least_squares.hpp>
#include <ockham/numeric/out_of_fold.hpp>
#include <ockham/numeric/stochastic.hpp>
