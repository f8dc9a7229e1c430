#pragma once

// A factorised least-squares fit in a model file.

#include <ockham/detail/linalg/least_squares.hpp>
#include <ockham/family/field_reader.hpp>

namespace ockham::detail {

inline Fields save_solution(const Solution& fit) {
    const Index size = fit.terms() + 1;
    const auto row = [&](Index i) { return std::span(&fit.inverse(i, 0), &fit.inverse(i, i) + 1); };
    List<double> triangle;
    for (Index i = 0; i < size; ++i) triangle.insert(triangle.end(), row(i).begin(), row(i).end());
    return {{"has_intercept", fit.frame.intercept},
            {"centre", fit.frame.centre},
            {"scale", fit.frame.scale},
            {"rows", fit.rows},
            {"weight", fit.weight},
            {"coefficients", list_of(fit.coefficients, [](DoubleDouble b) { return b.high; })},
            {"remainders", list_of(fit.coefficients, [](DoubleDouble b) { return b.low; })},
            {"means", fit.means},
            {"inverse",
             size >= fewest_packed ? packed_list(triangle) : list_of(first_indices(size), row)},
            {"total_squares", fit.total_squares},
            {"residual_squares", fit.residual_squares}};
}

inline Solution load_solution(const FieldReader& stage, Index terms) {
    const Index size = terms + 1;
    Solution fit{.frame = {stage["centre"].finite(size), stage["scale"].finite(size),
                           Eigen::VectorXd::Zero(size), stage["has_intercept"].flag()},
                 .rows = stage["rows"].whole(),
                 .weight = stage["weight"].number(),
                 .coefficients = List<DoubleDouble>(size),
                 .means = stage["means"].finite(size),
                 .inverse = stage["inverse"].matrix(size, true),
                 .total_squares = stage["total_squares"].number(),
                 .residual_squares = stage["residual_squares"].number()};
    const Eigen::VectorXd high = stage["coefficients"].finite(size),
                          low = stage["remainders"].finite(size);
    fit.rank = fit.frame.intercept ? 1 : 0;
    for (Index j = 0; j < size; ++j) {
        fit.coefficients[j].high = high[j];
        fit.coefficients[j].low = low[j];
        fit.rank += j < terms && fit.kept(j) ? 1 : 0;
    }
    stage["inverse"].expect(fit.inverse.allFinite(), "finite");
    stage["scale"].expect(fit.frame.scale.minCoeff() > 0, "above 0");
    stage["weight"].expect(fit.weight > 0, "above 0");
    stage["rows"].expect(fit.rows >= fit.rank, "at least the rank");
    stage["total_squares"].expect(fit.total_squares >= 0, "at least 0");
    stage["residual_squares"].expect(fit.residual_squares >= 0, "at least 0");
    return fit;
}

}  // namespace ockham::detail
