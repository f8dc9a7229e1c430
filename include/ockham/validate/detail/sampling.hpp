#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/folds.hpp>
#include <ockham/core/random.hpp>

#include <optional>

namespace ockham::detail {

/// At most `count` of `rows`, in their order, with every such choice as likely (Knuth's
/// algorithm S).
inline List<Index> sample_of(std::span<const Index> rows, std::optional<Index> count,
                             Random generator) {
    List<Index> kept;
    Index left = std::ssize(rows);
    const Index wanted = count.value_or(left);
    for (const Index row : rows) {
        if (generator.below(left--) < wanted - kept.size()) kept.push_back(row);
    }
    return kept;
}

template <Real T>
Dataset<T> sample_rows(const Dataset<T>& data, std::optional<Index> count, std::uint64_t seed) {
    if (!count || *count >= data.rows()) return data;
    return data.select_rows(sample_of(first_indices(data.rows()), count, Random(seed)));
}

/// Folds that test about `most` rows between them, each a sample of what it tested. They are only
/// for scoring: their training rows would include the rest of a tested group.
inline Folds thinned(const Folds& folds, double most, std::uint64_t seed) {
    const double share = most / static_cast<double>(folds.predictions());
    if (share >= 1) return folds;
    List<Index> labels(folds.rows(), Folds::untested);
    for (Index fold = 0; fold < folds.size(); ++fold) {
        const auto size = static_cast<double>(folds.test(fold).size());
        const Index count = std::max<Index>(1, std::llround(share * size));
        const Random generator(seed, static_cast<std::uint64_t>(fold));
        for (const Index row : sample_of(folds.test(fold), count, generator)) labels[row] = fold;
    }
    Folds fewer;
    fewer.add_repeat(labels);
    return fewer;
}

}  // namespace ockham::detail
