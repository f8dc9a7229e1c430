#pragma once

#include <ockham/symbolic/detail/simplify.hpp>

namespace ockham::detail::symbolic {

/// Moves factors into and out of the sums in a product, while that shortens it: b (a / b + 1)
/// becomes a + b. A search in products finds the first form, since its power law is free.
class Factorizer {
public:
    explicit Factorizer(const PrimitiveSet& primitives)
        : primitives_(primitives), simplify_(primitives) {}

    Expression operator()(Nodes tree) const {
        Expression best = simplify_(tree);
        while (std::optional<Expression> shorter = shortened(best)) best = std::move(*shorter);
        return best;
    }

private:
    std::optional<Expression> shortened(const Expression& tree) const {
        constexpr Index largest = 100;  // the trials take cubic time
        if (tree.size() > largest) return std::nullopt;
        for (Index root = 0; root < tree.size(); ++root) {
            if (!is_sum(tree[root].operation)) continue;
            const Sum sum = simplify_.normal_form(tree.at(root));
            for (const Product& term : sum) {
                for (const Factor& factor : term.factors) {
                    if (!can_divide_by(factor)) continue;
                    Expression trial = simplify_(replaced(tree, root, with_outside(sum, factor)));
                    if (trial.size() < tree.size() && has_finite_numbers(trial)) return trial;
                }
            }
        }
        return std::nullopt;
    }

    /// Clearing a denominator is always safe; making one is not.
    bool can_divide_by(const Factor& factor) const {
        return !factor.exponent.fitted &&
               (factor.exponent.value < 0 ||
                !range_of(factor.base, primitives_.box, primitives_.customs).holds(0));
    }

    /// factor × Σ (term / factor).
    Expression with_outside(Sum sum, const Factor& factor) const {
        for (Product& term : sum) multiply_by(term, {factor.base, literal(-factor.exponent.value)});
        return join(Operation::power, factor.base, factor.exponent) *
               NormalFormWriter(primitives_.allowed)(std::move(sum));
    }

    const PrimitiveSet& primitives_;
    Simplifier simplify_;
};

}  // namespace ockham::detail::symbolic
