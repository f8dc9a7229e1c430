#pragma once

#include <ockham/trees/boosting.hpp>
#include <ockham/trees/fixed_splits.hpp>
#include <ockham/trees/forest.hpp>
#include <ockham/trees/tree.hpp>
#include <ockham/trees/tuned_ensembles.hpp>
