#pragma once

// How the record of tuning is saved, loaded and shown.

#include <ockham/family/traits.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {
namespace detail {

inline Fields save_score(const Score& score) {
    return {{"value", score.value}, {"standard_error", score.standard_error}};
}

inline Score load_score(const FieldReader& score) {
    return {score["value"].number(), score["standard_error"].number()};
}

}  // namespace detail

template <>
struct StageTraits<Tuning> {
    static constexpr const char* kind = "tuned";

    static Fields save(const Tuning& tuning) {
        return {{"chosen", tuning.chosen}, {"scores", list_of(tuning.scores, detail::save_score)}};
    }

    /// A record is loaded around the model of the stages after it.
    template <Real T>
    static AnyModel<T> load(const FieldReader& stage, const Schema& /*columns*/,
                            const AnyModel<T>& rest) {
        return detail::TunedResult<T>(
            rest, {stage["chosen"].whole(), stage["scores"].each(detail::load_score)});
    }

    static void show(const Tuning& tuning, ModelView& view) {
        view.chosen_by_target = true;
        view.steps.push_back(
            detail::concatenated("Its settings were chosen among ",
                                 detail::counted(std::ssize(tuning.scores), "candidate"), "."));
    }
};

}  // namespace ockham
