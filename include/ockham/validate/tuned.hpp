#pragma once

#include <ockham/core/any_model.hpp>
#include <ockham/validate/criterion.hpp>

namespace ockham {

/// Which candidate wins.
enum class Choice {
    best,
    /// The simplest whose score is within one standard error of the best (Breiman et al., 1984).
    /// A learner's `complexity()` says which that is; without one, the earliest in the list.
    one_standard_error
};

namespace detail {

/// The winner among `scores`, which `sign` turns into losses. `simpler(a, b)` orders candidates.
template <std::predicate<Index, Index> Simpler>
Index choose(const List<Score>& scores, double sign, Choice choice, const Simpler& simpler) {
    const auto loss = [&](Index c) { return sign * scores[c].value; };
    Index best = 0;
    for (Index c = 1; c < scores.size(); ++c) {
        if (clearly_lower(loss(c), loss(best))) best = c;
    }
    require(!std::isnan(loss(best)), "every candidate's score is NaN, so none can be chosen");
    if (choice == Choice::best || !(scores[best].standard_error > 0)) return best;
    const double limit = loss(best) + scores[best].standard_error;
    Index chosen = -1;
    for (Index c = 0; c < scores.size(); ++c) {
        if (!clearly_lower(limit, loss(c)) && (chosen < 0 || simpler(c, chosen))) chosen = c;
    }
    return chosen;
}

}  // namespace detail

/// What tuning found.
struct Tuning {
    /// The winner's position among the candidates.
    Index chosen = 0;
    /// Each candidate's score. The winner's is optimistic: cross-validate the `Tuned` instead.
    std::vector<Score> scores = {};
};

namespace detail {

/// A model with the tuning that led to it. Unlike `TunedModel`, it needs no learner's type.
template <Real T>
class TunedResult : public AnyModel<T> {
public:
    TunedResult(AnyModel<T> fitted, Tuning found)
        : AnyModel<T>(std::move(fitted)), tuning_(std::move(found)) {
        require(chosen() >= 0 && chosen() < std::ssize(scores()), "the chosen candidate is ",
                chosen(), ", but there are ", scores().size(), " scores");
    }

    /// As in `Tuning`.
    Index chosen() const { return tuning_.chosen; }
    const std::vector<Score>& scores() const { return tuning_.scores; }

    void append_stages(std::vector<Stage>& chain) const {
        chain.push_back(Stage::of(tuning_));
        AnyModel<T>::append_stages(chain);
    }

private:
    Tuning tuning_;
};

}  // namespace detail

/// The winning candidate refitted on all rows, with every candidate's score.
template <Real T, Learner<T> L>
class TunedModel : public detail::TunedResult<T> {
public:
    /// From the winner's model, the winner and its position, and all scores.
    TunedModel(Fitted<L, T> fitted, Schema columns, L winner, Index position,
               std::vector<Score> all_scores)
        : detail::TunedResult<T>(AnyModel<T>(std::move(fitted), std::move(columns)),
                                 {position, std::move(all_scores)}),
          learner_(std::move(winner)) {}

    /// The winner's model.
    const Fitted<L, T>& model() const { return *this->template get_if<Fitted<L, T>>(); }
    /// The winner, with its options.
    const L& learner() const { return learner_; }

private:
    L learner_;
};

/// A learner that scores each candidate on its training data, and fits the winner.
template <detail::AnyScalarLearner L, class C = KFold>
struct Tuned {
    std::vector<L> candidates = {};
    C criterion = {};
    Choice choice = Choice::best;

    /// Scores the candidates, and fits the winner on all rows.
    template <Real T>
        requires Learner<L, T> && Criterion<C, T>
    TunedModel<T, L> fit(const Dataset<T>& given) const {
        return fit_by(given, [&](const detail::List<L>& all, const Dataset<T>& data) {
            return detail::score_all(all, data, criterion);
        });
    }

    /// The same, where `score(candidates, rows)` applies the criterion, perhaps on other machines.
    template <Real T, std::invocable<const detail::List<L>&, const Dataset<T>&> Scorer>
    TunedModel<T, L> fit_by(const Dataset<T>& given, const Scorer& score) const {
        detail::require(!candidates.empty(), "Tuned has no candidates, but needs at least one");
        const Dataset<T> data = detail::training_rows(given, detail::Missing::allow);
        const detail::List<L> all = candidates;
        detail::List<Score> scores = score(all, data);
        const Index chosen =
            detail::choose(scores, detail::loss_sign(criterion), choice,
                           [&](Index a, Index b) { return simpler(all[a], all[b]); });
        return {all[chosen].fit(data), data.schema(), all[chosen], chosen, std::move(scores)};
    }

private:
    static bool simpler(const L& a, const L& b) {
        if constexpr (requires { a.same_family(b); }) {
            if (!a.same_family(b)) return false;
        }
        return detail::complexity_of(a) < detail::complexity_of(b);
    }
};

template <class L, class C = KFold>
Tuned(std::vector<L>, C = {}, Choice = {}) -> Tuned<L, C>;

}  // namespace ockham
