#pragma once

// A factorised least-squares fit in a model file.

#include <ockham/core/detail/inputs.hpp>
#include <ockham/detail/linalg/solution.hpp>
#include <ockham/family/field_reader.hpp>

namespace ockham::detail {

/// A large factor leaves out the rows of its aliased terms, and names the others in "kept".
inline Fields save_inverse(const Solution& fit) {
    const Index terms = fit.terms();
    if (terms + 1 < fewest_packed) {
        return {{"inverse", list_of(first_indices(terms + 1), [&](Index j) {
                     return j == terms || fit.kept(j) ? fit.inverse[j] : List<double>(j + 1);
                 })}};
    }
    List<double> triangle;
    std::vector<Index> kept;
    for (Index j = 0; j <= terms; ++j) {
        triangle.insert(triangle.end(), fit.inverse[j].begin(), fit.inverse[j].end());
        if (j < terms && fit.kept(j)) kept.push_back(j);
    }
    if (fit.kept_terms() == terms) return {{"inverse", packed_list(triangle)}};
    return {{"kept", kept}, {"inverse", packed_list(triangle)}};
}

inline List<List<double>> load_inverse(const FieldReader& stage, Index terms) {
    List<List<double>> rows(terms + 1);
    if (stage.has("kept")) {
        const List<double> triangle = stage["inverse"].list();
        List<Index> kept = stage["kept"].wholes();
        kept.push_back(terms);
        Index next = 0;
        for (Index before = -1; const Index j : kept) {
            stage["kept"].expect(j > std::exchange(before, j) && j <= terms,
                                 "ascending positions of terms");
            stage["inverse"].expect(next + j < triangle.size(), "a row for each kept term");
            rows[j].assign(triangle.begin() + next, triangle.begin() + next + j + 1);
            next += j + 1;
        }
        stage["inverse"].expect(next == triangle.size(), "a row for each kept term");
    } else {
        const RowMatrix<double> triangle = stage["inverse"].matrix(terms + 1, true);
        for (Index j = 0; j <= terms; ++j) rows[j].assign(&triangle(j, 0), &triangle(j, j) + 1);
    }
    for (Index j = 0; j <= terms; ++j) {
        stage["inverse"].expect(all_finite(rows[j].data(), rows[j].size()), "finite");
        if (j < terms && !rows[j].empty() && rows[j].back() <= 0) rows[j] = {};
    }
    return rows;
}

inline Fields save_solution(const Solution& fit) {
    return Fields{
               {"has_intercept", fit.frame.intercept},
               {"centre", fit.frame.centre},
               {"scale", fit.frame.scale},
               {"rows", fit.rows},
               {"weight", fit.weight},
               {"coefficients", list_of(fit.coefficients, [](DoubleDouble b) { return b.high; })},
               {"remainders", list_of(fit.coefficients, [](DoubleDouble b) { return b.low; })},
               {"means", fit.means}} +
           save_inverse(fit) +
           Fields{{"total_squares", fit.total_squares}, {"residual_squares", fit.residual_squares}};
}

inline Solution load_solution(const FieldReader& stage, Index terms) {
    const Index size = terms + 1;
    Solution fit{.frame = {stage["centre"].finite(size), stage["scale"].finite(size),
                           Eigen::VectorXd::Zero(size), stage["has_intercept"].flag()},
                 .rows = stage["rows"].whole(),
                 .weight = stage["weight"].number(),
                 .coefficients = List<DoubleDouble>(size),
                 .means = stage["means"].finite(size),
                 .inverse = load_inverse(stage, terms),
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
    stage["scale"].expect(fit.frame.scale.minCoeff() > 0, "above 0");
    stage["weight"].expect(fit.weight > 0, "above 0");
    stage["rows"].expect(fit.rows >= fit.rank, "at least the rank");
    stage["total_squares"].expect(fit.total_squares >= 0, "at least 0");
    stage["residual_squares"].expect(fit.residual_squares >= 0, "at least 0");
    return fit;
}

}  // namespace ockham::detail
