#pragma once

// What goes into the sparse kernel, and what comes out.

#include <ockham/core/dataset.hpp>
#include <ockham/numeric/descent.hpp>

namespace ockham {

struct Sgd;

namespace detail {

/// Features in compressed sparse rows: row i has the entries from `starts[i]` to `starts[i + 1]`.
template <Real T>
struct SparseTable {
    /// Has the same rows, with their target and weights. Its own features are not read.
    const Dataset<T>& data;
    Index cols;
    const int* starts;
    const int* columns;
    const T* values;
};

/// A model to descend from.
struct SparseStart {
    std::function<double(Index column)> slope;
    double mean_prediction;
};

/// level + Σ slope × (x - centre) over the columns that occur, which are listed in any order.
struct SparseFit {
    List<std::int32_t> columns = {};
    List<double> slopes = {};
    List<double> centres = {};
    double level = 0;
    std::vector<double> losses = {};
    StopReason stop = StopReason::converged;
};

/// Fits a table that `training_rows` would accept. `start` may be null.
template <Real T>
SparseFit descend_sparse(const Sgd& learner, const SparseTable<T>& table, const SparseStart* start);

}  // namespace detail

}  // namespace ockham
