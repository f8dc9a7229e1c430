#pragma once

#include <ockham/detail/linalg/double_double.hpp>
#include <ockham/prepare/detail/monomials.hpp>

namespace ockham::detail {

/// Products of Chebyshev polynomials of each column's training range, mapped to [-1, 1]. They span
/// what the monomials do, term by term, but stay nearly orthogonal at any degree and offset.
class ChebyshevBasis {
public:
    ChebyshevBasis(const Schema& columns, Monomials terms)
        : monomials_(std::move(terms)), middles_(columns.size()), gains_(columns.size()) {
        for (Index j = 0; j < columns.size(); ++j) {
            const ColumnSummary& seen = columns.summary(j);
            middles_[j] = seen.low / 2 + seen.high / 2;
            gains_[j] = seen.high > seen.low ? 1 / (seen.high / 2 - seen.low / 2) : 0;
            require(std::isfinite(gains_[j]), "the range of '", columns.column(j).name, "' is ",
                    seen.high - seen.low, ", which is too small to divide by");
        }
    }

    const Monomials& monomials() const { return monomials_; }
    Index size() const { return monomials_.size(); }
    /// Column j is mapped to (x - middle) × gain.
    double middle(Index j) const { return middles_[j]; }
    double gain(Index j) const { return gains_[j]; }

    /// Writes each term at the row whose cells are `row(j)`.
    template <class Number, class Row>
    void evaluate(const Row& row, Number* out) const {
        monomials_.evaluate([&](Index j) { return (Number(row(j)) - middles_[j]) * gains_[j]; },
                            true, out);
    }

    /// The gradient of Σ weight × term at a row.
    template <Real T>
    Eigen::VectorXd gradient(const T* row, const double* weights) const {
        const auto mapped = [&](Index j) { return (row[j] - middles_[j]) * gains_[j]; };
        Eigen::VectorXd slopes = Eigen::VectorXd::Zero(gains_.size());
        monomials_.add_gradient(mapped, true, weights, slopes.data());
        for (Index j = 0; j < slopes.size(); ++j) slopes[j] *= gains_[j];
        return slopes;
    }

    /// How far a term moves, at most, for each unit of relative error in its columns: |Tₖ'| ≤ k².
    double sensitivity(Index term) const {
        double sum = 0;
        for (const auto& [j, power] : monomials_.factors(term)) {
            sum += static_cast<double>(power * power) * (std::abs(middles_[j]) * gains_[j] + 1);
        }
        return sum;
    }

    /// Calls `visit(term, monomial, factor)` for each part of term = Σ factor × monomial. The
    /// constant is monomial -1.
    template <std::invocable<Index, Index, DoubleDouble> Visit>
    void expand(const Visit& visit) const {
        List<List<List<DoubleDouble>>> tables(
            middles_.size());  // by column, k and m: Tₖ's factor of xᵐ
        for (Index term = 0; term < size(); ++term) {
            const Monomials::Factors& factors = monomials_.factors(term);
            if (factors.size() == 1) extend(tables[factors[0].first], factors[0].first);
            List<Index> powers(factors.size(), 0);
            Monomials::Factors monomial;
            for (Index carry = 0; carry < factors.size();) {
                DoubleDouble factor = 1;
                monomial.clear();
                for (Index f = 0; f < factors.size(); ++f) {
                    factor = factor * tables[factors[f].first][factors[f].second][powers[f]];
                    if (powers[f] > 0) monomial.emplace_back(factors[f].first, powers[f]);
                }
                visit(term, monomials_.find(monomial), factor);
                for (carry = 0; carry < factors.size() && ++powers[carry] > factors[carry].second;
                     ++carry) {
                    powers[carry] = 0;
                }
            }
        }
    }

private:
    /// Appends the next Tₖ(gain × (x - middle)) in powers of x.
    void extend(List<List<DoubleDouble>>& table, Index j) const {
        if (table.empty()) table.emplace_back(1, DoubleDouble(1));
        const Index k = table.size();
        List<DoubleDouble> next(k + 1);
        for (Index m = 0; m < k; ++m) {
            const DoubleDouble part = table[k - 1][m] * (k > 1 ? 2 * gains_[j] : gains_[j]);
            next[m + 1] += part;
            next[m] -= part * middles_[j];
            if (m < k - 1) next[m] -= table[k - 2][m];
        }
        table.push_back(std::move(next));
    }

    Monomials monomials_;
    List<double> middles_;
    List<double> gains_;
};

}  // namespace ockham::detail
