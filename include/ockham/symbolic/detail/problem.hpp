#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/detail/description_length.hpp>
#include <ockham/symbolic/detail/dimensions.hpp>
#include <ockham/symbolic/detail/sample.hpp>
#include <ockham/symbolic/detail/simplify.hpp>
#include <ockham/symbolic/detail/singularities.hpp>

namespace ockham::detail::symbolic {

/// The rows, operations and limits of a search. Its errors are mean squared errors over `unit`², so
/// about 1 − R², or on the relative scale the mean of (residual / target)².
struct Problem {
    /// The most rows that formulas are compared on before the end.
    static constexpr Index sample_rows = 4096;
    static constexpr Index most_leading = 12;

    /// `data` is numeric. Poles are looked for in the ranges of `columns`.
    template <Real T>
    Problem(const Dataset<T>& data, const Schema& columns, PrimitiveSet allowed, Random generator,
            ErrorScale noise = ErrorScale::absolute)
        : primitives(std::move(allowed)),
          scale(noise),
          unit(unit_of(data.target_summary())),
          mean(data.target_summary().mean),
          rows(sample_of(data, draw_rows(data.rows(), sample_rows, generator), unit, scale)),
          independent_rows(data.rows()) {
        primitives.box = box_of(columns);
        for (Index j = 0; j < columns.size(); ++j) {
            if (data.schema().summary(j).deviation > 0) variables.push_back(j);
        }
        // A target in double was probably computed in many steps, and one in float rounded once.
        const double rounding =
            (std::same_as<T, float> ? 4 : 256) * std::numeric_limits<T>::epsilon();
        floor = rounding * rounding * (1 + (mean / unit) * (mean / unit));
        if (variables.size() > most_leading) rank_variables(data.schema());
        if (scale == ErrorScale::absolute) return;
        // A row in which large terms nearly cancel loses many of its own digits.
        floor = 256 * rounding * rounding;
        const double heaviest = min_by(rows.root_weight(), std::negate{});
        double total = 0, sum = 0;
        for (Index i = 0; i < rows.rows(); ++i) {
            const double weight = std::pow(rows.root_weight()[i] / heaviest, 2);
            total += weight;
            sum += weight * rows.target()[i];
        }
        mean = sum / total;
    }

    static double unit_of(const ColumnSummary& target) {
        return target.deviation > 0 ? target.deviation
               : target.mean != 0   ? std::abs(target.mean)
                                    : 1;
    }

    bool has_few_rows() const { return rows.rows() <= 256; }

    /// The variables that get a free exponent and a test for separability, which are costly.
    List<Index> leading_variables() const {
        return {variables.begin(), variables.begin() + std::min(variables.size(), most_leading)};
    }

    Eigen::Map<const Eigen::VectorXd> target() const { return {rows.target().data(), rows.rows()}; }

    Eigen::VectorXd predictions(Nodes formula) const {
        Eigen::VectorXd values(rows.rows());
        for (Index i = 0; i < rows.rows(); ++i)
            values[i] = rows.value_of(formula, i, primitives.customs);
        return values;
    }

    bool has_pole(Nodes formula) const {
        return symbolic::has_pole(formula, primitives.box, primitives.customs);
    }

    /// Whether `formula` has a pole that could be fitting single rows. On a small table, a pole
    /// that all rows keep well clear of is harmless. On a long one it is suspect too, since a
    /// formula without any pole can then be found that is as accurate.
    bool has_suspect_pole(const Expression& formula) const {
        return has_pole(formula) && !(has_few_rows() && poles_are_beside_rows(formula));
    }

    /// Whether `formula` has so many numbers that it could pass through the rows whatever they
    /// were.
    bool could_interpolate(Nodes formula) const {
        return 2 * count_of(Operation::number, formula) > independent_rows + 1;
    }

    /// The nats that it takes to write down a formula that has this error.
    double cost_of(const Expression& formula, double error) const {
        constexpr double new_constant_of_nature = 3, pole_beside_rows = 2;
        const auto with_units = dimensions ? dimensions->made_sound(formula).units.size() : 0;
        error = std::max(error, floor);
        // Rounded targets can be interpolated with round numbers, which are cheap to describe. So a
        // formula with that many numbers gets no credit for an error below that of the rounding.
        const double earned =
            could_interpolate(formula) ? std::max(error, rounding_error()) : error;
        return cost_of_shape(formula, variables.size()) +
               cost_of_numbers(formula, earned, independent_rows) + cost_of_exponents(formula) +
               cost_of_waves(formula, primitives.box, primitives.customs) +
               new_constant_of_nature * static_cast<double>(with_units) +
               (has_few_rows() && has_pole(formula) ? pole_beside_rows : 0) +
               static_cast<double>(independent_rows) / 2 * std::log(earned / error);
    }

    PrimitiveSet primitives;
    ErrorScale scale;
    double unit;
    /// The constant with the lowest error.
    double mean;
    Sample<double> rows;
    /// Those of the whole table, of which `rows` may be only a sample.
    Index independent_rows;
    /// The error at which χ² is the number of rows, if they have error bars.
    double expected_error = 0;
    /// If there are any, every formula must be sound in them.
    std::optional<Dimensions> dimensions;
    /// The columns that are not constant; if there are many, the most promising first.
    List<Index> variables;
    /// The error of an exact formula, from rounding alone.
    double floor = 0;
    Index max_size = most_nodes;
    Index max_depth = most_nodes;

private:
    /// The error from rounding the target to its last decimal place, δ²/12; 0 if it has many.
    double rounding_error() const {
        constexpr int most_digits = 10;
        const double first =
            std::floor(std::log10(std::max(target().maxCoeff(), -target().minCoeff())));
        for (int digits = 0; digits < most_digits; ++digits) {
            const double step = std::pow(10, first - digits);
            const auto is_multiple = [&](double y) {
                return std::abs(y / step - std::round(y / step)) < 1e-4;
            };
            if (!all_of(rows.target(), is_multiple)) continue;
            double error = 0;
            for (const double root : rows.root_weight()) error += std::pow(step * root, 2) / 12;
            return error;
        }
        return 0;
    }

    /// Whether each part that could be 0 relates several columns, as a − b does, and keeps well to
    /// one side of 0 on the rows.
    bool poles_are_beside_rows(const Expression& formula) const {
        List<Expression> parts;
        for (const Node& root : formula)
            add_vanishing_factors(singular_part(formula.at(&root - formula.data())), parts);
        std::erase_if(parts, [&](const Expression& part) {
            return !range_of(part, primitives.box, primitives.customs).holds(0);
        });
        return !parts.empty() && all_of(parts, [&](Expression part) {
            Eigen::VectorXd values = predictions(part);
            if (!values.allFinite() || renumber_variables(part).size() < 2) return false;
            values *= std::copysign(1, values[0]);
            sort_ascending(values);
            return values[0] > values[values.size() / 2] / 20;
        });
    }

    /// Orders the variables by cov(y, z)² + cov(y, z²)², where z is the standardised column, and y
    /// the target or, on the relative scale, its logarithm.
    void rank_variables(const Schema& columns) {
        List<double> relevance(rows.cols(), 0.0);
        double level = 0;
        for (Index i = 0; i < rows.rows(); ++i) level += std::log(std::abs(rows.target()[i]));
        level /= static_cast<double>(rows.rows());
        for (const Index j : variables) {
            double line = 0, curve = 0, curve_size = 0;
            for (Index i = 0; i < rows.rows(); ++i) {
                const double z =
                    (rows.at(i, j) - columns.summary(j).mean) / columns.summary(j).deviation;
                const double value = rows.target()[i];
                const bool relative = scale == ErrorScale::relative;
                const double root = rows.root_weight()[i] * (relative ? std::abs(value) : unit);
                const double y =
                    root * (relative ? std::log(std::abs(value)) - level : (value - mean) / unit);
                const double bent = root * (z * z - 1);
                line += y * root * z;
                curve += y * bent;
                curve_size += bent * bent;
            }
            relevance[j] = line * line + curve * curve / std::max(curve_size, 1.0);
        }
        sort_by(variables, [&](Index j) { return -relevance[j]; });
    }
};

}  // namespace ockham::detail::symbolic
