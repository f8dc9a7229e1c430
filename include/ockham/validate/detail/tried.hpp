#pragma once

// What the families that tune themselves share.

#include <ockham/validate/detail/sampling.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham::detail {

/// Settings are chosen on a sample of this many rows where that is the slow part of a fit.
inline constexpr Index most_tuning_rows = 20'000;

/// Settings that have been tried, with their errors.
template <class L>
struct Tried {
    List<L> learners = {};
    List<Score> scores = {};

    void add(const L& learner, double error, double standard_error = 0) {
        learners.push_back(learner);
        scores.push_back({error, standard_error});
    }

    /// The first, unless another is clearly better.
    Index best() const {
        Index lowest = 0;
        for (Index c = 1; c < scores.size(); ++c) {
            if (clearly_lower(scores[c].value, scores[lowest].value)) lowest = c;
        }
        return lowest;
    }

    template <Real T>
    TunedModel<T, L> fit(const L& winner, const Dataset<T>& data) const {
        return {winner.fit(data), data.schema(), winner, best(), scores};
    }
};

/// The winner of some tuning, whose models keep the record of it.
template <Real T, Learner<T> L>
struct FixedSettings {
    L winner;
    Tuning tuning;

    explicit FixedSettings(const TunedModel<T, L>& model)
        : winner(model.learner()), tuning{model.chosen(), model.scores()} {}

    TunedModel<T, L> fit(const Dataset<T>& data) const {
        return {winner.fit(data), data.schema(), winner, tuning.chosen, tuning.scores};
    }
};

}  // namespace ockham::detail
