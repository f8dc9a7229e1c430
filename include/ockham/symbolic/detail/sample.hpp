#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/random.hpp>
#include <ockham/symbolic/detail/evaluator.hpp>
#include <ockham/symbolic/detail/noise.hpp>

namespace ockham::detail::symbolic {

/// Rows in the evaluator's layout: blocks of `block_rows`, each stored column by column. The last
/// block is padded with copies of a row, at weight 0.
template <Real S>
class Sample {
public:
    template <std::invocable<Index, Index> Cell>
    Sample(Index row_count, Index column_count, const Cell& cell)
        : rows_(row_count), cols_(column_count), values_(round_up(rows_, block_rows) * cols_) {
        target_.resize(round_up(rows_, row_step));
        root_weight_.resize(target_.size());
        parallel_chunks(target_.size(), 64 * block_rows, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                for (Index j = 0; j < cols_; ++j)
                    values_.data()[position(i, j)] =
                        static_cast<S>(cell(std::min(i, rows_ - 1), j));
            }
        });
    }

    /// A fit's error is Σ (root_weight × (target - value))².
    void set_target(Index i, double value, double root) {
        target_[i] = value;
        root_weight_[i] = root;
    }

    /// Some of the rows, with their targets and weights.
    Sample select(const List<Index>& chosen) const {
        Sample part(chosen.size(), cols_, [&](Index i, Index j) { return at(chosen[i], j); });
        for (Index i = 0; i < chosen.size(); ++i)
            part.set_target(i, target_[chosen[i]], root_weight_[chosen[i]]);
        return part;
    }

    Index rows() const { return rows_; }
    Index cols() const { return cols_; }
    double at(Index i, Index j) const { return values_.data()[position(i, j)]; }
    const List<double>& target() const { return target_; }
    const List<double>& root_weight() const { return root_weight_; }

    /// The block that starts at row `first`, and its rows with their padding.
    const S* block(Index first) const { return values_.data() + first * cols_; }
    Index count(Index first) const { return std::min(block_rows, target_.size() - first); }

    double value_of(Nodes tree, Index i, const Customs& customs) const {
        return evaluate(tree, [&](Index j) { return at(i, j); }, customs);
    }

private:
    Index position(Index i, Index j) const {
        return (i - i % block_rows) * cols_ + j * block_rows + i % block_rows;
    }

    Index rows_;
    Index cols_;
    AlignedArray<S> values_;
    List<double> target_;
    List<double> root_weight_;
};

/// `count` different rows out of `rows`, or all of them, in order: one from each stretch.
inline List<Index> draw_rows(Index rows, Index count, Random& generator) {
    List<Index> drawn(std::min(rows, count));
    for (Index k = 0; k < drawn.size(); ++k) {
        const Index first = k * rows / drawn.size(), past = (k + 1) * rows / drawn.size();
        drawn[k] = first + generator.below(past - first);
    }
    return drawn;
}

/// The given rows of numeric data, weighted so that an error is the mean squared error over
/// `unit`² or, on the relative scale, the mean of (residual / target)².
template <Real T>
Sample<double> sample_of(const Dataset<T>& data, const List<Index>& rows, double unit,
                         ErrorScale scale = ErrorScale::absolute) {
    const RowsView<T> features = data.features();
    Sample<double> sample(rows.size(), data.cols(),
                          [&](Index i, Index j) { return features(rows[i], j); });
    double total = 0;
    for (const Index row : rows) total += data.weight(row);
    parallel_chunks(rows.size(), rows_per_chunk(1), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
            const double y = data.target()[rows[i]];
            const double divisor = scale == ErrorScale::relative ? std::abs(y) : unit;
            sample.set_target(i, y, std::sqrt(data.weight(rows[i]) / total) / divisor);
        }
    });
    return sample;
}

}  // namespace ockham::detail::symbolic
