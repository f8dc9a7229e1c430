#pragma once

#include <ockham/core/any_learner.hpp>
#include <ockham/stats/metrics.hpp>

namespace ockham {

/// Predicts factor × exp(m) - shift, from a model m of log(target + shift). Where m passes the
/// `knee`, the exponential goes on as its tangent.
template <Real T>
class LogScaleModel : public Predictor<LogScaleModel<T>, T, Missing::allow> {
    using Base = Predictor<LogScaleModel, T, Missing::allow>;
    friend Base;

public:
    LogScaleModel(AnyModel<T> of_logarithm, double correction, double added = 0,
                  double bend = detail::infinity)
        : Base(of_logarithm.schema()),
          model_(std::move(of_logarithm)),
          factor_(correction),
          shift_(added),
          knee_(bend) {
        detail::require(factor_ > 0 && std::isfinite(factor_) && std::isfinite(shift_),
                        "the log scale has the factor ", factor_, " and the shift ", shift_,
                        ", but both must be finite and the factor above 0");
        detail::require(knee_ > -detail::infinity, "the log scale has the knee ", knee_,
                        ", but needs a number");
    }

    /// The model of the logarithm.
    const AnyModel<T>& model() const { return model_; }
    /// What takes out the bias of exp(m), which is a geometric mean and so below the mean.
    double factor() const { return factor_; }
    /// It is 1 for RMSLE, and otherwise 0.
    double shift() const { return shift_; }
    /// It is infinite unless the model is `restrained`.
    double knee() const { return knee_; }

    /// As in `Predictor`, of the model of the logarithm.
    std::string without_gradient() const { return model_.without_gradient(); }

    using Base::predict;
    /// One prediction for each row. Columns are matched by name and levels by label.
    Eigen::VectorX<T> predict(const Dataset<T>& data) const {
        return restored(model_.predict(data));
    }

private:
    double slope_at(double logarithm) const {
        return factor_ * std::exp(std::min(logarithm, knee_));
    }

    T restored(T logarithm) const {
        const double beyond = logarithm > knee_ ? logarithm - knee_ : 0;
        return static_cast<T>(slope_at(logarithm) * (1 + beyond) - shift_);
    }

    Eigen::VectorX<T> restored(Eigen::VectorX<T> values) const {
        for (T& value : values) value = restored(value);
        return values;
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        return restored(model_.predict(rows));
    }
    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const {
        return predict_rows(rows);
    }

    T predict_row(const auto& row) const {
        return restored(
            model_.predict_one(detail::RowBuffer<T>(this->schema().size(), row).view()));
    }

    Eigen::VectorXd gradient_row(const T* row) const {
        const RowsView<T> cells(row, 1, this->schema().size());
        return slope_at(model_.predict_one(cells)) * model_.gradient(cells);
    }

    AnyModel<T> model_;
    double factor_;
    double shift_;
    double knee_;
};

namespace detail {

/// The factor on predictions of `truth`, which are above 0, that leaves no bias for `metric`.
double retransformation_factor(const Eigen::VectorXd& truth, const Eigen::VectorXd& predicted,
                               const Eigen::VectorXd& weights, const Metric& metric);

template <Real T>
LogScaleModel<T> fit_on_log_scale(const AnyLearner<T>& learner, const Dataset<T>& given,
                                  const Metric& metric, std::optional<double> factor,
                                  std::uint64_t seed, bool restrained);

}  // namespace detail

/// Fits any learner to the logarithm of a positive target, and predicts the target itself:
/// `OnLogScale{Boosting{}}`.
template <detail::AnyScalarLearner L>
struct OnLogScale {
    L learner = {};
    /// What the predictions are to be unbiased for: the mean for `rmse`, the median for `mae`, and
    /// less for `mape`. With `rmsle` it fits log(1 + target), which may then be 0.
    Metric metric = rmse;
    /// If empty, it is found from the errors of three folds, since those of the training rows would
    /// understate the bias of a flexible model.
    std::optional<double> factor = {};
    std::uint64_t seed = 0;
    /// Whether predictions far above the largest target grow only linearly. Otherwise one outlying
    /// feature can make a linear model's astronomical.
    bool restrained = false;

    /// Refuses a target that has no logarithm.
    template <Real T>
        requires Learner<L, T>
    LogScaleModel<T> fit(const Dataset<T>& data) const {
        return detail::fit_on_log_scale<T>(learner, data, metric, factor, seed, restrained);
    }
};

template <class L>
OnLogScale(L, Metric = rmse, std::optional<double> = {}, std::uint64_t = 0, bool = false)
    -> OnLogScale<L>;

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/validate/detail/retransformation.hpp>
#endif
