#pragma once

#include <ockham/linear/calibration.hpp>
#include <ockham/linear/lasso.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/linear_model.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/linear/online_sgd.hpp>
#include <ockham/linear/pls.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/linear/recursive_least_squares.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/linear/robust.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/linear/tuned_penalty.hpp>
