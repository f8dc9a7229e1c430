#pragma once

// A start for a sum, built one term at a time. Each is drawn to match the residuals of the earlier
// ones, and then fitted with them: orthogonal matching pursuit (Pati, Rezaiifar and Krishnaprasad,
// 1993). Many terms that are drawn at once would mostly cancel each other.

#include <ockham/symbolic/detail/levenberg_marquardt.hpp>
#include <ockham/symbolic/detail/starting_values.hpp>

namespace ockham::detail::symbolic::curve {

/// The best of `count` draws of the parameters `open`. A draw costs far less than a descent.
inline Solution best_of(Index count, VariableProjection& problem, StartingValues& draws,
                        const Vector& values, const List<Index>& open) {
    Solution best;
    for (; count > 0; --count) {
        Solution drawn = problem.solve(draws.draw(values, open));
        if (drawn.error < best.error) best = std::move(drawn);
    }
    return best;
}

class MatchingPursuit {
public:
    /// Terms count if they have some of the parameters `open`.
    MatchingPursuit(const Curve& curve, const Observations& rows, const List<Index>& open)
        : curve_(curve), rows_(rows), open_(open) {
        add_summands(curve.shape().size() - 1);
    }

    bool applies() const { return roots_.size() > 1; }

    /// Values for all parameters, which are `values` where nothing finite was found.
    Vector operator()(Vector values, Random& generator) {
        List<Index> absent = roots_, unset = open_;
        generator.shuffle(absent);
        Vector residuals = rows_.centred();
        while (!absent.empty()) {
            absent.pop_back();
            const Curve partial = without(absent, values);
            List<Index> entering = partial.nonlinear();
            std::erase_if(entering, [&](Index k) { return std::erase(unset, k) == 0; });
            VariableProjection problem(partial, rows_);
            StartingValues draws(partial, rows_, generator);
            draws.aim_at(residuals);
            Solution sum = best_of(1 + 16 * entering.size(), problem, draws, values, entering);
            if (!absent.empty()) sum = levenberg_marquardt(problem, std::move(sum), {6, 1e-3});
            work_ += problem.work() + draws.work();
            if (!sum.finite()) break;
            values = std::move(sum.values);
            residuals = std::move(sum.residuals);
        }
        return values;
    }

    double work() const { return work_; }

private:
    void add_summands(Index root) {
        const Nodes part = curve_.shape().at(root);
        if (is_sum(top(part))) {
            add_summands(first_operand(curve_.shape().data(), root));
            return add_summands(root - 1);
        }
        const auto is_open = [&](Index k) { return contains(open_, k); };
        if (has_variables(part) && any_of(curve_.nonlinear_in(part), is_open))
            roots_.push_back(root);
    }

    /// The curve with 0 for the terms that end at `roots`. Parameters that only they have are held.
    Curve without(List<Index> roots, const Vector& values) const {
        sort_ascending(roots);
        Expression shape = curve_.shape();
        for (Index k = roots.size() - 1; k >= 0; --k)
            shape = replaced(shape, roots[k], Expression(literal(0)));
        Vector low = values, high = values;
        for (const Node& node : shape) {
            if (!node.fitted) continue;
            low[node.index] = curve_.low()[node.index];
            high[node.index] = curve_.high()[node.index];
        }
        return {std::move(shape), curve_.customs(), std::move(low), std::move(high)};
    }

    const Curve& curve_;
    const Observations& rows_;
    const List<Index>& open_;
    List<Index> roots_;
    double work_ = 0;
};

}  // namespace ockham::detail::symbolic::curve
