#pragma once

#include <ockham/prepare/one_hot.hpp>

namespace ockham::detail {

/// The summaries that the outputs of `encoding` have on the `rows` rows that it was fitted to.
template <Real T>
List<ColumnSummary> encoded_summaries(const OneHotModel<T>& encoding, Index rows) {
    const Schema& columns = encoding.schema();
    const auto count = static_cast<double>(rows);
    List<ColumnSummary> summaries;
    for (Index j = 0; j < columns.size(); ++j) {
        if (!columns.column(j).categorical()) {
            summaries.push_back(columns.summary(j));
            continue;
        }
        for (Index k = encoding.first_output(j); k < encoding.first_output(j + 1); ++k) {
            const double share = std::min(1.0, columns.summary(j).shares[encoding.level(k)]);
            const double variance = share * (1 - share) * count / std::max(count - 1, 1.0);
            summaries.push_back({share < 1 ? 0.0 : 1.0, 1, share, std::sqrt(variance)});
        }
    }
    return summaries;
}

}  // namespace ockham::detail
