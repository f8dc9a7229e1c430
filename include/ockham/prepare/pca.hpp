#pragma once

#include <ockham/prepare/one_hot.hpp>

#include <optional>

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

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* in, const Eigen::VectorXd& by_output) const {
        Eigen::VectorXd by_term = Eigen::VectorXd::Zero(axes().rows());
        for (Index c = 0; c < axes().cols(); ++c) {
            for (Index k = 0; k < by_term.size(); ++k) by_term[k] += axes()(k, c) * by_output[c];
        }
        return encoding_.input_gradient(in, by_term);
    }

private:
    static Schema outputs(Index count) {
        detail::List<Column> made(count);
        for (Index k = 0; k < count; ++k) made[k].name.append("PC").append(std::to_string(k + 1));
        return Schema(std::move(made));
    }

    void transform_rows(const RowsView<T>& rows, T* out) const;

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
    PcaModel<T> fit(const Dataset<T>& given) const;

private:
    /// Axes along which the rows vary only by rounding are never asked for.
    Index enough(const Eigen::VectorXd& squares, Index rows) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/prepare/detail/principal_axes.hpp>
#endif
