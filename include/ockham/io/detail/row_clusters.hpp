#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/random.hpp>

namespace ockham::detail {

/// Squared distances between standardised rows. Another label is two standard deviations away, as
/// the other value of a balanced column of two values is.
class RowMetric {
public:
    explicit RowMetric(const std::vector<Column>& columns) {
        for (Index j = 0; const Column& column : columns)
            (column.categorical() ? labels_ : numbers_).push_back(j++);
    }

    const List<Index>& numbers() const { return numbers_; }
    const List<Index>& labels() const { return labels_; }

    double operator()(const double* a, const double* b) const {
        double sum = 0;
        for (const Index j : numbers_) sum += (a[j] - b[j]) * (a[j] - b[j]);
        for (const Index j : labels_) sum += a[j] == b[j] ? 0 : 4;
        return sum;
    }

    /// The nearest of `centres` but `skipped`, and the squared distance to it.
    std::pair<Index, double> nearest(const double* row, const RowMatrix<double>& centres,
                                     Index skipped = -1) const {
        std::pair<Index, double> best = {0, infinity};
        for (Index k = 0; k < centres.rows(); ++k) {
            const double square = (*this)(row, centres.data() + k * centres.cols());
            if (square < best.second && k != skipped) best = {k, square};
        }
        return best;
    }

private:
    List<Index> numbers_, labels_;
};

/// k-means, in which a centre has the commonest label of its rows.
class RowClusters {
public:
    static constexpr Index fewest_members = 3;

    RowClusters(const RowMatrix<double>& rows, const RowMetric& metric, Index count) {
        seed(rows, metric, count);
        for (int round = 0; round < 3; ++round) {
            members.assign(static_cast<std::size_t>(centres.rows()), {});
            for (Index i = 0; i < rows.rows(); ++i)
                members[metric.nearest(&rows(i, 0), centres).first].push_back(i);
            // With at most a third as many centres as rows, some cluster is large enough.
            std::erase_if(members, [&](const List<Index>& own) {
                return own.size() < std::min(fewest_members, rows.rows());
            });
            centres.setZero(members.size(), rows.cols());
            for (Index k = 0; k < members.size(); ++k) average(rows, metric, k);
        }
    }

    RowMatrix<double> centres;
    /// The rows that each centre is the mean of. A row in too small a cluster is in none.
    List<List<Index>> members;

private:
    /// Each next centre is a row, drawn in proportion to its squared distance from those so far
    /// (Arthur and Vassilvitskii, 2007).
    void seed(const RowMatrix<double>& rows, const RowMetric& metric, Index count) {
        Random generator(0);
        centres.resize(count, rows.cols());
        List<double> squares(rows.rows(), infinity);
        for (Index k = 0, chosen = 0; k < count; ++k) {
            std::copy_n(&rows(chosen, 0), rows.cols(), &centres(k, 0));
            double total = 0;
            for (Index i = 0; i < rows.rows(); ++i)
                total += squares[i] = std::min(squares[i], metric(&rows(i, 0), &centres(k, 0)));
            double left = total * generator.uniform();
            for (chosen = 0; chosen + 1 < rows.rows() && left >= squares[chosen]; ++chosen)
                left -= squares[chosen];
        }
    }

    void average(const RowMatrix<double>& rows, const RowMetric& metric, Index k) {
        const List<Index>& own = members[k];
        for (const Index i : own) {
            for (const Index j : metric.numbers())
                centres(k, j) += rows(i, j) / static_cast<double>(own.size());
        }
        for (const Index j : metric.labels()) {
            std::map<double, Index> counts;
            for (Index most = 0; const Index i : own) {
                if (++counts[rows(i, j)] <= most) continue;
                ++most;
                centres(k, j) = rows(i, j);
            }
        }
    }
};

}  // namespace ockham::detail
