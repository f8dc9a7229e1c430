#pragma once

#include <ockham/validate/detail/dependence.hpp>
#include <ockham/validate/detail/units.hpp>
#include <ockham/validate/rmse_interval.hpp>

namespace ockham {

template <Real T>
RmseInterval rmse_interval(const HeldOut<T>& held_out, Index test_rows) {
    const Eigen::ArrayXd errors = held_out.errors();
    detail::require(test_rows >= 1 && test_rows <= errors.size(), "the test has ", test_rows,
                    " rows, but must have from 1 to the ", errors.size(), " that are held out");
    const Dataset<T> test = held_out.data.select_columns(std::vector<Index>())
                                .select_rows(std::span(held_out.rows).last(std::size_t(test_rows)));
    if (detail::Units(test).size() < 5)
        return {.why_none = "there are too few test rows or groups"};

    Eigen::ArrayXd weights(errors.size());
    for (Index i = 0; const Index row : held_out.rows) weights[i++] = held_out.data.weight(row);
    const Eigen::ArrayXd squares = weights * errors.square();
    const double test_weight = weights.tail(test_rows).sum();
    const double test_rmse = std::sqrt(squares.tail(test_rows).sum() / test_weight);
    if (squares.sum() == 0) return {0, 0};

    const Eigen::ArrayXd excess = squares / squares.sum() - weights / weights.sum();
    const detail::Dependence dependence(held_out);
    detail::Variance ratio = dependence.of_sum(excess);
    ratio.value *= weights.sum() / test_weight;
    const double middle = 1 - ratio.value / 9, margin = ratio.margin() / 3;
    // An upper bound beyond five times the RMSE says nothing, and rests on the χ² shape alone.
    if (!(middle - margin > std::pow(5, -2.0 / 3)) || test_rmse == 0) {
        if (dependence.design_effect(excess) < 2)
            return {.why_none = "a few large errors make up most of it"};
        return {.why_none = test.times().empty()
                                ? "the errors differ too much between groups"
                                : "the errors run in spells too long for the test"};
    }
    return {test_rmse * std::pow(middle + margin, -1.5),
            test_rmse * std::pow(middle - margin, -1.5)};
}

}  // namespace ockham
