#pragma once

#include <ockham/detail/linalg/shifted_solver.hpp>
#include <ockham/detail/linalg/standardized.hpp>

namespace ockham::detail {

/// The solver for the dual of a wide problem: (Z Zᵀ + μ I) a = y, after which b = Zᵀa.
///
/// Centring makes Z Zᵀ singular in the direction of the rows' `root_weights`. Neither y nor b has
/// any part there, so the eigenvalue 0 is replaced by 1, and the system stays regular as μ falls.
inline ShiftedSolver dual_solver(const StandardizedProblem& problem,
                                 const List<double>& root_weights) {
    const Index size = problem.rows;
    const List<double> no_target(problem.terms);
    Frame plain{Eigen::VectorXd::Zero(size + 1), Eigen::VectorXd::Ones(size + 1)};
    const Design<double> transposed(problem.column(0), no_target, std::move(plain));
    Square<double> kernel = cross_products<double>(transposed, transposed.all()).sums;
    const double weight = dot(root_weights.data(), root_weights.data(), size);
    for (Index i = 0; i < size; ++i)
        subtract_multiple(kernel[i], -root_weights[i] / weight, root_weights.data(), i + 1);
    return {std::move(kernel), {problem.column(problem.terms), problem.column(problem.terms + 1)}};
}

/// Ridge regression for each penalty; nothing if double has too few digits for one of them. Only a
/// wide problem needs `root_weights`.
///
/// The degrees of freedom are Σ λ / (λ + μ) over the eigenvalues λ of C, which is its size less
/// μ trace((C + μ I)⁻¹). An eigenvalue of 1 that stands in for a 0 is taken out again.
inline std::optional<PenaltyPath> ridge_path(const StandardizedProblem& problem,
                                             const List<double>& penalties,
                                             const List<double>& root_weights = {}) {
    const bool wide = problem.wide();
    const ShiftedSolver solver = wide ? dual_solver(problem, root_weights)
                                      : ShiftedSolver(problem.correlations, problem.covariances);
    const auto size = static_cast<double>(wide ? problem.rows : problem.terms);
    const auto stand_ins =
        static_cast<double>(wide ? 1 : std::ranges::count(problem.inverse_deviations, 0.0));
    PenaltyPath path(problem, penalties.size());
    List<double> solved, b(problem.terms);
    for (Index c = 0; c < penalties.size(); ++c) {
        const double shift = penalties[c] / problem.divisor(), trace = solver.solve(shift, solved);
        // Both the trace and 1 / μ bound the norm of the inverse, by which rounding errors grow.
        if (std::isinf(trace) || !(std::min(trace, 1 / shift) < 1e6)) return std::nullopt;
        if (wide) problem.times_columns(solved.data(), b.data());
        problem.to_slopes(wide ? b : solved, path.slopes_of(c));
        path.degrees_of_freedom[c] = size - shift * trace - stand_ins / (1 + shift);
    }
    return path;
}

/// The same in `DoubleDouble`, by a Cholesky factorisation for each penalty. `problem` has the same
/// rows as `products`.
inline PenaltyPath ridge_path(const StandardizedProblem& problem,
                              const CrossProducts<DoubleDouble>& products, const Frame& frame,
                              const List<double>& penalties) {
    PenaltyPath path(problem, penalties.size());
    parallel_for(penalties.size(), [&](Index c) {
        Eigen::VectorXd ridge(problem.terms);
        for (Index j = 0; j < ridge.size(); ++j) {
            const DoubleDouble squares =
                products.sums[j][j] - products.mean(j) * products.sums[problem.terms + 1][j];
            ridge[j] = squares.high * penalties[c] / problem.divisor();
        }
        const NormalEquations equations(products, frame, products, max_vif, ridge);
        const Cholesky<DoubleDouble>& factor = equations.factor();
        for (Index j = 0; j < ridge.size(); ++j) path.slopes(j, c) = factor.slope(j).high;
        path.degrees_of_freedom[c] =
            static_cast<double>(factor.rank()) -
            dot(ridge.data(), factor.inverse_diagonal().data(), ridge.size());
    });
    return path;
}

}  // namespace ockham::detail
