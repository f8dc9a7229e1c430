#pragma once

// Penalised least squares for given penalties, and the penalties by REML.
//
// With a ridge λ on the coefficients θ of one part of one term, REML is stationary where
// λ = σ² γ / ‖θ‖², for the part's effective degrees of freedom γ = Σ (1 − λ H⁻¹ⱼⱼ) and H = ZᵀWZ +
// Λ. Iterating that is the update of MacKay (1992), and of Wood and Fasiolo (2017) after Fellner
// and Schall.

#include <ockham/detail/linalg/cholesky.hpp>
#include <ockham/detail/linalg/panel_cholesky.hpp>
#include <ockham/smooth/detail/term_products.hpp>

namespace ockham::detail::additive {

/// A number for each part of each term.
using ByPart = List<std::array<double, 3>>;

/// Each part's Σ w z², which is the most that a ridge can be and still matter little.
inline ByPart part_sizes(const List<TermBasis>& bases, const TermProducts& products) {
    ByPart sizes(bases.size());
    for (Index t = 0, j = 0; t < bases.size(); ++t) {
        for (const TermPart part : bases[t].parts) {
            sizes[t][part] += products(j, j);
            ++j;
        }
    }
    return sizes;
}

/// The solution for the penalties that the terms hold.
struct Posterior {
    /// `spent` degrees of freedom have been taken from the target already.
    Posterior(const List<TermBasis>& bases, const TermProducts& products, double rows, double spent)
        : coefficients(products.size()), freedom(bases.size()), squares(bases.size()) {
        choose_functions(bases, products);
        const Index size = used.size();
        PanelMatrix upper;
        upper.reshape_upper(size);
        upper.set_zero();
        List<double> right(size);
        for (Index a = 0; a < size; ++a) {
            double* column = upper.column(a);
            for (Index b = 0; b <= a; ++b)
                column[b * PanelMatrix::width] = products(used[a].position, used[b].position);
            upper(a, a) += used[a].penalty;
            right[a] = products.with_target(used[a].position);
        }
        require(factor_cholesky(upper),
                "the additive model's equations cannot be solved in double: ",
                "the weights or a column's values span too many powers of ten");
        const List<double> solution = solve_cholesky(upper, right);
        invert_transposed(upper, inverse_root_);
        const List<double> variances = column_squares(inverse_root_);

        double residual_squares = products.target_squares();
        for (Index a = 0; a < size; ++a) {
            const auto [position, t, part, penalty] = used[a];
            const double theta = coefficients[position] = solution[a];
            const double share = std::max(0.0, 1 - penalty * variances[a]);
            freedom[t][part] += share;
            squares[t][part] += theta * theta;
            residual_squares -= theta * (right[a] + penalty * theta);
            spent += share * bases[t].design_effect;
        }
        // The target has variance 1, and its sums of squares are good to about 1e-15 of that.
        noise = std::max(residual_squares / std::max(rows - 1 - spent, rows / 20), 1e-12);
    }

    /// H⁻¹ for the functions used.
    RowMatrix<double> inverse() const {
        const Index size = used.size();
        PanelMatrix upper;
        upper.reshape_upper(size);
        upper.set_zero();
        add_product(upper, inverse_root_, inverse_root_, true);
        RowMatrix<double> result(size, size);
        for (Index a = 0; a < size; ++a) {
            for (Index b = 0; b <= a; ++b) result(a, b) = result(b, a) = upper(b, a);
        }
        return result;
    }

    struct Function {
        Index position;
        Index term;
        TermPart part;
        double penalty;
    };

    /// The functions in H. The others have coefficient 0.
    List<Function> used;
    List<double> coefficients;
    /// γ and ‖θ‖².
    ByPart freedom;
    ByPart squares;
    /// σ².
    double noise = 1;

private:
    /// Leaves out the fast waves of a smooth curve, which its penalty would all but remove. A rich
    /// basis then costs time only in the terms that need it.
    void choose_functions(const List<TermBasis>& bases, const TermProducts& products) {
        for (Index t = 0; t < bases.size(); ++t) {
            const Index start = products.start(t);
            std::array<double, 3> largest = {};
            for (Index j = start; const TermPart part : bases[t].parts) {
                largest[part] = std::max(largest[part], products(j, j));
                ++j;
            }
            for (Index j = start; const TermPart part : bases[t].parts) {
                const double penalty = bases[t].term.penalties[part];
                const double least = 0.15 * std::min(penalty, largest[part]);
                // The floor keeps H positive definite when the target has no noise.
                if (std::isfinite(penalty) && products(j, j) > least)
                    used.push_back({j, t, part, std::max(penalty, 1e-11 * largest[part])});
                ++j;
            }
        }
    }

    PanelMatrix inverse_root_;
};

/// Moves the penalties towards their REML estimates.
class PenaltySearch {
public:
    /// A part that has no penalty yet, or has shrunk to nothing, is given a fresh one.
    PenaltySearch(List<TermBasis>& bases, const TermProducts& products, double rows, Index columns)
        : sizes_(part_sizes(bases, products)),
          crowding_(static_cast<double>(columns) / rows),
          strides_(bases.size()),
          freedom_(bases.size()) {
        const auto terms = static_cast<double>(bases.size());
        // Lines start with an even share of the variance, and curves with as many waves as are
        // cheap.
        const double waves = std::max(200 / terms, 2.0);
        const double line = std::max(rows / terms, 1.0);
        const double bend = std::min(rows, std::pow(waves, 4) / 20);
        for (Index t = 0; t < bases.size(); ++t) {
            for (const TermPart part : {straight_part, bent_part, missing_part}) {
                double& penalty = bases[t].term.penalties[part];
                if (std::isinf(penalty) && sizes_[t][part] > 0)
                    penalty = bases[t].design_effect * sizes_[t][part] /
                              (part == bent_part ? bend : line);
            }
        }
    }

    /// Takes one step from the solution for the present penalties, unless they have converged.
    bool step(List<TermBasis>& bases, const Posterior& now) {
        double change = 0, total = 0, parts = 0;
        for (Index t = 0; t < bases.size(); ++t) {
            for (const TermPart part : {straight_part, bent_part, missing_part}) {
                const double freedom = now.freedom[t][part];
                change = std::max(change,
                                  std::abs(freedom - freedom_[t][part]) / std::sqrt(1 + freedom));
                total += freedom;
                parts += freedom > 0 ? 1 : 0;
            }
        }
        freedom_ = now.freedom;
        const double noise_change = std::abs(std::exchange(noise_, now.noise) / now.noise - 1);
        if (change < 0.1 && noise_change < 0.002) return false;
        // Relative to the others too, since many copies of one column share one degree of freedom.
        const double negligible = 0.05 * std::min(1.0, total / parts);
        for (Index t = 0; t < bases.size(); ++t) {
            for (const TermPart part : {straight_part, bent_part, missing_part}) {
                double& penalty = bases[t].term.penalties[part];
                if (std::isinf(penalty)) continue;
                const double noise = strictness(bases[t]) * bases[t].design_effect * now.noise;
                const double freedom = now.freedom[t][part];
                const double rise = std::log(noise * freedom / now.squares[t][part] / penalty);
                const bool weak = freedom < negligible || sizes_[t][part] < 0.02 * penalty;
                if (!std::isfinite(rise) || (weak && rise > 0)) {
                    penalty = infinity;
                    continue;
                }
                // The plain update creeps, so strides lengthen for as long as they go one way.
                double& stride = strides_[t][part];
                stride = stride * rise > 0 ? std::min(1.5 * std::abs(stride), 4.0) : 1;
                penalty *= std::exp(rise + std::clamp((stride - 1) * rise, -1.0, 1.0));
                penalty = std::max(penalty, 1e-11 * sizes_[t][part]);
                stride = std::copysign(stride, rise);
            }
        }
        return true;
    }

private:
    /// The z² above which a part stays: 1 for plain REML, and more where the columns are many for
    /// the rows, since the best of p that fit only noise reaches about 2 log p.
    double strictness(const TermBasis& basis) const {
        return std::max(1.0, 2 * std::log1p(4 * crowding_ * basis.design_effect));
    }

    ByPart sizes_;
    double crowding_;
    ByPart strides_;  // signed by the direction of the last step
    ByPart freedom_;
    double noise_ = 0;
};

}  // namespace ockham::detail::additive
