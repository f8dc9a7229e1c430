#pragma once

#include <ockham/compare/settled.hpp>
#include <ockham/linear/lasso.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/linear/robust.hpp>
#include <ockham/linear/tuned_penalty.hpp>
#include <ockham/subset/selected.hpp>
#include <ockham/subset/stepwise.hpp>
#include <ockham/trees/tree.hpp>

namespace ockham {
namespace detail {

/// The numbers in a model: coefficients that are not 0, nodes of trees and formulas, or stored
/// cells.
template <Real T>
struct ModelSize {
    static Index of(const ConstantModel<T>& /*model*/) { return 1; }
    static Index of(const LinearModel<T>& model) {
        return 1 + (model.coefficients().array() != 0).count();
    }
    static Index of(const SelectedModel<T, LeastSquaresModel<T>>& model) {
        return of(model.model());
    }
    static Index of(const PolynomialModel<T>& model) { return model.rank(); }
    static Index of(const SymbolicModel<T>& model) { return model.expression().size(); }
    static Index of(const TreeModel<T>& model) { return model.tree().nodes.size(); }
    static Index of(const KnnModel<T>& model) {
        return model.targets().size() * (model.schema().size() + 1);
    }
    static Index of(const EnsembleModel<T>& model) {
        Index nodes = 1;
        for (const DecisionTree& tree : model.trees()) nodes += tree.nodes.size();
        return nodes;
    }
    template <class L>
    static Index of(const TunedModel<T, L>& model) {
        return of(model.model());
    }
};

/// The rough cost of one tuned fit, in nanoseconds of a present-day core, as a function of the
/// table's shape. It is work and not a clock, so the same rows are sampled on every machine.
struct FitCost {
    double per_row = 0;
    /// For each row and column, where a column is split whole however many labels it has.
    double per_cell = 0;
    /// For each row and one-hot term; for each row and pair of terms; for each triple of terms.
    double per_term = 0;
    double per_pair = 0;
    double per_triple = 0;
    /// The factor where a time order rules out the shortcuts that tuning takes.
    double if_timed = 1;

    /// The rows that about two seconds buy.
    template <Real T>
    double operator()(const Dataset<T>& data) const {
        const Schema& schema = data.schema();
        const double budget = data.times().empty() ? 2e9 : 2e9 / if_timed;
        const double terms = encoded_width(schema);
        const double left = std::max(0.0, budget - per_triple * terms * terms * terms);
        return left / (1 + per_row + per_cell * static_cast<double>(schema.size()) +
                       terms * (per_term + per_pair * terms));
    }
};

template <Real T, Learner<T> L>
Candidate<T> candidate(std::string family, std::string description, L learner, FitCost cost) {
    const bool takes_missing = std::same_as<L, Mean> || std::same_as<L, Tree> ||
                               std::same_as<L, TunedForest> || std::same_as<L, TunedBoosting>;
    Candidate<T> made(std::move(family), std::move(learner), takes_missing);
    made.description = std::move(description);
    made.affordable_rows = cost;
    made.size = [](const AnyModel<T>& model) {
        return static_cast<double>(ModelSize<T>::of(*model.template get_if<Fitted<L, T>>()));
    };
    if constexpr (requires(const Fitted<L, T>& model) { settled_on(model); }) {
        made.settled = [](const AnyModel<T>& model) -> AnyLearner<T> {
            return settled_on(*model.template get_if<Fitted<L, T>>());
        };
    }
    return made;
}

}  // namespace detail

/// A candidate of every family, from the simplest to the most flexible. Each chooses its settings
/// from the rows that it is fitted on, and so inside the folds of a comparison.
template <Real T = double>
std::vector<Candidate<T>> every_family(std::uint64_t seed = 0) {
    using detail::candidate;
    const DealtKFold folds{.seed = seed};
    return {
        candidate<T>("mean", "the mean, as a baseline", Mean{}, {}),
        candidate<T>("subset", "least squares on the columns that BIC selects",
                     Selected{LeastSquares{}, Forward{}, Bic{}}, {.per_term = 20, .per_pair = 0.2}),
        candidate<T>("linear", "least squares", LeastSquares{},
                     {.per_term = 10, .per_pair = 0.1, .per_triple = 0.1}),
        candidate<T>("lasso", "a linear model that shrinks weak terms to 0",
                     TunedPenalty{Lasso{}, folds},
                     {.per_row = 1000, .per_term = 40, .per_pair = 1, .if_timed = 10}),
        candidate<T>(
            "ridge", "a linear model that shrinks all terms", TunedPenalty{Ridge{}, folds},
            {.per_row = 1000, .per_term = 40, .per_pair = 1, .per_triple = 5, .if_timed = 10}),
        candidate<T>("robust", "a linear model that resists outliers (Huber)",
                     Huber{.limits = {.iterations = 30}},
                     {.per_row = 2000, .per_term = 200, .per_pair = 3, .per_triple = 5}),
        candidate<T>("sgd", "a linear model by stochastic gradient descent", BudgetedSgd{seed},
                     {.per_row = 1000, .per_term = 300}),
        candidate<T>("formula", "a formula found by symbolic regression", BudgetedSymbolic{seed},
                     {.per_row = 20'000, .per_term = 1000, .per_triple = 20}),
        candidate<T>("polynomial", "least squares on powers and products",
                     TunedPolynomial{.seed = seed},
                     {.per_row = 30'000, .per_pair = 0.2, .per_triple = 1}),
        candidate<T>("tree", "a pruned regression tree", Tree{.seed = seed}, {.per_cell = 1000}),
        candidate<T>("knn", "nearest neighbours", TunedKnn{seed},
                     {.per_row = 40'000, .per_term = 1500}),
        candidate<T>("forest", "a random forest", TunedForest{.seed = seed},
                     {.per_row = 30'000, .per_cell = 6000}),
        candidate<T>("boosting", "gradient-boosted trees", TunedBoosting{.seed = seed},
                     {.per_row = 15'000, .per_cell = 1500}),
    };
}

}  // namespace ockham
