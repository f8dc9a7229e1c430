#pragma once

#include <ockham/smooth/gp_learners.hpp>

#ifndef OCKHAM_COMPILED
#include <ockham/smooth/detail/gp_fit.hpp>
#endif
