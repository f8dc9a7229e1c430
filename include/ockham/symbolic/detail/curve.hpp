#pragma once

#include <ockham/symbolic/detail/expression.hpp>
#include <ockham/symbolic/detail/thin_qr.hpp>

namespace ockham::detail::symbolic::curve {

inline bool is_wave(Operation operation) {
    return operation == Operation::sin || operation == Operation::cos ||
           operation == Operation::tan;
}

/// The degree of `tree` in the `chosen` parameters: 0, 1, or 2 for anything that is not linear.
inline int degree_in(Nodes tree, const List<bool>& chosen) {
    if (tree.size() == 1) return tree[0].fitted && chosen[tree[0].index] ? 1 : 0;
    const int b = degree_in(right(tree), chosen);
    const int a = arity(top(tree)) == 2 ? degree_in(left(tree), chosen) : 0;
    switch (top(tree)) {
        case Operation::add:
        case Operation::subtract:
        case Operation::negate: return std::max(a, b);
        case Operation::multiply: return std::min(a + b, 2);
        case Operation::divide: return b > 0 ? 2 : a;
        default: return a + b > 0 ? 2 : 0;
    }
}

/// A formula whose fitted numbers are parameters 0, 1, ..., each between two bounds. A parameter
/// with equal bounds is fixed. The others are split into those in which the formula is jointly
/// linear, which least squares solves for, and the nonlinear rest.
class Curve {
public:
    /// `customs` must outlive it.
    Curve(Expression shape, const Customs& customs, Vector low, Vector high)
        : shape_(std::move(shape)),
          customs_(&customs),
          low_(std::move(low)),
          high_(std::move(high)) {
        List<Index> order;
        for (Index k = 0; k < size(); ++k) {
            if (low_[k] < high_[k]) order.push_back(k);
        }
        // Taken from the left, c*(1 - a*f - b*g) is linear in c alone; from the right, in a and b.
        linear_ = jointly_linear(order);
        List<Index> backwards = order;
        std::reverse(backwards.data(), backwards.data() + backwards.size());
        const List<Index> other = distinct_values(jointly_linear(backwards));
        if (other.size() > linear_.size()) linear_ = other;
        for (const Index k : order) {
            if (!contains(linear_, k)) nonlinear_.push_back(k);
        }
    }

    /// With `count` parameters, and no bounds on them.
    static Curve unbounded(Expression shape, const Customs& customs, Index count) {
        return {std::move(shape), customs, Vector::Constant(count, -infinity),
                Vector::Constant(count, infinity)};
    }

    Index size() const { return low_.size(); }
    const Expression& shape() const { return shape_; }
    const Customs& customs() const { return *customs_; }
    const Vector& low() const { return low_; }
    const Vector& high() const { return high_; }
    const List<Index>& linear() const { return linear_; }
    const List<Index>& nonlinear() const { return nonlinear_; }

    bool allows(Index k, double value) const { return low_[k] <= value && value <= high_[k]; }
    bool inside(Index k, double value) const { return low_[k] < value && value < high_[k]; }
    Vector clamped(const Vector& values) const { return clamp_each(values, low_, high_); }
    /// The same with 1 in place of NaN.
    Vector completed(Vector values) const {
        for (Index k = 0; k < size(); ++k) values[k] = std::isnan(values[k]) ? 1 : values[k];
        return clamped(values);
    }

    /// The formula at `values`, in which only the parameters `marked` count as fitted.
    Expression at(const Vector& values, const List<Index>& marked = {}) const {
        Expression tree = shape_;
        for (Node& node : tree) {
            if (!node.fitted) continue;
            node.value = values[node.index];
            node.fitted = contains(marked, node.index);
        }
        return tree;
    }

    /// With the parameters `held` at their `values`.
    Curve holding(const List<Index>& held, const Vector& values) const {
        Vector low = low_, high = high_;
        for (const Index k : held) low[k] = high[k] = values[k];
        return {shape_, *customs_, std::move(low), std::move(high)};
    }

    /// The nonlinear parameters of each term of a sum, and of each factor of a product of
    /// functions, at any depth: the place and width of one peak, say. They are in the formula's
    /// order.
    List<List<Index>> terms() const {
        List<List<Index>> found;
        add_terms(shape_, found);
        return found;
    }

    /// The nonlinear parameters in a part of the formula.
    List<Index> nonlinear_in(Nodes part) const {
        List<Index> found;
        for (const Node& node : part) {
            if (node.fitted && contains(nonlinear_, node.index) && !contains(found, node.index))
                found.push_back(node.index);
        }
        return found;
    }

private:
    List<Index> jointly_linear(const List<Index>& order) const {
        List<bool> chosen(size(), false);
        List<Index> found;
        for (const Index k : order) {
            chosen[k] = true;
            chosen[k] = degree_in(shape_, chosen) <= 1;
            if (chosen[k]) found.push_back(k);
        }
        return found;
    }

    void add_terms(Nodes tree, List<List<Index>>& found) const {
        const Operation operation = top(tree);
        if (arity(operation) == 1) add_terms(right(tree), found);
        if (arity(operation) != 2) return;
        const Nodes a = left(tree), b = right(tree);
        const bool splits = is_sum(operation) || (has_variables(a) && has_variables(b));
        for (const Nodes part : {a, b}) {
            const bool goes_on = is_sum(operation) && is_sum(top(part));
            if (splits && !goes_on && has_variables(part)) {
                const List<Index> term = nonlinear_in(part);
                if (!term.empty() && !contains(found, term)) found.push_back(term);
            }
            add_terms(part, found);
        }
    }

    Expression shape_;
    const Customs* customs_;
    Vector low_, high_;
    List<Index> linear_, nonlinear_;
};

}  // namespace ockham::detail::symbolic::curve
