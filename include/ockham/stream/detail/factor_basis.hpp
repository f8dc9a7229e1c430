#pragma once

// Each part of a table has its own centres, ranges and levels, and so its own terms. They all span
// the same functions, so one part's terms are linear combinations of another's. This finds that
// change of basis.

#include <ockham/linear/detail/encoded_summaries.hpp>
#include <ockham/linear/detail/polynomial_terms.hpp>
#include <ockham/stream/detail/combination.hpp>
#include <ockham/stream/table_summary.hpp>

namespace ockham::detail {

/// The variables z = [terms, target] of some cross products, as functions of a row.
template <Real T>
class FactorBasis {
public:
    /// The one-hot encoded columns or, if given, the terms of `polynomial_terms`.
    FactorBasis(const TableSummary& table, OneHotModel<T> levels,
                std::optional<PolynomialTerms<T>> polynomial_terms = {}, bool intercept = true)
        : encoding_(std::move(levels)), polynomial_(std::move(polynomial_terms)) {
        for (Index k = 0; polynomial_ && k < polynomial_->basis().size(); ++k) {
            terms_.push_back({.factors = polynomial_->basis().monomials().factors(k)});
        }
        for (Index j = 0; j < schema().size(); ++j) {
            starts_.push_back(terms_.size());
            for (Index k = encoding_.first_output(j); k < encoding_.first_output(j + 1); ++k) {
                if (schema().column(j).categorical()) {
                    terms_.push_back({.column = j, .level = encoding_.level(k)});
                } else if (!polynomial_) {
                    terms_.push_back({.factors = Monomials::Factors(1, {j, 1})});
                }
            }
        }
        starts_.push_back(terms_.size());
        // A polynomial's terms lie between -1 and 1.
        List<ColumnSummary> seen = polynomial_ ? List<ColumnSummary>(size(), {0, 1, 0, 1})
                                               : encoded_summaries(encoding_, table.rows);
        frame = frame_of<T>(seen, table.target, intercept);
        if (polynomial_) polynomial_->set_rounding(frame);
        for (Index j = 0; j < schema().size(); ++j) {
            if (schema().column(j).categorical())
                frame.categories.push_back({starts_[j], starts_[j + 1]});
        }
    }

    const Schema& schema() const { return encoding_.schema(); }
    const OneHotModel<T>& encoding() const { return encoding_; }
    const std::optional<PolynomialTerms<T>>& polynomial() const { return polynomial_; }
    Index size() const { return terms_.size(); }

    /// The variables of `wanted` as combinations of these, on rows that this basis describes.
    /// Columns are matched by name, and levels by label.
    List<Combination> change_of_basis(const FactorBasis& wanted) const {
        List<Source> sources;
        for (Index j = 0; j < wanted.schema().size(); ++j) sources.push_back(source_of(wanted, j));
        List<Combination> variables;
        for (const Term& term : wanted.terms_) {
            variables.push_back(term.level >= 0 ? sources[term.column].indicators[term.level]
                                                : product_of(term.factors, sources));
        }
        variables.push_back(unframed(size()));
        for (Index k = 0; k < variables.size(); ++k) {
            variables[k] = variables[k].framed(wanted.frame.centre[k], wanted.frame.scale[k]);
        }
        return variables;
    }

    /// Any frame will do, so long as it is the one that the cross products were summed in.
    Frame frame;

private:
    /// A product of Chebyshev polynomials, or else a level's indicator.
    struct Term {
        Monomials::Factors factors = {};
        Index column = -1;
        Index level = -1;
    };

    /// How a column of another basis is written in this one.
    struct Source {
        Index column = 0;
        /// Where this basis maps the column to u, the other maps it to v = slope × u + shift.
        DoubleDouble slope = 0;
        DoubleDouble shift = 0;
        /// For each k, the coefficients of Tₖ(v) on the Chebyshev polynomials T₀(u), T₁(u), ...
        List<List<DoubleDouble>> powers = List<List<DoubleDouble>>(1, List<DoubleDouble>(1, 1.0));
        List<Combination> indicators = {};

        const List<DoubleDouble>& power(Index wanted) {
            // Tₖ(v) = 2 v Tₖ₋₁(v) - Tₖ₋₂(v), and 2 u Tₘ(u) = Tₘ₊₁(u) + T|ₘ₋₁|(u).
            for (Index k = powers.size(); k <= wanted; ++k) {
                List<DoubleDouble> next(k + 1);
                for (Index m = 0; m < k; ++m) {
                    const DoubleDouble half = powers[k - 1][m] * (k > 1 ? 1 : 0.5);
                    next[m + 1] += half * slope;
                    next[std::abs(m - 1)] += half * slope;
                    next[m] += half * shift * 2;
                    if (m < k - 1) next[m] -= powers[k - 2][m];
                }
                powers.push_back(std::move(next));
            }
            return powers[wanted];
        }
    };

    /// A numeric column x is mapped to u = gain × (x - middle).
    double middle(Index j) const { return polynomial_ ? polynomial_->basis().middle(j) : 0; }
    double gain(Index j) const { return polynomial_ ? polynomial_->basis().gain(j) : 1; }

    /// Term k, or the target, in its original units: z_k / scale + centre.
    Combination unframed(Index k) const {
        Combination value{frame.centre[k]};
        value.parts.emplace_back(k, 1 / frame.scale[k]);
        return value;
    }

    Source source_of(const FactorBasis& wanted, Index j) const {
        const Column& column = wanted.schema().column(j);
        const bool in_place = j < schema().size() && schema().column(j).name == column.name;
        Source source{.column = in_place ? j : schema().find(column.name)};
        const Index own = source.column;
        require(column.categorical() == schema().column(own).categorical(), "column '", column.name,
                "' is categorical in only one of the model and the data");
        if (column.categorical()) {
            source.indicators = indicators_of(wanted.schema(), j, own);
        } else {
            source.slope =
                gain(own) > 0 ? DoubleDouble(wanted.gain(j)) / gain(own) : DoubleDouble(0);
            source.shift = DoubleDouble(middle(own), -wanted.middle(j)) * wanted.gain(j);
        }
        return source;
    }

    /// The indicator of each level of column j of `wanted`, which is column `own` here. A row whose
    /// level `wanted` has not seen gets each indicator's mean there, as in `OneHot`.
    List<Combination> indicators_of(const Schema& wanted, Index j, Index own) const {
        List<Combination> mine(schema().column(own).level_count());
        Combination others;
        for (Index k = starts_[own]; k < starts_[own + 1]; ++k) {
            mine[terms_[k].level] = unframed(k);
            others.add(unframed(k), 1);
        }
        const List<Index> codes = match_levels(wanted.column(j), schema().column(own));
        List<Combination> result(wanted.column(j).level_count());
        for (Index level = 0; level < mine.size(); ++level) {
            if (schema().summary(own).shares[level] == 0) continue;
            if (mine[level].parts.empty()) mine[level] = others.framed(1, -1);  // the dropped one
            if (wanted.covers(j, static_cast<double>(codes[level]))) {
                result[codes[level]].add(mine[level], 1);
                continue;
            }
            for (Index k = 0; k < result.size(); ++k)
                result[k].add(mine[level], wanted.summary(j).shares[k]);
        }
        return result;
    }

    /// Π Tₖ(v) over the columns and degrees in `factors`, multiplied out in the terms of this
    /// basis.
    Combination product_of(const Monomials::Factors& factors, List<Source>& sources) const {
        List<std::pair<Monomials::Factors, DoubleDouble>> products(1, {{}, 1.0}), longer;
        for (const auto& [j, degree] : factors) {
            const List<DoubleDouble>& expansion = sources[j].power(degree);
            longer.clear();
            for (const auto& [before, factor] : products) {
                for (Index m = 0; m <= degree; ++m) {
                    if (expansion[m].high == 0) continue;
                    longer.emplace_back(before, factor * expansion[m]);
                    if (m > 0) longer.back().first.emplace_back(sources[j].column, m);
                }
            }
            products.swap(longer);
        }
        Combination sum;
        for (auto& [own, factor] : products) {
            std::sort(own.begin(), own.end());
            if (own.empty()) {
                sum.constant += factor;
            } else {
                sum.add(unframed(polynomial_ ? polynomial_->basis().monomials().find(own)
                                             : starts_[own[0].first]),
                        factor);
            }
        }
        return sum;
    }

    OneHotModel<T> encoding_;
    std::optional<PolynomialTerms<T>> polynomial_;
    List<Term> terms_;
    List<Index> starts_;  // where each column's indicators, or its linear term, begin
};

}  // namespace ockham::detail
