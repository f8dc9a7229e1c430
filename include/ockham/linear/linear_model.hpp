#pragma once

#include <ockham/core/predictor.hpp>
#include <ockham/prepare/one_hot.hpp>

namespace ockham {

/// intercept + Σ coefficient × term, where the terms are the one-hot encoded columns.
///
/// It is evaluated in double as level + Σ coefficient × (term - centre), about a point inside the
/// data, so that a large offset in a column does not cancel the digits of a prediction.
template <Real T>
class LinearModel : public Predictor<LinearModel<T>, T> {
    using Base = Predictor<LinearModel, T>;
    friend Base;

public:
    /// The parts of a linear function, with one slope and one centre for each term.
    struct Parts {
        Eigen::VectorXd slopes = {};
        double intercept = 0;
        /// The point that predictions are computed about. If empty, the origin.
        Eigen::VectorXd centre = {};
        /// The prediction at `centre`.
        double level = 0;
    };

    /// Checks that each term has a finite slope and centre.
    LinearModel(OneHotModel<T> terms, Parts given);

    /// The prediction where every term is 0.
    double intercept() const { return parts_.intercept; }
    /// One for each of `term_names()`, in the user's units. They are double for float data too.
    const Eigen::VectorXd& coefficients() const { return parts_.slopes; }
    /// The numeric columns' names, and `column=label` for each indicator.
    std::vector<std::string> term_names() const { return encoding_.output_schema().names(); }
    /// The coefficient of the term called `name`.
    double coefficient(std::string_view name) const {
        return parts_.slopes[encoding_.output_schema().find(name)];
    }
    /// The most that |intercept| + Σ |coefficient × term| can be within the training ranges.
    double magnitude() const;
    /// The digits that the coefficients need if predictions are to be worked out from them.
    int digits() const;
    /// What the model was made from.
    const Parts& parts() const { return parts_; }
    /// How its columns become terms.
    const OneHotModel<T>& encoding() const { return encoding_; }
    /// What each level of a categorical column adds to `parts().level`, and last an unseen one.
    const Eigen::ArrayXd& level_effects(Index column) const { return effects_[column]; }

private:
    /// Calls `visit` with the absolute slope and the training range of each term.
    void for_each_term(const std::function<void(double, double, double)>& visit) const;

    /// What each level code adds to a prediction, so that rows need not be encoded.
    void tabulate_levels();

    T predict_row(const auto& row) const {
        double sum = 0;
        for (Index j = 0, cols = this->schema().size(); j < cols; ++j) {
            if (!effects_.empty() && effects_[j].size() > 0) {
                sum += effects_[j][static_cast<Index>(row(j))];
            } else {
                const Index k = encoding_.first_output(j);
                sum += (row(j) - parts_.centre[k]) * parts_.slopes[k];
            }
        }
        return static_cast<T>(parts_.level + sum);
    }

    Eigen::VectorXd gradient_row(const T* row) const {
        return encoding_.input_gradient(row, parts_.slopes);
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const;

    /// A cell that is not finite makes its prediction so, which saves a pass over the input.
    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const;

    /// Nothing if a cell is not finite, so that the usual way names it.
    std::optional<Eigen::VectorX<T>> predict_columns(const detail::ColumnsView<T>& table) const;

    OneHotModel<T> encoding_;
    Parts parts_;
    detail::List<Eigen::ArrayXd> effects_;  // empty when every column is numeric
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/linear_prediction.hpp>
#endif
