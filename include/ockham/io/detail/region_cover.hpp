#pragma once

#include <ockham/core/predictor.hpp>
#include <ockham/io/detail/row_clusters.hpp>
#include <ockham/io/training_region.hpp>

namespace ockham {

namespace detail {

/// Makes the parts of a `TrainingRegion`.
class RegionCover {
public:
    explicit RegionCover(const Dataset<>& data) : data_(data), metric_(data.schema().columns()) {
        require(data.rows() > 0 && data.cols() > 0,
                "a region needs a row and a column, but the table is ", data.rows(), " by ",
                data.cols());
        parts.columns = data.schema().columns();
        parts.target_low = data.target_summary().low;
        parts.target_high = data.target_summary().high;
        measure_columns();
        RowMatrix<double> rows = standardised_sample();
        factor_correlations(rows);
        RowMatrix<double> whitened = rows;
        whiten(parts.factor, whitened);
        // A wide table gets fewer centres, which keeps the file small.
        const Index most = std::clamp<Index>(8192 / data.cols(), 16, 200);
        const RowClusters clusters(whitened, metric_, std::clamp<Index>(rows.rows() / 4, 1, most));
        parts.radius = covering_radius(whitened, clusters);
        keep_centres(whitened, clusters);
        drop_unused_labels();
    }

    /// Solves L z = x for each row, where L is the factor.
    static void whiten(const RowMatrix<double>& factor, RowMatrix<double>& rows) {
        for (Index i = 0; i < rows.rows(); ++i) {
            for (Index j = 0; j < factor.rows(); ++j) {
                for (Index k = 0; k < j; ++k) rows(i, j) -= factor(j, k) * rows(i, k);
                rows(i, j) /= factor(j, j);
            }
        }
    }

    TrainingRegion::Parts parts;

private:
    void measure_columns() {
        parts.means.setZero(data_.cols());
        parts.scales.setOnes(data_.cols());
        for (const Index j : metric_.numbers()) {
            const ColumnSummary& seen = data_.schema().summary(j);
            if (std::isfinite(seen.mean)) parts.means[j] = seen.mean;
            // The deviation may overflow, or be tiny if a few rows have nearly all the weight.
            const double half = seen.high / 2 - seen.low / 2;
            if (half > 0) parts.scales[j] = std::max(std::min(half, seen.deviation), half / 1000);
        }
        parts.whole = metric_.numbers();
        const RowsView<double> cells = data_.features();
        for (Index i = 0; i < cells.rows() && !parts.whole.empty(); ++i) {
            std::erase_if(parts.whole,
                          [&](Index j) { return cells(i, j) > std::floor(cells(i, j)); });
        }
    }

    /// Distinct rows, since repeats would shrink the radius. Those with a missing cell are used
    /// only if they are the most, because filling it in invents a row that was never seen.
    RowMatrix<double> standardised_sample() const {
        constexpr Index most = 2000;
        const RowsView<double> cells = data_.features();
        const Index count = std::min(cells.rows(), most), width = cells.cols();
        Random generator(0);
        List<std::vector<double>> all, complete;
        for (Index k = 0; k < count; ++k) {
            // One row from each of `count` equal stretches, in case the table is sorted.
            const auto edge = [&](Index at) {
                return static_cast<Index>(std::int64_t{cells.rows()} * at / count);
            };
            const Index i = edge(k) + generator.below(edge(k + 1) - edge(k));
            List<double> row(width);
            bool whole_row = true;
            for (Index j = 0; j < width; ++j) {
                whole_row = whole_row && !std::isnan(cells(i, j));
                row[j] = std::isnan(cells(i, j)) ? filling(j)
                                                 : (cells(i, j) - parts.means[j]) / parts.scales[j];
            }
            if (whole_row) complete.push_back(row);
            all.push_back(std::move(row));
        }
        List<std::vector<double>>& used = 2 * complete.size() >= all.size() ? complete : all;
        std::sort(used.begin(), used.end());
        used.erase(std::unique(used.begin(), used.end()), used.end());
        RowMatrix<double> rows(used.size(), width);
        for (Index i = 0; i < used.size(); ++i)
            std::copy(used[i].begin(), used[i].end(), &rows(i, 0));
        return rows;
    }

    /// The standardised mean, or the commonest label.
    double filling(Index j) const {
        const List<double>& shares = data_.schema().summary(j).shares;
        return static_cast<double>(std::max_element(shares.begin(), shares.end()) - shares.begin());
    }

    /// A label's row and column are those of the identity, so that whitening leaves it alone.
    void factor_correlations(const RowMatrix<double>& rows) {
        const List<Index>& numbers = metric_.numbers();
        if (numbers.size() < 2 || rows.cols() > 64 || rows.rows() < 3 * numbers.size()) return;
        RowMatrix<double>& factor = parts.factor;
        factor.setIdentity(rows.cols(), rows.cols());
        for (const Index j : numbers) {
            for (const Index k : numbers) {
                if (k > j) break;
                double sum = 0;
                for (Index i = 0; i < rows.rows(); ++i) sum += rows(i, j) * rows(i, k);
                sum /= static_cast<double>(rows.rows());
                for (Index l = 0; l < k; ++l) sum -= factor(j, l) * factor(k, l);
                // An exact relation, as among the shares of a mixture, must leave some room to
                // search.
                factor(j, k) = k < j ? sum / factor(k, k) : std::sqrt(std::max(sum, 1e-5));
            }
        }
    }

    /// How far a new row would be from the centres is judged by leaving each row out of its own,
    /// which moves that m / (m − 1) times as far away. The radius is a quarter more than holds 95%
    /// of them: a higher quantile would follow outliers.
    double covering_radius(const RowMatrix<double>& rows, const RowClusters& clusters) const {
        List<Index> owners(rows.rows(), -1);
        for (Index k = 0; k < clusters.members.size(); ++k) {
            for (const Index i : clusters.members[k]) owners[i] = k;
        }
        List<double> distances;
        for (Index i = 0; i < rows.rows(); ++i) {
            double distance =
                std::sqrt(metric_.nearest(&rows(i, 0), clusters.centres, owners[i]).second);
            if (owners[i] >= 0) {
                const auto m = static_cast<double>(clusters.members[owners[i]].size());
                const double own = std::sqrt(metric_(&rows(i, 0), &clusters.centres(owners[i], 0)));
                distance = std::min(distance, own * m / std::max(m - 1, 1.0));
            }
            distances.push_back(distance);
        }
        std::sort(distances.begin(), distances.end());
        return std::max(1.25 * distances[distances.size() * 95 / 100], 1e-3);
    }

    /// The mean of a few scattered outliers is near none of them, and is left out.
    void keep_centres(const RowMatrix<double>& rows, const RowClusters& clusters) {
        const Index width = rows.cols();
        parts.centres.resize(clusters.centres.rows(), width);
        Index kept = 0;
        for (Index k = 0; k < clusters.centres.rows(); ++k) {
            const double* centre = &clusters.centres(k, 0);
            if (std::sqrt(metric_.nearest(centre, rows).second) > parts.radius) continue;
            for (Index j = 0; j < width; ++j) {
                double value = parts.factor.size() == 0 ? centre[j] : 0;
                for (Index l = 0; l < parts.factor.cols(); ++l)
                    value += parts.factor(j, l) * centre[l];
                parts.centres(kept, j) = static_cast<float>(value);
            }
            ++kept;
        }
        parts.centres.conservativeResize(kept, width);
    }

    void drop_unused_labels() {
        for (const Index j : metric_.labels()) {
            std::vector<std::string>& used = parts.columns[static_cast<std::size_t>(j)].levels;
            const std::vector<std::string> all = std::exchange(used, {});
            for (Index k = 0; k < parts.centres.rows(); ++k) {
                const std::string& label = all[static_cast<std::size_t>(parts.centres(k, j))];
                const auto code = std::find(used.begin(), used.end(), label) - used.begin();
                if (code == std::ssize(used)) used.push_back(label);
                parts.centres(k, j) = static_cast<float>(code);
            }
        }
    }

    const Dataset<>& data_;
    RowMetric metric_;
};

}  // namespace detail

OCKHAM_INLINE TrainingRegion::TrainingRegion(const Dataset<>& data)
    : TrainingRegion(detail::RegionCover(data.has_weights() ? data.drop_absent() : data).parts) {}

OCKHAM_INLINE TrainingRegion::TrainingRegion(Parts parts)
    : parts_(std::move(parts)), columns_(parts_.columns), whitened_(parts_.centres.cast<double>()) {
    const Index width = columns_.size();
    const RowMatrix<double>& factor = parts_.factor;
    detail::require(width > 0 && parts_.means.size() == width && parts_.scales.size() == width &&
                        whitened_.cols() == width && whitened_.rows() > 0 &&
                        factor.rows() == factor.cols() &&
                        (factor.rows() == 0 || factor.rows() == width),
                    "the parts of the region do not fit its ", width, " columns");
    detail::require(parts_.radius > 0 && std::isfinite(parts_.radius), "the region's radius is ",
                    parts_.radius, ", but must be finite and above 0");
    for (const Index j : parts_.whole) {
        detail::require(j >= 0 && j < width && !columns_.column(j).categorical(),
                        "the region has no numeric column ", j, " to hold whole numbers");
    }
    detail::RegionCover::whiten(factor, whitened_);
    for (Index j = 0; j < width; ++j) {
        const Column& column = columns_.column(j);
        bool valid = std::isfinite(parts_.means[j]) && std::isfinite(parts_.scales[j]) &&
                     parts_.scales[j] > 0;
        for (Index k = 0; k < whitened_.rows(); ++k) {
            valid = valid && std::isfinite(whitened_(k, j)) &&
                    detail::valid_cell(column, parts_.centres(k, j), Missing::refuse) &&
                    (!column.categorical() ||
                     parts_.centres(k, j) < static_cast<float>(column.level_count()));
        }
        detail::require(valid, "the region has an impossible value in column '", column.name, "'");
    }
}

OCKHAM_INLINE bool TrainingRegion::is_whole(std::string_view name) const {
    return std::ranges::any_of(parts_.whole,
                               [&](Index j) { return columns_.column(j).name == name; });
}

OCKHAM_INLINE Dataset<> TrainingRegion::centres() const {
    RowMatrix<double> rows(whitened_.rows(), whitened_.cols());
    for (Index k = 0; k < rows.rows(); ++k) {
        for (Index j = 0; j < rows.cols(); ++j)
            rows(k, j) = parts_.means[j] + parts_.scales[j] * parts_.centres(k, j);
    }
    return Dataset<>::without_target(std::move(rows), columns_);
}

OCKHAM_INLINE Eigen::VectorXd TrainingRegion::distances(const Dataset<>& rows) const {
    RowMatrix<double> points = detail::align<double>(columns_, rows, Missing::allow).view();
    for (Index i = 0; i < points.rows(); ++i) {
        for (Index j = 0; j < points.cols(); ++j) {
            const double missing = columns_.column(j).categorical() ? -1 : 0;
            points(i, j) = std::isnan(points(i, j))
                               ? missing
                               : (points(i, j) - parts_.means[j]) / parts_.scales[j];
        }
    }
    detail::RegionCover::whiten(parts_.factor, points);
    const detail::RowMetric metric(parts_.columns);
    Eigen::VectorXd result(points.rows());
    for (Index i = 0; i < points.rows(); ++i) {
        result[i] = std::sqrt(metric.nearest(&points(i, 0), whitened_).second) / parts_.radius;
    }
    return result;
}

}  // namespace ockham
