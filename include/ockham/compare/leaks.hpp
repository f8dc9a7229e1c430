#pragma once

#include <ockham/linear/least_squares.hpp>

namespace ockham {

/// The numeric columns of which the target is an exact linear function, such as the parts of a
/// total; none if there are none. A model that sees them looks perfect and predicts nothing new.
template <Real T>
std::vector<std::string> columns_determining_target(const Dataset<T>& given) {
    detail::List<Index> complete;
    for (Index j = 0; j < given.cols(); ++j) {
        const bool numeric = !given.schema().column(j).categorical();
        if (numeric && given.schema().summary(j).missing == 0) complete.push_back(j);
    }
    // With few rows to spare, any columns fit exactly.
    if (complete.empty() || given.rows() < complete.size() + 10) return {};
    const Dataset<T> data = given.select_columns(complete);
    const LeastSquaresModel<T> model = LeastSquares{}.fit(data);
    const double negligible = 1e-5 * data.target_summary().deviation;
    if (!(model.residual_standard_error() < negligible)) return {};

    std::vector<std::string> names;
    for (Index j = 0; j < data.cols(); ++j) {
        const double effect = model.coefficients()[j] * data.schema().summary(j).deviation;
        if (std::abs(effect) > 100 * negligible) names.push_back(data.schema().column(j).name);
    }
    return names;
}

}  // namespace ockham
