#pragma once

// An expression as a sum of products of powers, in which like terms and like factors meet.

#include <ockham/symbolic/detail/expression.hpp>

namespace ockham::detail::symbolic {

/// The product and the sum of two numbers. A result is fitted if either of them is.
inline Node times(const Node& a, const Node& b) {
    return {.fitted = a.fitted || b.fitted, .value = a.value * b.value};
}
inline Node plus(const Node& a, const Node& b) {
    return {.fitted = a.fitted || b.fitted, .value = a.value + b.value};
}
inline Node magnitude(const Node& a) { return {.fitted = a.fitted, .value = std::abs(a.value)}; }
inline bool is_whole(const Node& a) { return !a.fitted && a.value == std::rint(a.value); }

struct Factor {
    Expression base = {};
    Node exponent = literal(1);

    bool operator==(const Factor&) const = default;
};

/// coefficient × Π factors, which are in the order of `precedes`.
struct Product {
    Node coefficient = literal(1);
    List<Factor> factors = {};
};

using Sum = List<Product>;

/// A fixed order of trees: the shorter first.
inline bool precedes(const Expression& a, const Expression& b) {
    if (a.size() != b.size()) return a.size() < b.size();
    for (Index i = 0; i < a.size(); ++i) {
        if (a[i].operation != b[i].operation) return a[i].operation < b[i].operation;
        if (a[i].index != b[i].index) return a[i].index < b[i].index;
        if (a[i].value != b[i].value) return a[i].value < b[i].value;
    }
    return false;
}

inline void multiply_by(Product& product, Factor factor) {
    List<Factor>& factors = product.factors;
    auto place = factors.begin() + find_if(factors, [&](const Factor& own) {
                     return !precedes(own.base, factor.base);
                 });
    if (place != factors.end() && place->base == factor.base) {
        place->exponent = plus(place->exponent, factor.exponent);
    } else {
        place = factors.insert(place, std::move(factor));
    }
    if (place->exponent.value == 0) factors.erase(place);
}

inline void add_to(Sum& sum, Product term) {
    auto like =
        sum.begin() + find_if(sum, [&](const Product& own) { return own.factors == term.factors; });
    if (like != sum.end()) {
        like->coefficient = plus(like->coefficient, term.coefficient);
    } else {
        like = sum.insert(like, std::move(term));
    }
    if (like->coefficient.value == 0) sum.erase(like);
}

/// Turns the normal form into a short expression, with the allowed operations where it can.
class NormalFormWriter {
public:
    explicit NormalFormWriter(OperationSet allowed) : allowed_(allowed) {}

    Expression operator()(Sum sum) const {
        if (sum.empty()) return literal(0);
        if (sum.size() == 1) return write(sum[0]);
        Product common = take_common_part(sum);
        if (common.factors.empty() && common.coefficient == literal(1)) return write_terms(sum);
        multiply_by(common, {write_terms(sum)});
        return write(common);
    }

private:
    /// Divides the terms by the factors, and the exact coefficient, that they all have.
    static Product take_common_part(Sum& sum) {
        Product common;
        for (const Factor& factor : List<Factor>(sum[0].factors)) {
            const auto has_it = [&](const Product& term) { return contains(term.factors, factor); };
            if (!all_of(sum, has_it)) continue;
            for (Product& term : sum) std::erase(term.factors, factor);
            common.factors.push_back(factor);
        }
        const Node shared = magnitude(sum[0].coefficient);
        const auto shares = [&](const Product& term) {
            return magnitude(term.coefficient) == shared;
        };
        const auto varies = [](const Product& term) { return !term.factors.empty(); };
        if (all_of(sum, shares) && count_if(sum, varies) > 1) {
            common.coefficient = shared;
            for (Product& term : sum) {
                term.coefficient = literal(std::copysign(1, term.coefficient.value));
            }
        }
        return common;
    }

    /// The number comes last, unless it is needed to start without a sign.
    Expression write_terms(Sum& sum) const {
        std::sort(sum.data(), sum.data() + sum.size(), [](const Product& a, const Product& b) {
            if (a.factors.empty() || b.factors.empty()) return a.factors.size() > b.factors.size();
            const auto by_base = [](const Factor& x, const Factor& y) {
                return precedes(x.base, y.base);
            };
            return std::lexicographical_compare(a.factors.begin(), a.factors.end(),
                                                b.factors.begin(), b.factors.end(), by_base);
        });
        const Index lead =
            find_if(sum, [](const Product& term) { return term.coefficient.value > 0; });
        for (Index k = lead; lead < sum.size() && k > 0; --k) std::swap(sum[k], sum[k - 1]);
        Expression result = write(sum[0]);
        for (Index k = 1; k < sum.size(); ++k) {
            const bool subtract = sum[k].coefficient.value < 0 && allowed_.has(Operation::subtract);
            if (subtract) sum[k].coefficient.value *= -1;
            result = join(subtract ? Operation::subtract : Operation::add, std::move(result),
                          write(sum[k]));
        }
        return result;
    }

    /// Factors whose exponents differ only in sign share one power: (a b / c)^p.
    Expression write(const Product& product) const {
        const Node& coefficient = product.coefficient;
        Expression above, below;
        const bool negated = coefficient == literal(-1) && allowed_.has(Operation::negate) &&
                             any_of(product.factors, is_above);
        if (coefficient != literal(1) && !negated) above = coefficient;
        List<Node> written;
        for (const Factor& lead : product.factors) {
            const Node exponent = magnitude(lead.exponent);
            const bool alone = exponent == literal(1);
            if (!alone && contains(written, exponent)) continue;
            written.push_back(exponent);
            Expression up, down;
            for (const Factor& factor : product.factors) {
                if (&factor == &lead || (!alone && magnitude(factor.exponent) == exponent)) {
                    extend(is_above(factor) ? up : down, factor.base);
                }
            }
            if (up.empty()) {
                extend(below, raise(std::move(down), exponent));
                continue;
            }
            up = raise(down.empty() ? std::move(up) : std::move(up) / down, exponent);
            if (negated && above.empty()) up.close(Operation::negate);
            extend(above, up);
        }
        if (above.empty()) above = literal(1);
        return below.empty() ? above : std::move(above) / below;
    }

    static bool is_above(const Factor& factor) { return factor.exponent.value > 0; }

    static void extend(Expression& product, const Expression& factor) {
        const bool first = product.empty();
        product.append(factor);
        if (!first) product.close(Operation::multiply);
    }

    Expression raise(Expression base, const Node& exponent) const {
        if (exponent == literal(1)) return base;
        if (exponent == literal(2) && allowed_.has(Operation::square)) {
            return call(Operation::square, std::move(base));
        }
        if (exponent == literal(0.5) && allowed_.has(Operation::sqrt)) {
            return call(Operation::sqrt, std::move(base));
        }
        constexpr double most_repeats = 8;
        if (allowed_.has(Operation::power) || !is_whole(times(exponent, literal(2))) ||
            exponent.value > most_repeats || exponent.value < 1) {
            return join(Operation::power, std::move(base), exponent);
        }
        return raise(base, literal(exponent.value - 1)) * base;
    }

    OperationSet allowed_;
};

}  // namespace ockham::detail::symbolic
