#pragma once

#include <ockham/core/dataset.hpp>

namespace ockham::detail {

/// The table that a problem's rows are all of, or one chunk of.
struct SgdPopulation {
    List<ColumnSummary> columns = {};
    ColumnSummary target = {};
    double rows = 0;
    double mean_weight = 1;
    /// The mean standardised loss of the latest pass, which scales the steps under absolute loss.
    double last_cost = 1;

    template <Real T>
    static SgdPopulation of(const Dataset<T>& data) {
        return {data.schema().summaries(), data.target_summary(), static_cast<double>(data.rows()),
                data.has_weights() ? data.weights().template cast<double>().mean() : 1};
    }
};

}  // namespace ockham::detail
