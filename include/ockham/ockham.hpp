#pragma once

#include <ockham/compare.hpp>
#include <ockham/core.hpp>
#include <ockham/evolve.hpp>
#include <ockham/families.hpp>
#include <ockham/family.hpp>
#include <ockham/io.hpp>
#include <ockham/linear.hpp>
#include <ockham/neighbors.hpp>
#include <ockham/numeric.hpp>
#include <ockham/prepare.hpp>
#include <ockham/stats.hpp>
#include <ockham/stream.hpp>
#include <ockham/subset.hpp>
#include <ockham/symbolic.hpp>
#include <ockham/trees.hpp>
#include <ockham/validate.hpp>
