#pragma once

#include <ockham/core/concepts.hpp>
#include <ockham/core/detail/stages.hpp>
#include <ockham/core/predictor.hpp>

#include <tuple>

namespace ockham {

namespace detail {

template <class Part, class T>
concept DifferentiableStep =
    requires(const Part& step, const T* in, const Eigen::VectorXd& slopes) {
        step.input_gradient(in, slopes);
    };

}  // namespace detail

/// Fitted steps followed by a model. It takes the first step's columns.
template <Real T, class... Stages>
class PipelineModel : public Predictor<PipelineModel<T, Stages...>, T, detail::Missing::allow> {
    using Base = Predictor<PipelineModel, T, detail::Missing::allow>;
    friend Base;
    static constexpr std::size_t last = sizeof...(Stages) - 1;

public:
    /// From the first step's columns, and the fitted steps with the model last.
    PipelineModel(Schema columns, std::tuple<Stages...> fitted)
        : Base(std::move(columns)),
          stages_(std::move(fitted)),
          direct_(takes_in_order<0>(this->schema())) {}

    /// The fitted steps, then the model.
    const std::tuple<Stages...>& stages() const { return stages_; }
    /// The model at the end, which takes transformed columns.
    const std::tuple_element_t<last, std::tuple<Stages...>>& model() const {
        return std::get<last>(stages_);
    }

    /// The final model's.
    double parameter_count() const { return detail::parameter_count_of(model()); }

    /// As in `Predictor`, of the steps and the model.
    std::string without_gradient() const {
        constexpr auto smooth_steps = (std::size_t{detail::DifferentiableStep<Stages, T>} + ...);
        return smooth_steps < last ? "a step without input_gradient"
                                   : detail::without_gradient(model());
    }

    /// Lists its steps and model, for those who save, show or export it.
    void append_stages(std::vector<detail::Stage>& chain) const {
        std::apply([&](const Stages&... each) { (detail::append_stages(each, chain), ...); },
                   stages_);
    }

    using Base::predict;
    /// One prediction for each row. Columns are matched by name and levels by label.
    Eigen::VectorX<T> predict(const Dataset<T>& data) const {
        // A user's step may read columns by position, so it gets them in the training order.
        return this->schema().same_columns(data.schema()) ? predict_from<0>(data)
                                                          : Base::predict(data);
    }

private:
    template <std::size_t Stage>
    Eigen::VectorX<T> predict_from(const Dataset<T>& data) const {
        if constexpr (Stage == last) {
            return detail::predict_all(model(), data);
        } else {
            return predict_from<Stage + 1>(std::get<Stage>(stages_).transform(data));
        }
    }

    static constexpr bool all_ours = (detail::TakesMatrices<Stages> && ...);

    /// Whether each stage from this one on takes just the columns that it is handed.
    template <std::size_t Stage>
    bool takes_in_order(const Schema& given) const {
        if constexpr (!all_ours) {
            return false;
        } else if constexpr (Stage == last) {
            return model().schema().same_columns(given);
        } else {
            const auto& step = std::get<Stage>(stages_);
            return step.schema().same_columns(given) &&
                   takes_in_order<Stage + 1>(step.output_schema());
        }
    }

    /// Takes a few rows, which are numbered from `first`, through the steps from this one on.
    template <std::size_t Stage>
    void transform_from(const RowsView<T>& rows, Index first, T* out) const {
        if constexpr (Stage == last) {
            std::copy_n(rows.data(), rows.size(), out);
        } else {
            const auto& step = std::get<Stage>(stages_);
            detail::require_valid_rows(step.schema(), rows, step.gaps, first);
            if constexpr (Stage + 1 == last) return step.transform_checked(rows, out);
            const Index width = step.output_schema().size();
            detail::RowBuffer<T> made(rows.rows() * width);
            step.transform_checked(rows, made.data());
            transform_from<Stage + 1>({made.data(), rows.rows(), width}, first, out);
        }
    }

    /// Each block of rows passes all steps while it is in the cache.
    Eigen::VectorX<T> predict_directly(const detail::Strided<T>& table, Index count) const {
        const Index width = model().schema().size();
        const Index block = detail::rows_per_chunk(2 * std::max(width, table.cols));
        return Base::predict_in_slabs(count, width, [&](Index first, Index past) {
            RowMatrix<T> made = detail::allocate_rows<T>(past - first, width);
            detail::parallel_chunks(made.rows(), block, [&](Index begin, Index end) {
                const detail::AsRows<T> rows(table, first + begin, first + end);
                transform_from<0>(rows.view(), first + begin, made.data() + begin * width);
            });
            return Eigen::VectorX<T>(model().predict(made));
        });
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        if constexpr (all_ours) {
            if (direct_) return predict_directly(detail::Strided<T>(rows), rows.rows());
        }
        return predict_from<0>(detail::as_dataset(this->schema(), rows));
    }

    std::optional<Eigen::VectorX<T>> predict_columns(const detail::ColumnsView<T>& table) const {
        if constexpr (all_ours) {
            if (direct_) return predict_directly(detail::Strided<T>(table), table.rows());
        }
        return Base::predict_columns(table);
    }

    /// The first stage checks the cells, or else the dataset that is made for it.
    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const {
        return predict_rows(rows);
    }

    T predict_row(const auto& row) const {
        detail::RowBuffer<T> cells(this->schema().size(), row);
        if constexpr (all_ours) {
            if (direct_) {
                detail::RowBuffer<T> made(model().schema().size());
                transform_from<0>(cells.view(), 0, made.data());
                return model().predict_one(made.view());
            }
        }
        return predict_rows(cells.view())[0];
    }

    Eigen::VectorXd gradient_row(const T* row) const {
        return gradient_from<0>(this->schema(), row);
    }

    /// The chain rule, from this stage on, at a row of `columns`.
    template <std::size_t Stage>
    Eigen::VectorXd gradient_from(const Schema& columns, const T* row) const {
        const auto& part = std::get<Stage>(stages_);
        if constexpr (Stage == last) {
            return detail::gradient_of(part, columns, row);
        } else if constexpr (detail::DifferentiableStep<decltype(part), T>) {
            return detail::gradient_by_name(part.schema(), columns, row, [&](const T* in) {
                const RowsView<T> cells(in, 1, part.schema().size());
                detail::require_valid_rows(part.schema(), cells, part.gaps);
                detail::RowBuffer<T> made(part.output_schema().size());
                part.transform_checked(cells, made.data());
                return part.input_gradient(
                    in, gradient_from<Stage + 1>(part.output_schema(), made.data()));
            });
        } else {
            return {};
        }
    }

    std::tuple<Stages...> stages_;
    bool direct_;  // rows can pass as bare matrices, which need no summaries
};

namespace detail {

template <class T, class First, class... Rest>
constexpr bool steps_then_learner() {
    if constexpr (sizeof...(Rest) == 0) {
        return Learner<First, T>;
    } else {
        return Step<First, T> && steps_then_learner<T, Rest...>();
    }
}

}  // namespace detail

/// Steps followed by a learner, as one learner. It offers none of the learner's shortcuts, so
/// cross-validation refits every step in every fold and nothing leaks.
template <class... Stages>
    requires(sizeof...(Stages) > 0)
class Pipeline {
public:
    /// Takes the steps in order, and the learner last.
    explicit Pipeline(Stages... parts) : stages_(std::move(parts)...) {}

    /// The steps, then the learner.
    const std::tuple<Stages...>& stages() const { return stages_; }
    /// The learner's.
    double complexity() const { return detail::complexity_of(std::get<last>(stages_)); }

    /// Fits each step on the output of the one before, and the learner on that of the last.
    template <Real T>
        requires(detail::steps_then_learner<T, Stages...>())
    PipelineModel<T, Fitted<Stages, T>...> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given, detail::Missing::allow);
        return {data.schema(), fit_from<0>(data)};
    }

private:
    static constexpr std::size_t last = sizeof...(Stages) - 1;

    template <std::size_t Stage, Real T>
    auto fit_from(const Dataset<T>& data) const {
        auto fitted = std::make_tuple(std::get<Stage>(stages_).fit(data));
        if constexpr (Stage == last) {
            return fitted;
        } else {
            auto rest = fit_from<Stage + 1, T>(std::get<0>(fitted).transform(data));
            return std::tuple_cat(std::move(fitted), std::move(rest));
        }
    }

    std::tuple<Stages...> stages_;
};

}  // namespace ockham
