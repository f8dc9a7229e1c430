#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/subset/detail/objective.hpp>
#include <ockham/subset/stepwise.hpp>

namespace ockham {

/// The columns that a search was offered, those that it chose, and what it saw on the way.
struct ColumnChoice {
    Schema offered;
    Subset columns = {};
    SubsetReport report = {};
};

/// A model of some of the columns that it was given, with the search that chose them.
///
/// A matrix to predict has all the original columns, and those not chosen may be missing (NaN). A
/// dataset needs only the chosen ones.
template <Real T, class M = AnyModel<T>>
class SelectedModel : public Predictor<SelectedModel<T, M>, T, detail::Missing::allow> {
    using Base = Predictor<SelectedModel, T, detail::Missing::allow>;
    friend Base;

public:
    /// `fitted` takes the columns `chosen` of `all_columns`.
    SelectedModel(Schema all_columns, Subset chosen, AnyModel<T> fitted, SubsetReport found = {})
        : Base(all_columns),
          fitted_(std::move(fitted)),
          choice_(std::make_shared<const ColumnChoice>(
              ColumnChoice{std::move(all_columns), std::move(chosen), std::move(found)})) {
        detail::require_width(fitted_.schema(), std::ssize(columns()));
        detail::require_subset(columns(), this->schema().size());
        for (Index i = 0; i < std::ssize(columns()); ++i) {
            const Column& column = this->schema().column(columns().data()[i]);
            detail::require(column == fitted_.schema().column(i), "the chosen column '",
                            column.name, "' is not the model's column '",
                            fitted_.schema().column(i).name, "'");
        }
    }

    /// The chosen columns' positions, ascending.
    const Subset& columns() const { return choice_->columns; }
    /// The chosen columns' names.
    std::vector<std::string> names() const { return fitted_.schema().names(); }

    /// The learner's model of the chosen columns. If there are none, the mean takes its place for
    /// any learner but `LeastSquares`, and this is an error.
    const M& model() const {
        if constexpr (std::same_as<M, AnyModel<T>>) {
            return fitted_;
        } else {
            const M* held = fitted_.template get_if<M>();
            detail::require(held != nullptr,
                            "no column was chosen, so the mean is predicted and the learner has no "
                            "model: check columns() first, or set min_size");
            return *held;
        }
    }
    /// What predicts: `model()`, or the mean.
    const AnyModel<T>& any_model() const { return fitted_; }

    /// What the search saw.
    const SubsetReport& report() const { return choice_->report; }
    /// The best subset that it saw of each size.
    const std::vector<ScoredSubset>& best_by_size() const { return report().best_by_size; }
    /// The one of those with `size` columns.
    const ScoredSubset& best_of_size(Index size) const { return report().best_of_size(size); }
    /// The subsets that it moved through.
    const std::vector<ScoredSubset>& path() const { return report().path; }
    /// The number of subsets that it scored.
    Index evaluations() const { return report().evaluations; }
    /// Why the search stopped.
    StopReason stop_reason() const { return report().stop_reason; }

    /// The fitted model's. It does not count the choosing.
    double parameter_count() const { return fitted_.parameter_count(); }

    /// Lists its steps and model, for those who save, show or export it.
    void append_stages(std::vector<detail::Stage>& chain) const {
        chain.push_back(detail::Stage::of(*choice_));
        fitted_.append_stages(chain);
    }

    using Base::predict;
    /// One prediction for each row, from the chosen columns by name.
    Eigen::VectorX<T> predict(const Dataset<T>& data) const { return fitted_.predict(data); }

    /// As in `Predictor`, of the fitted model.
    std::string without_gradient() const { return fitted_.without_gradient(); }

private:
    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        if (std::ssize(columns()) == rows.cols()) return fitted_.predict(rows);
        RowMatrix<T> chosen = detail::allocate_rows<T>(rows.rows(), std::ssize(columns()));
        detail::parallel_chunks(
            rows.rows(), detail::rows_per_chunk(rows.cols()), [&](Index begin, Index end) {
                const Index count = end - begin, from_width = rows.cols(), to_width = chosen.cols();
                for (Index j = 0; const Index column : columns()) {
                    const T* from = &rows.data()[begin * from_width + column];
                    T* to = &chosen(begin, j++);
                    for (Index i = 0; i < count; ++i) to[i * to_width] = from[i * from_width];
                }
            });
        return fitted_.predict(chosen);
    }

    /// Only where all are chosen does the fitted model check every cell.
    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const {
        return std::ssize(columns()) == rows.cols() ? predict_rows(rows)
                                                    : Base::check_and_predict_rows(rows);
    }

    std::optional<Eigen::VectorX<T>> predict_columns(const detail::ColumnsView<T>& table) const {
        if (this->schema().has_categories() || !detail::all_finite(table, detail::Missing::allow))
            return std::nullopt;
        auto chosen = detail::allocate<Eigen::MatrixX<T>>(table.rows(), std::ssize(columns()));
        detail::parallel_chunks(chosen.cols(), detail::columns_per_chunk(table.rows()),
                                [&](Index begin, Index end) {
                                    for (Index j = begin; j < end; ++j)
                                        std::copy_n(table.col(columns().data()[j]).data(),
                                                    table.rows(), chosen.col(j).data());
                                });
        return fitted_.predict(chosen);
    }

    T predict_row(const auto& row) const {
        const auto cell = [&](Index j) { return row(columns().data()[j]); };
        return fitted_.predict_one(detail::RowBuffer<T>(std::ssize(columns()), cell).view());
    }

    Eigen::VectorXd gradient_row(const T* row) const {
        const auto cell = [&](Index k) { return row[columns().data()[k]]; };
        const Eigen::VectorXd own =
            fitted_.gradient(detail::RowBuffer<T>(std::ssize(columns()), cell).view());
        Eigen::VectorXd all = Eigen::VectorXd::Zero(this->schema().size());
        for (Index k = 0; const Index j : columns()) all[j] = own[k++];
        return all;
    }

    AnyModel<T> fitted_;
    std::shared_ptr<const ColumnChoice> choice_;
};

/// A learner that searches its training data for the best subset of columns, and fits that.
template <detail::AnyScalarLearner L, SubsetStrategy S = Forward, class C = KFold>
struct Selected {
    L learner;
    S strategy = {};
    C criterion = {};
    SubsetOptions options = {};

    /// Searches, and fits the learner on the best subset.
    template <Real T>
        requires Learner<L, T> && SubsetCriterion<C, T>
    SelectedModel<T, Fitted<L, T>> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given, detail::Missing::allow);
        ColumnChoice choice =
            search(data.schema(), data.rows(), detail::make_objective(learner, data, criterion),
                   [&](const Subset& subset) { return standard_error(data, subset); });
        const Dataset<T> part = data.select_columns(choice.columns);
        const bool by_mean = choice.columns.empty() &&
                             detail::needs_columns(detail::subset_scorer_of(learner, data));
        AnyModel<T> fitted = by_mean ? AnyModel<T>(Mean{}.fit(part)) : fit_any(part);
        return {data.schema(), std::move(choice.columns), std::move(fitted),
                std::move(choice.report)};
    }

    /// The search alone, for any objective. `error_of` gives the standard error of a subset's
    /// score.
    ColumnChoice search(const Schema& columns, Index rows, detail::Objective objective,
                        const std::function<double(const Subset&)>& error_of) const {
        SubsetSearch walk(SubsetSpace(columns, options_for(rows, columns.size())),
                          std::move(objective), options);
        strategy.run(walk);
        ScoredSubset best = walk.best();
        SubsetReport report = std::move(walk).finish();
        if (options.choice == Choice::one_standard_error) {
            const double limit = best.loss + error_of(best.columns);
            const auto simplest = std::ranges::find_if(
                report.best_by_size,
                [&](const ScoredSubset& entry) { return entry.loss <= limit; });
            if (simplest != report.best_by_size.end()) best = *simplest;
        }
        return {columns, std::move(best.columns), std::move(report)};
    }

private:
    /// Among as many columns as rows, some always fit the noise well enough to pay an information
    /// criterion's penalty. So the size is then capped at n / log n, as in Fan and Lv (2008).
    SubsetOptions options_for(Index rows, Index cols) const {
        SubsetOptions resolved = options;
        if (InformationCriterion<C> && !options.max_size && cols >= rows && rows > 1) {
            const auto n = static_cast<double>(rows);
            resolved.max_size = std::max({static_cast<Index>(n / std::log(n)), options.min_size,
                                          std::ssize(options.forced)});
        }
        return resolved;
    }

    template <Real T>
    AnyModel<T> fit_any(const Dataset<T>& part) const {
        if constexpr (std::same_as<Fitted<L, T>, AnyModel<T>>) {
            return learner.fit(part);
        } else {
            return {learner.fit(part), part.schema()};
        }
    }

    template <Real T>
    double standard_error(const Dataset<T>& data, const Subset& subset) const {
        if constexpr (Resampler<C, T> || detail::ScoredResampler<C, T>) {
            if (subset.empty()) return 0;
            return detail::score_all(detail::List<L>(1, learner), data.select_columns(subset),
                                     criterion)[0]
                .standard_error;
        } else {
            return 0;
        }
    }
};

template <class L, class S = Forward, class C = KFold>
Selected(L, S = {}, C = {}, SubsetOptions = {}) -> Selected<L, S, C>;

}  // namespace ockham
