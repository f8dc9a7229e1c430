#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/prepare/transformer.hpp>
#include <ockham/stats/detail/quantile.hpp>

namespace ockham {

/// A fitted imputer: replaces each missing cell by its column's fill.
///
/// An indicated column keeps the fact that a cell was missing. A numeric one, `c`, gets a column
/// `c_missing` of 0 and 1 after all others. A categorical one gets the level `(missing)`, which is
/// inserted at the code that is its fill.
template <Real T>
class ImputeModel : public Transformer<ImputeModel<T>, T> {
    using Base = Transformer<ImputeModel, T>;
    friend Base;

public:
    /// Checks that each fill is a valid cell of its column, and that the positions ascend.
    ImputeModel(const Schema& columns, Eigen::VectorX<T> column_fills,
                std::vector<Index> indicated_columns = {})
        : Base(columns, outputs(columns, column_fills, indicated_columns)),
          fills_(std::move(column_fills)),
          indicated_(std::move(indicated_columns)) {}

    /// One value a column; for a categorical one, a level code.
    const Eigen::VectorX<T>& fills() const { return fills_; }
    /// The positions of the columns that have an indicator or a level for their missing cells.
    const std::vector<Index>& indicated() const { return indicated_; }

    /// The position of the column that an output is made from.
    Index source_of(Index output) const {
        Index next = fills_.size();
        for (const Index j : indicated_) {
            if (!this->schema().column(j).categorical() && next++ == output) return j;
        }
        return output;
    }

private:
    static Schema outputs(const Schema& columns, const Eigen::VectorX<T>& fills,
                          const std::vector<Index>& indicated) {
        detail::require_width(columns, fills.size());
        detail::require_valid_row(columns, fills, 0, detail::Missing::refuse);
        if (indicated.empty()) return columns;
        detail::List<Column> made = columns.columns();
        for (Index previous = -1; const Index j : indicated) {
            detail::require(j > std::exchange(previous, j) && j < columns.size(),
                            "the indicated columns must be ascending positions below ",
                            columns.size());
            if (std::vector<std::string>& levels = made[j].levels; !levels.empty()) {
                std::string label = "(missing)";
                while (std::ranges::count(levels, label) > 0) label += '\'';
                levels.insert(levels.begin() + static_cast<Index>(fills[j]), std::move(label));
            } else {
                std::string name = made[j].name + "_missing";
                while (std::ranges::count(made, name, &Column::name) > 0) name += '_';
                made.push_back({std::move(name)});
            }
        }
        return Schema(std::move(made));
    }

    void transform_row(const T* in, T* out) const {
        for (Index j = 0; j < fills_.size(); ++j) out[j] = std::isnan(in[j]) ? fills_[j] : in[j];
        for (T* indicator = out + fills_.size(); const Index j : indicated_) {
            if (!this->schema().column(j).categorical()) {
                *indicator++ = std::isnan(in[j]) ? 1 : 0;
            } else if (in[j] >= fills_[j]) {
                out[j] += 1;
            }
        }
    }

    Eigen::VectorX<T> fills_;
    std::vector<Index> indicated_;
};

/// What replaces a missing number.
enum class Fill { mean, median };

/// Fills missing numbers with their column's weighted mean or median, and missing categories with
/// the most common level. A column with no value at all becomes constant.
struct Impute {
    Fill fill = Fill::mean;
    /// Keep the fact that a cell was missing: a missing label becomes a level of its own, and a
    /// column of numbers with missing cells gets an indicator column.
    bool indicate_missing = false;
    /// Columns to treat so even if the training rows have all of their cells.
    std::vector<std::string> always_indicate = {};

    /// Indicates the columns that have missing cells in a whole table. Each of its folds then gets
    /// the same output columns, also one that happens to hold none of those cells.
    static Impute indicating(const Schema& table) {
        Impute step{.indicate_missing = true};
        for (Index j = 0; j < table.size(); ++j) {
            if (table.summary(j).missing > 0) step.always_indicate.push_back(table.column(j).name);
        }
        return step;
    }

    /// Learns each column's fill.
    template <Real T>
    ImputeModel<T> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::step_rows(given);
        ImputeModel<T> by_means = fit_means<T>(data.schema(), data.rows());
        if (fill == Fill::mean) return by_means;
        Eigen::VectorX<T> fills = by_means.fills();
        detail::parallel_chunks(data.cols(), detail::columns_per_chunk(data.rows()),
                                [&](Index begin, Index end) {
                                    for (Index j = begin; j < end; ++j) {
                                        if (data.schema().column(j).categorical()) continue;
                                        if (data.schema().summary(j).missing == data.rows())
                                            continue;
                                        fills[j] = static_cast<T>(column_median(data, j));
                                    }
                                });
        return {data.schema(), std::move(fills), by_means.indicated()};
    }

    /// What `fit` gives with `Fill::mean`, which needs only the summaries of the rows.
    template <Real T>
    ImputeModel<T> fit_means(const Schema& columns, Index rows) const {
        detail::List<bool> listed(columns.size(), false);
        for (const std::string& name : always_indicate) listed[columns.find(name)] = true;
        Eigen::VectorX<T> fills = Eigen::VectorX<T>::Zero(columns.size());
        std::vector<Index> indicated;
        for (Index j = 0; j < columns.size(); ++j) {
            const ColumnSummary& summary = columns.summary(j);
            const Index levels = columns.column(j).level_count();
            const bool indicate = listed[j] || (indicate_missing && summary.missing > 0);
            if (indicate) indicated.push_back(j);
            if (levels > 0 && (indicate || indicate_missing)) {
                // An empty tick box comes first, as the baseline that "yes" is compared with. In a
                // column that gets no new level, the code after the last is an unseen label.
                fills[j] = static_cast<T>(indicate && levels == 1 ? 0 : levels);
            } else if (summary.missing < rows) {
                fills[j] = levels > 0 ? static_cast<T>(most_common(summary.shares))
                                      : static_cast<T>(summary.mean);
            }
        }
        return {columns, std::move(fills), std::move(indicated)};
    }

private:
    static Index most_common(const detail::List<double>& shares) {
        Index best = 0;
        for (Index level = 1; level < shares.size(); ++level) {
            if (detail::clearly_lower(shares[best], shares[level])) best = level;
        }
        return best;
    }

    template <Real T>
    static double column_median(const Dataset<T>& data, Index j) {
        detail::List<detail::WeightedValue> values;
        values.reserve(data.rows());
        for (Index i = 0; i < data.rows(); ++i) {
            const T value = data.features()(i, j);
            if (!std::isnan(value)) values.push_back({value, data.weight(i)});
        }
        return detail::weighted_quantile(values, 0.5);
    }
};

}  // namespace ockham
