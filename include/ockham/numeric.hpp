#pragma once

#include <ockham/numeric/descent.hpp>
#include <ockham/numeric/stochastic.hpp>
