#pragma once

#include <ockham/symbolic/fitter.hpp>
#include <ockham/symbolic/front.hpp>
#include <ockham/symbolic/numbers.hpp>
#include <ockham/symbolic/problem.hpp>
#include <ockham/symbolic/rebalance.hpp>

namespace ockham::detail::gp {

/// Makes a rough expression fit for the front: simplified, with its numbers fitted in double and
/// made exact where the fit is no worse.
class Polisher {
public:
    explicit Polisher(const Problem& problem)
        : problem_(problem), fitter_(problem.language.customs) {}

    /// Nothing if it shows early that the result would not enter `front`.
    std::optional<Entry> operator()(const Expression& rough, const Front& front) {
        // Snapping may save a few nodes, and fitting rarely more than half of a large error.
        constexpr Index saved = 2;
        Expression expression = simplified(rough, problem_.language);
        if (expression.size() > problem_.max_size + 4 * saved) return std::nullopt;
        const double first = error_of(expression), small = 1e-9;
        if (first < small) expression = Rebalancer(problem_.language)(expression);
        const Index size = std::max<Index>(expression.size() - saved, 1);
        if (!(first < std::max(2 * front.bar(size), small))) return std::nullopt;
        const double bar = front.bar(size, has_pole(expression));
        if (!(first < std::max(2 * bar, small))) return std::nullopt;
        Fit fit = refit(expression, first < small ? infinity : bar);
        if (!(fit.error < std::max(bar, small))) return std::nullopt;
        snap(expression, fit);
        return entry_for(Rebalancer(problem_.language)(expression));
    }

    /// `expression` as it is, unless it breaks a limit.
    std::optional<Entry> entry_for(Expression expression) {
        if (expression.size() > problem_.max_size || depth(expression) > problem_.max_depth ||
            !problem_.language.allowed.covers(expression) || !has_finite_numbers(expression)) {
            return std::nullopt;
        }
        const double error = error_of(expression);
        const bool pole = has_pole(expression);
        return Entry{std::move(expression), error, pole};
    }

    double error_of(Expression& expression) {
        return fitter_(expression, problem_.rows, Form::whole, {}).error;
    }

    double work() const { return fitter_.work(); }

private:
    bool has_pole(Nodes tree) const {
        return gp::has_pole(tree, problem_.language.box, problem_.language.customs);
    }

    Fit refit(Expression& expression, double hopeless) {
        return fitter_(expression, problem_.rows, Form::whole,
                       {.steps = 10,
                        .tolerance = 0.2 / static_cast<double>(problem_.rows.rows()),
                        .hopeless = hopeless,
                        .floor = problem_.floor / 1000,
                        .damping = 1e-10});
    }

    /// Makes one number exact at a time, and refits the rest. No worse means by less than BIC
    /// charges for a parameter: a share of log n / n of the error.
    void snap(Expression& expression, Fit& fit) {
        const auto rows = static_cast<double>(problem_.rows.rows());
        List<double> refused;
        while (count_fitted(expression) > 0 && refused.size() < 3) {
            const double allowance = std::max(fit.error * std::log(rows) / rows, problem_.floor);
            const auto [node, exact] = best_snap(expression, fit, allowance, refused);
            if (node < 0) return;
            Expression trial = expression;
            trial[node] = literal(exact);
            trial = simplified(trial, problem_.language);
            Fit next = refit(trial, fit.error + allowance);
            if (next.error <= fit.error + allowance) {
                expression = simplified(trial, problem_.language);
                fit = expression == trial ? std::move(next) : refit(expression, infinity);
                if (!std::isfinite(fit.error)) return;
            } else {
                refused.push_back(expression[node].value);
            }
        }
    }

    /// Moving parameter i by d, and refitting the others, adds d² / (JᵀJ)⁻¹ᵢᵢ to the error. A
    /// parameter that the others make redundant might as well be 1.
    static std::pair<Index, double> best_snap(const Expression& expression, const Fit& fit,
                                              double allowance, const List<double>& refused) {
        const Eigen::VectorXd spread = factor<double>(fit.moments).inverse_diagonal();
        std::pair<Index, double> best = {-1, 0};
        double most_saved = -infinity;
        for (const Unknown& unknown : unknowns_of(expression)) {
            const double value = expression[unknown.node].value;
            if (std::ranges::count(refused, value) > 0) continue;
            const double variance = spread[unknown.parameter];
            const auto exact = variance > 0
                                   ? exact_number_near(value, std::sqrt(allowance * variance))
                                   : ExactNumber{std::copysign(1, value), -1};
            if (!exact || exact->saving <= most_saved) continue;
            best = {unknown.node, exact->value};
            most_saved = exact->saving;
        }
        return best;
    }

    const Problem& problem_;
    Fitter<double> fitter_;
};

}  // namespace ockham::detail::gp
