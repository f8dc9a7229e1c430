#pragma once

// The covariance of the parameters is σ² (JᵀWJ)⁻¹, as in R's `nls`. With √W J = QR, that is FFᵀ for
// F = σ R⁻¹.

#include <ockham/symbolic/curve_statistics.hpp>
#include <ockham/symbolic/detail/decimal_residuals.hpp>
#include <ockham/symbolic/detail/jacobian.hpp>
#include <ockham/symbolic/formula.hpp>

namespace ockham::detail::symbolic::curve {

/// The sets of parameters whose columns of J are linearly dependent. Each dependent column is put
/// with the earlier ones that make it up, and sets that overlap are joined.
inline std::vector<std::vector<Index>> confounded_sets(const ThinQr& qr, const List<Index>& names) {
    List<Index> set_of = first_indices(qr.size());
    for (Index j = 0; j < qr.size(); ++j) {
        if (qr.independent(j)) continue;
        const Vector shares = qr.back_substitute(qr.r().col(j).head(j));
        for (Index k = 0; k < j; ++k) {
            const double part = std::abs(shares[k]) * length_of(qr.r().col(k));
            if (part > 1e-6 * length_of(qr.r().col(j)))
                std::replace(set_of.data(), set_of.data() + set_of.size(), Index{set_of[k]}, j);
        }
    }
    std::vector<std::vector<Index>> sets;
    for (Index j = 0; j < qr.size(); ++j) {
        if (qr.independent(j) || set_of[j] != j) continue;
        sets.emplace_back();
        for (Index k = 0; k <= j; ++k) {
            if (set_of[k] == j) sets.back().push_back(names[k]);
        }
    }
    return sets;
}

/// The names, values and statuses, which are all that a fit that has not converged can give.
inline CurveStatistics bare_statistics(const Curve& curve, const List<std::string>& names,
                                       const Vector& values) {
    using enum ParameterStatus;
    CurveStatistics result;
    for (Index k = 0; k < curve.size(); ++k) {
        const bool held = curve.low()[k] == curve.high()[k];
        result.parameters.push_back({names[k], values[k], held ? 0 : not_a_number});
        result.status.push_back(held ? fixed : curve.inside(k, values[k]) ? fitted : at_bound);
    }
    for (const Node& node : curve.shape()) {
        if (node.fitted && curve.low()[node.index] < curve.high()[node.index])
            result.parameter_of_number.push_back(node.index);
    }
    return result;
}

/// Adds what follows from the Jacobian at a minimum. `result` has its `error_bars` set.
inline void add_covariance(const Curve& curve, const Observations& rows, const Vector& values,
                           CurveStatistics& result) {
    List<Index> free;
    for (Index k = 0; k < curve.size(); ++k) {
        if (curve.inside(k, values[k])) free.push_back(k);
    }
    const Expression tree = curve.at(values, free);
    Jacobian jacobian(curve.customs());
    jacobian.evaluate(tree, *rows.x, curve.size());
    ThinQr qr(rows.size(), free.size());
    result.degrees_of_freedom = rows.size();
    for (Index j = 0; j < free.size(); ++j) {
        qr.append(jacobian.by(free[j]).cwiseProduct(rows.root_weight));
        result.degrees_of_freedom -= qr.independent(j) ? 1 : 0;
    }

    Vector residuals = (rows.y - jacobian.values()).cwiseProduct(rows.root_weight);
    if (residuals.norm() < 1e5 * rows.rounding() && rows.size() * tree.size() < 20'000) {
        // Rounding the parameters to doubles moves the residuals within the span of J, so that part
        // is projected out.
        const Vector finer = decimal_residuals(tree, rows, curve.customs());
        if (finer.allFinite()) residuals = finer - product(qr.q(), qr.project(finer));
    }
    const double length = length_of(residuals) * rows.unit;
    result.sum_of_squares = length * length;

    result.confounded = confounded_sets(qr, free);
    for (const std::vector<Index>& set : result.confounded) {
        for (const Index k : set) result.status.data()[k] = ParameterStatus::undetermined;
    }
    if (result.degrees_of_freedom == 0 && !result.error_bars) return;
    result.deviation =
        result.error_bars ? 1 : length / std::sqrt(static_cast<double>(result.degrees_of_freedom));
    result.covariance_root.setZero(curve.size(), free.size());
    for (Index j = 0; j < free.size(); ++j) {
        const Vector column = qr.inverse_column(j, result.deviation / rows.unit);
        for (Index k = 0; k <= j; ++k) result.covariance_root(free[k], j) = column[k];
    }
    for (const Index k : free) {
        if (result.status.data()[k] != ParameterStatus::fitted) continue;
        result.parameters.data()[k].standard_error =
            length_of(result.covariance_root.row(k).transpose());
    }
}

/// √mean(1/weight): the deviation of a typical row, where that at weight 1 is 1.
template <Real T>
double typical_spread(const Dataset<T>& data) {
    if (!data.has_weights()) return 1;
    double sum = 0;
    for (Index i = 0; i < data.rows(); ++i) sum += 1 / static_cast<double>(data.weight(i));
    return std::sqrt(sum / static_cast<double>(data.rows()));
}

/// The statistics of a formula whose fitted numbers, named c1, c2, ... in postfix order, are at a
/// minimum on `terms`, which has a column for each of its variables.
template <Real T>
CurveStatistics statistics_of(const Formula& formula, const Dataset<T>& terms, ErrorScale scale,
                              bool error_bars = false) {
    Expression shape = formula.nodes();
    Observations rows = observations_of(terms, renumber_variables(shape));
    const Customs& customs = formula.vocabulary().functions();
    List<std::string> names;
    Vector values(formula.parameter_count());
    for (Node& node : shape) {
        if (!node.fitted) continue;
        node.index = static_cast<std::int32_t>(names.size());
        values[node.index] = node.value;
        names.push_back(std::string("c").append(std::to_string(node.index + 1)));
    }
    if (scale == ErrorScale::relative) {
        Jacobian jacobian(customs);
        jacobian.evaluate(shape, *rows.x, values.size());
        rows = rows.relative_to(jacobian.values());
    }
    const Curve curve = Curve::unbounded(shape, customs, values.size());
    CurveStatistics result = bare_statistics(curve, names, values);
    result.error_bars = error_bars;
    add_covariance(curve, rows, values, result);
    result.typical_deviation = result.deviation * typical_spread(terms);
    return result;
}

}  // namespace ockham::detail::symbolic::curve
