#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/detail/linalg/cross_products.hpp>
#include <ockham/detail/linalg/linear_kernel.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/prepare/one_hot.hpp>

#include <Eigen/Eigenvalues>

namespace ockham {

/// A fitted projection on principal axes, which makes the columns PC1, PC2, ...
template <Real T>
class PcaModel : public Transformer<PcaModel<T>, T, detail::Missing::refuse> {
    using Base = Transformer<PcaModel, T, detail::Missing::refuse>;
    friend Base;

public:
    struct Parts {
        /// One for each of `term_names()`.
        Eigen::VectorXd means = {};
        /// One unit axis a column, whose largest loading is positive.
        Eigen::MatrixXd axes = {};
        /// Along each axis, descending, with divisor n - 1.
        Eigen::VectorXd variances = {};
        /// That of all columns, along the dropped axes too.
        double total_variance = 0;
    };

    /// Checks that the parts' sizes agree.
    PcaModel(OneHotModel<T> terms, Parts given)
        : Base(terms.schema(), outputs(given.axes.cols())),
          encoding_(std::move(terms)),
          parts_(std::move(given)) {
        const Index count = encoding_.output_schema().size();
        detail::require(parts_.means.size() == count && axes().rows() == count &&
                            explained_variance().size() == axes().cols(),
                        "principal components need a mean and a loading for each of ", count,
                        " terms, and a variance for each axis");
    }

    /// The loadings: a row for each of `term_names()`, and a column for each component.
    const Eigen::MatrixXd& axes() const { return parts_.axes; }
    const Eigen::VectorXd& explained_variance() const { return parts_.variances; }
    /// Each component's share of the total variance.
    Eigen::VectorXd explained_variance_ratio() const {
        return parts_.variances / parts_.total_variance;
    }
    /// The numeric columns' names, and `column=label` for each indicator.
    std::vector<std::string> term_names() const { return encoding_.output_schema().names(); }
    /// What the model was made from.
    const Parts& parts() const { return parts_; }
    /// How its columns become terms.
    const OneHotModel<T>& encoding() const { return encoding_; }

private:
    static Schema outputs(Index count) {
        detail::List<Column> made(count);
        for (Index k = 0; k < count; ++k) made[k].name.append("PC").append(std::to_string(k + 1));
        return Schema(std::move(made));
    }

    void transform_rows(const RowsView<T>& rows, T* out) const {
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

    OneHotModel<T> encoding_;
    Parts parts_;
};

/// Principal components of the centred columns. They depend on the columns' units, so put
/// `Standardize` first unless those are alike.
struct Pca {
    /// How many to keep. If empty, all that `variance` asks for.
    std::optional<Index> components = {};
    /// Keeps the fewest components that explain this share of the variance.
    double variance = 1;

    /// Finds the axes from the weighted covariance.
    template <Real T>
    PcaModel<T> fit(const Dataset<T>& given) const {
        const Dataset<T> rows = detail::step_rows(given);
        const Dataset<T> data =
            detail::training_rows(rows.target_summary().missing > 0
                                      ? rows.with_target(Eigen::VectorX<T>::Zero(rows.rows()))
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
        const auto [axes, squares] = principal_axes(Eigen::MatrixXd(
            RowsView<double>(moments[0], count + 1, count + 1).topLeftCorner(count, count)));

        const Index kept = components ? wanted : enough(squares, data.rows());
        const auto n = static_cast<double>(data.rows());
        const Eigen::VectorXd variances =
            squares * (n / std::max(n - 1, 1.0) / products.weight()) / scale / scale;
        return {std::move(encoding),
                {design.frame.centre.head(count), axes.leftCols(kept), variances.head(kept),
                 variances.sum()}};
    }

private:
    /// The eigenvectors and descending eigenvalues of a lower triangle. As a template, the solver
    /// costs compile time only in programs that use it.
    template <std::same_as<Eigen::MatrixXd> Symmetric>
    static std::pair<Eigen::MatrixXd, Eigen::VectorXd> principal_axes(const Symmetric& lower) {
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

    /// Axes along which the rows vary only by rounding are never asked for.
    Index enough(const Eigen::VectorXd& squares, Index rows) const {
        const double total = squares.sum();
        double dropped = 0;
        Index kept = squares.size();
        for (; kept > 1; --kept) {
            dropped += squares[kept - 1];
            if (kept < rows && dropped > (1 - variance + 1e-14) * total) break;
        }
        return kept;
    }
};

}  // namespace ockham
