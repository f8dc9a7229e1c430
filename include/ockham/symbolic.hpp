#pragma once

#include <ockham/symbolic/curve_fit.hpp>
#include <ockham/symbolic/fixed_formula.hpp>
#include <ockham/symbolic/symbolic.hpp>
#include <ockham/symbolic/unit.hpp>
