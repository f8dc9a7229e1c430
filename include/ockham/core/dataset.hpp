#pragma once

#include <ockham/core/detail/row_facts.hpp>
#include <ockham/core/detail/rows.hpp>
#include <ockham/core/schema.hpp>

#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <ranges>
#include <unordered_map>

namespace ockham {
namespace detail {

template <class R>
concept IndexRange =
    std::ranges::input_range<const R> && std::integral<std::ranges::range_value_t<R>>;

template <class R>
concept NameRange = std::ranges::input_range<const R> &&
                    std::convertible_to<std::ranges::range_value_t<R>, std::string_view>;

}  // namespace detail

/// An immutable table of features with a numeric target. Copies share their storage.
///
/// A missing value is NaN. A dataset may hold one, even in its target; learners say whether they
/// take it. Infinity is refused here.
template <Real T = double>
class Dataset {
public:
    using Scalar = T;
    /// Writes the rows [begin, end) to `out`, one after another. It is called on many threads.
    using RowWriter = std::function<void(Index begin, Index end, T* out)>;

    /// Copies any dense Eigen expressions. Columns are named x0, x1, ... unless given.
    template <class X, class Y>
    Dataset(const Eigen::DenseBase<X>& features, const Eigen::DenseBase<Y>& target,
            std::vector<Column> columns = {})
        : schema_(schema_of(std::move(columns), features.cols())) {
        set_facts({.target = detail::to_vector<T>(target, "the target")});
        if constexpr (detail::Stored<X>) {
            const detail::Strided<typename X::Scalar> given(features.derived());
            own(features.rows(), features.cols(),
                [&](Index begin, Index end, T* out) { given.copy_rows(begin, end, out); });
        } else {
            own(detail::to_rows<T>(features));
        }
    }

    /// Takes over a row-major matrix, with no copy.
    template <class Y>
    Dataset(RowMatrix<T>&& features, const Eigen::DenseBase<Y>& target,
            std::vector<Column> columns = {})
        : schema_(schema_of(std::move(columns), features.cols())) {
        set_facts({.target = detail::to_vector<T>(target, "the target")});
        own(std::move(features));
    }

    /// Takes over the target too, and names it.
    Dataset(RowMatrix<T>&& features, Eigen::VectorX<T>&& target, std::vector<Column> columns,
            std::string name)  // NOLINT(performance-unnecessary-value-param): it is moved
        : schema_(schema_of(std::move(columns), features.cols())) {
        set_facts({.target = std::move(target), .target_name = std::move(name)});
        own(std::move(features));
    }

    /// Views contiguous row-major features, which must outlive the dataset and its copies and stay
    /// unchanged. Models never refer to them.
    template <class X, class Y>
        requires std::same_as<typename X::Scalar, T> && (X::IsRowMajor != 0)
    static Dataset borrow(const Eigen::DenseBase<X>& features, const Eigen::DenseBase<Y>& target) {
        const X& stored = features.derived();
        detail::require(stored.innerStride() == 1 && stored.outerStride() == stored.cols(),
                        "borrowed features must be contiguous");
        Dataset data(Schema::unnamed(stored.cols()));
        data.set_facts({.target = detail::to_vector<T>(target, "the target")});
        data.view(stored.data(), stored.rows(), stored.cols());
        return data;
    }

    /// A temporary would be gone before it is read: move it into the constructor instead.
    template <class Y>
    static Dataset borrow(RowMatrix<T>&& features, const Eigen::DenseBase<Y>& target) = delete;

    /// Rows to predict or transform: their target is missing.
    static Dataset without_target(RowMatrix<T> features, Schema schema) {
        Dataset data(std::move(schema));
        data.set_facts({.target = Eigen::VectorX<T>::Constant(
                            features.rows(), std::numeric_limits<T>::quiet_NaN())});
        data.own(std::move(features));
        return data;
    }

    /// The number of rows, with those of weight 0.
    Index rows() const { return facts_->target.size(); }
    /// The number of features.
    Index cols() const { return schema_.size(); }
    /// A view, which lasts as long as any copy of the dataset.
    RowsView<T> features() const { return {values_, rows(), cols()}; }
    /// One value for each row.
    const Eigen::VectorX<T>& target() const { return facts_->target; }
    /// It is "y" unless another was given.
    const std::string& target_name() const { return facts_->target_name; }
    /// The target's range, mean and deviation.
    const ColumnSummary& target_summary() const { return facts_->target_summary; }
    /// The columns with their labels, ranges, means and deviations.
    const Schema& schema() const { return schema_; }
    /// The features' names, in order.
    std::vector<std::string> names() const { return schema_.names(); }

    /// Empty if the rows are unweighted.
    const Eigen::VectorX<T>& weights() const { return facts_->weights; }
    /// Whether the rows were given weights.
    bool has_weights() const { return weights().size() > 0; }
    /// The row's weight, which is 1 if the rows are unweighted.
    T weight(Index row) const { return has_weights() ? weights()[row] : T{1}; }
    /// Each row's group number; empty without groups.
    const std::vector<Index>& groups() const { return facts_->groups; }
    /// Each row's time; empty without a time order.
    const std::vector<double>& times() const { return facts_->times; }
    /// The row's position, from 0, before any selection. Errors name rows by it.
    Index row_number(Index row) const { return facts_->number(row); }

    /// The given rows in the given order, with their weights, groups and times. Rows may repeat.
    template <detail::IndexRange Rows>
    Dataset select_rows(const Rows& indices) const {
        return gather_rows(checked(indices, rows(), "row"));
    }
    Dataset select_rows(std::initializer_list<Index> indices) const {
        return gather_rows(checked(indices, rows(), "row"));
    }

    /// The given columns in the given order, by position or by name.
    template <detail::IndexRange Columns>
    Dataset select_columns(const Columns& indices) const {
        return gather_columns(checked(indices, cols(), "column"));
    }
    template <detail::NameRange Names>
    Dataset select_columns(const Names& wanted) const {
        detail::List<Index> indices;
        for (const auto& name : wanted) indices.push_back(schema_.find(name));
        return gather_columns(indices);
    }
    Dataset select_columns(std::initializer_list<Index> indices) const {
        return gather_columns(checked(indices, cols(), "column"));
    }
    Dataset select_columns(std::initializer_list<std::string_view> wanted) const {
        return select_columns(std::vector<std::string_view>(wanted));
    }

    /// The rows that have a target and every feature.
    Dataset drop_missing() const;

    /// The rows that have a target.
    Dataset drop_missing_target() const;

    /// The rows whose weight is above 0.
    Dataset drop_absent() const;

    /// Weights are relative precisions, as in R's `lm`. A row of weight 0 is absent.
    template <class W>
    Dataset with_weights(const Eigen::DenseBase<W>& row_weights) const {
        detail::RowFacts<T> facts = *facts_;
        facts.weights = detail::to_vector<T>(row_weights, "the weights");
        require_one_a_row(facts.weights.size(), "weights");
        for (Index i = 0; i < rows(); ++i) {
            const T given = facts.weights[i];
            detail::require(given >= 0 && std::isfinite(given), "the weight of row ", row_number(i),
                            " is ", given, ", but must be finite and at least 0");
        }
        Dataset copy = with_facts(std::move(facts));
        copy.view(values_, rows(), cols());
        return copy;
    }

    /// Rows with equal labels, numbers or text, stay on one side of every split.
    template <std::ranges::input_range Labels>
        requires std::totally_ordered<std::ranges::range_value_t<Labels>>
    Dataset with_groups(const Labels& labels) const {
        using Given = std::ranges::range_value_t<Labels>;
        using Label = std::conditional_t<detail::NameRange<Labels>, std::string, Given>;
        detail::RowFacts<T> facts = *facts_;
        facts.groups.clear();
        std::conditional_t<std::integral<Label>, std::unordered_map<Label, Index>,
                           std::map<Label, Index>>
            numbers;
        for (const auto& label : labels) {
            if constexpr (std::floating_point<Label>) {
                detail::require(!std::isnan(label), "the group of row ", facts.groups.size(),
                                " is missing (NaN)");
            }
            facts.groups.push_back(
                numbers.try_emplace(Label(label), std::ssize(numbers)).first->second);
        }
        require_one_a_row(facts.groups.size(), "group labels");
        return with_facts(std::move(facts));
    }

    /// Every split then tests only on rows later than all of its training rows.
    template <std::ranges::input_range Times>
        requires std::convertible_to<std::ranges::range_value_t<Times>, double>
    Dataset with_times(const Times& row_times) const {
        detail::RowFacts<T> facts = *facts_;
        facts.times.clear();
        for (const auto time : row_times) {
            detail::require(std::isfinite(time), "the time of row ", facts.times.size(), " is ",
                            time, ", but must be finite");
            facts.times.push_back(static_cast<double>(time));
        }
        require_one_a_row(facts.times.size(), "times");
        return with_facts(std::move(facts));
    }

    /// Declares that the rows are in time order as they stand.
    Dataset with_time_order() const { return with_times(detail::first_indices(rows())); }

    /// Renames the columns.
    Dataset with_names(const std::vector<std::string>& new_names) const;

    /// The same features and rows with another target.
    template <class Y>
    Dataset with_target(const Eigen::DenseBase<Y>& values, std::string name = "y") const {
        detail::RowFacts<T> facts = *facts_;
        facts.target = detail::to_vector<T>(values, "the target");
        facts.target_name = std::move(name);
        require_one_a_row(facts.target.size(), "target values");
        return with_facts(std::move(facts));
    }

    /// The same rows with other features, described by the columns of `new_schema`.
    Dataset with_features(RowMatrix<T> values, Schema new_schema) const;

    /// The same with the features that `write` makes, which saves a pass over them.
    Dataset with_features(const RowWriter& write, Schema new_schema) const;

private:
    explicit Dataset(Schema columns) : schema_(std::move(columns)) {}

    static Schema schema_of(std::vector<Column> columns, Index count) {
        return columns.empty() ? Schema::unnamed(count) : Schema(std::move(columns));
    }

    template <class Indices>
    static detail::List<Index> checked(const Indices& indices, Index count, const char* kind) {
        detail::List<Index> list;
        if constexpr (std::ranges::sized_range<Indices>) list.reserve(std::ranges::ssize(indices));
        for (const auto given : indices) {
            const auto index = static_cast<Index>(given);
            detail::require(index >= 0 && index < count, kind, " ", index,
                            " is out of range: the data has ", count, " ", kind, "s");
            list.push_back(index);
        }
        return list;
    }

    void require_one_a_row(Index count, const char* what) const {
        detail::require(count == rows(), "there are ", count, " ", what, " for ", rows(), " rows");
    }

    void set_facts(detail::RowFacts<T> facts);

    Dataset with_facts(detail::RowFacts<T> facts) const;

    void own(RowMatrix<T>&& values);

    void own(Index value_rows, Index value_cols, const RowWriter& write);

    /// Points at the features, checks them and summarizes them.
    void view(const T* values, Index value_rows, Index value_cols,
              const std::function<void(Index, Index)>& fill = {});

    detail::List<double> level_shares(Index j) const;

    template <std::predicate<Index> Keep>
    Dataset keep_rows(const Keep& keep) const {
        detail::List<Index> kept;
        for (Index i = 0; i < rows(); ++i) {
            if (keep(i)) kept.push_back(i);
        }
        return kept.size() == rows() ? *this : gather_rows(kept);
    }

    Dataset gather_rows(const detail::List<Index>& indices) const;

    Dataset gather_columns(const detail::List<Index>& indices) const;

    Schema schema_;
    std::shared_ptr<const detail::RowFacts<T>> facts_;
    std::shared_ptr<const RowMatrix<T>> owner_;  // null when borrowed
    const T* values_ = nullptr;
};

template <class X, class Y>
Dataset(const Eigen::DenseBase<X>&, const Eigen::DenseBase<Y>&, std::vector<Column> = {})
    -> Dataset<detail::RealOf<X>>;

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/core/detail/dataset_storage.hpp>
#endif
