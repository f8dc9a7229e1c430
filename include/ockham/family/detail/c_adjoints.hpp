#pragma once

// How `Program` differentiates: it records the partial derivatives of each statement on a tape, and
// then writes the chain rule backwards through it. That takes a few times the prediction's work,
// however many inputs there are.

#include <ockham/family/c_program.hpp>
#include <ockham/family/detail/c_partials.hpp>

namespace ockham::c99 {

OCKHAM_INLINE Expr Program::independent(Expr value) {
    tape_.emplace_back();
    return detail::c::holding(std::move(value), {1, Partial{tape_.size() - 1, constant(1)}});
}

OCKHAM_INLINE std::shared_ptr<const List<Partial>> Program::record(const Expr& value) {
    if (!detail::c::varies(value))
        return detail::c::has_derivatives(value) ? flat({}).partials : nullptr;
    const auto named = independent({}).partials;
    for (const auto& [by, slope] : *value.partials) {
        Expr kept{slope.text, {slope.values.begin(), slope.values.begin() + tape_rows_}, single()};
        if (!detail::c::is_literal(slope)) {
            kept.text = "d" + std::to_string(++slopes_);
            state(kept.text, spell("const @ ") + kept.text + " = " + slope.text + ";");
        }
        tape_.back().push_back({by, std::move(kept)});
    }
    return named;
}

OCKHAM_INLINE Expr Program::chain_product(const Expr& adjoint, const Expr& slope) {
    using detail::c::is_literal, detail::c::is_one;
    if (is_one(adjoint) || is_one(slope)) return is_one(slope) ? adjoint : slope;
    if (is_literal(adjoint) && is_literal(slope))
        return slope.constant(adjoint.values[0] * slope.values[0]);
    if (is_literal(slope) && std::isnormal(slope.values[0])) return adjoint * slope;
    const std::string name = helper(
        "chain",
        R"(/* A value that has no effect passes on none, though its own derivative is NaN or infinite. */
static @ $_chain(@ outer, @ inner) {
    return outer == 0 || inner == 0 ? 0 : outer * inner;
}
)");
    return slope.with(name + "(" + adjoint.text + ", " + slope.text + ")", [&](Index i) {
        return adjoint.values[i] == 0 || slope.values[i] == 0 ? 0
                                                              : adjoint.values[i] * slope.values[i];
    });
}

OCKHAM_INLINE Cells Program::gradient(const Expr& result, const Cells& variables) {
    const Expr zero = Expr{"", List<double>(tape_rows_), single()}.constant(0);
    // The adjoint of a named value is the derivative of the result by it.
    List<std::optional<Expr>> adjoints;
    if (detail::c::varies(result)) {
        record(result);
        adjoints.resize(tape_.size());
        adjoints.back() = zero.constant(1);
    }
    for (Index named = adjoints.size() - 1; named >= 0; --named) {
        if (!adjoints[named] || tape_[named].empty()) continue;
        const Expr adjoint = let(*std::exchange(adjoints[named], std::nullopt));
        for (const auto& [by, slope] : tape_[named]) {
            const Expr term = chain_product(adjoint, slope);
            adjoints[by] = adjoints[by] ? let(*adjoints[by] + term) : term;
        }
    }
    Cells slopes;
    for (const Expr& variable : variables) {
        const bool counts = detail::c::varies(variable) && !adjoints.empty();
        slopes.push_back(counts ? adjoints[variable.partials->front().by].value_or(zero) : zero);
        slopes.back().values.resize(refused_.size());
    }
    return slopes;
}

OCKHAM_INLINE std::optional<Program::GradientFunction> Program::gradient_function(
    const Expr& result, const Cells& variables) {
    if (!detail::c::has_derivatives(result)) return std::nullopt;
    const Index shared = statements_.size();
    const Expr value = let(result);
    state("", "if (" + is_missing(value).text + ") return " + value.text + ";");
    GradientFunction function;
    for (const Expr& slope : gradient(value, variables)) {
        output("gradient[" + std::to_string(function.values.size()) + "]", slope);
        function.values.push_back(slope.values);
    }
    function.body = "    for (long j = 0; j < " + std::to_string(variables.size()) +
                    "; ++j) gradient[j] = " + literal(detail::not_a_number, single()) + ";\n" +
                    body_for(value);
    statements_.resize(shared);
    return function;
}

}  // namespace ockham::c99
