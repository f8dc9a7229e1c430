#pragma once

#include <ockham/core/predictor.hpp>

namespace ockham {

/// Predicts one value whatever the row.
template <Real T>
class ConstantModel : public Predictor<ConstantModel<T>, T, detail::Missing::allow> {
    using Base = Predictor<ConstantModel, T, detail::Missing::allow>;
    friend Base;

public:
    /// Checks that the constant is finite.
    ConstantModel(Schema columns, T constant) : Base(std::move(columns)), value_(constant) {
        detail::require(std::isfinite(value_), "the constant is ", value_, ", but must be finite");
    }

    /// The prediction for every row.
    T value() const { return value_; }
    /// The constant is the only one.
    Index parameter_count() const { return 1; }

private:
    Eigen::VectorXd gradient_row(const T* /*row*/) const {
        return Eigen::VectorXd::Zero(this->schema().size());
    }

    T predict_row(const auto& /*row*/) const { return value_; }

    T value_;
};

/// Predicts the weighted mean of the target: the baseline that any model has to beat.
struct Mean {
    /// The target's weighted mean.
    template <Real T>
    ConstantModel<T> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given, ConstantModel<T>::gaps);
        return {data.schema(), static_cast<T>(data.target_summary().mean)};
    }
};

}  // namespace ockham
