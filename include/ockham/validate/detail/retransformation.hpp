#pragma once

// From predictions of a logarithm back to the target.

#include <ockham/stats/detail/quantile.hpp>
#include <ockham/validate/cross_validate.hpp>
#include <ockham/validate/log_scale.hpp>

namespace ockham::detail {

// For squared errors the predictions should sum to the truth: c = Σ w y / Σ w p. For absolute ones,
// Σ w |y - c p| = Σ w p |y / p - c| is least at the median of y / p with weights w p, and for
// relative ones likewise with weights w p / y.
OCKHAM_INLINE double retransformation_factor(const Eigen::VectorXd& truth,
                                             const Eigen::VectorXd& predicted,
                                             const Eigen::VectorXd& weights, const Metric& metric) {
    if (metric == rmsle || truth.size() == 0) return 1;
    const auto [low, high] = std::minmax_element(truth.begin(), truth.end());
    if (!(*low > 0)) return 1;
    List<WeightedValue> ratios;
    double truth_sum = 0, predicted_sum = 0;
    for (Index i = 0; i < truth.size(); ++i) {
        if (std::isnan(predicted[i])) continue;
        // One wild extrapolation must not rescale all other predictions.
        const double p = std::clamp(predicted[i], *low, *high),
                     w = weights.size() > 0 ? weights[i] : 1;
        ratios.push_back({truth[i] / p, metric == mape ? w * p / truth[i] : w * p});
        truth_sum += w * truth[i];
        predicted_sum += w * p;
    }
    if (ratios.empty()) return 1;
    const bool absolute = metric == mae || metric == sae || metric == mape;
    return absolute ? weighted_quantile(ratios, 0.5) : truth_sum / predicted_sum;
}

template <Real T>
LogScaleModel<T> fit_on_log_scale(const AnyLearner<T>& learner, const Dataset<T>& given,
                                  const Metric& metric, std::optional<double> factor,
                                  std::uint64_t seed, bool restrained) {
    const Dataset<T> data = training_rows(given, Missing::allow);
    const double shift = metric == rmsle ? 1 : 0;
    Eigen::VectorX<T> logarithms(data.rows());
    for (Index i = 0; i < data.rows(); ++i) {
        const double value = data.target()[i];
        require(value + shift > 0, "row ", data.row_number(i), " of the target '",
                data.target_name(), "' is ", value, ", but the log scale needs values above ",
                shift > 0 ? "-1" : "0");
        logarithms[i] = static_cast<T>(shift > 0 ? std::log1p(value) : std::log(value));
    }
    const Dataset<T> logged =
        data.with_target(logarithms, (shift > 0 ? "log(1 + " : "log(") + data.target_name() + ")");
    AnyModel<T> model = learner.fit(logged);
    if (!factor && metric != rmsle && Units(data).size() >= 3) {
        const CrossValidation<T> folds = cross_validate(learner, logged, UpToKFold{3, seed});
        const Dataset<T> tested = data.select_columns(List<Index>()).select_rows(folds.rows());
        Eigen::VectorXd predicted = to_vector<double>(folds.predictions(), "the predictions");
        for (double& value : predicted) value = std::exp(value);
        factor =
            retransformation_factor(to_vector<double>(tested.target(), "the target"), predicted,
                                    to_vector<double>(tested.weights(), "the weights"), metric);
    }
    const ColumnSummary& seen = logged.target_summary();
    const double knee = seen.high + std::max(1.0, (seen.high - seen.low) / 4);
    return {std::move(model), factor.value_or(1), shift, restrained ? knee : infinity};
}

}  // namespace ockham::detail
