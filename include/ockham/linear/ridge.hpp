#pragma once

#include <ockham/linear/penalized.hpp>
#include <ockham/numeric/ridge.hpp>

namespace ockham {

/// Minimises SSE + penalty × Σ b², for the coefficients b of the standardised terms. The intercept
/// is free, and weights count as if their mean were 1.
struct Ridge {
    double penalty = 1;

    /// The model for `penalty`.
    template <Real T>
    PenalizedModel<T> fit(const Dataset<T>& data) const {
        return std::move(path(data, {penalty}).front());
    }

    /// The model for each penalty, from one pass over the rows.
    template <Real T>
    std::vector<PenalizedModel<T>> path(const Dataset<T>& data,
                                        const std::vector<double>& strengths) const {
        const detail::PathProblem<T> problem("Ridge", strengths, data);
        auto models = problem.template fit<double>(solver(problem));
        if (!models) models = problem.template fit<detail::Wide>(solver(problem));
        return *std::move(models);
    }

    /// The models for `penalties(data)`.
    template <Real T>
    std::vector<PenalizedModel<T>> path(const Dataset<T>& data) const {
        return path(data, penalties(data));
    }

    /// Penalties from 1000 n, which leaves almost nothing of the slopes, down to n / 100000.
    template <Real T>
    static std::vector<double> penalties(const Dataset<T>& data, Index count = 50) {
        return penalties(data.drop_absent().rows(), count);
    }
    static std::vector<double> penalties(Index rows, Index count = 50) {
        return detail::geometric_penalties(1e3 * static_cast<double>(rows), 1e-8, count);
    }

    /// All candidates on all folds from one pass. Each fold is standardised by its own rows.
    template <Real T>
    static std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const Ridge> candidates,
                                                            const Dataset<T>& data,
                                                            const Folds& folds) {
        if (!detail::can_subtract(data, folds)) return std::nullopt;
        const detail::PathProblem<T> problem("Ridge", detail::penalties_of(candidates), data);
        detail::PartialPredictions<T> shortcut =
            problem.template predict<double>(folds, solver(problem));
        if (2 * shortcut.refits.size() > folds.size())
            shortcut = problem.template predict<detail::Wide>(folds, solver(problem));
        return detail::complete(std::move(shortcut), candidates, data, folds);
    }

    /// Their squared errors in each fold, with no predictions made.
    template <Real T>
    static detail::FoldErrorSums fold_errors_all(std::span<const Ridge> candidates,
                                                 const Dataset<T>& data, const Folds& folds) {
        if (!detail::can_subtract(data, folds)) return std::nullopt;
        const detail::PathProblem<T> problem("Ridge", detail::penalties_of(candidates), data);
        return problem.errors(folds, solver(problem));
    }

    /// A larger penalty makes a simpler model.
    double complexity() const { return -penalty; }

private:
    template <Real T>
    static auto solver(const detail::PathProblem<T>& problem) {
        return [&problem](const auto& training, const auto& whole) {
            return detail::ridge_path(training, problem.design.frame, whole, problem.penalties);
        };
    }
};

}  // namespace ockham
