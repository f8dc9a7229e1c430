#pragma once

#include <ockham/core/any_model.hpp>

namespace ockham {

/// A weighted mean of the predictions of some models of the same columns. `Blend` finds the
/// weights.
template <Real T>
class BlendModel : public Predictor<BlendModel<T>, T, Missing::allow> {
    using Base = Predictor<BlendModel, T, Missing::allow>;
    friend Base;

public:
    struct Member {
        std::string name;
        double weight;
        AnyModel<T> model;
    };

    BlendModel(Schema columns, std::vector<Member> all)
        : Base(std::move(columns)), members_(std::move(all)) {
        detail::require(!members_.empty(), "a blend needs at least one model");
        for (const Member& member : members_) {
            detail::require(std::isfinite(member.weight), "the weight of ",
                            detail::shown(member.name), " in a blend is not finite");
            detail::require(member.model.schema().same_columns(this->schema()), "the model ",
                            detail::shown(member.name), " has other columns than its blend");
        }
    }

    /// Those of a `Blend` come by descending weight, and their weights sum to 1.
    const std::vector<Member>& members() const { return members_; }

    /// As in `Predictor`, of the first member that has no gradient.
    std::string without_gradient() const {
        for (const Member& member : members_) {
            if (!member.model.has_gradient()) return member.model.without_gradient();
        }
        return {};
    }

private:
    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        Eigen::VectorX<T> sum = Eigen::VectorX<T>::Zero(rows.rows());
        for (const Member& member : members_)
            sum += static_cast<T>(member.weight) * member.model.predict(rows);
        return sum;
    }

    T predict_row(const auto& row) const {
        detail::RowBuffer<T> cells(this->schema().size(), row);
        T sum = 0;
        for (const Member& member : members_)
            sum += static_cast<T>(member.weight) * member.model.predict_one(cells.view());
        return sum;
    }

    Eigen::VectorXd gradient_row(const T* row) const {
        const RowsView<T> cells(row, 1, this->schema().size());
        Eigen::VectorXd sum = Eigen::VectorXd::Zero(cells.size());
        for (const Member& member : members_) sum += member.weight * member.model.gradient(cells);
        return sum;
    }

    std::vector<Member> members_;
};

}  // namespace ockham
