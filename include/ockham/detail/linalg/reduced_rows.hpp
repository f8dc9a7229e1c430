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
    Eigen::RowVectorXd means = {};
    double weight = 0;
};

/// R = √W Z, with one row for each of `rows`.
template <Real T>
ReducedRows unreduced_rows(const Design<T>& design, const RowSet& rows) {
    const Index terms = design.terms;
    const Frame& frame = design.frame;
    ReducedRows result{Eigen::MatrixXd(rows.size(), terms + 1),
                       Eigen::RowVectorXd::Zero(terms + 1)};
    Eigen::VectorXd weights(rows.size());
    for (Index i = 0; i < rows.size(); ++i) {
        weights[i] = design.weight(rows[i]);
        for (Index j = 0; j <= terms; ++j) {
            const double value = j < terms ? design.x[rows[i] * terms + j] : design.y[rows[i]];
            result.cells(i, j) = (value - frame.centre[j]) * frame.scale[j];
        }
    }
    result.weight = weights.sum();
    const Eigen::ArrayXd roots = weights.array().sqrt();
    for (Index j = 0; j <= terms; ++j) {
        if (frame.intercept) result.means[j] = result.cells.col(j).dot(weights) / result.weight;
        result.cells.col(j) = (result.cells.col(j).array() - result.means[j]) * roots;
    }
    return result;
}

/// The Cholesky factor of `products`; nothing if `Number` has too few digits for them. `whole` is
/// as for `NormalEquations`.
template <class Number>
std::optional<ReducedRows> factor_of(const CrossProducts<Number>& products, const Frame& frame,
                                     const CrossProducts<Number>& whole) {
    const NormalEquations equations(products, frame, whole);
    if (!equations.accurate() || !equations.resolves_residual()) return std::nullopt;
    const Index width = products.terms + 1;
    ReducedRows result{Eigen::MatrixXd::Zero(width, width), Eigen::RowVectorXd::Zero(width),
                       static_cast<double>(products.weight())};
    for (Index j = 0; j < width; ++j) {
        if (frame.intercept) result.means[j] = static_cast<double>(products.mean(j));
        for (Index k = 0; k <= j; ++k) {
            result.cells(k, j) = static_cast<double>(equations.factor().lower()[j][k]);
        }
    }
    return result;
}

/// Whether `rows` are so many more than the terms that a factor repays its cost.
inline bool worth_reducing(Index rows, Index terms) { return rows > 2 * (terms + 1); }

template <Real T>
ReducedRows reduce_rows(const Design<T>& design, const RowSet& rows) {
    if (!worth_reducing(rows.size(), design.terms)) return unreduced_rows(design, rows);
    return with_enough_digits([&]<class Number>(Number) {
        const auto products = cross_products<Number>(design, rows);
        return factor_of(products, design.frame, products);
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
            if (auto factor = factor_of(products.training(f), design.frame, products.whole()))
                all[f] = *std::move(factor);
        });
        if (!std::ranges::all_of(all, done)) return std::nullopt;
        return std::move(all);
    });
}

}  // namespace ockham::detail
