#pragma once

// How a dataset copies, checks and summarizes its rows.

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/summarize.hpp>

namespace ockham {

namespace detail {

template <Real T>
void RowFacts<T>::summarize_target() {
    target_summary = summarize(RowsView<T>(target.data(), target.size(), 1), weights_or_null())[0];
    if (!std::isinf(target_summary.low) && !std::isinf(target_summary.high)) return;
    for (Index i = 0; i < target.size(); ++i) {
        require(!std::isinf(target[i]), "row ", number(i), " of the target '", target_name, "' is ",
                target[i], ", but must be finite");
    }
}

template <Real T>
RowFacts<T> RowFacts<T>::select(const List<Index>& rows) const {
    const auto pick = [&]<class Values>(const Values& values) {
        auto picked = allocate<Values>(values.size() > 0 ? rows.size() : 0);
        for (Index i = 0; i < picked.size(); ++i) picked[i] = values[rows[i]];
        return picked;
    };
    return {.target = pick(target),
            .weights = pick(weights),
            .groups = pick(groups),
            .times = pick(times),
            .numbers = numbers.empty() ? rows : pick(numbers),
            .target_name = target_name};
}

}  // namespace detail

template <Real T>
Dataset<T> Dataset<T>::drop_missing() const {
    return keep_rows([&](Index i) {
        const T* row = values_ + i * cols();
        return !std::isnan(target()[i]) &&
               std::none_of(row, row + cols(), [](T x) { return std::isnan(x); });
    });
}

template <Real T>
Dataset<T> Dataset<T>::drop_missing_target() const {
    return keep_rows([&](Index i) { return !std::isnan(target()[i]); });
}

template <Real T>
Dataset<T> Dataset<T>::drop_absent() const {
    return has_weights() ? keep_rows([&](Index i) { return weights()[i] > 0; }) : *this;
}

template <Real T>
Dataset<T> Dataset<T>::with_names(const std::vector<std::string>& new_names) const {
    detail::require(std::ssize(new_names) == cols(), "there are ", new_names.size(), " names for ",
                    cols(), " columns");
    std::vector<Column> columns = schema_.columns();
    for (std::size_t j = 0; j < columns.size(); ++j) columns[j].name = new_names[j];
    Dataset copy = *this;
    copy.schema_ = Schema(std::move(columns), schema_.summaries());
    return copy;
}

template <Real T>
Dataset<T> Dataset<T>::with_features(RowMatrix<T> values, Schema new_schema) const {
    Dataset copy = *this;
    copy.schema_ = std::move(new_schema);
    copy.own(std::move(values));
    return copy;
}

template <Real T>
Dataset<T> Dataset<T>::with_features(const RowWriter& write, Schema new_schema) const {
    Dataset copy = *this;
    copy.schema_ = std::move(new_schema);
    copy.own(rows(), copy.cols(), write);
    return copy;
}

template <Real T>
void Dataset<T>::set_facts(detail::RowFacts<T> facts) {
    facts.summarize_target();
    facts_ = std::make_shared<const detail::RowFacts<T>>(std::move(facts));
}

template <Real T>
Dataset<T> Dataset<T>::with_facts(detail::RowFacts<T> facts) const {
    Dataset copy = *this;
    copy.set_facts(std::move(facts));
    return copy;
}

template <Real T>
void Dataset<T>::own(RowMatrix<T>&& values) {
    owner_ = std::make_shared<const RowMatrix<T>>(std::move(values));
    view(owner_->data(), owner_->rows(), owner_->cols());
}

template <Real T>
void Dataset<T>::own(Index value_rows, Index value_cols, const RowWriter& write) {
    RowMatrix<T> values = detail::allocate_rows<T>(value_rows, value_cols);
    T* const cells = values.data();
    owner_ = std::make_shared<const RowMatrix<T>>(std::move(values));
    view(cells, value_rows, value_cols,
         [&](Index begin, Index end) { write(begin, end, cells + begin * value_cols); });
}

template <Real T>
void Dataset<T>::view(const T* values, Index value_rows, Index value_cols,
                      const std::function<void(Index, Index)>& fill) {
    detail::require(value_rows == rows(), "the features have ", value_rows,
                    " rows, but the target has ", rows());
    detail::require(value_cols == cols(), "the features have ", value_cols, " columns, but ",
                    cols(), " are named");
    values_ = values;
    detail::List<ColumnSummary> summaries =
        detail::summarize(features(), facts_->weights_or_null(), fill);
    detail::parallel_chunks(schema_.has_categories() ? cols() : 0,
                            detail::columns_per_chunk(rows()), [&](Index begin, Index end) {
                                for (Index j = begin; j < end; ++j) {
                                    if (schema_.column(j).categorical())
                                        summaries[j].shares = level_shares(j);
                                }
                            });
    for (Index j = 0; j < cols(); ++j) {
        const ColumnSummary& summary = summaries[j];
        const Column& column = schema_.column(j);
        if (!std::isinf(summary.low) && !std::isinf(summary.high)) continue;
        for (Index i = 0; i < rows(); ++i) {
            const T value = features()(i, j);
            if (std::isinf(value)) detail::refuse_cell(column, row_number(i), value);
        }
    }
    schema_ = schema_.with_summaries(std::move(summaries));
}

template <Real T>
detail::List<double> Dataset<T>::level_shares(Index j) const {
    const Column& column = schema_.column(j);
    detail::List<double> shares(column.level_count(), 0.0);
    double total = 0;
    const T *cells = values_, *row_weights = facts_->weights_or_null();
    const auto levels = static_cast<double>(shares.size());
    for (Index i = 0, count = rows(), width = cols(); i < count; ++i) {
        const double code = cells[i * width + j];
        if (std::isnan(code)) continue;
        const Index level = code >= 0 && code < levels ? static_cast<Index>(code) : 0;
        if (static_cast<double>(level) != code) detail::refuse_cell(column, row_number(i), code);
        shares[level] += row_weights != nullptr ? row_weights[i] : 1;
    }
    for (const double share : shares) total += share;
    for (double& share : shares) share = total > 0 ? share / total : 0;
    return shares;
}

template <Real T>
Dataset<T> Dataset<T>::gather_rows(const detail::List<Index>& indices) const {
    const Index width = cols();
    Dataset selection = with_facts(facts_->select(indices));
    selection.own(indices.size(), width, [&](Index begin, Index end, T* out) {
        for (Index i = begin; i < end; ++i)
            out = std::copy_n(values_ + indices[i] * width, width, out);
    });
    return selection;
}

template <Real T>
Dataset<T> Dataset<T>::gather_columns(const detail::List<Index>& indices) const {
    std::vector<Column> columns;
    for (const Index j : indices) columns.push_back(schema_.column(j));
    const auto write = [&, width = cols()](Index begin, Index end, T* out) {
        for (Index i = begin; i < end; ++i) {
            for (const Index j : indices) *out++ = values_[i * width + j];
        }
    };
    return with_features(write, Schema(std::move(columns)));
}

}  // namespace ockham
