#pragma once

#include <ockham/linear/detail/sgd_population.hpp>
#include <ockham/linear/linear_model.hpp>
#include <ockham/linear/loss.hpp>
#include <ockham/numeric/descent.hpp>

namespace ockham {

template <Real T>
class SparseDataset;
template <Real T>
class SparseLinearModel;
template <Real T>
class SparseSgdModel;

/// How a descent went.
class DescentRecord {
public:
    DescentRecord(std::vector<double> epoch_losses, StopReason reason)
        : losses_(std::move(epoch_losses)), stop_(reason) {}

    /// The mean loss of each epoch, penalties included, in the target's units: see `Descent`.
    const std::vector<double>& losses() const { return losses_; }
    /// The passes that were made over the rows.
    Index epochs() const { return std::ssize(losses_); }
    /// Why the fit stopped.
    StopReason stop_reason() const { return stop_; }

private:
    std::vector<double> losses_;
    StopReason stop_;
};

/// A linear model with the record of its descent.
template <Real T>
class SgdModel : public LinearModel<T>, public DescentRecord {
public:
    SgdModel(LinearModel<T> line, std::vector<double> epoch_losses, StopReason reason)
        : LinearModel<T>(std::move(line)), DescentRecord(std::move(epoch_losses), reason) {}

    /// The slopes and the intercept.
    Index parameter_count() const { return this->coefficients().size() + 1; }
};

/// Linear regression by stochastic gradient descent. It standardises as it reads and picks its own
/// step, so raw columns need no care.
struct Sgd {
    /// The most passes over the rows.
    Index epochs = 10'000;
    /// Stop once the loss has moved by less than this share over the later half of the run.
    /// With 0, every epoch runs.
    double tolerance = 1e-5;
    std::uint64_t seed = 0;
    /// The first step, in standardised units. If empty, one that cannot diverge.
    std::optional<double> step = {};
    Schedule schedule = Schedule::decaying;
    /// Return an average of the iterates, which cancels their noise, instead of the last.
    bool average = true;
    /// Rows in each step. If empty, 16 where the table is long enough to afford the smaller step
    /// that this needs, and otherwise, or with a step of your own, 1.
    std::optional<Index> batch = {};
    /// Adds penalty × the squared coefficients of the standardised columns to the summed loss.
    double penalty = 0;
    Loss loss = Loss::squared;
    /// Where Huber's loss turns linear, in the target's units. If empty, 1.345 robust deviations
    /// of the residuals of a fit by absolute loss, which is 95% efficient for normal errors.
    std::optional<double> threshold = {};
    /// `target_error` is a mean loss.
    Limits limits = {};
    ProgressCallback progress = {};
    /// Adds 2 n × l1 × their magnitudes, so that it is the penalty of `Lasso`. Weak terms become 0.
    double l1 = 0;
    /// If false, the penalties are on the coefficients in your units. Standardising shrinks a rare
    /// column no more than a common one, which is seldom wanted for counts of words.
    bool standardize = true;

    /// Descends from the flat line through the target's mean.
    template <Real T>
    SgdModel<T> fit(const Dataset<T>& data) const;

    /// Descends from an earlier model, whose terms are matched by name.
    template <Real T>
    SgdModel<T> fit(const Dataset<T>& data, const LinearModel<T>& start) const;

    /// The same two for sparse rows. They need <ockham/sparse.hpp>.
    template <Real T>
    SparseSgdModel<T> fit(const SparseDataset<T>& data) const;
    template <Real T>
    SparseSgdModel<T> fit(const SparseDataset<T>& data, const SparseLinearModel<T>& start) const;

    /// A larger penalty makes a simpler model.
    double complexity() const { return -(penalty + l1); }
};

namespace detail {

/// A table that is had a chunk at a time.
template <Real T>
struct SgdChunks {
    OneHotModel<T> encoding;
    /// The encoded columns of all chunks together.
    SgdPopulation whole;
    Index count;
    std::function<Dataset<T>(Index)> chunk;
};

template <Real T>
SgdModel<T> fit_sgd_chunks(const Sgd& learner, const SgdChunks<T>& chunks);

}  // namespace detail
}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/sgd_fit.hpp>
#include <ockham/linear/detail/sparse_descent.hpp>
#endif
