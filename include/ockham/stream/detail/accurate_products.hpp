#pragma once

#include <ockham/detail/linalg/least_squares.hpp>
#include <ockham/stream/detail/combination.hpp>

namespace ockham::detail {

/// The cross products of rows that `fit` explains almost exactly. In double, the residual sum of
/// squares would be lost in the rounding of Σ y². So the products are summed with the residual e in
/// place of y, and then changed back by y = e + Xb in `DoubleDouble`.
template <Real T>
CrossProducts<DoubleDouble> products_via_residuals(const Design<T>& design, const Solution& fit) {
    const Index terms = design.terms;
    const Projection residual = fit.residual();
    Eigen::VectorX<T> residuals(design.rows);
    parallel_chunks(design.rows, rows_per_chunk(terms), [&](Index begin, Index end) {
        residual.apply(design, {begin, end}, [&](Index i, const double* value) {
            residuals[begin + i] = static_cast<T>(*value);
        });
    });
    Design<T> on_residuals = design;
    on_residuals.y = residuals.data();
    on_residuals.frame.centre[terms] = 0;
    on_residuals.frame.scale[terms] = 1;

    List<Combination> variables(terms + 1);
    variables[terms].constant = dot(fit.inverse.back().data(), fit.means.data(), terms + 1);
    for (Index j = 0; j <= terms; ++j) {
        variables[j].parts.emplace_back(j, 1);
        if (j < terms) variables[terms].parts.emplace_back(j, fit.slope(j));
    }
    return recombined(
        converted<DoubleDouble>(cross_products<double>(on_residuals, on_residuals.all())),
        variables);
}

/// The cross products of all rows, summed in the precision that their conditioning calls for.
template <Real T>
CrossProducts<DoubleDouble> accurate_products(const Design<T>& design) {
    return with_enough_digits(
        [&]<class Number>(Number) -> std::optional<CrossProducts<DoubleDouble>> {
            if constexpr (std::same_as<Number, DoubleDouble>) {
                return cross_products<DoubleDouble>(design, design.all());
            } else {
                if (is_small(design) || design.rows <= design.terms) return std::nullopt;
                const auto products = cross_products<double>(design, design.all());
                const NormalEquations equations(products, design.frame, products);
                // An indicator's few values round the same way in every row, which costs a further
                // digit.
                if (!equations.accurate() || 20 * equations.largest_vif() >= max_vif)
                    return std::nullopt;
                return equations.resolves_residual()
                           ? converted<DoubleDouble>(products)
                           : products_via_residuals(design, equations.solution());
            }
        });
}

}  // namespace ockham::detail
