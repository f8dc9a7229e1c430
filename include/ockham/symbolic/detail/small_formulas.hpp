#pragma once

// Exhaustive search (Bartlett, Desmond and Ferreira, 2023). On a few noisy rows, similar formulas
// have unrelated errors, which gives evolution little to follow. But those rows support only short
// formulas, and these are few enough to try them all.

#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/detail/polisher.hpp>

#include <numeric>
#include <unordered_set>

namespace ockham::detail::symbolic {

/// The shortest terms that differ on the rows, each with at most one number inside it.
class SmallTerms {
public:
    /// About `count` of them, from the cheapest to describe.
    static List<Expression> first(Index count, const Problem& problem) {
        SmallTerms terms(problem, 2 * count);
        for (const Index j : problem.leading_variables()) terms.add(variable(j));
        for (Index size = 2; size <= largest; ++size) terms.add_all_of(size);
        List<Expression> all;
        for (const List<Expression>& some : terms.by_size_) {
            for (const Expression& term : some) {
                if (!only_scales_or_shifts(term)) all.push_back(term);
            }
        }
        sort_by(all, [&](Nodes term) { return cost_of_shape(term, problem.variables.size()); });
        all.resize(std::min(all.size(), count));
        return all;
    }

private:
    static constexpr Index largest = 8;

    SmallTerms(const Problem& problem, Index room)
        : problem_(problem), by_size_(largest + 1), room_(room) {}

    /// A term is given a coefficient and an intercept anyway.
    static bool only_scales_or_shifts(Nodes term) {
        return arity(top(term)) == 2 && top(term) != Operation::power &&
               (is_number(left(term)) || is_number(right(term)));
    }

    void add_all_of(Index size) {
        for (const Expression& term : by_size_[size - 2]) add_with_number(term);
        for (const Node& node : problem_.primitives.operations()) {
            if (arity(node.operation) == 1) {
                for (const Expression& term : by_size_[size - 1])
                    add(call(node.operation, term, node.index));
                continue;
            }
            for (Index first = 1; first < size - 1 && room_ > 0; ++first) {
                for (const Expression& a : by_size_[first]) {
                    for (const Expression& b : by_size_[size - 1 - first])
                        add(join(node.operation, a, b, node.index));
                }
            }
        }
        if (size != 2 || !problem_.primitives.allowed.has(Operation::divide)) return;
        for (const Expression& term : by_size_[1]) add(Expression(literal(1)) / term);
    }

    /// Each number starts from several values on the scale of `term`, as its fit is only local.
    void add_with_number(const Expression& term) {
        if (room_ <= 0 || count_fitted(term) > 0) return;
        Eigen::VectorXd values = problem_.predictions(term);
        const double low = values.minCoeff(), high = values.maxCoeff(), margin = (high - low) / 8;
        values = values.cwiseAbs();
        sort_ascending(values);
        const double typical = values[values.size() * 3 / 4];
        for (const double sign : {1, -1}) {
            add(Expression(fitted(sign / typical)) * term);
            add(join(Operation::power, term, fitted(1.5 * sign)));
            add(join(Operation::power, fitted(std::exp(sign / typical)), term));
        }
        add(Expression(fitted(4 / typical)) * term);
        add(term + fitted(margin - low));
        add(term - fitted(std::midpoint(low, high)));
        add(Expression(fitted(high + margin)) - term);
    }

    void add(const Expression& term) {
        if (room_ <= 0 || count_fitted(term) > 1 || !has_finite_numbers(term) ||
            !problem_.primitives.allowed.covers(term)) {
            return;
        }
        const Eigen::VectorXd values = problem_.predictions(term);
        // A random projection, in effect: terms with equal values have equal signatures.
        double signature = 0;
        for (Index i = 0; i < values.size(); ++i)
            signature += values[i] * static_cast<double>(values.size() - 1 + i);
        signature /= static_cast<double>(values.size() - 1);
        if (!std::isfinite(signature) || values.minCoeff() == values.maxCoeff() ||
            !signatures_.insert(round_to_digits(signature, 12)).second) {
            return;
        }
        by_size_[term.size()].push_back(term);
        --room_;
    }

    const Problem& problem_;
    List<List<Expression>> by_size_;
    std::unordered_set<double> signatures_;
    Index room_;
};

/// The lists of terms for the models a t, a t + b, and b + a sum of two or of three terms that have
/// no inner number: about `count` of each kind.
inline List<Expression> small_forests(Index count, const Problem& problem) {
    List<Expression> terms = SmallTerms::first(count, problem), forests;
    const auto with = [](Expression forest, const Expression& term) {
        forest.append(term);
        return forest;
    };
    for (const Expression& term : terms) {
        forests.push_back(term);
        forests.push_back(with(literal(1), term));
    }
    std::erase_if(terms, [](Nodes term) { return count_fitted(term) > 0; });
    for (Index i = 0; i < terms.size() && i * i < 2 * count; ++i) {
        for (Index j = 0; j < i; ++j) {
            const Expression pair = with(with(literal(1), terms[j]), terms[i]);
            forests.push_back(pair);
            for (Index k = 0; k < j && i * i * i < 6 * count; ++k)
                forests.push_back(with(pair, terms[k]));
        }
    }
    return forests;
}

/// Fits each of those models, and offers it to `front`.
inline void try_small_formulas(Index count, const Problem& problem, ParetoFront& front) {
    constexpr Index chunk = 512;
    List<Expression> forests = small_forests(count, problem);
    List<ParetoFront> found(divide_up(forests.size(), chunk), front);
    parallel_chunks(forests.size(), chunk, [&](Index begin, Index end) {
        Fitter<double> fitter(problem.primitives.customs);
        Polisher polisher(problem);
        ParetoFront& mine = found[begin / chunk];
        for (Index i = begin; i < end; ++i) {
            const Fit fit = fitter(forests[i], problem.rows, Form::terms, {.steps = 8});
            if (!(fit.error < mine.error_to_beat(forests[i].size()))) continue;
            Expression sum = literal(0);
            for (Index k = 0; const Nodes term : trees_of(forests[i]))
                sum = std::move(sum) + Expression(fitted(fit.coefficients[k++])) * term;
            if (auto entry = polisher(sum, mine)) mine.offer(std::move(*entry));
        }
    });
    for (const ParetoFront& candidates : found) front.offer_all(candidates);
}

}  // namespace ockham::detail::symbolic
