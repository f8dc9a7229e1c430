#pragma once

#include <ockham/core/concepts.hpp>
#include <ockham/core/detail/stages.hpp>
#include <ockham/core/predictor.hpp>

#include <memory>

namespace ockham {

/// Any model behind one type. Copies share the model, which is immutable.
template <Real T = double>
class AnyModel : public Predictor<AnyModel<T>, T, detail::Missing::allow> {
    using Base = Predictor<AnyModel, T, detail::Missing::allow>;
    friend Base;

public:
    /// Wraps a model that was fitted on the given columns.
    template <Model<T> M>
    AnyModel(M model, Schema columns)
        : Base(std::move(columns)), held_(std::make_shared<const Holder<M>>(std::move(model))) {}

    /// Wraps a model that knows its columns, as all of the library's do.
    template <class M>
        requires(!std::same_as<M, AnyModel>) && Model<M, T> && requires(const M& m) { m.schema(); }
    AnyModel(const M& model) : AnyModel(model, model.schema()) {}

    using Base::predict;
    /// One prediction for each row. Columns are matched by name and levels by label.
    Eigen::VectorX<T> predict(const Dataset<T>& data) const {
        // A user's model may read columns by position, so it gets them in the training order.
        return this->schema().same_columns(data.schema()) ? held_->predict(data)
                                                          : Base::predict(data);
    }

    /// The wrapped model's; an error if it has none.
    double parameter_count() const { return held_->parameter_count(); }

    /// As in `Predictor`, of the wrapped model.
    std::string without_gradient() const { return held_->without_gradient(); }

    /// The wrapped model if it is an `M`, or else null.
    template <Model<T> M>
    const M* get_if() const {
        const auto* holder = dynamic_cast<const Holder<M>*>(held_.get());
        return holder != nullptr ? &holder->model : nullptr;
    }

    /// The first `Part` among the steps, the records of choices and the final model, however they
    /// are wrapped, or else null: `model.find<TreeModel<double>>()`, `model.find<Tuning>()`.
    template <class Part>
    const Part* find() const {
        for (const detail::Stage& stage : detail::stages_of(*this)) {
            if (const Part* part = stage.as<Part>()) return part;
        }
        return nullptr;
    }

    /// Lists its steps and model, for those who save, show or export it.
    void append_stages(std::vector<detail::Stage>& chain) const { held_->append_stages(chain); }

private:
    struct Interface {
        virtual ~Interface() = default;
        virtual Eigen::VectorX<T> predict(const Dataset<T>& data) const = 0;
        virtual Eigen::VectorX<T> predict(const Schema& columns, const RowsView<T>& rows) const = 0;
        virtual Eigen::VectorX<T> predict(const Schema& columns,
                                          const detail::ColumnsView<T>& rows) const = 0;
        virtual double parameter_count() const = 0;
        virtual T predict_one(const Schema& columns, const RowsView<T>& row) const = 0;
        virtual Eigen::VectorXd gradient(const Schema& columns, const T* row) const = 0;
        virtual std::string without_gradient() const = 0;
        virtual void append_stages(std::vector<detail::Stage>& chain) const = 0;
    };

    template <class M>
    struct Holder final : Interface {
        explicit Holder(M wrapped) : model(std::move(wrapped)) {}
        Eigen::VectorX<T> predict(const Dataset<T>& data) const override {
            return detail::predict_all(model, data);
        }
        Eigen::VectorX<T> predict(const Schema& columns, const RowsView<T>& rows) const override {
            return predict_matrix(columns, rows);
        }
        Eigen::VectorX<T> predict(const Schema& columns,
                                  const detail::ColumnsView<T>& rows) const override {
            return predict_matrix(columns, rows);
        }
        template <class X>
        Eigen::VectorX<T> predict_matrix(const Schema& columns, const X& rows) const {
            if constexpr (detail::TakesMatrices<M>) {
                if (model.schema().same_columns(columns)) return model.predict(rows);
            }
            return predict(detail::as_dataset(columns, detail::AsRows<T>(rows).view()));
        }
        double parameter_count() const override { return detail::parameter_count_of(model); }
        T predict_one(const Schema& columns, const RowsView<T>& row) const override {
            if constexpr (detail::TakesMatrices<M>) {
                if (model.schema().same_columns(columns)) return model.predict_one(row);
            }
            return predict(columns, row)[0];
        }
        Eigen::VectorXd gradient(const Schema& columns, const T* row) const override {
            return detail::gradient_of(model, columns, row);
        }
        std::string without_gradient() const override { return detail::without_gradient(model); }
        void append_stages(std::vector<detail::Stage>& chain) const override {
            detail::append_stages(model, chain);
        }
        M model;
    };

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        return held_->predict(this->schema(), rows);
    }

    /// The wrapped model checks the cells, or else the dataset that is made for it.
    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const {
        return predict_rows(rows);
    }
    std::optional<Eigen::VectorX<T>> predict_columns(const detail::ColumnsView<T>& table) const {
        return held_->predict(this->schema(), table);
    }

    T predict_row(const auto& row) const {
        return held_->predict_one(this->schema(),
                                  detail::RowBuffer<T>(this->schema().size(), row).view());
    }

    Eigen::VectorXd gradient_row(const T* row) const {
        return held_->gradient(this->schema(), row);
    }

    std::shared_ptr<const Interface> held_;
};

}  // namespace ockham
