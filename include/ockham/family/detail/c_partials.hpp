#pragma once

// The partial derivatives that a C expression holds.

#include <functional>
#include <ockham/family/c_expression.hpp>

namespace ockham::detail::c {

/// Whether the text is what `literal` writes.
inline bool is_literal(const c99::Expr& value) {
    const std::string_view text =
        std::string_view(value.text).substr(value.text.starts_with('-') ? 1 : 0);
    return !text.empty() && text.find(' ') == text.npos &&
           (is_digit(text[0]) || text.ends_with("NAN") || text.ends_with("INFINITY"));
}

inline bool is_one(const c99::Expr& value) { return value.text == "1.0" || value.text == "1.0f"; }

inline bool has_derivatives(const c99::Expr& value) { return value.partials || is_literal(value); }

/// Whether it has a derivative that is not 0.
inline bool varies(const c99::Expr& value) { return value.partials && !value.partials->empty(); }

/// Without its derivatives, so that arithmetic on it does not work out second ones.
inline c99::Expr bare(const c99::Expr& value) {
    return {value.text, value.values, value.single, value.binding};
}

inline c99::Expr holding(c99::Expr value, List<c99::Partial> partials) {
    value.partials = std::make_shared<const List<c99::Partial>>(std::move(partials));
    return value;
}

/// The entry of `partials` for the named value `by`, or null.
inline c99::Partial* find_partial(List<c99::Partial>& partials, Index by) {
    for (c99::Partial& partial : partials) {
        if (partial.by == by) return &partial;
    }
    return nullptr;
}

/// Adds `outer` times the partial derivatives of `operand` to `sums`.
inline void add_chain(List<c99::Partial>& sums, const c99::Expr& operand, const c99::Expr& outer) {
    if (!varies(operand)) return;
    for (const auto& [by, inner] : *operand.partials) {
        c99::Expr term = is_one(outer) ? inner : is_one(inner) ? bare(outer) : inner * bare(outer);
        if (c99::Partial* known = find_partial(sums, by)) {
            known->slope = known->slope + term;
        } else {
            sums.push_back({by, std::move(term)});
        }
    }
}

/// The chain rule for a function of two operands. `slope(second)` is called only where needed.
inline c99::Expr chained(c99::Expr value, const c99::Expr& a, const c99::Expr& b,
                         const std::function<c99::Expr(bool)>& slope) {
    if (!has_derivatives(a) || !has_derivatives(b)) return value;
    List<c99::Partial> sums;
    if (varies(a)) add_chain(sums, a, slope(false));
    if (varies(b)) add_chain(sums, b, slope(true));
    return holding(std::move(value), std::move(sums));
}

}  // namespace ockham::detail::c
