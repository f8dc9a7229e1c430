#pragma once

// A transform g of the target, like the link function of a generalised linear model, under which a
// formula is linear in its outer numbers:
//
//     g(y) = c₀ + Σ cₖ partₖ                               for g(y) = y, y², 1/y or e^y;
//     g(y) = c₀ + Σ aⱼ log |xⱼ| + Σ cₖ log |partₖ|         for products of powers: g(y) = log |y|,
//                                                          or y if the target is a logarithm.
//
// The search then only has to find the parts. A row's weight is 1 / g'(y)², so that to first order
// every transform measures the error in y.

#include <ockham/symbolic/detail/fitter.hpp>
#include <ockham/symbolic/detail/variable_scaling.hpp>

#include <array>

namespace ockham::detail::symbolic {

enum class Link { identity, logarithm, square, reciprocal, exponential, already_logarithm };

/// Whether the operations can undo `link`, and it is one to one on most of the target.
inline bool is_usable(Link link, const Problem& problem) {
    const double low = problem.target().minCoeff(), high = problem.target().maxCoeff();
    const auto is_zero = [&](Index i) { return problem.rows.target()[i] == 0; };
    const OperationSet& allowed = problem.primitives.allowed;
    switch (link) {
        case Link::logarithm:
            return allowed.has(Operation::divide) &&
                   2 * count_if(first_indices(problem.rows.rows()), is_zero) < problem.rows.rows();
        case Link::square: return allowed.has(Operation::sqrt) && low > 0 && high < 1e100;
        case Link::reciprocal: return allowed.has(Operation::divide) && (low > 0 || high < 0);
        case Link::exponential: return allowed.has(Operation::log) && std::max(-low, high) < 30;
        case Link::already_logarithm: return allowed.has(Operation::log);
        default: return true;
    }
}

class TargetTransform {
public:
    /// On up to `count` of the problem's rows.
    TargetTransform(const Problem& problem, const VariableScaling& scaling, Link kind, Index count,
                    Random& generator)
        : TargetTransform(problem, scaling, kind, rows_for(problem, kind, count, generator),
                          generator) {}

    Link link() const { return link_; }
    bool multiplies() const { return link_ == Link::logarithm || link_ == Link::already_logarithm; }
    /// What joins the parts of a genome.
    Operation joint() const { return multiplies() ? Operation::multiply : Operation::add; }
    const Sample<float>& sample() const { return sample_; }
    const PrimitiveSet& primitives() const { return primitives_; }
    /// The terms that every forest starts with: 1 and, in a product, log |x| for these variables.
    const List<Index>& power_law_variables() const { return powers_; }
    Index fixed_count() const { return 1 + powers_.size(); }
    /// What was taken from the transformed target to centre it.
    double level() const { return level_; }
    /// Whether a product must take both signs.
    bool target_changes_sign() const { return changes_sign_; }
    /// The sign that it must have in the sample's first row.
    double first_sign() const { return first_sign_; }

    /// The fixed terms, then one for each part of `genome`.
    Expression terms_of(Nodes genome) const {
        Expression forest;
        forest.reserve(fixed_.size() + 2 * std::ssize(genome) + 2);
        forest.append(fixed_);
        multiplies() ? append_factors(forest, genome) : append_addends(forest, genome);
        return forest;
    }

    /// The terms of `forest` after the fixed ones.
    List<Nodes> own_terms(const Expression& forest) const {
        return trees_of(Nodes(forest).subspan(Nodes(fixed_).size()));
    }

    /// Whether a term is log |part|, so that its coefficient is the part's exponent.
    bool is_logarithm(Nodes term) const {
        return multiplies() && top(term) == Operation::log && top(right(term)) == Operation::abs;
    }

    /// The part that a term stands for.
    Expression part_of(Nodes term) const {
        if (!multiplies()) return term;
        return is_logarithm(term) ? Expression(right(right(term))) : call(Operation::exp, term);
    }

    /// About the nodes that the terms will take in a formula, with their coefficients.
    Index size_of(const Expression& forest) const {
        Index size = 0;
        for (Index root = forest.size() - 1; root >= fixed_.size(); root -= forest[root].size) {
            const bool scaled = !is_logarithm(forest.at(root));
            size += forest[root].size + (scaled ? 3 : 0);
        }
        return size;
    }

private:
    static List<Index> rows_for(const Problem& problem, Link link, Index count, Random& generator) {
        List<Index> usable;
        for (Index i = 0; i < problem.rows.rows(); ++i) {
            if (link != Link::logarithm || problem.rows.target()[i] != 0) usable.push_back(i);
        }
        List<Index> rows = draw_rows(usable.size(), count, generator);
        for (Index& row : rows) row = usable[row];
        return rows;
    }

    TargetTransform(const Problem& problem, const VariableScaling& scaling, Link kind,
                    const List<Index>& rows, Random& generator)
        : link_(kind),
          primitives_(scaling.primitives()),
          sample_(
              rows.size(), problem.rows.cols(),
              [&](Index i, Index j) { return scaling.to_working(j, problem.rows.at(rows[i], j)); }),
          fixed_(literal(1)) {
        transform_target(problem, rows);
        if (!multiplies()) return;
        for (const Index j : problem.leading_variables()) {
            const auto is_zero = [&](Index i) { return sample_.at(i, j) == 0; };
            if (!any_of(first_indices(rows.size()), is_zero)) powers_.push_back(j);
        }
        generator.shuffle(powers_);
        powers_.resize(std::min(powers_.size(), rows.size() / 3));
        sort_ascending(powers_);
        for (const Index j : powers_) append_logarithm(fixed_, Expression(variable(j)));
    }

    void transform_target(const Problem& problem, const List<Index>& rows) {
        const Sample<double>& all = problem.rows;
        // The noise in y is proportional to `spread`, and that in g(y) to `spread` × |g′(y)|.
        const auto spread = [&](Index row) {
            return problem.scale == ErrorScale::relative ? std::abs(all.target()[row]) : 1;
        };
        List<double> values, slopes;
        for (const Index row : rows) {
            const auto [value, slope] = transformed(all.target()[row]);
            values.push_back(value);
            slopes.push_back(std::abs(slope) * spread(row));
        }
        if (link_ == Link::logarithm) {
            first_sign_ = std::copysign(1, all.target()[rows[0]]);
            changes_sign_ =
                any_of(rows, [&](Index row) { return first_sign_ * all.target()[row] < 0; });
        }
        // Rows where g is flat would get all the weight, so slopes are raised to half their median.
        List<double> reordered = slopes;
        const double least = order_statistic(reordered, slopes.size() / 2) / 2;
        const double share =
            std::sqrt(static_cast<double>(all.rows()) / static_cast<double>(rows.size()));
        // The target is centred before it becomes float. For relative error the centre is its
        // smallest value, since a larger one would round away the small values that count most.
        const auto magnitude = [](double value) { return std::abs(value); };
        level_ = problem.scale == ErrorScale::relative ? min_by(values, magnitude) : values[0];
        for (Index i = 0; i < rows.size(); ++i) {
            const double root = all.root_weight()[rows[i]] * spread(rows[i]);
            sample_.set_target(i, values[i] - level_, share * root / std::max(slopes[i], least));
        }
    }

    /// g(y) and g'(y).
    std::array<double, 2> transformed(double y) const {
        switch (link_) {
            case Link::logarithm: return {std::log(std::abs(y)), 1 / y};
            case Link::square: return {y * y, 2 * y};
            case Link::reciprocal: return {1 / y, 1 / (y * y)};
            case Link::exponential: return {std::exp(y), std::exp(y)};
            default: return {y, 1};
        }
    }

    static void append_logarithm(Expression& forest, Nodes part) {
        forest.append(part);
        forest.close(Operation::abs);
        forest.close(Operation::log);
    }

    /// `tree` without the numbers that only scale it.
    static void append_unscaled(Expression& forest, Nodes tree) {
        const Operation operation = top(tree);
        if (operation == Operation::negate) return append_unscaled(forest, right(tree));
        if (is_number(tree)) return forest.push_back(literal(1));
        if (!is_product(operation)) {
            return forest.append(tree);
        }
        if (is_number(right(tree))) return append_unscaled(forest, left(tree));
        const bool bare = operation == Operation::multiply && is_number(left(tree));
        if (!bare) append_unscaled(forest, left(tree));
        append_unscaled(forest, right(tree));
        if (!bare) forest.close(operation);
    }

    static void append_addends(Expression& forest, Nodes tree) {
        if (is_sum(top(tree))) {
            append_addends(forest, left(tree));
            append_addends(forest, right(tree));
        } else if (has_variables(tree)) {
            append_unscaled(forest, tree);
        }
    }

    void append_factors(Expression& forest, Nodes tree) const {
        if (!has_variables(tree)) return;
        switch (top(tree)) {
            case Operation::multiply:
            case Operation::divide: append_factors(forest, left(tree)); [[fallthrough]];
            case Operation::negate:
            case Operation::square:
            case Operation::sqrt:
            case Operation::abs: return append_factors(forest, right(tree));
            case Operation::exp: return append_addends(forest, right(tree));
            case Operation::power:
                if (is_number(right(tree))) return append_factors(forest, left(tree));
                break;
            case Operation::variable:
                if (contains(powers_, tree.back().index)) return;
                break;
            default: break;
        }
        append_logarithm(forest, tree);
    }

    Link link_;
    const PrimitiveSet& primitives_;
    Sample<float> sample_;
    Expression fixed_;
    List<Index> powers_;
    double level_ = 0;
    double first_sign_ = 1;
    bool changes_sign_ = false;
};

}  // namespace ockham::detail::symbolic
