#pragma once

#include <ockham/smooth/additive_model.hpp>

namespace ockham::detail::additive {

inline bool each_finite(const std::vector<double>& values) {
    return all_finite(values.data(), std::ssize(values));
}

inline void require_valid(const TermAxis& axis, const Schema& schema) {
    require(axis.column >= 0 && axis.column < schema.size(), "a term reads column ", axis.column,
            ", but there are ", schema.size());
    const Column& column = schema.column(axis.column);
    const std::vector<double>& knots = axis.knots;
    require(axis.levels == column.level_count() && knots.empty() == column.categorical(),
            "a term must have the labels of ", shown(column.name), ", or knots if it has none");
    require(each_finite(knots) &&
                std::adjacent_find(knots.begin(), knots.end(), std::greater_equal{}) == knots.end(),
            "the knots of ", shown(column.name), " must be finite and ascending");
    require(knots.empty() || std::isfinite(knots.back() - knots.front()), "the range of ",
            shown(column.name), " is beyond 1e308: give that column in other units");
}

OCKHAM_INLINE void require_valid(const AdditiveParts& parts, const Schema& schema) {
    require(std::isfinite(parts.intercept), "an additive model's intercept must be finite");
    for (const AdditiveTerm& term : parts.terms) {
        require(term.axes.size() == 1 || term.is_pair(), "a term has ", term.axes.size(),
                " axes, but must have 1 or 2");
        double size = 1;
        for (const TermAxis& axis : term.axes) {
            require_valid(axis, schema);
            size *= static_cast<double>(axis.size());
        }
        const std::string name = shown(name_of(term, schema));
        require(static_cast<double>(term.coefficients.size()) == size &&
                    term.errors.size() == term.coefficients.size(),
                "the term ", name, " must have ", size, " coefficients, and as many errors");
        require(each_finite(term.coefficients) && each_finite(term.errors) &&
                    all_finite(term.outer_slopes.data(), 2),
                "the numbers of the term ", name, " must be finite");
        require((term.axes[0].is_spline() && !term.is_pair()) ||
                    term.outer_slopes == std::array<double, 2>{},
                "the term ", name, " is no curve, so its outer slopes must be 0");
    }
}

OCKHAM_INLINE std::string name_of(const AdditiveTerm& term, const Schema& schema) {
    std::string name = schema.column(term.axes[0].column).name;
    if (term.is_pair()) name.append(" × ").append(schema.column(term.axes[1].column).name);
    return name;
}

}  // namespace ockham::detail::additive
