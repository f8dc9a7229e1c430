#pragma once

// Least squares by the normal equations, XᵀWX b = XᵀWy, in one pass and with no copy of the rows.
// They square the condition number of X, so where double would lose digits they are summed and
// factorised again in `DoubleDouble`. Twice the digits make up for the square, and the result is as
// accurate as QR with iterative refinement.

#include <ockham/detail/linalg/normal_equations.hpp>

namespace ockham::detail {

/// Whether a design is so small that `DoubleDouble` takes a negligible time.
template <Real T>
bool is_small(const Design<T>& design) {
    return design.rows * (design.terms + 2) * (design.terms + 2) <= Index{1} << 16;
}

/// The least-squares fit in `DoubleDouble` throughout.
template <Real T>
Solution solve_double_double(const Design<T>& design) {
    const auto products = cross_products<DoubleDouble>(design, design.all());
    return NormalEquations(products, design.frame, products).solution();
}

/// The fit from the cross products of all terms, in the precision that its conditioning calls for.
template <Real T>
Solution solve_normal_equations(const Design<T>& design) {
    return with_enough_digits([&]<class Number>(Number) -> std::optional<Solution> {
        const auto products = cross_products<Number>(design, design.all());
        const NormalEquations equations(products, design.frame, products);
        if (!(is_small(design) ? equations.accurate()
                               : equations.accurate_on(design, design.all())))
            return std::nullopt;
        Solution fit = equations.solution();
        if (is_small(design) && !(equations.resolves_residual() && equations.resolves_each(fit)))
            return std::nullopt;
        if (!equations.resolves_residual())
            fit.residual_squares = sums_of_squares(fit.residual(), design, design.all())[0];
        return fit;
    });
}

/// A design of some of the terms. It refers to both arguments.
template <Real T>
[[OCKHAM_COLD]] Design<T> select_terms(const Design<T>& design, const List<Index>& chosen) {
    Design<T> part = design;
    part.x = nullptr;
    part.indicators = nullptr;
    part.terms = chosen.size();
    part.frame = design.frame.select(chosen);
    const auto pick = [&design, &chosen]<class Number>(Index row, Number* out) {
        List<Number> all(design.terms);
        design.read_terms(row, all.data());
        for (const Index term : chosen) *out++ = all[term];
    };
    part.compute = pick;
    part.compute_exactly = pick;
    return part;
}

/// A fit of the `chosen` terms as a fit of all those in `frame`, with the others aliased.
[[OCKHAM_COLD]] inline Solution among_all_terms(const Solution& part, List<Index> chosen,
                                                const Frame& frame) {
    chosen.push_back(frame.terms());
    const auto spread = [&](const List<double>& some) {
        List<double> all(some.empty() ? 0 : chosen[some.size() - 1] + 1);
        for (Index k = 0; k < some.size(); ++k) all[chosen[k]] = some[k];
        return all;
    };
    const Index size = frame.terms() + 1;
    Solution fit{frame,
                 part.rows,
                 part.rank,
                 part.weight,
                 List<DoubleDouble>(size),
                 Eigen::VectorXd::Zero(size),
                 List<List<double>>(size),
                 part.total_squares,
                 part.residual_squares};
    fit.coefficients[0] = part.coefficients[0];
    for (Index k = 0; k < chosen.size(); ++k) {
        if (k < part.terms()) fit.coefficients[chosen[k] + 1] = part.coefficients[k + 1];
        fit.means[chosen[k]] = part.means[k];
        fit.inverse[chosen[k]] = spread(part.inverse[k]);
    }
    for (const List<double>& null_vector : part.null_vectors)
        fit.null_vectors.push_back(spread(null_vector));
    return fit;
}

/// The least-squares fit.
///
/// With more terms than rows, most are aliased, and whether one is depends only on the earlier ones
/// that were kept. So they are taken a batch at a time, until those kept interpolate the rows.
template <Real T>
Solution solve_least_squares(const Design<T>& design) {
    if (design.terms <= design.rows) return solve_normal_equations(design);
    List<Index> chosen;
    for (Index next = 0;;) {
        const Index end = std::min(design.terms, next + std::max<Index>(design.rows, 16));
        while (next < end) chosen.push_back(next++);
        const Solution part = solve_normal_equations(select_terms(design, chosen));
        if (part.rank == design.rows || next == design.terms)
            return among_all_terms(part, chosen, design.frame);
        List<Index> kept;
        for (Index k = 0; k < chosen.size(); ++k) {
            if (part.kept(k)) kept.push_back(chosen[k]);
        }
        chosen = std::move(kept);
    }
}

}  // namespace ockham::detail
