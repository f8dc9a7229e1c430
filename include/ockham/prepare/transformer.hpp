#pragma once

#include <ockham/core/detail/inputs.hpp>

namespace ockham {

/// What the library's fitted steps share: input checks and column matching.
///
/// `Derived` befriends this class and supplies `void transform_row(const T* in, T* out)`, for a
/// checked row in the schema's order, or else a `transform_rows` that beats a loop over that.
///
/// A differentiable step also has a public `input_gradient(in, by_output)`, its link in the chain
/// rule: given a function's derivatives by the outputs, it returns those by the inputs at `in`.
template <class Derived, Real T, detail::Missing Gaps = detail::Missing::allow>
class Transformer {
public:
    using Scalar = T;
    using TakesMatrices = void;

    /// The training columns, with their labels and ranges.
    const Schema& schema() const { return input_; }
    /// The columns that `transform` makes.
    const Schema& output_schema() const { return output_; }

    /// The same rows with transformed features. Columns are matched by name and levels by label.
    Dataset<T> transform(const Dataset<T>& data) const {
        const detail::AsRows<T> aligned = detail::align<T>(input_, data, Gaps);
        if (!output_.has_categories()) {
            const auto write = [&](Index begin, Index end, T* out) {
                const T* first = aligned.view().data() + begin * input_.size();
                transform_checked({first, end - begin, input_.size()}, out);
            };
            return data.with_features(write, output_);
        }
        RowMatrix<T> rows =
            transform_blocks(detail::Strided<T>(aligned.view()), data.rows(), false);
        Schema columns = detail::admit_unseen<T>(output_, {rows.data(), rows.rows(), rows.cols()});
        return data.with_features(std::move(rows), std::move(columns));
    }

    /// The transformed rows of a matrix whose columns are in the training order.
    template <class X>
    RowMatrix<T> transform(const Eigen::DenseBase<X>& features) const {
        detail::require_width(input_, features.cols());
        if constexpr (detail::Stored<X>) {
            return transform_blocks(detail::Strided<typename X::Scalar>(features.derived()),
                                    features.rows(), true);
        } else {
            return transform(detail::to_rows<T>(features));
        }
    }

    /// Writes the transformed `rows` to `out`, on this thread. They are in the training order, and
    /// have been checked.
    void transform_checked(const RowsView<T>& rows, T* out) const {
        static_cast<const Derived&>(*this).transform_rows(rows, out);
    }

    /// Which cells `transform` takes.
    static constexpr detail::Missing gaps = Gaps;

protected:
    Transformer(Schema input, Schema output)
        : input_(std::move(input)), output_(std::move(output)) {}

    void transform_rows(const RowsView<T>& rows, T* out) const {
        for (Index i = 0, width = output_.size(); i < rows.rows(); ++i) {
            static_cast<const Derived&>(*this).transform_row(rows.data() + i * rows.cols(),
                                                             out + i * width);
        }
    }

private:
    /// Each block is converted, checked and transformed while it is in the cache.
    template <class Given>
    RowMatrix<T> transform_blocks(const detail::Strided<Given>& values, Index count,
                                  bool check) const {
        const Index width = output_.size();
        RowMatrix<T> out = detail::allocate_rows<T>(count, width);
        detail::parallel_chunks(count, detail::rows_per_chunk(std::max(width, values.cols)),
                                [&](Index begin, Index end) {
                                    const detail::AsRows<T> block(values, begin, end);
                                    if (check)
                                        detail::require_valid_rows(input_, block.view(), Gaps,
                                                                   begin);
                                    transform_checked(block.view(), out.data() + begin * width);
                                });
        return out;
    }

    Schema input_;
    Schema output_;
};

namespace detail {

/// The rows that a step learns from. Unlike a learner, it needs no target and takes missing values.
template <Real T>
Dataset<T> step_rows(const Dataset<T>& given) {
    Dataset<T> data = given.drop_absent();
    require(data.rows() > 0, "there are no rows to fit");
    return data;
}

}  // namespace detail
}  // namespace ockham
