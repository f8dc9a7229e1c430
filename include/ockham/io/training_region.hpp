#pragma once

#include <ockham/core/dataset.hpp>

namespace ockham {

/// Where a table has rows: balls of one radius around at most 200 centres. Each centre is the mean
/// of three or more distinct rows, if the table has that many, so no row is stored.
///
/// Distances are Mahalanobis's, so that the balls are thin where columns move together.
class TrainingRegion {
public:
    /// What a model file stores.
    struct Parts {
        /// A categorical column lists only the labels that centres have.
        std::vector<Column> columns = {};
        /// The positions of the numeric columns that held only whole numbers.
        std::vector<Index> whole = {};
        /// A number x is standardised as (x - mean) / scale. Labels have 0 and 1.
        Eigen::VectorXd means = {};
        Eigen::VectorXd scales = {};
        /// Cholesky's factor of the correlations; empty where they are not used.
        RowMatrix<double> factor = {};
        /// A row for each, standardised.
        RowMatrix<float> centres = {};
        double radius = 1;
        double target_low = detail::not_a_number;
        double target_high = detail::not_a_number;
    };

    /// Describes the rows whose weight is above 0, from a sample of at most 2,000.
    explicit TrainingRegion(const Dataset<>& data);
    /// Checks the parts.
    explicit TrainingRegion(Parts parts);

    const Parts& parts() const { return parts_; }
    const Schema& columns() const { return columns_; }

    /// Whether the column of this name held only whole numbers.
    bool is_whole(std::string_view name) const;

    /// The centres in the table's units.
    Dataset<> centres() const;

    /// Each row's distance to the nearest centre, in radii: up to 1 is inside, as nearly all new
    /// rows from the same source are. Columns are matched by name, and a missing number is at its
    /// mean.
    Eigen::VectorXd distances(const Dataset<>& rows) const;

private:
    Parts parts_;
    Schema columns_;
    /// The centres with the correlations taken out.
    RowMatrix<double> whitened_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/detail/region_cover.hpp>
#endif
