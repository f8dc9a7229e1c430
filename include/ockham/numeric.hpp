#pragma once

#include <ockham/numeric/lasso.hpp>
#include <ockham/numeric/least_absolute.hpp>
#include <ockham/numeric/least_squares.hpp>
#include <ockham/numeric/out_of_fold.hpp>
#include <ockham/numeric/ridge.hpp>
#include <ockham/numeric/rotations.hpp>
#include <ockham/numeric/stochastic.hpp>
