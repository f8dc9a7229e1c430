#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/core/limits.hpp>
#include <ockham/core/predictor.hpp>
#include <ockham/smooth/detail/gp_rows.hpp>
#include <ockham/smooth/gp_kernel.hpp>
#include <ockham/stats/intervals.hpp>

namespace ockham {

/// What a Gaussian process learnt, in the units of its table.
struct GpSummary {
    GpKernel kernel = GpKernel::matern32;
    /// For each column, how far it must move to add 1 to the distance r; infinite for a constant
    /// one. If the column is warped or has heavy tails, that is at its median. Another label is a
    /// move of 1.
    std::vector<double> length_scales = {};
    /// The prior's mean and standard deviation.
    double mean = 0;
    double signal = 0;
    /// The standard deviation of the noise, at the geometric mean of the rows' weights.
    double noise = 0;
    /// The log marginal likelihood of the training rows.
    double log_likelihood = 0;
    /// Whether the metric mixes columns, and whether any is warped.
    bool has_metric = false;
    bool has_warps = false;
    /// How many points it holds: the distinct rows if it is `exact`, or else inducing points.
    Index points = 0;
    bool exact = true;
    StopReason stop_reason = StopReason::converged;
};

namespace detail::kriging {

struct Process;
using SharedProcess = std::shared_ptr<const Process>;

GpSummary summarize(const Process& process, Index columns);
double mean_at(const Process& process, const Rows& rows, Index row);
Eigen::VectorXd means_at(const Process& process, const Rows& rows);
Eigen::VectorXd gradient_at(const Process& process, const Rows& row);
Eigen::VectorXd deviations_at(const Process& process, const Rows& rows, bool with_noise);
Intervals intervals_at(const Process& process, const Rows& rows, double level, bool with_noise);
Eigen::VectorXd leave_one_out(const Process& process, const Rows& rows);
SharedProcess conditioned(const Process& process, const Rows& rows);

}  // namespace detail::kriging

/// The posterior of a Gaussian process. Copies share their storage.
///
/// It keeps only its points and their coefficients. The first call that needs a deviation factors
/// their covariance matrix again, which takes about as long as the end of the fit did.
template <Real T = double>
class GaussianProcessModel : public Predictor<GaussianProcessModel<T>, T> {
    using Base = Predictor<GaussianProcessModel<T>, T>;
    using Rows = detail::kriging::Rows;

public:
    GaussianProcessModel(Schema columns, detail::kriging::SharedProcess process)
        : Base(std::move(columns)), process_(std::move(process)) {}

    /// The kernel, length scales, noise and likelihood.
    GpSummary hyperparameters() const { return summarize(*process_, this->schema().size()); }

    /// The standard deviation of a new observation at each row, with the noise.
    template <detail::Table Input>
    Eigen::VectorX<T> deviation(const Input& rows) const {
        return deviations_at(*process_, Rows::of(checked(rows).view()), true).template cast<T>();
    }

    /// The standard deviation of the function itself, which is what Bayesian optimisation needs.
    template <detail::Table Input>
    Eigen::VectorX<T> function_deviation(const Input& rows) const {
        return deviations_at(*process_, Rows::of(checked(rows).view()), false).template cast<T>();
    }

    /// Intervals for new observations: a multiple of `deviation`, which held that share of the
    /// errors on rows that were left out.
    template <detail::Table Input>
    Intervals prediction_intervals(const Input& rows, double level = 0.95) const {
        return intervals_at(*process_, Rows::of(checked(rows).view()), level, true);
    }

    /// The posterior's intervals for the function itself.
    template <detail::Table Input>
    Intervals confidence_intervals(const Input& rows, double level = 0.95) const {
        return intervals_at(*process_, Rows::of(checked(rows).view()), level, false);
    }

    /// What it would predict at each of the rows that it was fitted on, had that row been left out
    /// and the hyperparameters stayed the same.
    Eigen::VectorX<T> leave_one_out(const Dataset<T>& training) const {
        const Dataset<T> data = detail::training_rows(training);
        return detail::kriging::leave_one_out(*process_, Rows::of(checked(data).view(), data))
            .template cast<T>();
    }

    /// The posterior after further observations, with the same hyperparameters. Each new point
    /// costs the square of the number held, and not the cube.
    GaussianProcessModel conditioned_on(const Dataset<T>& more) const {
        const Dataset<T> data = detail::training_rows(more);
        return {this->schema(), conditioned(*process_, Rows::of(checked(data).view(), data))};
    }

    const detail::kriging::SharedProcess& process() const { return process_; }

private:
    friend Base;

    template <Real U>
    detail::AsRows<T> checked(const Dataset<U>& data) const {
        return detail::align<T>(this->schema(), data, Missing::refuse);
    }

    template <class X>
    detail::AsRows<T> checked(const Eigen::DenseBase<X>& features) const {
        detail::require_width(this->schema(), features.cols());
        detail::AsRows<T> rows(features);
        detail::require_valid_rows(this->schema(), rows.view(), Missing::refuse);
        return rows;
    }

    T predict_row(const auto& row) const {
        detail::RowBuffer<T> cells(this->schema().size(), row);
        return static_cast<T>(mean_at(*process_, Rows::of(cells.view()), 0));
    }

    Eigen::VectorXd gradient_row(const T* row) const {
        return detail::kriging::gradient_at(*process_, {1, this->schema().size(), row});
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        return means_at(*process_, Rows::of(rows)).template cast<T>();
    }

    detail::kriging::SharedProcess process_;
};

}  // namespace ockham
