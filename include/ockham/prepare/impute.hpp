#pragma once

#include <ockham/prepare/transformer.hpp>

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

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* in, const Eigen::VectorXd& by_output) const {
        Eigen::VectorXd slopes = Eigen::VectorXd::Zero(this->schema().size());
        for (Index j = 0; j < slopes.size(); ++j) slopes[j] = std::isnan(in[j]) ? 0 : by_output[j];
        return slopes;
    }

private:
    static Schema outputs(const Schema& columns, const Eigen::VectorX<T>& fills,
                          const std::vector<Index>& indicated);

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
    static Impute indicating(const Schema& table);

    /// Learns each column's fill.
    template <Real T>
    ImputeModel<T> fit(const Dataset<T>& given) const;

    /// What `fit` gives with `Fill::mean`, which needs only the summaries of the rows.
    template <Real T>
    ImputeModel<T> fit_means(const Schema& columns, Index rows) const;

private:
    static Index most_common(const detail::List<double>& shares);

    template <Real T>
    static double column_median(const Dataset<T>& data, Index j);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/prepare/detail/fills.hpp>
#endif
