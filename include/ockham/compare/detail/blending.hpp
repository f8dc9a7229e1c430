#pragma once

#include <ockham/compare/compare.hpp>
#include <ockham/compare/detail/mixture.hpp>

namespace ockham {

template <Real T>
BlendModel<T> detail::fit_blend(const std::vector<Candidate<T>>& candidates,
                                const Dataset<T>& given, const Compare& options) {
    const Dataset<T> data = training_rows(given, Missing::allow);
    require_comparable(options, candidates.size(), data);
    Trials<T> trials(candidates, data, data, options);
    trials.run(true);
    const List<const Trial<T>*> field = trials.running();
    if (field.empty()) trials.give_up({});

    const Slots slots = first_indices(trials.judge.held->folds.predictions());
    const auto score = [&](const Eigen::VectorXd& predictions) {
        return trials.judge.score(predictions, slots, options.metric);
    };
    const Trial<T>* best = field[0];
    for (const Trial<T>* trial : field) {
        if (clearly_lower(score(trial->predictions), score(best->predictions))) best = trial;
    }
    Mixture<T> mixture(trials);
    if (!clearly_lower(score(mixture.predictions()), score(best->predictions)))
        mixture.keep_only(best);
    const BlendModel<T> model = mixture.model();
    return mixture.sampled() ? mixture.settled(model).fit(data) : model;
}

template <Real T>
Candidate<T> blend_of(const std::vector<Candidate<T>>& members, std::uint64_t seed) {
    const auto learner = [members, seed](const Metric& metric) -> AnyLearner<T> {
        return Blend<Candidate<T>>{.candidates = members, .metric = metric, .seed = seed};
    };
    Candidate<T> blend("blend", learner(rmse), true);
    blend.description = "a weighted mean of other families";
    blend.tuned_for = learner;
    blend.blends = true;
    blend.settings = [](const AnyModel<T>& model) {
        std::string text;
        if (const auto* own = model.template get_if<BlendModel<T>>()) {
            for (const auto& member : own->members())
                text.append(text.empty() ? "" : ", ")
                    .append(std::to_string(std::lround(100 * member.weight)))
                    .append("% ")
                    .append(member.name);
        }
        return text;
    };
    return blend;
}

}  // namespace ockham
