#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/symbolic/sample.hpp>
#include <ockham/symbolic/simplify.hpp>

namespace ockham::detail::gp {

/// What a search is given. Its errors are mean squared errors over `unit`², so near 1 - R².
struct Problem {
    /// The most rows that formulas are compared on before the end.
    static constexpr Index judged_rows = 4096;
    static constexpr Index most_favoured = 12;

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
        if (variables.size() > most_favoured) rank_variables(data.schema());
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

    /// The variables that get the costly attention: free exponents, and tests for separability.
    List<Index> favoured() const {
        return {variables.begin(), variables.begin() + std::min(variables.size(), most_favoured)};
    }

    Language language;
    double unit;
    double mean;
    Sample<double> rows;
    /// The columns that are not constant; if there are many, the most promising first.
    List<Index> variables;
    /// The error of an exact formula, from rounding alone.
    double floor = 0;
    Index max_size = most_nodes;
    Index max_depth = most_nodes;

private:
    /// By the target's covariance with the standardised column z, and with z².
    void rank_variables(const Schema& columns) {
        List<double> promise(rows.cols(), 0.0);
        for (const Index j : variables) {
            double line = 0, curve = 0, curve_size = 0;
            for (Index i = 0; i < rows.rows(); ++i) {
                const double z =
                    (rows.at(i, j) - columns.summary(j).mean) / columns.summary(j).deviation;
                const double root = rows.root_weight()[i], y = root * (rows.target()[i] - mean);
                const double bent = root * unit * (z * z - 1);
                line += y * root * unit * z;
                curve += y * bent;
                curve_size += bent * bent;
            }
            promise[j] = line * line + curve * curve / std::max(curve_size, 1.0);
        }
        sort_stably(variables, std::greater{}, [&](Index j) { return promise[j]; });
    }
};

}  // namespace ockham::detail::gp
