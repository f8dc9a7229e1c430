#pragma once

#include <ockham/compare/detail/column_kinds.hpp>
#include <ockham/compare/leaks.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/validate/detail/sampling.hpp>

#include <array>

namespace ockham {

namespace detail {

/// Whether all but 2% of the rows are fitted to 1% of their own target and terms. A few huge rows
/// can make all other errors look small beside the target's deviation.
template <Real T>
bool fits_small_rows_too(const LeastSquaresModel<T>& model, const Dataset<T>& data) {
    const Eigen::VectorX<T> predictions = model.predict(data);
    Index missed = 0;
    for (Index i = 0; i < data.rows(); ++i) {
        double size = std::abs(data.target()[i]);
        for (Index j = 0; j < data.cols(); ++j)
            size += std::abs(model.coefficients()[j] * data.features()(i, j));
        missed += data.target()[i] != 0 && std::abs(data.target()[i] - predictions[i]) > size / 100;
    }
    return 50 * missed <= data.rows();
}

/// The columns of which the target is a linear function, to five digits of its deviation.
template <Real T>
std::vector<std::string> linear_sources(const Dataset<T>& data) {
    // With few rows to spare, any columns fit exactly.
    if (data.cols() == 0 || data.rows() < data.cols() + 10) return {};
    const LeastSquaresModel<T> model = LeastSquares{}.fit(data);
    const double negligible = 1e-5 * data.target_summary().deviation;
    if (!(model.residual_standard_error() < negligible) || !fits_small_rows_too(model, data))
        return {};

    std::vector<std::string> names;
    for (Index j = 0; j < data.cols(); ++j) {
        const double effect = model.coefficients()[j] * data.schema().summary(j).deviation;
        if (std::abs(effect) > 100 * negligible) names.push_back(data.schema().column(j).name);
    }
    return names;
}

/// The columns of which the target is a product of powers: in logarithms, that is linear.
template <Real T>
std::vector<std::string> product_sources(const Dataset<T>& data) {
    if (!(data.target_summary().low > 0)) return {};
    List<Index> positive;
    for (Index j = 0; j < data.cols(); ++j) {
        if (data.schema().summary(j).low > 0) positive.push_back(j);
    }
    const Dataset<T> factors = data.select_columns(positive);
    return linear_sources(Dataset<T>(factors.features().array().log(),
                                     factors.target().array().log(), factors.schema().columns()));
}

/// Whether the target only rises, or only falls, with column j, as it does with its own logarithm
/// or rank. That is no news where the rows were in that order anyway, as in a running total.
/// Nor is it where the targets lie so far apart that a noise of 5% would leave them in order.
template <Real T>
bool moves_in_step(const Dataset<T>& data, Index j) {
    if (data.rows() < 30 || data.cols() == 1 || is_sorted_by(data, j)) return false;
    // The first rows mostly settle it, without a sort.
    bool up = false, down = false;
    for (Index i = 1; i < 30; ++i) {
        const T change = (data.target()[i] - data.target()[i - 1]) *
                         (data.features()(i, j) - data.features()(i - 1, j));
        up = up || change > 0;
        down = down || change < 0;
    }
    if (up && down) return false;
    List<std::array<T, 2>> points(data.rows());
    for (Index i = 0; i < data.rows(); ++i) points[i] = {data.features()(i, j), data.target()[i]};
    std::ranges::sort(points);
    Index rises = 0, falls = 0, close = 0;
    for (Index i = 1; i < points.size(); ++i) {
        const auto [x, y] = points[i];
        if (x == points[i - 1][0] && y != points[i - 1][1]) return false;
        rises += y > points[i - 1][1];
        falls += y < points[i - 1][1];
        close += std::abs(y - points[i - 1][1]) <= std::abs(y) / 20;
    }
    return (rises == 0) != (falls == 0) && close >= 8;
}

}  // namespace detail

template <Real T>
std::vector<std::string> columns_determining_target(const Dataset<T>& given) {
    const Dataset<T> sample = detail::sample_rows(given, 5000, 0);
    // Columns with a few gaps take part, as long as half of the rows stay complete.
    detail::List<Index> numeric;
    for (Index j = 0, spare = sample.rows() / 2; j < sample.cols(); ++j) {
        const Index gaps = sample.schema().summary(j).missing;
        if (sample.schema().column(j).categorical() || gaps > spare ||
            detail::is_minute(sample.schema().summary(j)))
            continue;
        spare -= gaps;
        numeric.push_back(j);
    }
    const Dataset<T> data = sample.select_columns(numeric).drop_missing();
    std::vector<std::string> names = detail::linear_sources(data);
    if (names.empty()) names = detail::product_sources(data);
    for (Index j = 0; j < data.cols() && names.empty(); ++j) {
        if (detail::moves_in_step(data, j)) names.push_back(data.schema().column(j).name);
    }
    return names;
}

}  // namespace ockham
