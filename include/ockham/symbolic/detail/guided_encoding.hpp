#pragma once

#include <ockham/symbolic/detail/probabilities.hpp>
#include <ockham/symbolic/detail/target_transform.hpp>
#include <ockham/symbolic/detail/tree_encoding.hpp>

namespace ockham::detail::symbolic {

/// The `Encoding` of the guided search. Beside the plain operators it has small edits that keep
/// most of a parent, and it draws each new number on the scale of the subtree that it multiplies.
class GuidedEncoding {
public:
    using Genome = Expression;

    GuidedEncoding(const TreeEncoding& rules, const TargetTransform& transform)
        : trees_(&rules), transform_(&transform) {}

    Expression draw(Random& generator) const {
        Expression genome = draw_part(generator);
        while (generator.chance(chance::part::another))
            genome = joined(std::move(genome), draw_part(generator));
        return genome;
    }

    Expression cross(const Expression& mother, const Expression& father, Random& generator) const {
        const Nodes donated = father.at(generator.below(father.size()));
        if (generator.chance(chance::breeding::append_donated_subtree))
            return joined(mother, donated);
        return replaced(mother, generator.below(mother.size()), donated);
    }

    void mutate(Expression& genome, Random& generator) const {
        do {
            Alternatives kind(generator);
            const Index place = generator.below(genome.size());
            if (kind.take(chance::breeding::append_new_part)) {
                genome = joined(std::move(genome), draw_part(generator));
            } else if (kind.take(chance::breeding::append_edited_subtree)) {
                genome = joined(genome, changed(genome.at(place), genome, generator));
            } else if (kind.take(chance::breeding::point_mutation)) {
                trees_->mutate_point(genome[place], generator);
            } else if (kind.take(chance::breeding::perturb_numbers)) {
                perturb_numbers(genome, generator);
            } else {
                genome = replaced(genome, place, changed(genome.at(place), genome, generator));
            }
        } while (generator.chance(chance::breeding::another_mutation) &&
                 genome.size() < most_nodes / 8);
    }

    /// A small random tree, or a product of a few variables and their inverses.
    Expression draw_part(Random& generator) const {
        if (generator.chance(chance::part::random_tree)) {
            return trees_->draw_tree(2 + generator.below(2), generator.chance(chance::even),
                                     generator);
        }
        Expression part = draw_product(generator);
        if (generator.chance(transform_->multiplies() ? chance::part::addend_in_product
                                                      : chance::part::addend_in_sum)) {
            return with_addend(part, draw_addend(generator), generator);
        }
        if (transform_->multiplies() || generator.chance(chance::part::function_in_sum))
            part = wrapped(part, generator);
        return transform_->multiplies() || generator.chance(chance::part::no_cofactor)
                   ? part
                   : part * draw_product(generator);
    }

    Expression draw_product(Random& generator) const {
        Expression product = trees_->draw_variable(generator);
        while (generator.chance(chance::part::another_factor))
            product = with_factor(std::move(product), generator);
        return product;
    }

    /// f(tree) or f(c × tree), for a random function f.
    Expression wrapped(Nodes tree, Random& generator) const {
        const std::optional<Node> function = trees_->draw_operation(1, generator);
        if (!function) return tree;
        Expression operand = tree;
        const Operation operation = function->operation;
        const bool periodic = operation == Operation::sin || operation == Operation::cos;
        const bool has_scale = periodic || operation == Operation::exp ||
                               operation == Operation::tanh || operation == Operation::asin ||
                               is_custom(operation);
        if (has_scale && generator.chance(chance::part::scaled_argument)) {
            const double size = periodic ? 2.5 : operation == Operation::asin ? 0.2 : 0.8;
            operand = Expression(number_for(size, tree, generator)) * operand;
            if (generator.chance(chance::part::shifted_argument))
                operand = std::move(operand) + fitted(generator.normal());
        }
        return call(operation, std::move(operand), function->index);
    }

    /// A fitted number c of either sign, such that |c × tree| is about `size`.
    Node number_for(double size, Nodes tree, Random& generator) const {
        const double spread = std::exp2(generator.uniform(-2, 2));
        const double value = size * spread / typical(tree, generator);
        return fitted(generator.chance(chance::even) ? value : -value);
    }

    Expression joined(Expression genome, const Expression& part) const {
        return join(transform_->joint(), std::move(genome), part);
    }

private:
    bool allows(Operation operation) const {
        return transform_->primitives().allowed.has(operation);
    }

    /// The magnitude of `tree` on a random row.
    double typical(Nodes tree, Random& generator) const {
        const Sample<float>& sample = transform_->sample();
        const double value =
            sample.value_of(tree, generator.below(sample.rows()), transform_->primitives().customs);
        return std::isnormal(value) ? std::abs(value) : 1;
    }

    Expression with_factor(Expression tree, Random& generator) const {
        Expression factor = trees_->draw_variable(generator);
        if (generator.chance(chance::part::squared_factor) && allows(Operation::square))
            factor.close(Operation::square);
        const bool divide = generator.chance(chance::part::divisor) && allows(Operation::divide);
        return divide ? std::move(tree) / factor : std::move(tree) * factor;
    }

    Expression draw_addend(Random& generator) const {
        return generator.chance(chance::part::unit_addend) ? Expression(literal(1))
                                                           : draw_product(generator);
    }

    /// tree ± addend, or tree + c × addend.
    Expression with_addend(Nodes tree, const Expression& addend, Random& generator) const {
        if (generator.chance(chance::part::unscaled_addend)) {
            const bool subtract = generator.chance(chance::even) && allows(Operation::subtract);
            return join(subtract ? Operation::subtract : Operation::add, tree, addend);
        }
        const bool number = is_number(addend);
        const Node weight =
            number_for((number ? 1.5 : 0.3) * typical(tree, generator), addend, generator);
        return Expression(tree) + (number ? Expression(weight) : Expression(weight) * addend);
    }

    /// What may take the place of `tree`, which is a subtree of `genome`.
    Expression changed(Nodes tree, const Expression& genome, Random& generator) const {
        Alternatives kind(generator);
        if (kind.take(chance::edit::factor)) return with_factor(tree, generator);
        if (kind.take(chance::edit::addend))
            return with_addend(tree, draw_addend(generator), generator);
        if (kind.take(chance::edit::function)) return wrapped(tree, generator);
        if (kind.take(chance::edit::coefficient)) return Expression(fitted(1)) * tree;
        if (kind.take(chance::edit::exponent) && allows(Operation::power)) {
            return join(Operation::power, tree, fitted(generator.uniform(0.5, 2)));
        }
        if (kind.take(chance::edit::function_factor))
            return Expression(tree) * wrapped(draw_product(generator), generator);
        if (kind.take(chance::edit::renamed_copy))
            return with_addend(tree, renamed(tree, generator), generator);
        if (kind.take(chance::edit::other_subtree)) {
            const Nodes twin = genome.at(generator.below(genome.size()));
            const std::optional<Node> node = trees_->draw_operation(2, generator);
            if (generator.chance(chance::edit::other_subtree_alone)) return twin;
            return join(node->operation, tree, twin, node->index);
        }
        if (kind.take(chance::edit::shrink) && tree.size() > 1) {
            if (generator.chance(chance::edit::shrink_to_number)) {
                return fitted(
                    transform_->sample().value_of(tree, 0, transform_->primitives().customs));
            }
            return arity(top(tree)) == 2 && generator.chance(chance::even) ? left(tree)
                                                                           : right(tree);
        }
        return trees_->draw_tree(1 + generator.below(3), false, generator);
    }

    /// The same shape in other variables, since laws often treat several alike.
    Expression renamed(Nodes tree, Random& generator) const {
        Expression twin = tree;
        for (Node& node : twin) {
            if (node.operation == Operation::variable) node = trees_->draw_variable(generator);
        }
        return twin;
    }

    /// Moves numbers far enough to reach another local minimum.
    static void perturb_numbers(Expression& genome, Random& generator) {
        for (Node& node : genome) {
            if (node.operation != Operation::number || generator.chance(chance::even)) continue;
            const double sign = generator.chance(chance::breeding::negate_number) ? -1 : 1;
            node = fitted(sign * node.value * std::exp2(generator.uniform(-1.5, 1.5)));
        }
    }

    const TreeEncoding* trees_;
    const TargetTransform* transform_;
};

}  // namespace ockham::detail::symbolic
