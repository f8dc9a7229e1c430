#pragma once

// The rows at which exported C is measured, if none are given.

#include <ockham/core/random.hpp>
#include <ockham/core/schema.hpp>

namespace ockham::detail::c {

inline constexpr Index drawn_rows = 1000;

/// Rows from within the training ranges, with some missing values where training had them, and some
/// labels that it did not have.
template <Real T>
RowMatrix<T> draw_rows(const Schema& schema, Index count = drawn_rows) {
    Random generator(0);
    RowMatrix<T> rows(count, schema.size());
    for (Index j = 0; j < schema.size(); ++j) {
        const ColumnSummary& seen = schema.summary(j);
        for (Index i = 0; i < rows.rows(); ++i) {
            double value = std::lerp(seen.low, seen.high, generator.uniform());
            if (std::isnan(value)) value = 0;
            if (schema.column(j).categorical())
                value =
                    static_cast<double>(generator.below(seen.shares.size() + (i % 4 == 3 ? 1 : 0)));
            if (seen.missing > 0 && i % 4 == 2 && generator.chance(0.5)) value = not_a_number;
            rows(i, j) = static_cast<T>(value);
        }
    }
    return rows;
}

}  // namespace ockham::detail::c
