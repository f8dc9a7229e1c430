#pragma once

#include <ockham/numeric/combination.hpp>
#include <ockham/numeric/least_squares.hpp>

namespace ockham::detail {

/// The cross products of rows that `fit` explains almost wholly. The little that it leaves would be
/// lost in the target's own sums, so the residual is summed in its place and the fit added back.
template <Real T>
CrossProducts<Wide> products_about(const Design<T>& design, const Solution& fit) {
    const Index terms = design.terms;
    const Projection residual = fit.projection(true);
    Eigen::VectorX<T> left(design.rows);
    parallel_chunks(design.rows, rows_per_chunk(terms), [&](Index begin, Index end) {
        residual.apply(design, {begin, end}, [&](Index i, const double* value) {
            left[begin + i] = static_cast<T>(*value);
        });
    });
    Design<T> about = design;
    about.y = left.data();
    about.frame.centre[terms] = 0;
    about.frame.scale[terms] = 1;

    List<Combination> variables(terms + 1);
    variables[terms].constant = dot(&fit.inverse(terms, 0), fit.means.data(), terms + 1);
    for (Index j = 0; j <= terms; ++j) {
        variables[j].parts.emplace_back(j, 1);
        if (j < terms) variables[terms].parts.emplace_back(j, -fit.inverse(terms, j));
    }
    return recombined(converted<Wide>(cross_products<double>(about, about.all())), variables);
}

/// The cross products of all rows, summed in the precision that their conditioning calls for.
template <Real T>
CrossProducts<Wide> trusted_products(const Design<T>& design) {
    if (!is_small(design) && design.rows > design.terms) {
        const auto products = cross_products<double>(design, design.all());
        const Reduction reduction(products, design.frame, products);
        // An indicator's few values round the same way in every row, which costs a further digit.
        if (reduction.trusted() && 20 * reduction.most_inflation() < max_inflation) {
            return reduction.resolves_residual() ? converted<Wide>(products)
                                                 : products_about(design, reduction.solution());
        }
    }
    return cross_products<Wide>(design, design.all());
}

}  // namespace ockham::detail
