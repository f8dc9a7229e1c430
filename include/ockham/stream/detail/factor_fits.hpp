#pragma once

// How a factor takes rows, merges, and is solved.

#include <ockham/detail/linalg/ridge.hpp>
#include <ockham/linear/detail/penalty_path.hpp>
#include <ockham/stream/detail/accurate_products.hpp>
#include <ockham/stream/detail/factor_basis.hpp>
#include <ockham/stream/detail/factor_bytes.hpp>
#include <ockham/stream/factor.hpp>

namespace ockham {

template <Real T>
LinearFactor<T>::LinearFactor(FactorOptions richest, TableSummary table, Basis basis,
                              Products products)
    : options_(richest),
      summary_(std::move(table)),
      basis_(std::make_shared<const Basis>(std::move(basis))),
      products_(std::make_shared<const Products>(std::move(products))) {}

template <Real T>
void LinearFactor<T>::add(const Dataset<T>& chunk) {
    if (chunk.drop_absent().rows() == 0) return;
    const Dataset<T> data = detail::training_rows(chunk);
    merge(of_rows(data));
}

template <Real T>
void LinearFactor<T>::merge(const LinearFactor& other) {
    detail::require(options_ == other.options_,
                    "factors must have the same degree and interactions to merge");
    if (other.rows() == 0) return;
    if (rows() == 0) {
        *this = other;
        return;
    }
    TableSummary both = summary_;
    both.merge(other.summary_);
    Basis basis = basis_of(both);
    Products sum = products_in(basis);
    sum.merge(other.products_in(basis));
    *this = {options_, std::move(both), std::move(basis), std::move(sum)};
}

template <Real T>
LinearFactor<T> LinearFactor<T>::select_columns(const std::vector<Index>& columns) const {
    TableSummary part = checked_summary().select_columns(columns);
    Basis basis = basis_of(part);
    Products products = products_in(basis);
    return {options_, std::move(part), std::move(basis), std::move(products)};
}

template <Real T>
LeastSquaresModel<T> LinearFactor<T>::fit(const LeastSquares& learner) const {
    const Basis basis = linear_basis(learner.intercept, learner.intercept);
    return {basis.encoding(), solve(basis)};
}

template <Real T>
PolynomialModel<T> LinearFactor<T>::fit(const Polynomial& learner) const {
    const OneHotModel<T> levels(checked_summary().schema, true);
    const Basis basis(summary_, levels, {{levels, learner.degree, learner.interactions}});
    require_terms_of(*basis.polynomial());
    return {*basis.polynomial(), solve(basis)};
}

template <Real T>
std::vector<PenalizedModel<T>> LinearFactor<T>::ridge_path(
    const std::vector<double>& penalties) const {
    const detail::List<double> all = detail::checked_penalties("Ridge", penalties);
    const Basis basis = linear_basis(false, true);
    const Products exact = products_in(basis);
    const auto rounded = detail::converted<double>(exact);
    const detail::StandardizedProblem problem(rounded, basis.frame, rounded);
    std::optional<detail::PenaltyPath> path = detail::ridge_path(problem, all);
    if (!path) path = detail::ridge_path(problem, exact, basis.frame, all);
    return detail::path_models(basis.encoding(), basis.frame, *path, all);
}

template <Real T>
double LinearFactor<T>::squared_error(const LinearModel<T>& model) const {
    return squared_error(Basis(checked_summary(), model.encoding()), model.parts());
}

template <Real T>
double LinearFactor<T>::squared_error(const PolynomialModel<T>& model) const {
    require_terms_of(model.terms());
    return squared_error(Basis(checked_summary(), model.terms().encoding(), model.terms()),
                         model.parts());
}

template <Real T>
std::string LinearFactor<T>::to_bytes() const {
    detail::ByteWriter out;
    out.put(options_.degree);
    out.put(Index{options_.interactions});
    out.put(summary_);
    for (Index j = 0; rows() > 0 && j < products_->terms + 2; ++j) {
        out.put(products_->sums[j], j + 1);
        if (j > products_->terms) break;
        out.put(basis_->frame.centre[j]);
        out.put(basis_->frame.scale[j]);
    }
    return std::move(out).finish();
}

template <Real T>
LinearFactor<T> LinearFactor<T>::from_bytes(std::string_view bytes) {
    detail::ByteReader in(bytes);
    LinearFactor factor({in.take<Index>(), in.take<Index>() != 0});
    factor.summary_ = in.summary();
    if (factor.rows() > 0) {
        Basis basis = factor.basis_of(factor.summary_);
        Products products(basis.size());
        products.rows = factor.rows();
        for (Index j = 0; j < basis.size() + 2; ++j) {
            in.take(products.sums[j], j + 1);
            if (j > basis.size()) break;
            basis.frame.centre[j] = in.take<double>();
            basis.frame.scale[j] = in.take<double>();
        }
        factor.products_ = std::make_shared<const Products>(std::move(products));
        factor.basis_ = std::make_shared<const Basis>(std::move(basis));
    }
    in.finish();
    return factor;
}

template <Real T>
detail::FactorBasis<T> LinearFactor<T>::linear_basis(bool drop_first, bool intercept) const {
    return {checked_summary(), {schema(), drop_first}, {}, intercept};
}

template <Real T>
detail::CrossProducts<detail::DoubleDouble> LinearFactor<T>::products_in(const Basis& basis) const {
    return detail::recombined(*products_, basis_->change_of_basis(basis));
}

template <Real T>
detail::FactorBasis<T> LinearFactor<T>::basis_of(const TableSummary& table) const {
    const OneHotModel<T> levels(table.schema, true);
    std::optional<detail::PolynomialTerms<T>> polynomial;
    for (Index j = 0; j < table.schema.size(); ++j) {
        detail::require(
            levels.first_output(j + 1) - levels.first_output(j) < FactorOptions::max_terms,
            "column '", table.schema.column(j).name, "' has more levels than the ",
            FactorOptions::max_terms, " terms that a factor takes: drop it if it is an identifier");
    }
    if (options_.degree > 1) polynomial.emplace(levels, options_.degree, options_.interactions);
    Basis basis(table, levels, std::move(polynomial));
    detail::require(basis.size() <= FactorOptions::max_terms, "there are ", basis.size(),
                    " terms, but a factor takes at most ", FactorOptions::max_terms);
    return basis;
}

template <Real T>
void LinearFactor<T>::require_terms_of(const detail::PolynomialTerms<T>& terms) const {
    const detail::Monomials& monomials = terms.basis().monomials();
    for (Index k = 0; k < monomials.size(); ++k) {
        Index degree = 0;
        for (const auto& factor : monomials.factors(k)) degree += factor.second;
        if (degree <= options_.degree &&
            (options_.interactions || monomials.factors(k).size() == 1))
            continue;
        detail::fail("the factor, of degree ", options_.degree, ", does not hold the term '",
                     monomials.name(k, terms.schema()), "'");
    }
}

template <Real T>
LinearFactor<T> LinearFactor<T>::of_rows(const Dataset<T>& data) const {
    TableSummary table = TableSummary::of(data);
    Basis basis = basis_of(table);
    const auto sum = [&]<Real U>(const detail::Design<U>& design) {
        basis.frame = design.frame;
        return detail::accurate_products(design);
    };
    Products products = basis.polynomial()
                            ? basis.polynomial()->with_design(data, sum)
                            : sum(detail::Terms<T>(data, detail::Levels::all_but_first).design);
    return {options_, std::move(table), std::move(basis), std::move(products)};
}

template <Real T>
detail::Solution LinearFactor<T>::solve(const Basis& basis) const {
    const Products products = products_in(basis);
    return detail::NormalEquations(products, basis.frame, products).solution();
}

template <Real T>
double LinearFactor<T>::squared_error(Basis basis,
                                      const typename LinearModel<T>::Parts& line) const {
    const Index terms = basis.size();
    basis.frame.centre << line.centre, line.level;
    basis.frame.scale.head(terms) = -line.slopes * basis.frame.scale[terms];
    detail::Combination residual;
    for (const detail::Combination& part : basis_->change_of_basis(basis)) residual.add(part, 1);
    const double unit = 1 / basis.frame.scale[terms];
    return detail::squares_of(*products_, residual) * unit * unit;
}

}  // namespace ockham
