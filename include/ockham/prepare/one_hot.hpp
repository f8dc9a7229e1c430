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
    OneHotModel(const Schema& columns, bool drop_first);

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
    Dataset<T> transform(const Dataset<T>& data) const;

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* /*in*/, const Eigen::VectorXd& by_output) const {
        Eigen::VectorXd slopes = Eigen::VectorXd::Zero(this->schema().size());
        for (Index j = 0; j < slopes.size(); ++j) {
            if (!this->schema().column(j).categorical()) slopes[j] = by_output[first_output(j)];
        }
        return slopes;
    }

private:
    static detail::List<Index> kept_levels(const ColumnSummary& summary, bool drop_first);

    static Schema encoded(const Schema& columns, bool drop_first);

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

    static void require_few_levels(const Schema& columns);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/prepare/detail/indicators.hpp>
#endif
