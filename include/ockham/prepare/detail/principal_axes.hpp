#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/detail/linalg/cross_products.hpp>
#include <ockham/detail/linalg/linear_kernel.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/prepare/pca.hpp>

#include <Eigen/Eigenvalues>

namespace ockham {
namespace detail {

/// The eigenvectors and descending eigenvalues of a lower triangle. As a template, the solver
/// costs compile time only in programs that use it.
template <std::same_as<Eigen::MatrixXd> Symmetric>
std::pair<Eigen::MatrixXd, Eigen::VectorXd> principal_axes(const Symmetric& lower) {
    const detail::OneThread same_on_any_threads;
    const Eigen::SelfAdjointEigenSolver<Symmetric> solver(lower);
    Eigen::MatrixXd axes = solver.eigenvectors().rowwise().reverse();
    for (Index c = 0; c < axes.cols(); ++c) {
        double largest = 0;
        for (const double loading : axes.col(c)) {
            if (detail::clearly_lower(std::abs(largest), std::abs(loading))) largest = loading;
        }
        if (largest < 0) axes.col(c) *= -1;
    }
    return {axes, solver.eigenvalues().reverse().cwiseMax(0)};
}

}  // namespace detail

template <Real T>
void PcaModel<T>::transform_rows(const RowsView<T>& rows, T* out) const {
    constexpr Index height = 32;  // few enough rows to stay in the cache for every axis
    const Index terms = axes().rows(), width = axes().cols();
    const bool encodes = this->schema().has_categories();
    detail::RowBuffer<T> encoded(encodes ? std::min(height, rows.rows()) * terms : 0);
    for (Index first = 0; first < rows.rows(); first += height) {
        const Index count = std::min(height, rows.rows() - first);
        const T* cells = rows.data() + first * rows.cols();
        if (encodes) encoding_.transform_checked({cells, count, rows.cols()}, encoded.data());
        for (Index c = 0; c < width; ++c) {
            T scores[height];
            detail::dispatch<detail::LinearKernel, 32>(
                encodes ? encoded.data() : cells, detail::RowSet(0, count), terms,
                parts_.means.data(), axes().data() + c * terms, 0.0, +scores);
            for (Index i = 0; i < count; ++i) out[(first + i) * width + c] = scores[i];
        }
    }
}

template <Real T>
PcaModel<T> Pca::fit(const Dataset<T>& given) const {
    const Dataset<T> rows = detail::step_rows(given);
    const Dataset<T> data = detail::training_rows(
        rows.target_summary().missing > 0 ? rows.with_target(Eigen::VectorX<T>::Zero(rows.rows()))
                                          : rows);
    OneHotModel<T> encoding = OneHot{}.fit(data);
    const Dataset<T> terms = encoding.transform(data);
    const Index count = terms.cols(), wanted = components.value_or(count);
    detail::require(wanted >= 1 && wanted <= count, "Pca.components is ", wanted,
                    ", but must be from 1 to the number of columns, ", count);
    detail::require(variance > 0 && variance <= 1, "Pca.variance is ", variance,
                    ", but must be above 0 and at most 1");

    // One scale for all columns keeps their proportions, and their squares in range.
    detail::Design design(terms);
    double widest = 0;
    for (const ColumnSummary& seen : terms.schema().summaries())
        widest = std::max(widest, seen.high - seen.low);
    const double scale = detail::unit_scale(widest);
    std::fill_n(design.frame.scale.data(), count, scale);
    const auto products = detail::cross_products<double>(design, design.all());
    const detail::Square<double> moments = products.moments(true);
    const auto [axes, squares] = detail::principal_axes(Eigen::MatrixXd(
        RowsView<double>(moments[0], count + 1, count + 1).topLeftCorner(count, count)));

    const Index kept = components ? wanted : enough(squares, data.rows());
    const auto n = static_cast<double>(data.rows());
    const Eigen::VectorXd variances =
        squares * (n / std::max(n - 1, 1.0) / products.weight()) / scale / scale;
    return {std::move(encoding),
            {design.frame.centre.head(count), axes.leftCols(kept), variances.head(kept),
             variances.sum()}};
}

OCKHAM_INLINE Index Pca::enough(const Eigen::VectorXd& squares, Index rows) const {
    const double total = squares.sum();
    double dropped = 0;
    Index kept = squares.size();
    for (; kept > 1; --kept) {
        dropped += squares[kept - 1];
        if (kept < rows && dropped > (1 - variance + 1e-14) * total) break;
    }
    return kept;
}

}  // namespace ockham
