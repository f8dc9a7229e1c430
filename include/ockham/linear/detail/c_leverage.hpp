#pragma once

// What the exact intervals of least squares need in C.

#include <ockham/detail/linalg/least_squares.hpp>
#include <ockham/linear/detail/c_source.hpp>

namespace ockham::detail::c {

template <Real T>
Cells fitted_terms(Program& code, const LeastSquaresModel<T>& model, const Cells& cells) {
    return translate(code, model.encoding(), cells);
}

/// Products of Chebyshev polynomials, by Tₖ = 2 u Tₖ₋₁ - Tₖ₋₂, and then the indicators.
template <Real T>
Cells fitted_terms(Program& code, const PolynomialModel<T>& model, const Cells& cells) {
    const ChebyshevBasis& basis = model.terms().basis();
    List<Cells> chebyshev(cells.size());
    Cells terms;
    for (Index k = 0; k < basis.size(); ++k) {
        std::optional<Expr> product;
        for (const auto& [j, power] : basis.monomials().factors(k)) {
            Cells& own = chebyshev[j];
            if (own.empty()) {
                own.push_back(code.constant(1));
                own.push_back(on_unit_range(code, model, cells, j));
            }
            if (own.size() == power)
                own.push_back(code.let(own[1] * own[power - 1] * 2.0 - own[power - 2]));
            product = product ? *product * own[power] : own[power];
        }
        terms.push_back(*product);
    }
    const OneHotModel<T>& encoding = model.terms().encoding();
    for (Index k = 0; const Expr& indicator : translate(code, encoding, cells)) {
        if (encoding.level(k++) >= 0) terms.push_back(indicator);
    }
    return terms;
}

/// `Solution::unit_leverage`: 1 / weight + ‖L⁻¹ z‖², for the centred and scaled terms z.
inline Expr leverage(Program& code, const Solution& fit, Cells terms) {
    Expr of_mean = code.constant(fit.frame.intercept ? 1 / fit.weight : 0);
    if (terms.empty()) return of_mean;
    List<double> triangle;
    for (Index j = 0; j < terms.size(); ++j) {
        const double scale = fit.frame.scale[j];
        terms[j] = centred(terms[j], fit.frame.centre[j], 1 / scale) * scale - fit.means[j];
        for (Index k = 0; k <= j; ++k) triangle.push_back(fit.kept(j) ? fit.inverse[j][k] : 0);
    }
    const Table inverse = code.table("inverse", triangle);
    const std::string name = code.helper(
        "squared_norm", R"(/* Of a lower triangle, stored row after row, times the vector z. */
static @ $_squared_norm(const @ triangle[], const @ z[], long n) {
    @ total = 0;
    for (long j = 0; j < n; ++j) {
        @ sum = 0;
        for (long k = 0; k <= j; ++k) sum += *triangle++ * z[k];
        total += sum * sum;
    }
    return total;
}
)");
    const auto at_row = [&, single = code.single()](Index i) {
        double total = 0;
        for (Index j = 0, next = 0; j < terms.size(); ++j) {
            double sum = 0;
            for (Index k = 0; k <= j; ++k)
                sum = rounded(sum + rounded(inverse.values[next++] * terms[k].values[i], single),
                              single);
            total = rounded(total + rounded(sum * sum, single), single);
        }
        return total;
    };
    return of_mean + of_mean.with(name + "(" + inverse.name + ", " + code.array(terms) + ", " +
                                      std::to_string(terms.size()) + ")",
                                  at_row);
}

}  // namespace ockham::detail::c
