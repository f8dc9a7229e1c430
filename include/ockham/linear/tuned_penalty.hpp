#pragma once

#include <ockham/validate/grid.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {

/// A learner with a penalty, and a range of them that suits a dataset: `Ridge` or `Lasso`.
template <class L>
concept Penalized = requires(L learner, const Dataset<>& data) {
    learner.penalty = 1.0;
    { learner.penalties(data, Index{}) } -> std::convertible_to<std::vector<double>>;
};

/// Chooses the penalty along a path that is laid out from the training rows alone:
/// `TunedPenalty{Lasso{}, KFold{.folds = 10}, Choice::one_standard_error}`.
template <Penalized L, class C = KFold>
struct TunedPenalty {
    L learner = {};
    C criterion = {};
    Choice choice = Choice::best;
    /// How many penalties to try.
    Index count = 50;

    /// Scores the path, and fits the winner on all rows.
    template <Real T>
        requires Criterion<C, T>
    TunedModel<T, L> fit(const Dataset<T>& data) const {
        return Tuned{grid(learner, &L::penalty, learner.penalties(data, count)), criterion, choice}
            .fit(data);
    }
};

template <class L, class C = KFold>
TunedPenalty(L, C = {}, Choice = {}, Index = {}) -> TunedPenalty<L, C>;

}  // namespace ockham
