#pragma once

#include <ockham/symbolic/detail/target_transform.hpp>

namespace ockham::detail::symbolic {

/// Groups of variables that can be searched apart, because the target is a sum, or a product, of
/// one function of each group (Udrescu and Tegmark, 2020). The test needs no more than the rows:
/// fit a quadratic in the transform, and join two variables if the term of their product is
/// significant. A variable that only enters by the transform's own power law is in no group.
inline List<List<Index>> separate(const TargetTransform& transform, const List<Index>& variables) {
    const Index count = variables.size();
    if (transform.sample().rows() < 2 * (count + 1) * (count + 2)) return {};

    List<Expression> centred;
    List<bool> relevant(count, false);
    Expression forest = literal(1);
    for (const Index j : variables) {
        const bool by_logarithm = contains(transform.power_law_variables(), j);
        Expression value = variable(j);
        if (by_logarithm) value = call(Operation::log, call(Operation::abs, value));
        centred.push_back(value - literal(transform.sample().value_of(value, 0, {})));
        forest.append(centred.back());
    }
    for (Index a = 0; a < count; ++a) {
        for (Index b = 0; b <= a; ++b) forest.append(centred[a] * centred[b]);
    }
    const Fit fit =
        Fitter<float>(transform.primitives().customs)(forest, transform.sample(), Form::terms, {});
    if (!std::isfinite(fit.error)) return {};
    const Eigen::VectorXd spread = factor<float>(fit.gram).inverse_diagonal();
    const double variance =
        std::max(fit.error, 1e-10) / static_cast<double>(transform.sample().rows());
    const auto significant = [&](Index k) {
        constexpr double standard_errors = 4.5;
        return std::abs(fit.coefficients[k]) > standard_errors * std::sqrt(variance * spread[k]);
    };

    List<Index> group = first_indices(count);
    for (Index a = 0, term = count + 1; a < count; ++a) {
        const bool free = contains(transform.power_law_variables(), variables[a]);
        if (!free && significant(1 + a)) relevant[a] = true;
        for (Index b = 0; b <= a; ++b) {
            if (!significant(term++)) continue;
            relevant[a] = relevant[b] = true;
            std::replace(group.data(), group.data() + count, Index{group[a]}, Index{group[b]});
        }
    }
    List<List<Index>> groups(count);
    for (Index a = 0; a < count; ++a) {
        if (relevant[a]) groups[group[a]].push_back(variables[a]);
    }
    std::erase(groups, List<Index>());
    return groups;
}

}  // namespace ockham::detail::symbolic
