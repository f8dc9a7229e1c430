#pragma once

#include <ockham/compare/detail/column_kinds.hpp>
#include <ockham/compare/grouping.hpp>
#include <ockham/compare/structure.hpp>
#include <ockham/core/detail/equal_rows.hpp>
#include <ockham/validate/detail/sampling.hpp>

#include <unordered_map>

namespace ockham {

namespace detail {

/// The rows that are equal in both `a` and `b`; nothing once there are over `most` kinds.
inline std::optional<EqualRows> crossed(const EqualRows& a, const EqualRows& b, Index most) {
    std::unordered_map<Index, Index> numbers;
    EqualRows both;
    for (Index i = 0; i < a.numbers.size(); ++i) {
        const Index pair = a.numbers[i] * b.count + b.numbers[i];
        both.numbers.push_back(numbers.try_emplace(pair, std::ssize(numbers)).first->second);
        if (std::ssize(numbers) > most) return std::nullopt;
    }
    both.count = std::ssize(numbers);
    return both;
}

/// The chance that two different rows are equal.
inline double chance_of_tie(const EqualRows& rows) {
    List<double> sizes(rows.count, 0.0);
    double pairs = 0;
    for (const Index number : rows.numbers) pairs += sizes[number]++;
    const auto count = static_cast<double>(rows.numbers.size());
    return 2 * pairs / (count * (count - 1));
}

/// A column that is nearly constant would seem to follow any other.
inline bool varies_enough(const EqualRows& column) { return chance_of_tie(column) <= 0.68; }

/// Whether rows that agree in `coarse` mostly agree in `column` too, beyond chance: Cohen's kappa
/// is above a half. `finer` is the two crossed.
inline bool goes_with(const EqualRows& column, const EqualRows& coarse, const EqualRows& finer) {
    return chance_of_tie(finer) / chance_of_tie(coarse) > (1 + chance_of_tie(column)) / 2;
}

/// Whether the sets are of like size. A measurement that is often 0 makes one large set and many
/// of single rows, and names no things.
inline bool evenly_filled(const EqualRows& sets) {
    return chance_of_tie(sets) * static_cast<double>(sets.count) <= 2;
}

/// Whether two columns measure one thing twice, which is no sign of groups.
template <Real T>
bool nearly_collinear(const Dataset<T>& data, Index a, Index b) {
    if (data.schema().column(a).categorical() || data.schema().column(b).categorical())
        return false;
    const auto z = [&](Index j) -> Eigen::ArrayXd {
        const ColumnSummary& seen = data.schema().summary(j);
        return (data.features().col(j).array().template cast<double>() - seen.mean) /
               seen.deviation;
    };
    return std::abs((z(a) * z(b)).sum()) > 0.995 * static_cast<double>(data.rows() - 1);
}

/// The columns that go with `seed`: together they add at most half to its number of values, which
/// one independent column would at least double. The count is 0 if they show too little.
template <Real T>
RepeatedCombinations combinations_around(Index seed, const List<EqualRows>& columns,
                                         const Dataset<T>& data) {
    const Schema& schema = data.schema();
    const std::string& name = schema.column(seed).name;
    RepeatedCombinations found{{name}, {name}};
    EqualRows joint = columns[seed];
    double if_independent = 1;
    for (Index j = 0; j < columns.size(); ++j) {
        if (j == seed || columns[j].count == 0) continue;
        std::optional<EqualRows> finer = crossed(joint, columns[j], 3 * columns[seed].count / 2);
        if (!finer || !goes_with(columns[j], joint, *finer)) continue;
        found.columns.push_back(schema.column(j).name);
        if (finer->count > joint.count) found.key.push_back(schema.column(j).name);
        if (!nearly_collinear(data, seed, j))
            if_independent *= static_cast<double>(columns[j].count);
        joint = *std::move(finer);
    }
    // A month gives the season, but that is too little to call the months groups.
    const double enough = std::clamp(static_cast<double>(columns[seed].count), 12.0, 25.0);
    if ((if_independent >= enough && evenly_filled(joint)) || named_like_identifier(name))
        found.count = joint.count;
    return found;
}

}  // namespace detail

template <Real T>
std::optional<RepeatedCombinations> repeated_combinations(const Dataset<T>& data) {
    // Sampling would pull a thing's rows apart, where the first rows usually keep them together.
    const Dataset<T> head =
        data.select_rows(detail::first_indices(std::min<Index>(data.rows(), 20'000)));
    if (head.rows() < 2) return std::nullopt;
    detail::List<detail::EqualRows> columns(head.cols());
    parallel_for(head.cols(), [&](Index j) {
        detail::EqualRows column = detail::equal_rows(head.select_columns({j}), false);
        if (detail::varies_enough(column)) columns[j] = std::move(column);
    });
    RepeatedCombinations best;
    for (Index j = 0, seeds = 0; j < columns.size() && seeds < 50; ++j) {
        if (columns[j].count < 5 || 2 * columns[j].count > head.rows()) continue;
        ++seeds;
        RepeatedCombinations found = detail::combinations_around(j, columns, head);
        if (found.count == 0 || 2 * found.count > head.rows()) continue;
        if (std::pair(found.columns.size(), best.key.size()) >
            std::pair(best.columns.size(), found.key.size())) {
            best = std::move(found);
        }
    }
    if (best.count == 0) return std::nullopt;
    best.count = detail::equal_rows(data.select_columns(best.key), false).count;
    return best;
}

template <Real T>
std::optional<std::string> likely_time_column(const Dataset<T>& data) {
    for (Index j = 0; j < data.cols(); ++j) {
        const Column& column = data.schema().column(j);
        const ColumnSummary& summary = data.schema().summary(j);
        if (column.categorical() || summary.missing > 0 || summary.low == summary.high) continue;
        if (detail::named_like_time(column.name) && detail::is_sorted_by(data, j))
            return column.name;
    }
    return std::nullopt;
}

}  // namespace ockham
