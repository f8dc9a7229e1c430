#pragma once

// Turns the linear fit g(y) = Σ cₖ termₖ of a target transform back into one formula for y.

#include <ockham/symbolic/detail/target_transform.hpp>

namespace ockham::detail::symbolic {

/// A linear fit whose coefficients can be fixed one by one, with the others refitted.
class Coefficients {
public:
    explicit Coefficients(const Fit& fit)
        : terms_(fit.coefficients.size()), gram_(terms_ + 1), values_(terms_, fitted(0)) {
        for (Index j = 0; j <= terms_; ++j) {
            const double* row = fit.gram[j < terms_ ? j : fit.gram.size() - 1];
            std::copy_n(row, j + 1, gram_[j]);
            if (j == terms_) gram_[j][j] = row[fit.gram.size() - 1];
        }
        solve();
    }

    const Node& operator[](Index k) const { return values_[k]; }
    Index size() const { return terms_; }
    double error() const { return error_; }

    /// What fixing cₖ at `value` and refitting the others adds to the error: (value − cₖ)² /
    /// (XᵀX)⁻¹ₖₖ.
    double cost_of(Index k, double value) const {
        const double move = value - values_[k].value;
        return inverse_diagonal_[k] > 0 ? move * move / inverse_diagonal_[k]
               : value == 0             ? 0
                                        : infinity;
    }

    /// Fixes cₖ: y becomes y − value × termₖ in the Gram matrix, and the term leaves the fit.
    void fix(Index k, double value) {
        double* target = gram_[terms_];
        target[terms_] += value * (value * gram_[k][k] - 2 * target[k]);
        for (Index j = 0; j < terms_; ++j) {
            target[j] -= value * std::exchange(gram_[std::max(j, k)][std::min(j, k)], 0);
        }
        values_[k] = literal(value);
        solve();
    }

private:
    void solve() {
        const Cholesky<double> factors = factor<float>(gram_);
        for (Index k = 0; k < terms_; ++k) {
            if (values_[k].fitted) values_[k].value = factors.slope(k);
        }
        inverse_diagonal_ = factors.inverse_diagonal();
        error_ = factors.residual_norm() * factors.residual_norm();
    }

    Index terms_;
    Square<double> gram_;
    List<Node> values_;
    Eigen::VectorXd inverse_diagonal_;
    double error_ = 0;
};

/// Errors below this are rounding in float, and count as 0.
inline constexpr double float_floor = 1e-11;

/// Drops terms, and rounds exponents to halves, while each step adds less than `share` of the
/// error.
inline void round_coefficients(Coefficients& numbers, const List<Nodes>& terms,
                               const TargetTransform& transform, double share) {
    while (true) {
        double least = std::max(share * numbers.error(), float_floor), rounded = 0;
        Index chosen = -1;
        for (Index k = 1; k < numbers.size(); ++k) {
            if (!numbers[k].fitted) continue;
            const double value = transform.is_logarithm(terms[k]) ? numbers[k].value : 0;
            for (const double near : {0.0, std::rint(value), std::rint(2 * value) / 2}) {
                const double cost = numbers.cost_of(k, near);
                if (cost < least) std::tie(least, chosen, rounded) = std::tuple(cost, k, near);
            }
        }
        if (chosen < 0) return;
        numbers.fix(chosen, rounded);
    }
}

/// Whether `part` is ever negative, and ever positive, on the first rows of the transform.
inline std::pair<bool, bool> signs_of(Nodes part, const TargetTransform& transform) {
    const Interval range =
        range_of(part, transform.primitives().box, transform.primitives().customs);
    if (!range.holds(0)) return {range.low < 0, range.low > 0};
    std::pair seen = {false, false};
    for (Index i = 0; i < std::min<Index>(transform.sample().rows(), 128); ++i) {
        const double value = transform.sample().value_of(part, i, transform.primitives().customs);
        (value < 0 ? seen.first : seen.second) = true;
    }
    return seen;
}

/// ±e^c₀ Π partₖ^cₖ, from a fit of log |y|. A part that changes sign needs a whole exponent if y
/// changes sign too, and is otherwise put in abs().
inline Expression assemble_product(Coefficients& numbers, const List<Nodes>& terms,
                                   const TargetTransform& transform) {
    const OperationSet& allowed = transform.primitives().allowed;
    List<Expression> bases(terms.size());
    for (Index k = 1; k < terms.size(); ++k) {
        if (numbers[k].value == 0 || !transform.is_logarithm(terms[k])) continue;
        bases[k] = transform.part_of(terms[k]);
        const auto [negative, positive] = signs_of(bases[k], transform);
        if (negative && !positive) bases[k].close(Operation::negate);
        const double value = numbers[k].value;
        if (negative && positive) {
            if (transform.target_changes_sign() || !allowed.has(Operation::abs)) {
                if (numbers[k].fitted) numbers.fix(k, std::rint(value));
            } else if (std::fmod(value, 2) != 0) {
                bases[k].close(Operation::abs);
            }
        }
        if (numbers[k].fitted && !allowed.has(Operation::power)) {
            numbers.fix(k,
                        allowed.has(Operation::sqrt) ? std::rint(2 * value) / 2 : std::rint(value));
        }
    }
    Expression product = fitted(std::exp(numbers[0].value + transform.level()));
    for (Index k = 1; k < terms.size(); ++k) {
        if (numbers[k].value == 0) continue;
        product = std::move(product) *
                  (bases[k].empty() ? call(Operation::exp, Expression(numbers[k]) * terms[k])
                                    : join(Operation::power, bases[k], numbers[k]));
    }
    if (transform.first_sign() *
            transform.sample().value_of(product, 0, transform.primitives().customs) <
        0) {
        product[0].value *= -1;
    }
    return product;
}

/// The formula, in working units, that the fitted `forest` stands for. See `round_coefficients`
/// for `share`.
inline Expression assemble(const Expression& forest, const Fit& fit,
                           const TargetTransform& transform, double share) {
    const List<Nodes> terms = trees_of(forest);
    Coefficients numbers(fit);
    round_coefficients(numbers, terms, transform, share);
    if (transform.link() == Link::logarithm) return assemble_product(numbers, terms, transform);
    if (transform.multiplies() && std::all_of(terms.begin() + 1, terms.end(), [&](Nodes term) {
            return transform.is_logarithm(term);
        })) {
        return call(Operation::log, assemble_product(numbers, terms, transform));
    }
    if (numbers.cost_of(0, -transform.level()) < std::max(share * numbers.error(), float_floor)) {
        numbers.fix(0, -transform.level());
    }
    Expression sum = plus(numbers[0], literal(transform.level()));
    for (Index k = 1; k < terms.size(); ++k) {
        if (numbers[k].value != 0) sum = std::move(sum) + Expression(numbers[k]) * terms[k];
    }
    switch (transform.link()) {
        case Link::square: return call(Operation::sqrt, std::move(sum));
        case Link::reciprocal: return Expression(literal(1)) / sum;
        case Link::exponential: return call(Operation::log, std::move(sum));
        default: return sum;
    }
}

}  // namespace ockham::detail::symbolic
