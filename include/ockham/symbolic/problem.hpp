#pragma once

#include <ockham/symbolic/sample.hpp>
#include <ockham/symbolic/simplify.hpp>

namespace ockham::detail::gp {

/// What a search is given. Its errors are mean squared errors over `unit`², so near 1 - R².
struct Problem {
    /// The most rows that formulas are compared on before the end.
    static constexpr Index judged_rows = 4096;

    /// `data` is numeric. Formulas must have no pole in the ranges of `columns`.
    template <Real T>
    Problem(const Dataset<T>& data, const Schema& columns, Language words, Random generator)
        : language(std::move(words)),
          unit(unit_of(data.target_summary())),
          mean(data.target_summary().mean),
          rows(sample_of(data, draw_rows(data.rows(), judged_rows, generator), unit)) {
        for (Index j = 0; j < columns.size(); ++j) {
            language.box.push_back({columns.summary(j).low, columns.summary(j).high});
            if (data.schema().summary(j).deviation > 0) variables.push_back(j);
        }
        // Double targets come from longer arithmetic than a float's one rounding.
        const double rounding =
            (std::same_as<T, float> ? 4 : 256) * std::numeric_limits<T>::epsilon();
        floor = rounding * rounding * (1 + (mean / unit) * (mean / unit));
    }

    static double unit_of(const ColumnSummary& target) {
        return target.deviation > 0 ? target.deviation
               : target.mean != 0   ? std::abs(target.mean)
                                    : 1;
    }

    Language language;
    double unit;
    double mean;
    Sample<double> rows;
    /// The columns that are not constant.
    List<Index> variables;
    /// The error of an exact formula, from rounding alone.
    double floor = 0;
    Index max_size = most_nodes;
    Index max_depth = most_nodes;
};

}  // namespace ockham::detail::gp
