#pragma once

#include <ockham/numeric/out_of_fold.hpp>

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
    if (std::same_as<Number, double> && !(equations.accurate() && equations.resolves_residual())) {
        return std::nullopt;
    }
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
    const auto products = cross_products<double>(design, rows);
    if (auto factor = factor_of(products, design.frame, products)) return *std::move(factor);
    const auto exact = cross_products<Wide>(design, rows);
    return *factor_of(exact, design.frame, exact);
}

/// Each fold's training rows: as all rows less those it tests, where that can be done.
template <Real T>
List<ReducedRows> reduce_training_rows(const Design<T>& design, const Folds& folds) {
    List<std::optional<ReducedRows>> found(folds.size());
    const auto subtract = [&]<class Number>(const FoldProducts<Number, T>& products) {
        parallel_for(folds.size(), [&](Index f) {
            if (!found[f])
                found[f] = factor_of(products.training(f), design.frame, products.whole());
        });
    };
    if (folds.trains_on_rest() && folds.size() > 1 && worth_reducing(design.rows, design.terms)) {
        subtract(FoldProducts<double, T>(design, folds));
        if (!std::ranges::all_of(found, [](const auto& rows) { return rows.has_value(); })) {
            subtract(FoldProducts<Wide, T>(design, folds));
        }
    }
    List<ReducedRows> all(folds.size());
    parallel_for(folds.size(), [&](Index f) {
        all[f] = found[f] ? *std::move(found[f]) : reduce_rows(design, RowSet(folds.train(f)));
    });
    return all;
}

}  // namespace ockham::detail
