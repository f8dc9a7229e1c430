#pragma once

#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/linear_model.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/linear/sgd.hpp>
