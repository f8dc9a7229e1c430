#pragma once

#include <ockham/symbolic/detail/grammar.hpp>
#include <ockham/symbolic/detail/target_transform.hpp>

namespace ockham::detail::symbolic {

/// The `Encoding` of the guided search. To the plain operators it adds small steps that keep most
/// of what a parent has learned, and it draws new numbers on the scale of what they meet.
class Variation {
public:
    using Genome = Expression;

    Variation(const Grammar& rules, const TargetTransform& transform)
        : grammar_(&rules), transform_(&transform) {}

    Expression draw(Random& generator) const {
        Expression genome = draw_part(generator);
        while (generator.chance(0.4)) genome = joined(std::move(genome), draw_part(generator));
        return genome;
    }

    Expression cross(const Expression& mother, const Expression& father, Random& generator) const {
        const Nodes gift = father.at(generator.below(father.size()));
        if (generator.chance(0.4)) return joined(mother, gift);
        return replaced(mother, generator.below(mother.size()), gift);
    }

    void mutate(Expression& genome, Random& generator) const {
        do {
            const double kind = generator.uniform();
            const Index place = generator.below(genome.size());
            if (kind < 0.12) {
                genome = joined(std::move(genome), draw_part(generator));
            } else if (kind < 0.18) {
                genome = joined(genome, changed(genome.at(place), genome, generator));
            } else if (kind < 0.30) {
                grammar_->mutate_point(genome[place], generator);
            } else if (kind < 0.34) {
                shake(genome, generator);
            } else {
                genome = replaced(genome, place, changed(genome.at(place), genome, generator));
            }
        } while (generator.chance(0.3) && genome.size() < most_nodes / 8);
    }

    /// A small random tree, or a product of a few variables and their inverses.
    Expression draw_part(Random& generator) const {
        if (generator.chance(0.3)) {
            return grammar_->draw_tree(2 + generator.below(2), generator.chance(0.5), generator);
        }
        Expression part = draw_product(generator);
        if (generator.chance(transform_->multiplies() ? 0.5 : 0.15)) {
            return with_addend(part, draw_addend(generator), generator);
        }
        if (transform_->multiplies() || generator.chance(0.4)) part = wrapped(part, generator);
        return transform_->multiplies() || generator.chance(0.6) ? part
                                                                 : part * draw_product(generator);
    }

    Expression draw_product(Random& generator) const {
        Expression product = grammar_->draw_variable(generator);
        while (generator.chance(0.45)) product = with_factor(std::move(product), generator);
        return product;
    }

    /// f(tree) or f(c × tree), for a random function f.
    Expression wrapped(Nodes tree, Random& generator) const {
        const std::optional<Node> function = grammar_->draw_operation(1, generator);
        if (!function) return tree;
        Expression operand = tree;
        const Operation operation = function->operation;
        const bool periodic = operation == Operation::sin || operation == Operation::cos;
        const bool has_scale = periodic || operation == Operation::exp ||
                               operation == Operation::tanh || operation == Operation::asin ||
                               is_custom(operation);
        if (has_scale && generator.chance(0.6)) {
            const double size = periodic ? 2.5 : operation == Operation::asin ? 0.2 : 0.8;
            operand = Expression(number_for(size, tree, generator)) * operand;
            if (generator.chance(0.25)) operand = std::move(operand) + fitted(generator.normal());
        }
        return call(operation, std::move(operand), function->index);
    }

    /// A fitted number c of either sign, such that |c × tree| is about `size`.
    Node number_for(double size, Nodes tree, Random& generator) const {
        const double spread = std::exp2(generator.uniform(-2, 2));
        const double value = size * spread / typical(tree, generator);
        return fitted(generator.chance(0.5) ? value : -value);
    }

    Expression joined(Expression genome, const Expression& part) const {
        return join(transform_->joint(), std::move(genome), part);
    }

private:
    bool allows(Operation operation) const { return transform_->language().allowed.has(operation); }

    /// The magnitude of `tree` on a random row.
    double typical(Nodes tree, Random& generator) const {
        const Sample<float>& sample = transform_->sample();
        const double value =
            sample.value_of(tree, generator.below(sample.rows()), transform_->language().customs);
        return std::isnormal(value) ? std::abs(value) : 1;
    }

    Expression with_factor(Expression tree, Random& generator) const {
        Expression factor = grammar_->draw_variable(generator);
        if (generator.chance(0.15) && allows(Operation::square)) factor.close(Operation::square);
        const bool divide = generator.chance(0.45) && allows(Operation::divide);
        return divide ? std::move(tree) / factor : std::move(tree) * factor;
    }

    Expression draw_addend(Random& generator) const {
        return generator.chance(0.5) ? Expression(literal(1)) : draw_product(generator);
    }

    /// tree ± addend, or tree + c × addend.
    Expression with_addend(Nodes tree, const Expression& addend, Random& generator) const {
        if (generator.chance(0.4)) {
            const bool subtract = generator.chance(0.5) && allows(Operation::subtract);
            return join(subtract ? Operation::subtract : Operation::add, tree, addend);
        }
        const bool number = is_number(addend);
        const Node weight =
            number_for((number ? 1.5 : 0.3) * typical(tree, generator), addend, generator);
        return Expression(tree) + (number ? Expression(weight) : Expression(weight) * addend);
    }

    /// What may take the place of `tree`, which is a subtree of `genome`.
    Expression changed(Nodes tree, const Expression& genome, Random& generator) const {
        const double kind = generator.uniform();
        if (kind < 0.22) return with_factor(tree, generator);
        if (kind < 0.40) return with_addend(tree, draw_addend(generator), generator);
        if (kind < 0.54) return wrapped(tree, generator);
        if (kind < 0.58) return Expression(fitted(1)) * tree;
        if (kind < 0.60 && allows(Operation::power)) {
            return join(Operation::power, tree, fitted(generator.uniform(0.5, 2)));
        }
        if (kind < 0.64) return Expression(tree) * wrapped(draw_product(generator), generator);
        if (kind < 0.71) return with_addend(tree, renamed(tree, generator), generator);
        if (kind < 0.77) {
            const Nodes twin = genome.at(generator.below(genome.size()));
            const std::optional<Node> node = grammar_->draw_operation(2, generator);
            if (generator.chance(0.4)) return twin;
            return join(node->operation, tree, twin, node->index);
        }
        if (kind < 0.93 && tree.size() > 1) {
            if (generator.chance(0.2)) {
                return fitted(
                    transform_->sample().value_of(tree, 0, transform_->language().customs));
            }
            return arity(top(tree)) == 2 && generator.chance(0.5) ? left(tree) : right(tree);
        }
        return grammar_->draw_tree(1 + generator.below(3), false, generator);
    }

    /// The same shape in other variables, since laws often treat several alike.
    Expression renamed(Nodes tree, Random& generator) const {
        Expression twin = tree;
        for (Node& node : twin) {
            if (node.operation == Operation::variable) node = grammar_->draw_variable(generator);
        }
        return twin;
    }

    /// Moves numbers far enough to reach another local minimum.
    static void shake(Expression& genome, Random& generator) {
        for (Node& node : genome) {
            if (node.operation != Operation::number || generator.chance(0.5)) continue;
            const double sign = generator.chance(0.15) ? -1 : 1;
            node = fitted(sign * node.value * std::exp2(generator.uniform(-1.5, 1.5)));
        }
    }

    const Grammar* grammar_;
    const TargetTransform* transform_;
};

}  // namespace ockham::detail::symbolic
