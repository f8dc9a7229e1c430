#pragma once

#include <ockham/prepare/detail/monomials.hpp>
#include <ockham/prepare/transformer.hpp>

namespace ockham {

/// The monomials of the numeric columns, followed by the categorical columns as they were.
template <Real T>
class PowersModel : public Transformer<PowersModel<T>, T> {
    using Base = Transformer<PowersModel, T>;
    friend Base;

public:
    /// The monomials of the numeric ones among these columns.
    PowersModel(const Schema& columns, detail::Monomials terms)
        : Base(columns, outputs(columns, terms)), monomials_(std::move(terms)) {}

    /// The powers that make up each output.
    const detail::Monomials& monomials() const { return monomials_; }

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* in, const Eigen::VectorXd& by_output) const {
        Eigen::VectorXd slopes = Eigen::VectorXd::Zero(this->schema().size());
        monomials_.add_gradient([&](Index j) { return double{in[j]}; }, false, by_output.data(),
                                slopes.data());
        return slopes;
    }

private:
    static Schema outputs(const Schema& columns, const detail::Monomials& terms) {
        detail::List<Column> made;
        made.reserve(terms.size() + columns.size());
        for (Index k = 0; k < terms.size(); ++k) made.push_back({terms.name(k, columns)});
        std::ranges::copy_if(columns.columns(), std::back_inserter(made), &Column::categorical);
        return Schema(std::move(made));
    }

    void transform_row(const T* in, T* out) const {
        monomials_.evaluate([&](Index j) { return in[j]; }, false, out);
        for (Index j = 0, k = monomials_.size(); k < this->output_schema().size(); ++j) {
            if (this->schema().column(j).categorical()) out[k++] = in[j];
        }
    }

    detail::Monomials monomials_;
};

/// Raw powers and products, for a learner such as `Lasso`. For least squares use `Polynomial`,
/// which keeps the digits that raw powers lose.
struct Powers {
    Index degree = 2;
    /// Whether to make products of different columns.
    bool interactions = true;

    /// Lists the monomials of the table's columns.
    template <Real T>
    PowersModel<T> fit(const Dataset<T>& data) const {
        const Schema columns = detail::step_rows(data).schema();
        return {columns, {columns, degree, interactions, data.rows()}};
    }
};

}  // namespace ockham
