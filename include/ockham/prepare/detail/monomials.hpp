#pragma once

#include <ockham/core/schema.hpp>

#include <map>

namespace ockham::detail {

/// The most values that a basis may make of a table: 4 GB of doubles.
inline constexpr Index max_basis_cells = Index{1} << 29;

/// Refuses a basis before any of it is made. `terms` is a double because it may be astronomical.
void require_basis_fits(double terms, Index rows);

/// The products of powers of a table's numeric columns up to a total degree: a, b, a², a b, b², ...
class Monomials {
public:
    /// Pairs of a column and its power, by ascending column.
    using Factors = List<std::pair<Index, Index>>;

    /// Without `interactions`, only each column's own powers. `rows` is for the memory check.
    Monomials(const Schema& columns, Index degree, bool interactions, Index rows);

    Index highest_degree() const { return degree_; }
    bool has_interactions() const { return interactions_; }
    Index size() const { return terms_.size(); }
    const Factors& factors(Index term) const { return terms_[term]; }
    /// The term with these factors, or -1 for the constant, which has none.
    Index find(const Factors& wanted) const;

    /// Such as `weight^2*year`.
    std::string name(Index term, const Schema& columns) const;

    /// Writes every term of the values `input(column)`, with one multiplication each. With
    /// `chebyshev`, xᵏ is replaced by Tₖ(x) = 2 x Tₖ₋₁(x) - Tₖ₋₂(x).
    template <class Number, std::invocable<Index> Input>
    void evaluate(const Input& input, bool chebyshev, Number* out) const {
        for (Index k = 0; const Product& term : products_) {
            if (term.right < 0) {
                out[k] = input(term.left);
            } else if (!chebyshev || term.two_back == Product::mixed) {
                out[k] = out[term.left] * out[term.right];
            } else {
                const Number product = out[term.left] * out[term.right];
                out[k] = product + product - (term.two_back >= 0 ? out[term.two_back] : Number(1));
            }
            ++k;
        }
    }

    /// Adds the gradient of Σ weight × term to `slopes`, by going back through `evaluate`.
    template <std::invocable<Index> Input>
    void add_gradient(const Input& input, bool chebyshev, const double* weights,
                      double* slopes) const {
        List<double> values(size()), adjoints(weights, weights + size());
        evaluate(input, chebyshev, values.data());
        for (Index k = size() - 1; k >= 0; --k) {
            const Product& term = products_[k];
            if (adjoints[k] == 0) continue;  // as for a missing term that was filled in
            if (term.right < 0) {
                slopes[term.left] += adjoints[k];
                continue;
            }
            const bool recurrence = chebyshev && term.two_back != Product::mixed;
            const double weight = recurrence ? 2 * adjoints[k] : adjoints[k];
            adjoints[term.left] += weight * values[term.right];
            adjoints[term.right] += weight * values[term.left];
            if (recurrence && term.two_back >= 0) adjoints[term.two_back] -= adjoints[k];
        }
    }

private:
    /// A term as the product of two earlier ones, or column `left` itself if `right` is -1.
    struct Product {
        static constexpr Index mixed = -2;
        Index left;
        Index right = -1;
        Index two_back = mixed;  // for a power of one column, the term two degrees lower
    };

    static double count(Index columns, Index degree, bool interactions) {
        if (!interactions) return static_cast<double>(columns) * static_cast<double>(degree);
        double choices = 1;  // (columns + degree) choose columns
        for (Index j = 1; j <= columns; ++j) {
            choices *= 1 + static_cast<double>(degree) / static_cast<double>(j);
        }
        return std::round(choices) - 1;
    }

    static Index degree_of(const Factors& term) {
        Index degree = 0;
        for (const auto& factor : term) degree += factor.second;
        return degree;
    }

    void add(const std::vector<std::pair<Index, Index>>& term);

    Index degree_;
    bool interactions_;
    List<Factors> terms_;
    List<Product> products_;
    std::map<std::vector<std::pair<Index, Index>>, Index> positions_;
};

}  // namespace ockham::detail

#ifndef OCKHAM_COMPILED
#include <ockham/prepare/detail/monomial_order.hpp>
#endif
