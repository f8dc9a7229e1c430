#pragma once

#include <ockham/detail/linalg/lasso.hpp>
#include <ockham/detail/linalg/least_absolute.hpp>
#include <ockham/detail/linalg/least_squares.hpp>
#include <ockham/detail/linalg/out_of_fold.hpp>
#include <ockham/detail/linalg/ridge.hpp>
#include <ockham/detail/linalg/rotations.hpp>
#include <ockham/numeric/stochastic.hpp>
