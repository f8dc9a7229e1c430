#pragma once

// Boosting until it should stop.

#include <ockham/trees/boosting.hpp>
#include <ockham/trees/detail/booster_team.hpp>
#include <ockham/validate/detail/units.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {

namespace detail {

inline BoostingPlan checked_plan(const Boosting& options, const Schema& schema, Index rows) {
    require(options.rounds.value_or(1) >= 1, "Boosting.rounds is ", options.rounds.value_or(1),
            ", but must be at least 1");
    require_share(options.learning_rate, "Boosting.learning_rate");
    require_share(options.row_share, "Boosting.row_share");
    require_share(options.feature_share, "Boosting.feature_share");
    require(options.quantile > 0 && options.quantile < 1, "Boosting.quantile is ", options.quantile,
            ", but must be between 0 and 1");
    require(options.quantile == 0.5 || options.loss == BoostingLoss::quantile,
            "Boosting.quantile is ", options.quantile,
            ", so Boosting.loss must be BoostingLoss::quantile");
    require(options.bins >= 2 && options.bins <= 255, "Boosting.bins is ", options.bins,
            ", but must be from 2 to 255");
    require(options.validation_share > 0 && options.validation_share < 1,
            "Boosting.validation_share is ", options.validation_share,
            ", but must be between 0 and 1");
    require(options.leaf_penalty >= 0 && std::isfinite(options.leaf_penalty),
            "Boosting.leaf_penalty is ", options.leaf_penalty,
            ", but must be finite and at least 0");
    require(options.members >= 1 && options.members <= 1000, "Boosting.members is ",
            options.members, ", but must be from 1 to 1000");
    require(rows < 1 << 28, "the data has ", rows, " rows, but Boosting takes under 2^28");
    const Growth growth =
        Growth::checked("Boosting", options.min_leaf.value_or(std::clamp<Index>(rows / 100, 1, 20)),
                        options.max_depth, options.max_leaves, options.min_gain);
    return {.growth = growth,
            .leaves = {{options.loss, options.quantile},
                       options.learning_rate,
                       options.leaf_penalty,
                       directions_of(schema, options.increasing, options.decreasing)},
            .splits = options.splits,
            .row_share = options.row_share,
            .feature_share = options.feature_share,
            .bins = options.bins,
            .members = options.members,
            .refit = options.refit,
            .seed = options.seed};
}

template <Real T>
void require_target_suits(BoostingLoss loss, const Dataset<T>& data) {
    const double low = data.target_summary().low;
    require(loss != BoostingLoss::poisson || low >= 0, "the target '", data.target_name(),
            "' goes down to ", low, ", but the Poisson loss needs it to be at least 0");
    require(loss != BoostingLoss::gamma || low > 0, "the target '", data.target_name(),
            "' goes down to ", low, ", but the gamma loss needs it to be above 0");
}

/// |y - f| / |y| is the absolute loss with weights 1 / |y|.
template <Real T>
Dataset<T> weighted_by_inverse_target(const Dataset<T>& data) {
    T least = std::numeric_limits<T>::max();
    for (const T y : data.target()) least = std::min(least, std::abs(y));
    require(least > 0, "the target '", data.target_name(),
            "' has a 0, but the relative loss divides by it");
    Eigen::VectorX<T> weights(data.rows());
    for (Index i = 0; i < data.rows(); ++i)
        weights[i] = std::max(data.weight(i) * (least / std::abs(data.target()[i])),
                              std::numeric_limits<T>::min());
    return data.with_weights(weights);
}

template <Real T>
struct Boosted {
    typename EnsembleModel<T>::Parts parts;
    std::vector<double> errors = {};
    Index rounds = 0;
};

/// Boosts until the monitor stops it. Given `held_out` rows, or `folds` of the data for the members
/// to hold out, it keeps the rounds that are best for them.
template <Real T>
Boosted<T> boost(const Dataset<T>& data, const BoostingPlan& plan, Monitor& monitor,
                 const Dataset<T>* held_out = nullptr, const Folds* folds = nullptr) {
    BoosterTeam team(data, plan, folds);
    const Loss& loss = plan.leaves.loss;
    const double unit = team.unit(), constant = team.constant() * unit;
    std::optional<HeldOutLoss<T>> validation;
    if (held_out != nullptr) validation.emplace(*held_out, loss, team.constant(), unit);
    const auto error = [&] { return validation ? validation->error() : team.error(); };
    // The mean of several members overfits later than each does, so it keeps more rounds.
    const double overshoot = folds != nullptr ? 1.5 : 1;

    Boosted<T> run{{.base = loss.log_link() ? std::log(constant) : constant,
                    .stop_reason = StopReason::converged,
                    .log_link = loss.log_link()}};
    std::vector<DecisionTree>& trees = run.parts.trees;
    double least = error();
    run.errors.push_back(loss.rescaled(least, unit));
    std::size_t kept = 0;
    for (Index round = 1, wanted = 0; team.step(trees); ++round) {
        if (validation) validation->add(trees.back());
        const double current = error();
        if ((!validation && folds == nullptr) || clearly_lower(current, least)) {
            least = current;
            wanted = static_cast<Index>(overshoot * static_cast<double>(round));
        }
        if (round <= wanted) {
            kept = trees.size();
            run.rounds = round;
            run.parts.gains = team.gains();
        }
        run.errors.push_back(loss.rescaled(current, unit));
        const bool needs_patience = wanted - round >= monitor.limits().patience.value_or(1);
        if (const std::optional<StopReason> stop =
                monitor.record(run.errors.back(), needs_patience)) {
            run.parts.stop_reason = *stop;
            break;
        }
    }
    trees.resize(kept);
    for (DecisionTree& tree : trees)
        scale_leaves(tree, (loss.log_link() ? 1 : unit) / static_cast<double>(plan.members));
    return run;
}

/// Chooses the rounds with one member on a copy of some rows, and then grows all again on all rows.
template <Real T>
Boosted<T> boost_after_trial(const Dataset<T>& data, BoostingPlan plan, Monitor& monitor,
                             const Folds& folds) {
    const Dataset<T> held_out = data.select_rows(folds.test(0));
    const Index members = std::exchange(plan.members, 1);
    Boosted<T> trial = boost(data.select_rows(folds.train(0)), plan, monitor, &held_out);
    const StopReason reason = trial.parts.stop_reason;
    if (!plan.refit || reason == StopReason::callback || monitor.out_of_time()) return trial;

    Monitor again({.iterations = std::max<Index>(trial.rounds, 1)}, {},
                  [&](const Progress&) { return !monitor.out_of_time(); });
    plan.members = members;
    if (trial.rounds == 0) plan.growth.max_leaves = 1;
    Boosted<T> whole = boost(data, plan, again);
    const bool finished = whole.parts.stop_reason != StopReason::callback;
    if (finished) trial.parts = std::move(whole.parts);
    trial.parts.stop_reason = finished ? reason : StopReason::seconds;
    return trial;
}

template <Real T>
Boosted<T> boost_as_asked(const Boosting& options, const Dataset<T>& data) {
    constexpr Index fewest_to_hold_out = 20;
    const BoostingPlan plan = checked_plan(options, data.schema(), data.rows());
    require_target_suits(options.loss, data);
    if (options.rounds || data.rows() < fewest_to_hold_out || Units(data).size() < 2) {
        Limits capped = options.limits;
        if (options.rounds)
            capped.iterations =
                std::min(*options.rounds, capped.iterations.value_or(*options.rounds));
        Monitor monitor(capped, {.iterations = 100}, options.progress);
        return boost(data, plan, monitor);
    }
    Monitor monitor(options.limits, {.iterations = 2000, .patience = 50}, options.progress);
    // In time order only the latest rows can be held out, and the splits must see those in the end.
    if (options.members == 1 || !data.times().empty()) {
        return boost_after_trial(data, plan, monitor,
                                 HoldOut{options.validation_share, options.seed}.partition(data));
    }
    const double parts =
        std::clamp(std::round(1 / options.validation_share), 2.0, static_cast<double>(data.rows()));
    const Folds folds = UpToKFold{static_cast<Index>(parts), options.seed}.partition(data);
    return boost<T>(data, plan, monitor, nullptr, &folds);
}

}  // namespace detail

template <Real T>
BoostingModel<T> Boosting::fit(const Dataset<T>& given) const {
    const Dataset<T> data = detail::training_rows(given, BoostingModel<T>::gaps);
    detail::Boosted<T> run = detail::boost_as_asked(
        *this, loss == BoostingLoss::relative ? detail::weighted_by_inverse_target(data) : data);
    return {{data.schema(), std::move(run.parts)}, std::move(run.errors)};
}

}  // namespace ockham
