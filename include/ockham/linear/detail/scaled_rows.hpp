#pragma once

#include <ockham/linear/detail/column_ids.hpp>
#include <ockham/linear/detail/sgd_order.hpp>
#include <ockham/linear/detail/sparse_moments.hpp>
#include <ockham/linear/detail/sparse_table.hpp>

namespace ockham::detail {

/// A sparse table as the descent reads it: only the columns that occur, each multiplied by the
/// root of its own step, so that one step of 1 suits them all.
///
/// Standardising would not do. A column that occurs once would get a value of √n, and the step that
/// is safe for its row would leave the others standing. Instead, column j is scaled to
/// Σ w z² = p_j, which is the rate at which an epoch shrinks its error: by about exp(-p_j). As in
/// AdaGrad (Duchi, Hazan and Singer, 2011), p_j grows as the root of its number of rows. The mean
/// of ‖z‖² over the rows is Σ p_j / n, and is held to a half.
///
/// An uncentred column with a share f of non-zeros keeps at least 1 - f of its squares apart from
/// the intercept. So only those with f > 1/2 are centred, which less than doubles their entries.
template <Real T>
class ScaledRows {
public:
    struct Row {
        Index begin;
        std::int32_t count;
        T target;  // standardised
        T weight;  // of mean 1
        /// 1 / ‖z‖², the intercept included: the step that takes the row's residual to 0.
        T full_step;
    };

    struct Column {
        double scale;  // z = (x - centre) × scale
        double centre;
        double deviation;  // of z
        double weight;     // of the rows in which it has an entry
    };

    explicit ScaledRows(const SparseTable<T>& table)
        : ids_(table.cols, table.starts[table.data.rows()]) {
        take_rows(table);
        take_entries(table, scale_columns(table, measure_columns(table)));
        order_ = row_order(table.data, rows_.size(),
                           (entries() / rows_.size() + 1) * Index{sizeof(T) + 4});
    }

    /// The rows whose weight is above 0.
    const List<Row>& rows() const { return rows_; }
    /// How to shuffle them.
    const RowOrder& order() const { return *order_; }
    const List<Column>& columns() const { return columns_; }
    /// Each of those columns' position in the table.
    const List<std::int32_t>& positions() const { return ids_.columns(); }

    /// The rows' entries, one after another.
    const std::int32_t* indices() const { return indices_.data(); }
    const T* values() const { return values_.data(); }
    Index entries() const { return values_.size(); }

    /// z² for the intercept's column of ones.
    double level_step() const { return level_step_; }
    /// The target's deviation, or 1 if it is constant.
    double unit() const { return unit_; }

private:
    /// The p_j beyond which a step only adds noise.
    static constexpr double fastest_rate = 400;
    /// How many entries ahead a pass asks for what it keeps of their columns.
    static constexpr Index lead = 32;

    void take_rows(const SparseTable<T>& table) {
        const Dataset<T>& data = table.data;
        const ColumnSummary& y = data.target_summary();
        unit_ = y.deviation > 0 ? y.deviation : 1;
        double total = 0, present = 0;
        for (Index i = 0; i < data.rows(); ++i) {
            total += data.weight(i);
            present += data.weight(i) > 0 ? 1 : 0;
        }
        rows_.reserve(data.rows());
        for (Index i = 0; i < data.rows(); ++i) {
            const auto weight = static_cast<T>(data.weight(i) / total * present);
            if (weight == 0) continue;
            rows_.push_back({table.starts[i], table.starts[i + 1] - table.starts[i],
                             static_cast<T>((data.target()[i] - y.mean) / unit_), weight, 0});
            total_weight_ += weight;
        }
    }

    /// Also numbers the columns, and leaves each entry's number in `indices_`.
    List<SparseMoments> measure_columns(const SparseTable<T>& table) {
        indices_ = allocate<Eigen::VectorXi>(table.starts[table.data.rows()]);
        std::int32_t* const indices = indices_.data();
        const Index last = indices_.size() - 1;
        for (Index k = 0; k <= last; ++k) {
            ids_.prefetch_slot(table.columns[std::min(k + lead, last)]);
            indices[k] = ids_.insert(table.columns[k]);
        }
        List<SparseMoments> moments(ids_.size());
        for (const Row& row : rows_) {
            const double weight = row.weight;
            for (Index k = row.begin, end = k + row.count; k < end; ++k) {
                moments[indices[std::min(k + lead, last)]].prefetch_sums();
                moments[indices[k]].add(table.values[k], weight);
            }
        }
        return moments;
    }

    /// Returns the columns that are centred.
    List<std::int32_t> scale_columns(const SparseTable<T>& table,
                                     const List<SparseMoments>& moments) {
        const double total = total_weight_, n = static_cast<double>(rows_.size());
        double roots = std::sqrt(total);
        for (const SparseMoments& column : moments) roots += std::sqrt(column.weight());
        // The rate is also held to where no single value has z² above a half.
        const auto rate = [&](double weight, double squares, double peak) {
            return std::min(
                {total / 2 * std::sqrt(weight) / roots, squares / (2 * peak * peak), fastest_rate});
        };
        level_step_ = rate(total, total, 1) / total;

        List<std::int32_t> centred;
        columns_.reserve(moments.size());
        for (std::int32_t j = 0; j < moments.size(); ++j) {
            const SparseMoments& column = moments[j];
            if (column.unit() == 0) {
                columns_.push_back({0, 0, 0, total});
                continue;
            }
            // The second test can fail only under very uneven weights.
            const bool centre = column.weight() > total / 2 &&
                                centred.size() <= 2 * (indices_.size() / rows_.size()) + 1;
            if (centre) centred.push_back(j);
            const double spread = column.centred_squares(total);
            const double squares = centre ? spread : column.squares();
            const double peak = centre ? column.centred_peak(total) : column.peak();
            const double factor =
                spread > 0 ? std::sqrt(rate(column.weight(), squares, peak) / squares) : 0;
            columns_.push_back({factor / column.unit(), centre ? column.mean(total) : 0,
                                factor * std::sqrt(spread / std::max(n - 1, 1.0)),
                                centre ? total : column.weight()});
            require(columns_.back().scale < infinity, "the values of column ", positions()[j],
                    " of ", table.cols, " are too small to divide by");
        }
        return centred;
    }

    /// Scales the entries. Each row gets one for every centred column, after its others.
    void take_entries(const SparseTable<T>& table, const List<std::int32_t>& centred) {
        List<double>
            scales;  // compact for the cache; a centred column's is minus its place, less 1
        scales.reserve(columns_.size());
        for (const Column& column : columns_) scales.push_back(column.scale);
        for (Index c = 0; c < centred.size(); ++c) scales[centred[c]] = -1 - static_cast<double>(c);

        Eigen::VectorXi given;
        const std::int32_t* const from = indices_.data();
        if (!centred.empty()) {
            Index count = centred.size() * rows_.size();
            for (const Row& row : rows_) {
                for (Index k = row.begin; k < row.begin + row.count; ++k)
                    count += scales[from[k]] >= 0 ? 1 : 0;
            }
            given = std::exchange(indices_, allocate<Eigen::VectorXi>(count));
        }
        values_ = allocate<Eigen::VectorX<T>>(indices_.size());
        std::int32_t* const indices = indices_.data();
        T* const values = values_.data();
        List<double> dense(centred.size(), 0);
        Index at = 0;
        for (Row& row : rows_) {
            double length = level_step_;
            const auto put = [&](std::int32_t j, double z) {
                indices[at] = j;
                values[at++] = static_cast<T>(z);
                length += z * z;
            };
            for (Index k = std::exchange(row.begin, at), end = k + row.count; k < end; ++k) {
                if (const double scale = scales[from[k]]; scale >= 0) {
                    put(from[k], table.values[k] * scale);
                } else {
                    dense[static_cast<Index>(-1 - scale)] = table.values[k];
                }
            }
            for (Index c = 0; c < centred.size(); ++c) {
                const Column& column = columns_[centred[c]];
                put(centred[c], (std::exchange(dense[c], 0) - column.centre) * column.scale);
            }
            row.count = static_cast<std::int32_t>(at - row.begin);
            row.full_step = static_cast<T>(1 / length);
        }
    }

    ColumnIds ids_;
    List<Row> rows_;
    std::optional<RowOrder> order_;
    List<Column> columns_;
    Eigen::VectorXi indices_;
    Eigen::VectorX<T> values_;
    double total_weight_ = 0;
    double level_step_ = 0;
    double unit_ = 1;
};

}  // namespace ockham::detail
