#pragma once

#include <ockham/core/detail/inputs.hpp>
#include <ockham/core/detail/memory.hpp>

#include <optional>

namespace ockham {

/// What all of the library's models share: input checks and column matching.
///
/// `Derived` befriends this class and supplies, for checked input in the schema's order,
/// `T predict_row(const auto& row)`, which reads `row(j)`, and, if it can beat a loop over that,
/// `Eigen::VectorX<T> predict_rows(const RowsView<T>&)`. If it is differentiable, it also supplies
/// `Eigen::VectorXd gradient_row(const T* row)`.
template <class Derived, Real T, Missing Gaps = Missing::refuse>
class Predictor {
public:
    using Scalar = T;
    using TakesMatrices = void;

    /// Whether it takes missing features. Its learner, `Forecaster` and `Compare` all ask here.
    static constexpr Missing gaps = Gaps;

    /// The training columns, with their labels and ranges.
    const Schema& schema() const { return schema_; }

    /// One prediction for each row of a matrix whose columns are in the training order.
    template <class X>
    Eigen::VectorX<T> predict(const Eigen::DenseBase<X>& features) const {
        detail::require_width(schema_, features.cols());
        if constexpr (detail::Stored<X> && X::IsRowMajor == 0 &&
                      std::same_as<typename X::Scalar, T>) {
            const X& stored = features.derived();
            if (stored.innerStride() == 1) {
                auto predictions =
                    self().predict_columns({stored.data(), stored.rows(), stored.cols(),
                                            Eigen::OuterStride<>(stored.outerStride())});
                if (predictions) return *std::move(predictions);
            }
        }
        return self().check_and_predict_rows(detail::AsRows<T>(features).view());
    }

    /// One prediction for each row. Columns are matched by name and levels by label.
    template <Real U>
    Eigen::VectorX<T> predict(const Dataset<U>& data) const {
        const detail::AsRows<T> rows = detail::align<T>(schema_, data, Gaps);
        if constexpr (sizeof(U) > sizeof(T)) return predict(rows.view());  // may have overflowed
        return self().predict_rows(rows.view());
    }

    /// The prediction for one row or column vector in the training order.
    template <class X>
    T predict_one(const Eigen::DenseBase<X>& row) const {
        detail::require(row.rows() == 1 || row.cols() == 1, "predict_one takes a vector, not ",
                        row.rows(), " by ", row.cols(), " values");
        detail::require_width(schema_, row.size());
        // An expression such as a product is evaluated once, and stored values are read in place.
        using Values = std::conditional_t<detail::Stored<X>, const X&, typename X::PlainObject>;
        const Values values = row.derived();
        const auto cell = [&](Index j) { return detail::vector_entry<T>(values, j); };
        T probe = 0;
        for (Index j = 0; j < row.size(); ++j) probe += cell(j) * 0;
        if (probe != 0 || schema_.has_categories())
            detail::require_valid_row(schema_, cell, 0, Gaps);
        return self().predict_row(cell);
    }

    /// The prediction for the listed values, as in `predict_one({3500, 76})`.
    T predict_one(std::initializer_list<T> row) const {
        return predict_one(detail::as_vector(row));
    }

    /// The derivative of the prediction by each column, at one row or column vector in the training
    /// order. It is 0 for a column of labels and for a missing value.
    template <class X>
    Eigen::VectorXd gradient(const Eigen::DenseBase<X>& row) const {
        detail::require(row.rows() == 1 || row.cols() == 1, "gradient takes a vector, not ",
                        row.rows(), " by ", row.cols(), " values");
        detail::require_width(schema_, row.size());
        using Values = std::conditional_t<detail::Stored<X>, const X&, typename X::PlainObject>;
        const Values values = row.derived();
        const auto cell = [&](Index j) { return detail::vector_entry<T>(values, j); };
        return gradient_at(detail::RowBuffer<T>(row.size(), cell).data());
    }

    /// The gradient at the listed values, as in `gradient({3500, 76})`.
    Eigen::VectorXd gradient(std::initializer_list<T> row) const {
        return gradient(detail::as_vector(row));
    }

    /// Whether `gradient` works. If not, it throws an `Error`.
    bool has_gradient() const { return self().without_gradient().empty(); }

    /// What has no gradient, such as "a tree"; empty if all has. A model that wraps others replaces
    /// this, and asks them.
    std::string without_gradient() const {
        if constexpr (requires(const T* row) { self().gradient_row(row); }) {
            return {};
        } else if constexpr (requires { Derived::Traits::kind; }) {
            return std::string("the model ").append(detail::shown(Derived::Traits::kind));
        } else {
            return "a model without gradient_row";
        }
    }

    /// The rows with a value outside the training range, or a level that training did not see.
    template <Real U>
    std::vector<Index> rows_outside(const Dataset<U>& data) const {
        return rows_outside(detail::align<T>(schema_, data, detail::Missing::allow).view());
    }
    template <class X>
    std::vector<Index> rows_outside(const Eigen::DenseBase<X>& features) const {
        const detail::AsRows<T> converted(features);
        const RowsView<T> rows = converted.view();
        detail::require_width(schema_, rows.cols());
        detail::require_valid_rows(schema_, rows, detail::Missing::allow);
        std::vector<Index> outside;
        for (Index i = 0; i < rows.rows(); ++i) {
            Index j = 0;
            while (j < rows.cols() && schema_.covers(j, rows(i, j))) ++j;
            if (j < rows.cols()) outside.push_back(i);
        }
        return outside;
    }

protected:
    explicit Predictor(Schema columns) : schema_(std::move(columns)) {}

    /// The predictions for unchecked columns, or nothing to leave them to a transposed copy, which
    /// also names a bad cell.
    std::optional<Eigen::VectorX<T>> predict_columns(const detail::ColumnsView<T>& table) const {
        return predict_in_slabs(table.rows(), table.cols(), [&](Index begin, Index end) {
            const detail::AsRows<T> slab(detail::Strided<T>(table), begin, end);
            return self().check_and_predict_rows(slab.view());
        });
    }

    /// Joins `predict_slab(begin, end)` over `rows`, so that a copy of `width` columns stays small.
    template <std::invocable<Index, Index> Predict>
    static Eigen::VectorX<T> predict_in_slabs(Index rows, Index width,
                                              const Predict& predict_slab) {
        const Index slab = std::max<Index>(32 * detail::rows_per_chunk(width), 1 << 15);
        if (rows < 2 * slab) return predict_slab(0, rows);
        auto predictions = detail::allocate<Eigen::VectorX<T>>(rows);
        try {
            for (Index first = 0; first < rows; first += slab) {
                const Eigen::VectorX<T> some = predict_slab(first, std::min(rows, first + slab));
                detail::Strided<T>(some).copy_rows_on_threads(0, some.size(), &predictions[first]);
            }
        } catch (const Error&) {
            return predict_slab(0, rows);  // so that the message counts rows from the first
        }
        return predictions;
    }

    /// A model in whose predictions bad cells show can replace this, and save a pass.
    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const {
        detail::require_valid_rows(schema_, rows, Gaps);
        return self().predict_rows(rows);
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        auto predictions = detail::allocate<Eigen::VectorX<T>>(rows.rows());
        detail::parallel_chunks(rows.rows(), detail::rows_per_chunk(rows.cols()),
                                [&](Index begin, Index end) {
                                    for (Index i = begin; i < end; ++i)
                                        predictions[i] = self().predict_row(rows.row(i));
                                });
        return predictions;
    }

private:
    const Derived& self() const { return static_cast<const Derived&>(*this); }

    Eigen::VectorXd gradient_at(const T* row) const {
        detail::require(has_gradient(), "there is no gradient for ", self().without_gradient());
        detail::require_valid_rows<T>(schema_, {row, 1, schema_.size()}, Gaps);
        Eigen::VectorXd slopes;
        if constexpr (requires { self().gradient_row(row); }) slopes = self().gradient_row(row);
        detail::require(slopes.size() == schema_.size(), "a model gave ", slopes.size(),
                        " derivatives for ", schema_.size(), " columns");
        for (Index j = 0; j < slopes.size(); ++j) {
            if (schema_.column(j).categorical() || std::isnan(row[j])) slopes[j] = 0;
        }
        return slopes;
    }

    Schema schema_;
};

namespace detail {

/// One of the library's models or steps, which take matrices as well as datasets.
template <class Part>
concept TakesMatrices = requires { typename Part::TakesMatrices; };

/// Checked rows as a dataset, for a model that wraps another.
template <Real T>
Dataset<T> as_dataset(const Schema& schema, const RowsView<T>& rows) {
    return Dataset<T>::without_target(to_rows<T>(rows), admit_unseen(schema, rows));
}

/// `gradient(cells)` takes the columns `wanted`. This is the same for a row of the columns `given`,
/// among which those are found by name.
template <Real T, std::invocable<const T*> Gradient>
Eigen::VectorXd gradient_by_name(const Schema& wanted, const Schema& given, const T* row,
                                 const Gradient& gradient) {
    if (wanted.same_columns(given)) return gradient(row);
    const Dataset<T> table = as_dataset<T>(given, {row, 1, given.size()});
    const Eigen::VectorXd own = gradient(align<T>(wanted, table, Missing::allow).view().data());
    Eigen::VectorXd all = Eigen::VectorXd::Zero(given.size());
    for (Index k = 0; const Index j : match_columns(wanted, given)) all[j] = own[k++];
    return all;
}

/// The gradient of any model at a row of `columns`. Only a `Predictor` can have one.
template <Real T, class M>
Eigen::VectorXd gradient_of(const M& model, const Schema& columns, const T* row) {
    if constexpr (TakesMatrices<M>) {
        return gradient_by_name(model.schema(), columns, row, [&](const T* cells) {
            return model.gradient(RowsView<T>(cells, 1, model.schema().size()));
        });
    } else {
        return {};
    }
}

template <class M>
std::string without_gradient(const M& model) {
    if constexpr (TakesMatrices<M>) {
        return model.without_gradient();
    } else {
        return "a model that does not derive from Predictor";
    }
}

}  // namespace detail
}  // namespace ockham
