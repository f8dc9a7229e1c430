#pragma once

#include <ockham/detail/linalg/out_of_fold.hpp>

namespace ockham::detail {

/// A short matrix R with RᵀR = ZᵀWZ, for some centred rows Z = [terms, target] of a design. Least
/// squares on any of its columns gives what it would on those rows. R is their Cholesky factor or,
/// if they are few, √W Z itself.
struct ReducedRows {
    /// [terms, target] in the frame and about `means`, with the weights folded in.
    Eigen::MatrixXd cells = {};
    /// Zeros without an intercept.
    List<double> means = {};
    double weight = 0;
};

/// R = √W Z, with one row for each of `rows`.
template <Real T>
ReducedRows unreduced_rows(const Design<T>& design, const RowSet& rows) {
    const Index terms = design.terms, count = rows.size();
    ReducedRows result{Eigen::MatrixXd(count, terms + 1), List<double>(terms + 1)};
    List<double> z(terms + 2), roots(count);
    for (Index i = 0; i < count; ++i) {
        design.read_framed(rows[i], z.data());
        for (Index j = 0; j <= terms; ++j) result.cells(i, j) = z[j];
        const double weight = design.weight(rows[i]);
        if (design.frame.intercept)
            subtract_multiple(result.means.data(), -weight, z.data(), terms + 1);
        result.weight += weight;
        roots[i] = std::sqrt(weight);
    }
    for (Index j = 0; j <= terms; ++j) {
        const double mean = result.means[j] /= result.weight;
        for (Index i = 0; i < count; ++i)
            result.cells(i, j) = (result.cells(i, j) - mean) * roots[i];
    }
    return result;
}

/// The Cholesky factor in `equations`, which were made from `products`.
template <class Number>
ReducedRows factor_of(const NormalEquations<Number>& equations,
                      const CrossProducts<Number>& products, const Frame& frame) {
    const Index width = products.terms + 1;
    ReducedRows result{Eigen::MatrixXd::Zero(width, width), List<double>(width),
                       static_cast<double>(products.weight())};
    for (Index j = 0; j < width; ++j) {
        if (frame.intercept) result.means[j] = static_cast<double>(products.mean(j));
        for (Index k = 0; k <= j; ++k)
            result.cells(k, j) = static_cast<double>(equations.factor().lower()[j][k]);
    }
    return result;
}

/// The same from the `products` of `rows`; nothing if `Number` has too few digits for them. `whole`
/// is as for `NormalEquations`.
template <class Number, Real T>
std::optional<ReducedRows> factor_of(const Design<T>& design, const RowSet& rows,
                                     const CrossProducts<Number>& products,
                                     const CrossProducts<Number>& whole) {
    const NormalEquations equations(products, design.frame, whole);
    if (!equations.resolves_residual() || !equations.accurate_on(design, rows)) return std::nullopt;
    ReducedRows reduced = factor_of(equations, products, design.frame);
    // A term that is 0 in these rows keeps the rounding errors of the subtraction from `whole`.
    const double rounding = std::same_as<Number, double> ? 1e-26 : 1e-50;
    for (Index j = 0; j < design.terms; ++j) {
        double* cells = &reduced.cells(0, j);
        if (dot(cells, cells, j + 1) < rounding * static_cast<double>(whole.sums[j][j]))
            std::fill_n(cells, j + 1, 0.0);
    }
    return reduced;
}

/// Whether `rows` are so many more than the terms that a factor repays its cost.
inline bool worth_reducing(Index rows, Index terms) { return rows > 2 * (terms + 1); }

template <Real T>
ReducedRows reduce_rows(const Design<T>& design, const RowSet& rows) {
    if (!worth_reducing(rows.size(), design.terms)) return unreduced_rows(design, rows);
    return with_enough_digits([&]<class Number>(Number) {
        const auto products = cross_products<Number>(design, rows);
        return factor_of(design, rows, products, products);
    });
}

/// Each fold's training rows: as all rows less those it tests, where that can be done.
template <Real T>
List<ReducedRows> reduce_training_rows(const Design<T>& design, const Folds& folds) {
    List<ReducedRows> all(folds.size());
    if (!folds.trains_on_rest() || folds.size() == 1 ||
        !worth_reducing(design.rows, design.terms)) {
        parallel_for(folds.size(),
                     [&](Index f) { all[f] = reduce_rows(design, RowSet(folds.train(f))); });
        return all;
    }
    // The folds for which double was enough keep that result.
    const auto done = [](const ReducedRows& rows) { return rows.cells.size() > 0; };
    return with_enough_digits([&]<class Number>(Number) -> std::optional<List<ReducedRows>> {
        const FoldProducts<Number, T> products(design, folds);
        parallel_for(folds.size(), [&](Index f) {
            if (done(all[f])) return;
            if (auto factor = factor_of(design, RowSet(folds.train(f)), products.training(f),
                                        products.whole()))
                all[f] = *std::move(factor);
        });
        if (!std::ranges::all_of(all, done)) return std::nullopt;
        return std::move(all);
    });
}

}  // namespace ockham::detail
