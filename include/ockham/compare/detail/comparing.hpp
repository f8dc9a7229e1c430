#pragma once

#include <ockham/compare/compare.hpp>
#include <ockham/compare/detail/ranking.hpp>
#include <ockham/validate/rmse_interval.hpp>

namespace ockham {

namespace detail {

template <Real T>
TestScores score_test(const Dataset<T>& test, const Eigen::VectorXd& predicted,
                      const RmseInterval& interval, const Metric& metric) {
    const Eigen::VectorXd actual = to_vector<double>(test.target(), "the target");
    const Eigen::VectorXd weights = to_vector<double>(test.weights(), "the weights");
    return {.rmse = rmse(actual, predicted, weights),
            .rmse_low = interval.low,
            .rmse_high = interval.high,
            .mae = mae(actual, predicted, weights),
            .r2 = r2(actual, predicted, weights),
            .actual = actual,
            .predicted = predicted,
            .why_no_interval = interval.why_none,
            .score = metric(actual, predicted, weights)};
}

/// The chosen model, with the learners that choose its structure afresh and that keep it.
template <Real T>
struct Winner {
    AnyModel<T> model;
    AnyLearner<T> learner;
    AnyLearner<T> settled;
};

template <Real T>
Winner<T> fit_winner(const Trial<T>& trial, const Trials<T>& trials) {
    const AnyModel<T> model = trials.model_of(trial);
    return {model,
            trials.learner_of(
                {.family = trial.family, .log_scale = trial.log_scale, .factor = std::nullopt}),
            trials.settled(trial, model)};
}

template <Real T>
Winner<T> fit_winner(const Mixture<T>& mixture, const std::vector<Candidate<T>>& candidates,
                     const Compare& options) {
    const BlendModel<T> model = mixture.model();
    return {model,
            Blend<Candidate<T>>{candidates, options.metric, options.scale, options.folds,
                                options.effort, options.seed},
            mixture.settled(model)};
}

}  // namespace detail

template <Real T>
Comparison<T> Compare::run(const std::vector<Candidate<T>>& candidates,
                           const Dataset<T>& given) const {
    const Dataset<T> data = detail::training_rows(given, Missing::allow);
    detail::require(test_fraction > 0 && test_fraction < 1, "the test fraction is ", test_fraction,
                    ", but must be between 0 and 1");
    detail::require(tolerance >= 0, "the tolerance is ", tolerance, ", but must be at least 0");
    detail::Units(data).require_at_least(5, "a comparison with a separate test");
    detail::require(data.target_summary().deviation > 0, "the target '", data.target_name(),
                    "' is ", data.target_summary().low,
                    " in every row: there is nothing to predict");
    detail::require_comparable(*this, candidates.size(), data);
    const Folds outer = HoldOut{test_fraction, seed}.partition(data);
    const detail::List<Index> training_rows = outer.train(0);
    const Dataset<T> test = data.select_rows(outer.test(0));

    detail::Trials<T> trials(candidates, data.select_rows(training_rows), data, *this);
    trials.run(trials.blend != nullptr);
    const detail::HeldOutTruth& truth = *trials.judge.held;
    std::vector<Skipped> skipped;
    detail::List<detail::Contender<T>> entries = detail::entries_of(trials, skipped);
    std::optional<detail::Mixture<T>> mixture;
    if (trials.blend != nullptr && !trials.running().empty()) {
        if (mixture.emplace(trials).mixed()) {
            entries.push_back(detail::entry_of<T>(
                nullptr, {.family = trials.blend->family, .size = mixture->size()},
                mixture->predictions(), trials.judge));
        } else {
            skipped.push_back(
                {trials.blend->family, "no mix of families does better than the best alone"});
        }
    }

    while (std::ranges::any_of(entries, [](const auto& entry) {
        return entry.trial != nullptr && !entry.standing.dropped;
    })) {
        detail::mark_near_best(entries, *this, trials.judge.power());
        const auto entry = detail::simplest(entries);
        const std::string family = entry->standing.family;
        trials.announce_final(family);
        std::optional<detail::Winner<T>> winner;
        Eigen::VectorXd predicted;
        try {
            winner = entry->trial != nullptr ? detail::fit_winner(*entry->trial, trials)
                                             : detail::fit_winner(*mixture, candidates, *this);
            predicted = detail::to_vector<double>(winner->model.predict(test), "the predictions");
            // A formula may be undefined on new rows. No test target has been seen yet.
            detail::require(std::isfinite(predicted.squaredNorm()),
                            "it has no finite prediction for some test rows");
        } catch (const Error& error) {
            skipped.push_back({family, error.what()});
            entries.erase(entry);
            continue;
        }
        HeldOut<T> held_out{data, {}, entry->predictions};
        for (const Index row : truth.rows()) held_out.rows.push_back(training_rows[row]);
        if (entry->trial == nullptr || entry->trial->family->settled)
            held_out.allow_for(winner->model);
        for (const Index row : outer.test(0)) held_out.rows.push_back(row);
        held_out.predictions.conservativeResize(std::ssize(held_out.rows));
        held_out.predictions.tail(test.rows()) = predicted;
        return {.training_rows = trials.train.rows(),
                .test_rows = test.rows(),
                .folds = trials.folds.size(),
                .thinned = truth.folds.predictions() < trials.folds.predictions(),
                .ranking = detail::ranking_of(entries),
                .skipped = std::move(skipped),
                .chosen = family,
                .model = winner->model,
                .test = detail::score_test(test, predicted, rmse_interval(held_out, test.rows()),
                                           metric),
                .learner = winner->learner,
                .training = trials.train,
                .testing = test,
                .residuals = truth.truth - entry->predictions,
                .settled = winner->settled,
                .held_out = held_out,
                .metric = metric,
                .tried_log_scale = std::ranges::any_of(trials.each, &detail::Trial<T>::log_scale)};
    }
    trials.give_up(skipped);
}

}  // namespace ockham
