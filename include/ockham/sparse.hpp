#pragma once

// Sparse rows, and linear models of them. Opt-in, since Eigen/SparseCore is slow to compile.

#include <ockham/linear/online_sgd.hpp>
#include <ockham/sparse/dataset.hpp>
#include <ockham/sparse/model.hpp>
#include <ockham/sparse/svmlight.hpp>
