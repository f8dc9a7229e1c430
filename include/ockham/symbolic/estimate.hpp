#pragma once

// Fits the named parameters of a user's formula, with no good values to start from.

#include <ockham/symbolic/fitter.hpp>
#include <ockham/symbolic/problem.hpp>

namespace ockham::detail::gp {

/// The degree of `tree` in its fitted numbers: 0, 1, or 2 for anything that is not linear.
inline int degree_in_fitted(Nodes tree) {
    if (tree.size() == 1) return tree[0].fitted ? 1 : 0;
    const int b = degree_in_fitted(right(tree));
    const int a = arity(top(tree)) == 2 ? degree_in_fitted(left(tree)) : 0;
    switch (top(tree)) {
        case Operation::add:
        case Operation::subtract:
        case Operation::negate: return std::max(a, b);
        case Operation::multiply: return std::min(a + b, 2);
        case Operation::divide: return b > 0 ? 2 : a;
        default: return a + b > 0 ? 2 : 0;
    }
}

class Estimator {
public:
    /// The fitted numbers of `shape` are parameters 0 to `given.size()` - 1. A value that is given
    /// is where its parameter starts; NaN leaves that open.
    Estimator(const Problem& problem, Expression shape, List<double> given)
        : problem_(problem),
          shape_(std::move(shape)),
          given_(std::move(given)),
          linear_(given_.size(), false),
          fitter_(problem.language.customs) {
        for (Index k = 0; k < given_.size(); ++k) {
            linear_[k] = true;
            linear_[k] = degree_in_fitted(with_only_linear(shape_)) <= 1;
        }
    }

    /// The best of some short fits from random starts. The parameters that enter linearly are
    /// solved for, so only the others are drawn.
    Expression operator()(Index tries, Random generator) {
        bool open = false;
        for (Index k = 0; k < given_.size(); ++k)
            open = open || (!linear_[k] && std::isnan(given_[k]));
        const Sample<double> few = some_rows(generator);
        Expression best = shape_;
        double lowest = infinity;
        for (Index attempt = 0; attempt < (open ? tries : 1) && lowest > problem_.floor;
             ++attempt) {
            // Drawing is cheap beside fitting, so each fit starts from the best of several draws.
            Expression start = shape_;
            double start_error = infinity;
            for (Index draws = attempt == 0 ? 1 : 2 + 2 * (attempt % 8); draws > 0; --draws) {
                Expression drawn = draw(attempt > 0, generator);
                const double error = solve_linear(drawn, few);
                if (error < start_error) std::tie(start, start_error) = std::pair(drawn, error);
            }
            const double error =
                fitter_(start, few, Form::whole, {.steps = 40, .tolerance = 1e-6, .damping = 1e-3})
                    .error;
            if (error < (1 - 1e-4) * lowest) std::tie(best, lowest) = std::pair(start, error);
        }
        return best;
    }

private:
    Sample<double> some_rows(Random& generator) const {
        const Sample<double>& all = problem_.rows;
        const List<Index> rows = draw_rows(all.rows(), 512, generator);
        Sample<double> few(rows.size(), all.cols(),
                           [&](Index i, Index j) { return all.at(rows[i], j); });
        for (Index i = 0; i < rows.size(); ++i) {
            few.set_target(i, all.target()[rows[i]], all.root_weight()[rows[i]]);
        }
        return few;
    }

    Expression with_only_linear(Expression tree) const {
        for (Node& node : tree) node.fitted = node.fitted && linear_[node.index];
        return tree;
    }

    /// One undamped Gauss-Newton step from 0 is least squares in closed form.
    double solve_linear(Expression& tree, const Sample<double>& rows) {
        Expression linear = with_only_linear(tree);
        for (Node& node : linear) node.value = node.fitted ? 0 : node.value;
        const double error =
            fitter_(linear, rows, Form::whole, {.steps = 1, .tolerance = 0, .damping = 0}).error;
        for (Index i = 0; i < tree.size(); ++i) tree[i].value = linear[i].value;
        return error;
    }

    Expression draw(bool at_random, Random& generator) const {
        List<double> values = given_;
        for (double& value : values) {
            if (std::isnan(value)) value = at_random ? draw_value(generator) : 1;
        }
        Expression tree = shape_;
        for (Node& node : tree) node.value = node.fitted ? values[node.index] : node.value;
        return tree;
    }

    /// A parameter is a pure number, a place or a width along some variable, a rate in it, or on
    /// the scale of the target.
    double draw_value(Random& generator) const {
        List<Index> used;
        for (const Node& node : shape_) {
            if (node.operation == Operation::variable) used.push_back(node.index);
        }
        const double factor =
            (generator.chance(0.75) ? 1 : -1) * std::exp2(generator.uniform(-4, 2));
        if (used.empty()) return factor;
        const Index j = used[generator.below(used.size())],
                    row = generator.below(problem_.rows.rows());
        const double width = problem_.language.box[j].high - problem_.language.box[j].low;
        switch (generator.below(width > 0 ? 7 : 1)) {
            case 1: return problem_.rows.at(row, j);
            case 2: return factor * width / 2;
            case 3: return 4 * factor / width;
            case 4: return generator.uniform(0, 100) / width;
            case 5: return factor * problem_.rows.target()[row];
            case 6: return factor * problem_.rows.at(row, j);
            default: return 2 * factor;
        }
    }

    const Problem& problem_;
    Expression shape_;
    List<double> given_;
    List<bool> linear_;
    Fitter<double> fitter_;
};

}  // namespace ockham::detail::gp
