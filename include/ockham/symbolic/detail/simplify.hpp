#pragma once

#include <ockham/symbolic/detail/interval_arithmetic.hpp>
#include <ockham/symbolic/detail/normal_form.hpp>

#include <numbers>

namespace ockham::detail::symbolic {

/// The primitive set of genetic programming: the operations, the user's functions and the
/// variables, with their ranges.
struct PrimitiveSet {
    OperationSet allowed = OperationSet();
    Customs customs = {};
    Box box = {};

    /// A node for each operation that a search may use.
    List<Node> operations() const {
        List<Node> nodes;
        for (const Operation operation : built_in_functions()) {
            if (allowed.has(operation)) nodes.push_back({operation});
        }
        for (std::int32_t k = 0; k < customs.size(); ++k) {
            nodes.push_back(
                {.operation = customs[k].unary ? Operation::custom_unary : Operation::custom_binary,
                 .index = k});
        }
        return nodes;
    }
};

/// Rewrites an expression into one that is no longer and, wherever the first is defined in the
/// box, has the same value up to rounding.
class Simplifier {
public:
    explicit Simplifier(const PrimitiveSet& primitives)
        : primitives_(primitives), write_(primitives.allowed) {}

    Expression operator()(Nodes tree) const {
        Expression result = write_(normal_form(tree));

        const bool better = result.size() <= std::ssize(tree) || !primitives_.allowed.covers(tree);
        const bool sound = has_finite_numbers(result) && result.size() <= most_nodes &&
                           primitives_.allowed.covers(result);
        return better && sound ? result : Expression(tree);
    }

    Sum normal_form(Nodes tree) const {
        steps_left_ = 32 * std::ssize(tree);
        return read(tree);
    }

private:
    Sum read(Nodes tree) const {
        const Node& node = tree.back();
        if (node.operation == Operation::number) return only({times(node, literal(1))});
        if (node.operation == Operation::variable) return atom(node);
        // Some rules read their result again, which nested deeply could take exponential time.
        if (--steps_left_ < 0) return atom(tree);
        Sum b = read(right(tree));
        Sum a = arity(node.operation) == 2 ? read(left(tree)) : Sum();
        if (is_constant(a) && is_constant(b)) {
            const Node y = constant_of(b), x = arity(node.operation) == 2 ? constant_of(a) : y;
            const double value = apply(node, x.value, y.value, primitives_.customs);
            return only({{.fitted = x.fitted || y.fitted, .value = value}});
        }
        switch (node.operation) {
            case Operation::negate:
            case Operation::subtract: b = scaled(std::move(b), literal(-1)); [[fallthrough]];
            case Operation::add:
                for (Product& term : b) add_to(a, std::move(term));
                return a;
            case Operation::multiply: return multiply(std::move(a), std::move(b));
            case Operation::divide: return multiply(std::move(a), raise(std::move(b), literal(-1)));
            case Operation::square: return raise(std::move(b), literal(2));
            case Operation::sqrt: return raise(std::move(b), literal(0.5));
            case Operation::power:
                if (is_constant(b)) return raise(std::move(a), constant_of(b));
                [[fallthrough]];
            case Operation::min:
            case Operation::max:
            case Operation::custom_binary:
                return atom(join(node.operation, write_(a), write_(b), node.index));
            default: return read_function(node, std::move(b));
        }
    }

    static Sum only(Product term) {
        Sum sum;
        add_to(sum, std::move(term));
        return sum;
    }
    static Sum atom(Expression tree) {
        Product term;
        term.factors.push_back({std::move(tree)});
        return only(std::move(term));
    }
    static bool is_constant(const Sum& sum) {
        return sum.empty() || (sum.size() == 1 && sum[0].factors.empty());
    }
    static Node constant_of(const Sum& sum) {
        return sum.empty() ? literal(0) : sum[0].coefficient;
    }
    static Sum scaled(Sum sum, const Node& number) {
        for (Product& term : sum) term.coefficient = times(term.coefficient, number);
        return sum;
    }

    /// The operand, if `sum` is just `operation` applied to it.
    static Nodes inside(const Sum& sum, Operation operation) {
        if (sum.size() != 1 || sum[0].factors.size() != 1) return {};
        const Factor& factor = sum[0].factors[0];
        const bool bare = sum[0].coefficient == literal(1) && factor.exponent == literal(1);
        return bare && top(factor.base) == operation ? right(factor.base) : Nodes();
    }

    bool never_negative(Nodes tree) const {
        return range_of(tree, primitives_.box, primitives_.customs).low >= 0;
    }

    /// A sum as one factor of a product. If every term has a fitted coefficient, one is moved
    /// outside, or the scale would be fitted twice. A sign is moved outside if every term is
    /// negative.
    Product as_product(Sum sum) const {
        if (sum.size() <= 1) return sum.empty() ? Product{literal(0)} : std::move(sum[0]);
        const auto bare = [](const Product& term) {
            return !term.factors.empty() && !term.coefficient.fitted;
        };
        Node scale = literal(1);
        if (!any_of(sum, bare)) {
            Product& lead = sum[sum[0].factors.empty() ? 1 : 0];
            scale = magnitude(lead.coefficient);
            for (Product& term : sum) {
                const double share = term.coefficient.value / scale.value;
                term.coefficient = &term == &lead ? literal(share) : fitted(share);
            }
        }
        if (all_of(sum, is_negative)) {
            sum = scaled(std::move(sum), literal(-1));
            scale.value *= -1;
        }
        Expression written = write_(std::move(sum));
        Sum factored = is_sum(top(written)) ? atom(std::move(written)) : read(written);
        if (factored.size() != 1) factored = atom(write_(std::move(factored)));
        return std::move(scaled(std::move(factored), scale)[0]);
    }

    static bool is_negative(const Product& term) { return term.coefficient.value < 0; }

    Sum multiply(Sum a, Sum b) const {
        if (a.empty() || b.empty()) return {};
        if (is_constant(b)) std::swap(a, b);
        const auto absorbs = [](const Product& term) {
            return term.factors.empty() || magnitude(term.coefficient) != literal(1);
        };
        if (is_constant(a) && (magnitude(constant_of(a)) == literal(1) || all_of(b, absorbs))) {
            return scaled(std::move(b), constant_of(a));
        }
        Product product = as_product(std::move(a)), other = as_product(std::move(b));
        product.coefficient = times(product.coefficient, other.coefficient);
        for (Factor& factor : other.factors) multiply_by(product, std::move(factor));
        return merge_exponentials(std::move(product));
    }

    /// exp(u)^p exp(v)^q = exp(p u + q v).
    Sum merge_exponentials(Product product) const {
        const auto exponential = [](const Factor& f) { return top(f.base) == Operation::exp; };
        Expression exponent = literal(0);
        double count = 0;
        for (const Factor& factor : product.factors) {
            if (!exponential(factor)) continue;
            exponent = std::move(exponent) + Expression(factor.exponent) * right(factor.base);
            count += magnitude(factor.exponent) == literal(1) ? 1 : 2;
        }
        if (count > 1) {
            std::erase_if(product.factors, exponential);
            multiply_by(product, {call(Operation::exp, write_(read(exponent)))});
        }
        return only(std::move(product));
    }

    /// (Π b^e)^p = Π b^(e p) for a whole p, and otherwise for bases that are never negative.
    Sum raise(Sum sum, const Node& power) const {
        if (power.value == 0) return only({});
        if (power.value == 1) return sum;
        Product base = as_product(std::move(sum));
        const auto splits = [&](const Factor& factor) {
            const bool odd = is_whole(factor.exponent) && std::fmod(factor.exponent.value, 2) != 0;
            return (odd && base.factors.size() == 1) || never_negative(factor.base);
        };
        const bool whole = is_whole(power);
        if (!whole && (is_negative(base) || !all_of(base.factors, splits))) {
            const Node scale = magnitude(base.coefficient);
            base.coefficient = literal(std::copysign(1, base.coefficient.value));
            base = std::move(atom(write_(only(std::move(base))))[0]);
            base.coefficient = scale;
        }
        if (base.coefficient != literal(1)) {
            base.coefficient = {.fitted = base.coefficient.fitted || power.fitted,
                                .value = std::pow(base.coefficient.value, power.value)};
        }
        for (Factor& factor : base.factors) factor.exponent = times(factor.exponent, power);
        return merge_exponentials(std::move(base));
    }

    /// Removes the number from `sum`, and returns it.
    static Node take_number(Sum& sum) {
        const auto found =
            sum.begin() + find_if(sum, [](const Product& term) { return term.factors.empty(); });
        if (found == sum.end()) return literal(0);
        const Node number = found->coefficient;
        sum.erase(found);
        return number;
    }

    Sum read_function(const Node& node, Sum operand) const {
        using enum Operation;
        const Operation operation = node.operation;
        const Operation inverse = operation == exp   ? log
                                  : operation == log ? exp
                                  : operation == sin ? asin
                                                     : number;
        if (const Nodes undone = inside(operand, inverse); !undone.empty()) return read(undone);
        if (operation == exp) return read_exponential(std::move(operand));
        if (operation == sin || operation == cos) return read_wave(operation, std::move(operand));
        if (operation == abs && never_negative(write_(operand))) return operand;
        if (operation == tanh || operation == asin || operation == abs) {
            return with_sign_outside(operation, std::move(operand));
        }
        return atom(call(operation, write_(std::move(operand)), node.index));
    }

    /// exp(c + u) = e^c exp(u), so that a fitted c meets the coefficient outside.
    Sum read_exponential(Sum exponent) const {
        constexpr double safely_small = 30;
        Node number = take_number(exponent);
        if (!number.fitted || std::abs(number.value) > safely_small) {
            add_to(exponent, {std::exchange(number, literal(0))});
        }
        number.value = std::exp(number.value);
        return scaled(atom(call(Operation::exp, write_(std::move(exponent)))), number);
    }

    /// A phase that is a multiple of π/2 only swaps sin and cos, and signs.
    Sum read_wave(Operation operation, Sum angle) const {
        Node phase = take_number(angle);
        if (phase.fitted) phase.value = std::remainder(phase.value, 2 * std::numbers::pi);
        const double quarters = phase.value / (std::numbers::pi / 2), whole = std::rint(quarters);
        const Operation other = operation == Operation::sin ? Operation::cos : Operation::sin;
        if (!(std::abs(quarters - whole) <= 1e-14 && std::abs(whole) <= 1e3) ||
            !primitives_.allowed.has(other)) {
            add_to(angle, {phase});
            return with_sign_outside(operation, std::move(angle));
        }
        const int turn = (static_cast<int>(whole) + (operation == Operation::cos ? 1 : 0)) & 3;
        const Operation turned = turn % 2 == 0 ? Operation::sin : Operation::cos;
        return scaled(with_sign_outside(turned, std::move(angle)), literal(turn < 2 ? 1 : -1));
    }

    /// f(-u) = -f(u) for an odd function, and f(u) for cos and abs.
    Sum with_sign_outside(Operation operation, Sum operand) const {
        const bool flip = all_of(operand, is_negative);
        const bool even = operation == Operation::cos || operation == Operation::abs;
        if (flip) operand = scaled(std::move(operand), literal(-1));
        return scaled(atom(call(operation, write_(std::move(operand)))),
                      literal(flip && !even ? -1 : 1));
    }

    const PrimitiveSet& primitives_;
    NormalFormWriter write_;
    mutable Index steps_left_ = 0;
};

inline Expression simplified(Nodes tree, const PrimitiveSet& primitives) {
    return Simplifier(primitives)(tree);
}

}  // namespace ockham::detail::symbolic
