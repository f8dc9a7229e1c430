#pragma once

#include <ockham/stats/intervals.hpp>
#include <ockham/validate/held_out.hpp>
#include <ockham/validate/quantile_table.hpp>

namespace ockham {

/// What makes prediction intervals follow the row. With the defaults, they have one width.
struct IntervalShape {
    /// Errors are divided by their row's size before they are ranked, and bounds multiplied by it.
    ErrorSize size = {};
    /// Those scaled errors with their signs: all of them, and those of each band of predictions.
    std::optional<QuantileTable> signed_errors = {};
    std::vector<QuantileTable> bands = {};
    /// The median prediction of each band.
    detail::List<double> band_centres = {};
    /// How many held-out rows are worth one independent row.
    double design_effect = 1;
    /// No bound is lower. It is 0 for a target that was never negative.
    double floor = -detail::infinity;
    /// Whether the errors look independent, normal and of one size, as the t formula assumes.
    bool classical = true;
};

/// How far intervals reach from the prediction at a row of size 1, as functions of the prediction.
struct IntervalReach {
    SizeFactor below = {};
    SizeFactor above = {};
};

/// Prediction intervals for any model, from its errors on rows that it was not fitted on.
///
/// A new error is as likely to take any rank among n held-out ones, so it is at most the
/// ⌈(n + 1) × level⌉-th smallest with a chance of at least `level` (Lei et al., 2018). That holds
/// on average over rows. To make it hold for each kind of row, give the constructor the rows too.
class Conformal {
public:
    /// Beyond this many errors only evenly spaced ranks are kept, and a rank is rounded up.
    static constexpr Index max_kept = 2000;

    /// Without any errors.
    Conformal() = default;

    /// One width, from the target less the prediction at each held-out row. NaN counts as an
    /// infinite error.
    explicit Conformal(const Eigen::VectorXd& residuals);

    /// Intervals that follow the row, and may be longer on one side.
    template <Real T>
    explicit Conformal(const HeldOut<T>& held_out);

    /// From the `count()`, `errors()` and `shape()` of another.
    Conformal(Index rows, std::vector<double> kept, IntervalShape form = {});

    /// The number of held-out rows.
    Index count() const { return count_; }
    /// Of m absolute errors, each over its row's size, the i-th from 1 has rank ⌈i × count / m⌉.
    const std::vector<double>& errors() const { return errors_; }
    /// How the intervals vary from row to row.
    const IntervalShape& shape() const { return shape_; }

    /// Half the width of a symmetric interval, at a row of size 1. It is infinite with under
    /// level / (1 - level) held-out rows.
    double margin(double level = 0.95) const;

    /// The reach on each side starts as the margin, and moves to the quantile of the signed errors,
    /// and on to that of a band's, as far as the number of errors in that tail warrants.
    IntervalReach reach(double level = 0.95) const;

    /// Intervals for new observations at the rows of `data`, about their predictions.
    template <Real T>
    Intervals around(const Dataset<T>& data, const Eigen::VectorXd& predictions,
                     double level = 0.95) const;

    /// The same where the intervals depend on no column, as those of one width do.
    Intervals around(const Eigen::VectorXd& predictions, double level = 0.95) const;

private:
    using Sides = Eigen::Array2d;  // below the prediction, and above it

    static constexpr Index rows_in_band = 300, most_bands = 10;

    template <Real T>
    static Conformal shaped(const HeldOut<T>& held_out, const Eigen::ArrayXd& errors);

    /// Jarque and Bera's test of skewness and kurtosis. Normal errors exceed 30 in under 1 of 400
    /// samples of any size.
    static bool looks_normal(const Eigen::ArrayXd& errors);

    /// `prior` counts for as much as four errors beyond each quantile. The two tails are equal,
    /// unless the interval would then leave out the prediction itself.
    Sides towards(const QuantileTable& errors, double level, const Sides& prior) const;

    Index count_ = 0;
    detail::List<double> errors_;
    IntervalShape shape_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/validate/detail/calibration.hpp>
#endif
