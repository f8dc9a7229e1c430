#pragma once

// Many laws are a product of powers times a ratio of polynomials, or its root, in the variables and
// in the sine or cosine of an angle. Breeding finds these slowly, since no part of a denominator
// helps until the rest is there. On precise rows, linear algebra finds them outright.

#include <ockham/symbolic/detail/fitter.hpp>
#include <ockham/symbolic/detail/problem.hpp>
#include <ockham/symbolic/detail/rational_relation.hpp>

namespace ockham::detail::symbolic {

/// The polynomial in `variables`, with (u ± v)² in place of each u² ± 2uv + v².
inline Expression with_squares_completed(Polynomial terms, const List<Expression>& variables) {
    const auto product = [&](const List<Index>& exponents, double power = 1) {
        Expression result = literal(1);
        for (Index j = 0; j < variables.size(); ++j)
            result = std::move(result) * join(Operation::power, variables[j],
                                              literal(power * static_cast<double>(exponents[j])));
        return result;
    };
    const auto is_square = [](const Monomial& term) {
        return term.coefficient != 0 && all_of(term.exponents, [](Index e) { return e % 2 == 0; });
    };
    const auto alike = [](double a, double b) { return std::abs(a - b) < 1e-5 * std::abs(a); };
    const auto number = [&](double value) {
        return Expression(alike(1, std::abs(value)) ? literal(std::rint(value)) : fitted(value));
    };
    Expression sum = literal(0);
    for (Monomial& u : terms) {
        for (Monomial& v : terms) {
            if (&u >= &v || !is_square(u) || !is_square(v)) continue;
            List<Index> middle = u.exponents;
            for (Index j = 0; j < middle.size(); ++j) middle[j] = (middle[j] + v.exponents[j]) / 2;
            const auto cross =
                terms.begin() + find_if(terms, [&](const Monomial& term) {
                    return term.exponents == middle && alike(term.coefficient / u.coefficient,
                                                             4 * v.coefficient / term.coefficient);
                });
            if (cross == terms.end()) continue;
            const Expression root =
                product(u.exponents, 0.5) +
                number(cross->coefficient / u.coefficient / 2) * product(v.exponents, 0.5);
            sum = std::move(sum) + number(u.coefficient) * call(Operation::square, root);
            u.coefficient = v.coefficient = cross->coefficient = 0;
        }
    }
    for (const Monomial& term : terms) {
        if (term.coefficient != 0)
            sum = std::move(sum) + number(term.coefficient) * product(term.exponents);
    }
    return sum;
}

/// A queue of guesses at the form y = factor × (Q(z) / P(z))^(1 or ½), which each take about 10 ms.
class RationalLaws {
public:
    explicit RationalLaws(const Problem& problem) : problem_(problem) {
        Random generator(0);
        rows_ = draw_rows(problem.rows.rows(), RationalRelation::most_rows, generator);
        const List<std::optional<double>> exponents = pure_exponents();
        // Most promising first: without the variables that seem to be factors, then also without
        // those that seem idle, and then with all.
        List<Guess> forms(3);
        for (Index k = 0; const Index j : problem.leading_variables()) {
            const std::optional<double> exponent = exponents[k++];
            const Expression x = variable(j);
            if (exponent.value_or(0) == 0) forms[0].variables.push_back(x);
            if (!exponent) forms[1].variables.push_back(x);
            forms[2].variables.push_back(x);
            if (!exponent) continue;
            forms[0].factor = forms[0].factor * join(Operation::power, x, literal(*exponent));
        }
        forms[1].factor = forms[0].factor;
        for (Index k = forms.size() - 1; k > 0; --k) {
            if (forms[k].variables == forms[k - 1].variables) forms[k].variables.clear();
        }
        std::erase_if(forms, [](const Guess& form) {
            return form.variables.empty() || form.variables.size() > most_variables;
        });
        for (const Guess& form : forms) add(form);

        for (const Guess& form : forms) add_with_angles(form);
    }

    /// The laws that the next guesses find: four guesses if `lowest_error` shows little noise, and
    /// else one.
    List<Expression> next(double lowest_error) {
        List<Expression> laws(
            std::min<Index>(guesses_.size() - tried_, lowest_error < 0.01 ? 4 : 1));
        parallel_for(laws.size(), [&](Index k) { laws[k] = law_for(guesses_[tried_ + k]); });
        tried_ += laws.size();
        std::erase(laws, Expression());
        return laws;
    }

private:
    static constexpr Index most_variables = 8;
    static constexpr Index most_guesses = 64;
    static constexpr Index most_terms = 20;

    struct Guess {
        Expression factor = literal(1);
        List<Expression> variables = {};
        bool root = false;
    };

    bool allows(Operation operation) const { return problem_.primitives.allowed.has(operation); }

    /// For each favoured variable, the multiple of ½ that is its exponent, if it seems to be just a
    /// factor: log |y| has that slope in log |x|, and no curvature, to 4 standard errors.
    List<std::optional<double>> pure_exponents() const {
        const List<Index> variables = problem_.leading_variables();
        Sample<double> logs = problem_.rows.select(first_indices(problem_.rows.rows()));
        for (Index i = 0; i < logs.rows(); ++i)
            logs.set_target(i, std::log(std::abs(logs.target()[i])), 1);
        Expression forest = literal(1);
        for (const Index j : variables) {
            const Expression level = call(Operation::log, call(Operation::abs, variable(j)));
            const Expression centred = level - literal(problem_.predictions(level).mean());
            forest.append(centred);
            forest.append(call(Operation::square, centred));
        }
        const Fit fit = Fitter<double>(problem_.primitives.customs)(forest, logs, Form::terms, {});
        List<std::optional<double>> exponents(variables.size());
        if (!std::isfinite(fit.error)) return exponents;
        const Eigen::VectorXd variances = factor<double>(fit.gram).inverse_diagonal() *
                                          (fit.error / static_cast<double>(logs.rows()));
        const auto could_be = [&](Index term, double value) {
            return std::abs(fit.coefficients[term] - value) <= 4 * std::sqrt(variances[term]);
        };
        for (Index k = 0; k < variables.size(); ++k) {
            const double half = std::rint(2 * fit.coefficients[2 * k + 1]) / 2;
            if (could_be(2 * k + 1, half) && could_be(2 * k + 2, 0)) exponents[k] = half;
        }
        return exponents;
    }

    void add(Guess guess) {
        if (guesses_.size() >= most_guesses) return;
        guesses_.push_back(guess);
        guess.root = true;
        if (allows(Operation::sqrt)) guesses_.push_back(std::move(guess));
    }

    /// With a wave in place of one variable that could be in radians, or of a difference of two.
    void add_with_angles(const Guess& form) {
        const auto is_angle = [&](Index k) {
            const Interval& range = problem_.primitives.box[form.variables[k][0].index];
            return std::max(-range.low, range.high) < 13 && range.high - range.low > 0.5;
        };
        const auto add_wave = [&](Operation wave, Index k, Index other) {
            if (!allows(wave) || !is_angle(k) || !is_angle(other)) return;
            Guess guess = form;
            Expression& angle = guess.variables[other];
            angle = call(wave, other == k ? angle : angle - form.variables[k]);
            if (other != k) guess.variables.erase(guess.variables.begin() + k);
            add(std::move(guess));
        };
        for (Index k = 0; k < form.variables.size(); ++k) {
            for (Index other = k; other >= 0; --other) add_wave(Operation::cos, k, other);
        }
        for (Index k = 0; k < form.variables.size(); ++k) add_wave(Operation::sin, k, k);
    }

    /// Empty if the guess is wrong.
    Expression law_for(const Guess& guess) const {
        const Sample<double>& all = problem_.rows;
        Eigen::MatrixXd z(rows_.size(), guess.variables.size());
        Eigen::VectorXd t(rows_.size());
        for (Index i = 0; i < rows_.size(); ++i) {
            t[i] = all.target()[rows_[i]] / all.value_of(guess.factor, rows_[i], {});
            for (Index j = 0; j < z.cols(); ++j)
                z(i, j) = all.value_of(guess.variables[j], rows_[i], {});
        }
        const double sign = std::copysign(1, t[0]);
        for (Index i = 0; guess.root && i < t.size(); ++i) {
            if (sign * t[i] < 0) return {};
            t[i] *= t[i];
        }
        std::optional<Ratio> ratio = RationalRelation::find(z, t);
        if (!ratio || ratio->above.size() + ratio->below.size() > most_terms) return {};

        const double scale = ratio->above[0].coefficient / ratio->below[0].coefficient;
        const auto monic = [&](Polynomial& terms) {
            for (const double first = terms[0].coefficient; Monomial& term : terms)
                term.coefficient /= first;
            return with_squares_completed(terms, guess.variables);
        };
        const Expression rest =
            Expression(fitted(scale)) * monic(ratio->above) / monic(ratio->below);
        return guess.factor *
               (guess.root ? Expression(literal(sign)) * call(Operation::sqrt, rest) : rest);
    }

    const Problem& problem_;
    List<Index> rows_;
    List<Guess> guesses_;

    Index tried_ = 0;
};

}  // namespace ockham::detail::symbolic
