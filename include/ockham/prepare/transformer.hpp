#pragma once

#include <ockham/core/inputs.hpp>

namespace ockham {

/// The front door that the library's fitted steps share: input checks and column matching.
///
/// `Derived` befriends this class and supplies `void transform_row(const T* in, T* out)`, for a
/// checked row in the schema's order.
template <class Derived, Real T, detail::Missing Gaps = detail::Missing::allow>
class Transformer {
public:
    using Scalar = T;

    /// The training columns, with their labels and ranges.
    const Schema& schema() const { return input_; }
    /// The columns that `transform` makes.
    const Schema& output_schema() const { return output_; }

    /// The same rows with transformed features. Columns are matched by name and levels by label.
    Dataset<T> transform(const Dataset<T>& data) const {
        RowMatrix<T> rows = transform_rows(detail::align<T>(input_, data, Gaps).view());
        Schema columns = detail::admit_unseen<T>(output_, {rows.data(), rows.rows(), rows.cols()});
        return data.with_features(std::move(rows), std::move(columns));
    }

    /// The transformed rows of a matrix whose columns are in the training order.
    template <class X>
    RowMatrix<T> transform(const Eigen::DenseBase<X>& features) const {
        const detail::AsRows<T> rows(features);
        detail::require_width(input_, features.cols());
        detail::require_valid_rows(input_, rows.view(), Gaps);
        return transform_rows(rows.view());
    }

protected:
    Transformer(Schema input, Schema output)
        : input_(std::move(input)), output_(std::move(output)) {}

private:
    RowMatrix<T> transform_rows(const RowsView<T>& rows) const {
        const Index width = output_.size();
        RowMatrix<T> out = detail::allocate_rows<T>(rows.rows(), width);
        detail::parallel_chunks(rows.rows(), detail::rows_per_chunk(width),
                                [&](Index begin, Index end) {
                                    for (Index i = begin; i < end; ++i) {
                                        static_cast<const Derived&>(*this).transform_row(
                                            rows.data() + i * rows.cols(), out.data() + i * width);
                                    }
                                });
        return out;
    }

    Schema input_;
    Schema output_;
};

namespace detail {

/// The rows that a step learns from. Unlike a learner, it needs no target and takes gaps.
template <Real T>
Dataset<T> step_rows(const Dataset<T>& given) {
    Dataset<T> data = given.drop_absent();
    require(data.rows() > 0, "there are no rows to fit");
    return data;
}

}  // namespace detail
}  // namespace ockham
