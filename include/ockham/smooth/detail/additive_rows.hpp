#pragma once

// The training rows of an additive model, in double whatever the user's type.

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/core/parallel.hpp>
#include <ockham/core/random.hpp>

namespace ockham::detail::additive {

/// Numbers the sets of rows that may err alike: the groups, or stretches of 2√n rows in time, as in
/// the method of batch means. Given both, the fewer are the more cautious. Empty given neither.
inline List<Index> clusters_of(const List<Index>& groups, const List<double>& times) {
    if (times.empty()) return groups;
    const Index rows = times.size();
    const auto length = static_cast<Index>(2 * std::sqrt(static_cast<double>(rows)));
    List<Index> order = first_indices(rows), stretches(rows);
    sort_by(order, [&](Index i) { return times[i]; });
    Index stretch = 0;
    for (Index k = 0, start = 0; k < rows; ++k) {
        if (k - start >= length && times[order[k]] > times[order[k - 1]]) {
            start = k;
            ++stretch;
        }
        stretches[order[k]] = stretch;
    }
    if (groups.empty()) return stretches;
    List<int> seen(std::ranges::max(groups) + 1, 0);
    for (const Index group : groups) seen[group] = 1;
    return std::ranges::count(seen, 1) <= stretch ? groups : stretches;
}

struct AdditiveRows {
    template <Real T>
    explicit AdditiveRows(const Dataset<T>& data)
        : schema(data.schema()),
          centre(data.target_summary().mean),
          scale(std::fmax(data.target_summary().deviation, 0)),
          cells(data.rows(), data.cols()),
          target(data.rows()),
          weights(data.rows()),
          clusters(clusters_of(data.groups(), data.times())),
          dependent(!clusters.empty()) {
        List<Index> order = first_indices(size());
        if (dependent) {
            sort_by(order, [&](Index i) { return clusters[i]; });
            sort_by(clusters, std::identity{});
        } else {
            clusters = order;
        }
        double mean_weight = 0;
        for (Index i = 0; i < size(); ++i) mean_weight += data.weight(i) / count();
        for (Index i = 0; i < size(); ++i) {
            const T* row = data.features().data() + order[i] * data.cols();
            for (Index j = 0; j < data.cols(); ++j) cells(i, j) = row[j];
            target[i] = scale > 0 ? (data.target()[order[i]] - centre) / scale : 0;
            weights[i] = data.weight(order[i]) / mean_weight;
        }
    }

    Index size() const { return target.size(); }
    /// The number of rows, which is also their total weight.
    double count() const { return static_cast<double>(size()); }

    /// A numeric column's values in ascending order: all, or its extremes and a sample.
    List<double> sorted_values(Index column) const {
        constexpr Index most = 4096;
        const ColumnSummary& seen = schema.summary(column);
        List<double> values;
        if (size() > most) values = std::vector{seen.low, seen.high};
        const Index present = size() - seen.missing, step = divide_up(present, most);
        Random generator(0);
        for (Index i = 0, skip = 0; i < size(); ++i) {
            if (std::isnan(cells(i, column)) || skip-- > 0) continue;
            values.push_back(cells(i, column));
            skip = generator.below(2 * step - 1);  // uneven, lest it follow a cycle in the rows
        }
        std::sort(values.begin(), values.end());
        return values;
    }

    Schema schema;
    /// The user's target is centre + scale × `target`.
    double centre;
    double scale;
    Eigen::MatrixXd cells;
    List<double> target;
    /// Of mean 1.
    List<double> weights;
    /// Each row's cluster, ascending. An independent row is a cluster of its own.
    List<Index> clusters;
    bool dependent;
};

}  // namespace ockham::detail::additive
