#pragma once

#include <ockham/prepare/transformer.hpp>

namespace ockham {

/// How a numeric column is brought to a common scale.
enum class Scaling {
    standard,  ///< (x - mean) / deviation
    min_max,   ///< (x - low) / (high - low)
    none
};

namespace detail {

/// The width of a column under a scaling: 0 if it is constant, and NaN if it is empty.
inline double spread(const ColumnSummary& summary, Scaling scaling) {
    if (scaling == Scaling::none) return 1;
    return scaling == Scaling::standard ? summary.deviation : summary.high - summary.low;
}

/// What a column is multiplied by. One that was constant says nothing, and gets 0.
inline double scale_factor(const ColumnSummary& summary, Scaling scaling) {
    const double width = spread(summary, scaling);
    return width > 0 ? 1 / width : 0;
}

}  // namespace detail

/// A fitted scaler: (x - centre) / spread. A column of spread 0 becomes 0, a missing value stays
/// missing, and categorical columns pass unchanged.
template <Real T>
class ScaleModel : public Transformer<ScaleModel<T>, T> {
    using Base = Transformer<ScaleModel, T>;
    friend Base;

public:
    /// The scaling of the columns that `columns` summarizes.
    ScaleModel(const Schema& columns, Scaling how)
        : Base(columns, columns),
          scaling_(how),
          centres_(Eigen::VectorXd::Zero(columns.size())),
          spreads_(Eigen::VectorXd::Ones(columns.size())) {
        for (Index j = 0; j < columns.size(); ++j) {
            if (columns.column(j).categorical() || how == Scaling::none) continue;
            const ColumnSummary& summary = columns.summary(j);
            const double centre = how == Scaling::standard ? summary.mean : summary.low;
            centres_[j] = std::isnan(centre) ? 0 : centre;
            spreads_[j] = std::isnan(centre) ? 0 : detail::spread(summary, how);
            divisors_[j] = spreads_[j] > 0 ? spreads_[j] : detail::infinity;
        }
    }

    /// What the centres and spreads are.
    Scaling scaling() const { return scaling_; }
    /// What is subtracted from each column.
    const Eigen::VectorXd& centres() const { return centres_; }
    /// What each column is then divided by.
    const Eigen::VectorXd& spreads() const { return spreads_; }

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* /*in*/, const Eigen::VectorXd& by_output) const {
        Eigen::VectorXd slopes = by_output;
        for (Index j = 0; j < slopes.size(); ++j) slopes[j] /= divisors_[j];
        return slopes;
    }

private:
    void transform_rows(const RowsView<T>& rows, T* out) const;

    Scaling scaling_;
    Eigen::VectorXd centres_;
    Eigen::VectorXd spreads_;
    Eigen::VectorXd divisors_ = spreads_;  // infinite where the spread is 0
};

/// Scales each numeric column to mean 0 and deviation 1 (divisor n - 1).
struct Standardize {
    /// Takes the weighted means and deviations.
    template <Real T>
    ScaleModel<T> fit(const Dataset<T>& data) const {
        return {detail::step_rows(data).schema(), Scaling::standard};
    }
};

/// Scales each numeric column so that its training values span 0 to 1.
struct MinMax {
    template <Real T>
    ScaleModel<T> fit(const Dataset<T>& data) const {
        return {detail::step_rows(data).schema(), Scaling::min_max};
    }
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/prepare/detail/scale_kernel.hpp>
#endif
