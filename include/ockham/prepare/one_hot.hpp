#pragma once

#include <ockham/prepare/transformer.hpp>

namespace ockham {

/// A fitted one-hot encoding. Numeric columns pass unchanged. A categorical column `c` becomes, in
/// its place, one indicator `c=label` for each level that training saw.
///
/// A level that training did not see gets each indicator's training mean, so that it is the
/// average level whichever one was dropped.
template <Real T>
class OneHotModel : public Transformer<OneHotModel<T>, T> {
    using Base = Transformer<OneHotModel, T>;
    friend Base;

public:
    /// The encoding of the levels that `columns` saw, less each column's first if `drop_first`.
    OneHotModel(const Schema& columns, bool drop_first)
        : Base(columns, columns.has_categories() ? encoded(columns, drop_first) : columns),
          drop_first_(drop_first) {
        if (!columns.has_categories()) return;
        starts_.push_back(0);
        for (Index j = 0; j < columns.size(); ++j) {
            if (!columns.column(j).categorical()) levels_.push_back(-1);
            for (const Index level : kept_levels(columns.summary(j), drop_first)) {
                levels_.push_back(level);
            }
            starts_.push_back(levels_.size());
        }
    }

    /// Whether each column's first level has no indicator.
    bool drops_first() const { return drop_first_; }

    /// Column j becomes the outputs from `first_output(j)` up to `first_output(j + 1)`.
    Index first_output(Index j) const { return starts_.empty() ? j : starts_[j]; }
    /// The level that an output indicates, or -1 for a numeric column.
    Index level(Index output) const { return levels_.empty() ? -1 : levels_[output]; }

    /// What an output is where its column, j, holds `cell`.
    T value(Index output, Index j, T cell) const {
        if (level(output) < 0 || std::isnan(cell)) return cell;
        if (this->schema().covers(j, cell))
            return static_cast<Index>(cell) == level(output) ? 1 : 0;
        return static_cast<T>(this->schema().summary(j).shares[level(output)]);
    }

    using Base::transform;
    /// Shares the storage of data that has nothing to encode or reorder.
    Dataset<T> transform(const Dataset<T>& data) const {
        const bool unchanged = starts_.empty() && this->schema().same_columns(data.schema());
        return unchanged ? data : Base::transform(data);
    }

private:
    static detail::List<Index> kept_levels(const ColumnSummary& summary, bool drop_first) {
        detail::List<Index> kept;
        for (Index level = 0; level < summary.shares.size(); ++level) {
            if (summary.shares[level] > 0 && !std::exchange(drop_first, false))
                kept.push_back(level);
        }
        return kept;
    }

    static Schema encoded(const Schema& columns, bool drop_first) {
        std::vector<Column> outputs;
        for (Index j = 0; j < columns.size(); ++j) {
            const Column& column = columns.column(j);
            if (!column.categorical()) outputs.push_back(column);
            for (const Index level : kept_levels(columns.summary(j), drop_first)) {
                outputs.push_back(
                    {column.name + "=" + column.levels[static_cast<std::size_t>(level)]});
            }
        }
        return Schema(std::move(outputs));
    }

    void transform_row(const T* in, T* out) const {
        if (starts_.empty()) {
            std::copy_n(in, this->schema().size(), out);
            return;
        }
        const Index *const starts = starts_.data(), *const levels = levels_.data();
        for (Index j = 0, k = 0, cols = this->schema().size(); j < cols; ++j) {
            const T cell = in[j];
            if (k == starts[j + 1] || levels[k] < 0 || std::isnan(cell) ||
                !this->schema().covers(j, cell)) {
                for (; k < starts[j + 1]; ++k) out[k] = value(k, j, cell);
            }
            const auto code = static_cast<Index>(k < starts[j + 1] ? cell : 0);
            for (; k < starts[j + 1]; ++k) out[k] = static_cast<T>(Index{levels[k] == code});
        }
    }

    bool drop_first_;
    detail::List<Index> starts_;  // both empty when every column is numeric
    detail::List<Index> levels_;
};

/// Turns categorical columns into indicators. Learners that need numbers do this themselves.
struct OneHot {
    /// Leaves out each column's first level, as a model with an intercept needs for full rank.
    bool drop_first = false;

    /// The most levels that a column may have; an identifier would fill the memory with zeros.
    static constexpr Index max_levels = 4096;

    /// Learns which levels occur.
    template <Real T>
    OneHotModel<T> fit(const Dataset<T>& given) const {
        const Schema columns = detail::step_rows(given).schema();
        require_few_levels(columns);
        return {columns, drop_first};
    }

    static void require_few_levels(const Schema& columns) {
        for (Index j = 0; j < columns.size(); ++j) {
            const Index seen = std::ranges::count_if(columns.summary(j).shares,
                                                     [](double share) { return share > 0; });
            detail::require(seen <= max_levels, "column '", columns.column(j).name, "' has ", seen,
                            " levels, but one-hot encoding takes at most ", max_levels,
                            ": drop it if it is an identifier");
        }
    }
};

}  // namespace ockham
