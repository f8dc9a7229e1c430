#pragma once

#include <ockham/linear/linear_model.hpp>
#include <ockham/linear/mean.hpp>
