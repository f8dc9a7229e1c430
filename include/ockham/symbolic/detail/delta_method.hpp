#pragma once

// Bands about a fitted curve, by the delta method: the variance of f(x) is gᵀCg, where g holds its
// derivatives by the parameters and C is their covariance.

#include <ockham/symbolic/curve_bands.hpp>
#include <ockham/symbolic/detail/jacobian.hpp>

namespace ockham {

namespace detail::symbolic::curve {

template <Real T>
Intervals band(const SymbolicModel<T>& model, const Dataset<T>& data, double level, bool noisy) {
    require(has_bands(model), "the model has no bands: they need a fit that converged, with more ",
            "rows than parameters or with error bars");
    const CurveStatistics& statistics = model.statistics();
    const double t = statistics.critical_value(level);
    Expression tree = model.expression().nodes();
    for (auto parameter = statistics.parameter_of_number.begin(); Node& node : tree) {
        if (node.fitted) node.index = static_cast<std::int32_t>(*parameter++);
    }
    const List<Index> used = renumber_variables(tree);
    const Vector estimate = model.predict(data).template cast<double>();
    if (data.rows() == 0) return {};
    const Dataset<T> terms = model.encoding().transform(data);
    const auto cell = [&](Index i, Index j) { return terms.features()(i, used[j]); };
    Jacobian jacobian(model.expression().vocabulary().functions());
    const RowMatrix<double>& root = statistics.covariance_root;
    jacobian.evaluate(tree, {data.rows(), used.size(), cell}, root.rows());

    const auto moving = distinct_values<Index>(statistics.parameter_of_number);
    Vector half(data.rows()), spread(root.cols());
    for (Index i = 0; i < data.rows(); ++i) {
        spread.setZero();
        for (const Index k : moving) spread += jacobian.by(k)[i] * root.row(k).transpose();
        double noise = data.has_weights()
                           ? statistics.deviation / std::sqrt(static_cast<double>(data.weight(i)))
                           : statistics.typical_deviation;
        if (model.error_scale() == ErrorScale::relative) noise *= estimate[i];
        half[i] = t * std::hypot(length_of(spread), noisy ? noise : 0);
    }
    return {estimate, estimate - half, estimate + half};
}

}  // namespace detail::symbolic::curve

template <Real T>
Intervals confidence_band(const SymbolicModel<T>& model, const Dataset<T>& data, double level) {
    return detail::symbolic::curve::band(model, data, level, false);
}

template <Real T>
Intervals prediction_band(const SymbolicModel<T>& model, const Dataset<T>& data, double level) {
    return detail::symbolic::curve::band(model, data, level, true);
}

}  // namespace ockham
