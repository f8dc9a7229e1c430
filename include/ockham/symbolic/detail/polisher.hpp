#pragma once

#include <ockham/symbolic/detail/factorize.hpp>
#include <ockham/symbolic/detail/fitter.hpp>
#include <ockham/symbolic/detail/numbers.hpp>
#include <ockham/symbolic/detail/pareto_front.hpp>
#include <ockham/symbolic/detail/problem.hpp>

namespace ockham::detail::symbolic {

/// Marks all numbers as fitted, but for whole exponents. Returns whether that frees any.
inline bool free_numbers(Expression& tree) {
    const Index before = count_fitted(tree);
    for (Index i = 0; i < tree.size(); ++i) {
        if (tree[i].operation != Operation::number) continue;
        tree[i].fitted = tree[i].fitted || !(is_exponent(tree, i) && is_whole(tree[i]));
    }
    return count_fitted(tree) > before;
}

/// Prepares a candidate for the front: simplifies it, refits its numbers in double, and snaps them
/// to exact values where the fit is no worse.
class Polisher {
public:
    explicit Polisher(const Problem& problem)
        : problem_(problem), fitter_(problem.primitives.customs) {}

    /// Nothing if it shows early that the result would not enter `front`.
    std::optional<Entry> operator()(const Expression& rough, const ParetoFront& front) {
        // Snapping may save a few nodes, and fitting rarely more than half of a large error.
        constexpr Index saved = 2;
        Expression expression = simplified(rough, problem_.primitives);
        if (expression.size() > problem_.max_size + 4 * saved) return std::nullopt;
        const double first = error_of(expression), small = 1e-9;
        if (first < small) expression = Factorizer(problem_.primitives)(expression);
        const Index size = std::max<Index>(expression.size() - saved, 1);
        const double cost =
            cost_of_shape(expression, problem_.variables.size()) - saved * cost_of(Operation::add);
        if (!(first < std::max(2 * front.error_to_beat(size, cost), small))) return std::nullopt;
        const double to_beat =
            front.error_to_beat(size, cost, problem_.has_suspect_pole(expression));
        if (!(first < std::max(2 * to_beat, small))) return std::nullopt;
        Fit fit = refit(expression, first < small ? infinity : to_beat);
        if (!(fit.error < std::max(to_beat, small))) return std::nullopt;
        snap(expression, fit);
        expression = Factorizer(problem_.primitives)(expression);
        // On a few noisy rows, an exact 1 that came from breeding or simplifying may fit only by
        // chance. So all numbers are freed, refitted and snapped again, for as long as that
        // shortens the formula.
        for (Index before = most_nodes; problem_.has_few_rows() && fit.error >= small &&
                                        expression.size() < before && free_numbers(expression);) {
            before = expression.size();
            expression = simplified(expression, problem_.primitives);
            fit = refit(expression, infinity);
            if (!std::isfinite(fit.error)) return std::nullopt;
            snap(expression, fit);
            expression = Factorizer(problem_.primitives)(expression);
        }
        if (problem_.dimensions) {
            expression = problem_.dimensions->made_sound(expression).expression;
            if (fit.error > problem_.floor) refit(expression, infinity);
        }
        return entry_for(std::move(expression));
    }

    /// `expression` as it is, unless it breaks a limit or lacks a number to carry a unit.
    std::optional<Entry> entry_for(Expression expression) {
        if (problem_.dimensions &&
            problem_.dimensions->made_sound(expression).expression.size() > expression.size()) {
            return std::nullopt;
        }
        if (expression.size() > problem_.max_size || depth(expression) > problem_.max_depth ||
            !problem_.primitives.allowed.covers(expression) || !has_finite_numbers(expression)) {
            return std::nullopt;
        }
        const double error = error_of(expression);
        return Entry{expression, error, problem_.has_suspect_pole(expression),
                     problem_.cost_of(expression, error)};
    }

    double error_of(Expression& expression) {
        return fitter_(expression, problem_.rows, Form::whole, {}).error;
    }

    double work() const { return fitter_.work(); }

private:
    Fit refit(Expression& expression, double abandon_above) {
        return fitter_(expression, problem_.rows, Form::whole,
                       {.steps = 10,
                        .tolerance = 0.2 / static_cast<double>(problem_.rows.rows()),
                        .abandon_above = abandon_above,
                        .floor = problem_.floor / 1000,
                        .damping = 1e-10});
    }

    /// How much snapping a number may add to `error`: the share (log n) / n that BIC charges for a
    /// parameter. Laws mostly have simple exponents, so snapping one may add as much as its digits
    /// cost.
    double allowance_for(bool exponent, double error) const {
        constexpr double simple_number = 3;  // in nats
        const auto rows = static_cast<double>(problem_.rows.rows());
        double share = std::log(rows) / rows;
        if (exponent && error > problem_.floor) {
            const double saved = cost_of_digits(error, problem_.rows.rows()) - simple_number;
            share = std::max(share, std::expm1(2 * saved / rows));
        }
        return std::max(error * share, problem_.floor);
    }

    /// Makes one number exact at a time, and refits the rest.
    void snap(Expression& expression, Fit& fit) {
        List<double> refused;
        while (count_fitted(expression) > 0 && refused.size() < 3) {
            const auto [node, exact] = best_snap(expression, fit, refused);
            if (node < 0) return;
            const double allowance = allowance_for(is_exponent(expression, node), fit.error);
            Expression trial = expression;
            trial[node] = literal(exact);
            trial = simplified(trial, problem_.primitives);
            Fit next = refit(trial, fit.error + allowance);
            if (next.error <= fit.error + allowance) {
                expression = simplified(trial, problem_.primitives);
                fit = expression == trial ? std::move(next) : refit(expression, infinity);
                if (!std::isfinite(fit.error)) return;
            } else {
                refused.push_back(expression[node].value);
            }
        }
    }

    /// Whether the node at `i` is a term of the outermost sum.
    static bool is_addend(const Expression& tree, Index i) {
        for (Index parent = i + 1; parent < tree.size(); ++parent) {
            if (parent - tree[parent].size < i && !is_sum(tree[parent].operation)) return false;
        }
        return true;
    }

    /// Moving parameter i by d, and refitting the others, adds d² / (JᵀJ)⁻¹ᵢᵢ to the error. A
    /// parameter that the others make redundant might as well be 0 in a sum, and else 1.
    std::pair<Index, double> best_snap(const Expression& expression, const Fit& fit,
                                       const List<double>& refused) const {
        const Eigen::VectorXd spread = factor<double>(fit.gram).inverse_diagonal();
        std::pair<Index, double> best = {-1, 0};
        double most_saved = -infinity;
        for (const FittedNumber& unknown : fitted_numbers_of(expression)) {
            const double value = expression[unknown.node].value;
            if (contains(refused, value)) continue;
            const double variance = spread[unknown.parameter];
            const bool exponent = is_exponent(expression, unknown.node);
            const double tolerance = std::sqrt(allowance_for(exponent, fit.error) * variance);
            const auto exact =
                variance > 0
                    ? exact_number_near(value, tolerance)
                    : ExactNumber{is_addend(expression, unknown.node) ? 0 : std::copysign(1, value),
                                  -1};
            if (!exact || exact->saving <= most_saved) continue;
            // A coefficient that is this loose would often be near a simple number by chance.
            const bool loose = exact->value != 0 && tolerance > std::abs(value) / 20;
            if (loose && !exponent) continue;
            best = {unknown.node, exact->value};
            most_saved = exact->saving;
        }
        return best;
    }

    const Problem& problem_;
    Fitter<double> fitter_;
};

}  // namespace ockham::detail::symbolic
