#pragma once

// Shapes that many laws have, with free exponents and numbers. Fitting them turns a choice among
// many trees into a smooth problem, whose answer is then rounded to a tree.

#include <ockham/symbolic/detail/guided_encoding.hpp>
#include <ockham/symbolic/detail/probabilities.hpp>

namespace ockham::detail::symbolic {

class SeedShapes {
public:
    SeedShapes(const TreeEncoding& trees, const TargetTransform& transform, Fitter<float>& fitter,
               Random& generator)
        : trees_(trees),
          transform_(transform),
          encoding_(trees, transform),
          fitter_(fitter),
          generator_(generator) {}

    /// The transform's own fit (a power law, or a constant), a sparse sum, and `count` random
    /// shapes.
    List<Expression> draw(Index count) {
        List<Expression> genomes(1, literal(1));
        if (trees_.focus().empty()) return genomes;
        genomes.push_back(sparse_terms());
        for (Index k = 0; k < count; ++k) add_fitted(draw_shape(), genomes);
        return genomes;
    }

    /// `genome` with one subtree multiplied by the product of powers that helps most.
    List<Expression> local_search(const Expression& genome) {
        List<Expression> genomes;
        const Index place = generator_.below(genome.size());
        add_fitted(replaced(genome, place, power_law(1, 0) * genome.at(place)), genomes);
        return genomes;
    }

private:
    static constexpr Index most_variables = 8;

    List<Index> some_variables(Index most) const {
        List<Index> chosen = trees_.focus();
        generator_.shuffle(chosen);
        chosen.resize(std::min(chosen.size(), most));
        return chosen;
    }

    /// c Π (x / x̄)^a over the positive variables, with exponents of about `spread` to start from.
    Expression power_law(double size, double spread) const {
        Expression product = fitted(size);
        for (const Index j : some_variables(most_variables)) {
            const Interval& range = transform_.primitives().box[j];
            if (range.low <= 0) continue;
            const Expression centred =
                Expression(variable(j)) / literal(std::sqrt(range.low * range.high));
            product = std::move(product) *
                      join(Operation::power, centred, fitted(spread * generator_.normal()));
        }
        return product;
    }

    /// 1 + Σ c × term, over single variables or short products of them.
    Expression polynomial(Index terms, double size, bool linear) const {
        Expression sum = literal(1);
        const List<Index> variables = some_variables(terms);
        for (Index k = 0; k < (linear ? variables.size() : terms); ++k) {
            Expression term = variable(variables[k % variables.size()]);
            if (!linear &&
                (k >= variables.size() || generator_.chance(chance::shape::higher_degree))) {
                term = std::move(term) * encoding_.draw_product(generator_);
            }
            sum = std::move(sum) + Expression(encoding_.number_for(size, term, generator_)) * term;
        }
        return sum;
    }

    Expression in_function(const Expression& operand) const {
        const std::optional<Node> function = trees_.draw_operation(1, generator_);
        return function ? call(function->operation, operand, function->index) : operand;
    }

    Expression draw_shape() const {
        Alternatives kind(generator_);
        const double size =
            (generator_.chance(chance::even) ? 1 : -1) * std::exp2(generator_.uniform(-4, 1));
        if (kind.take(chance::shape::rational) &&
            transform_.primitives().allowed.has(Operation::divide)) {
            const Expression above = polynomial(1 + generator_.below(3), 0.5, false);
            return above / polynomial(1 + generator_.below(3), 0.05, false);
        }
        if (kind.take(chance::shape::single_index)) {
            const Expression index =
                polynomial(2 + generator_.below(most_variables - 1), 0.4, true);
            return in_function(index + fitted(generator_.normal()));
        }
        const bool may_be_two = kind.take(chance::shape::shifted_power_laws);
        const bool bare = kind.take(chance::shape::shifted_power_law);
        const bool shifted = kind.take(chance::shape::shifted_function);
        Expression shape = power_law(size, 0.5);
        if (transform_.multiplies()) {
            if (!bare) shape = in_function(shape);
            if (may_be_two && generator_.chance(chance::shape::second_power_law))
                shape = shape + power_law(0.3, 0.5);
            return shifted ? shape + literal(generator_.chance(chance::shape::shift_up) ? 1 : -1)
                           : shape;
        }
        if (!shifted) return shape * in_function(power_law(size, 0.5));
        do {
            shape = std::move(shape) + power_law(1, 0.7);
        } while (generator_.chance(chance::shape::another_power_law) && shape.size() < 200);
        return shape;
    }

    /// Fits `genome`, and adds it with its exponents rounded to whole numbers, and to halves.
    void add_fitted(const Expression& genome, List<Expression>& genomes) const {
        Expression forest = transform_.terms_of(genome);
        const Fit fit = fitter_(forest, transform_.sample(), Form::terms,
                                {.steps = 20, .tolerance = 2e-3, .damping = 1e-3});
        if (!std::isfinite(fit.error)) return;
        for (const double steps : {1, 2}) {
            Expression rounded = literal(1);
            for (const Nodes term : transform_.own_terms(forest)) {
                rounded = encoding_.joined(std::move(rounded), transform_.part_of(term));
            }
            for (Index i = 1; i < rounded.size(); ++i) {
                Node& exponent = rounded[i - 1];
                if (rounded[i].operation != Operation::power || !exponent.fitted) continue;
                exponent = literal(std::rint(steps * exponent.value) / steps);
            }
            genomes.push_back(simplified(rounded, transform_.primitives()));
        }
    }

    /// Forward selection among the variables and some random parts, as in FFX (McConaghy, 2011).
    Expression sparse_terms() const {
        List<Expression> library;
        for (const Index j : some_variables(64)) library.push_back(variable(j));
        for (int k = 0; k < 24; ++k) {
            library.push_back(transform_.multiplies() ? encoding_.draw_part(generator_)
                                                      : encoding_.draw_product(generator_));
        }
        Expression genome = literal(1);
        double error = error_of(genome);
        for (Index terms = 0; terms < 8; ++terms) {
            const Expression* best = nullptr;
            error *= 0.97;
            for (const Expression& part : library) {
                const double lower = error_of(encoding_.joined(genome, part));
                if (lower < error) std::tie(error, best) = std::pair(lower, &part);
            }
            if (best == nullptr) break;
            genome = encoding_.joined(std::move(genome), *best);
        }
        return genome;
    }

    double error_of(const Expression& genome) const {
        Expression forest = transform_.terms_of(genome);
        return fitter_(forest, transform_.sample(), Form::terms, {}).error;
    }

    const TreeEncoding& trees_;
    const TargetTransform& transform_;
    GuidedEncoding encoding_;
    Fitter<float>& fitter_;
    Random& generator_;
};

}  // namespace ockham::detail::symbolic
