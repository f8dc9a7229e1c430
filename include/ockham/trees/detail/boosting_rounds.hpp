#pragma once

// Running a booster until it should stop.

#include <ockham/trees/boosting.hpp>
#include <ockham/trees/detail/booster.hpp>
#include <ockham/trees/detail/walk.hpp>
#include <ockham/validate/detail/units.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {

namespace detail {

/// The loss of a growing ensemble on rows that it is not fitted to.
template <Real T>
class HeldOutLoss {
public:
    HeldOutLoss(const Dataset<T>& data, const Booster& booster, const ResidualLoss& loss)
        : data_(data),
          loss_(loss),
          residuals_(data.target().template cast<double>().array() / booster.unit() -
                     booster.base()) {}

    void add(const DecisionTree& tree) {
        parallel_chunks(data_.rows(), 2048, [&](Index begin, Index end) {
            Walker<T>(data_.features(), begin, end)
                .walk(
                    tree, end - begin, [&](Index i) { return begin + i; },
                    [&](Index i, const TreeNode& leaf) { residuals_[begin + i] -= leaf.value; });
        });
    }

    double error() const {
        double total = 0, weight = 0;
        for (Index i = 0; i < data_.rows(); ++i) {
            total += data_.weight(i) * loss_(residuals_[i]);
            weight += data_.weight(i);
        }
        return total / weight;
    }

private:
    const Dataset<T>& data_;
    ResidualLoss loss_;
    Eigen::ArrayXd residuals_;
};

inline constexpr Index fewest_to_hold_out = 20;

inline BoostingPlan checked_plan(const Boosting& options, Index rows) {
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
    require(rows < 1 << 28, "the data has ", rows, " rows, but Boosting takes under 2^28");
    const Growth growth =
        Growth::checked("Boosting", options.min_leaf.value_or(std::clamp<Index>(rows / 100, 1, 20)),
                        options.max_depth, options.max_leaves, options.min_gain);
    return {growth,
            {options.loss, options.quantile},
            options.learning_rate,
            options.row_share,
            options.feature_share,
            options.bins,
            options.seed};
}

/// Boosts until the monitor stops it. With held-out rows, it keeps the rounds best for them.
template <Real T>
BoostingModel<T> boost(const Dataset<T>& data, const Dataset<T>* held_out, const BoostingPlan& plan,
                       Monitor& monitor) {
    Booster booster(data, plan);
    std::optional<HeldOutLoss<T>> validation;
    if (held_out != nullptr) validation.emplace(*held_out, booster, plan.loss);
    const auto error = [&] { return validation ? validation->error() : booster.error(); };

    Eigen::VectorXd gains = Eigen::VectorXd::Zero(data.cols());
    typename EnsembleModel<T>::Parts parts{
        booster.base() * booster.unit(), {}, gains, StopReason::converged};
    double least = error();
    std::vector<double> errors = {plan.loss.rescaled(least, booster.unit())};
    std::size_t kept = 0;
    while (std::optional<DecisionTree> tree = booster.step(gains)) {
        if (validation) validation->add(*tree);
        scale_leaves(*tree, booster.unit());
        parts.trees.push_back(*std::move(tree));
        const double current = error();
        if (!validation || clearly_lower(current, least)) {
            least = current;
            kept = parts.trees.size();
            parts.gains = gains;
        }
        errors.push_back(plan.loss.rescaled(current, booster.unit()));
        if (const std::optional<StopReason> stop = monitor.record(errors.back())) {
            parts.stop_reason = *stop;
            break;
        }
    }
    parts.trees.resize(kept);
    return {{data.schema(), std::move(parts)}, std::move(errors)};
}

}  // namespace detail

template <Real T>
BoostingModel<T> Boosting::fit(const Dataset<T>& given) const {
    const Dataset<T> data = detail::training_rows(given, BoostingModel<T>::gaps);
    const detail::BoostingPlan plan = detail::checked_plan(*this, data.rows());
    if (rounds || data.rows() < detail::fewest_to_hold_out || detail::Units(data).size() < 2) {
        Limits capped = limits;
        if (rounds) capped.iterations = std::min(*rounds, limits.iterations.value_or(*rounds));
        detail::Monitor monitor(capped, {.iterations = 100}, progress);
        return detail::boost<T>(data, nullptr, plan, monitor);
    }
    detail::Monitor monitor(limits, {.iterations = 2000, .patience = 50}, progress);
    const Folds folds = HoldOut{validation_share, seed}.partition(data);
    const Dataset<T> held_out = data.select_rows(folds.test(0));
    const BoostingModel<T> trial =
        detail::boost(data.select_rows(folds.train(0)), &held_out, plan, monitor);

    typename EnsembleModel<T>::Parts parts = trial.parts();
    if (refit && parts.stop_reason != StopReason::callback && !monitor.out_of_time()) {
        detail::Monitor again({.iterations = std::max<Index>(trial.rounds(), 1)}, {},
                              [&](const Progress&) { return !monitor.out_of_time(); });
        detail::BoostingPlan final_plan = plan;
        if (trial.rounds() == 0) final_plan.growth.max_leaves = 1;
        const BoostingModel<T> whole = detail::boost<T>(data, nullptr, final_plan, again);
        const bool finished = whole.stop_reason() != StopReason::callback;
        if (finished) parts = whole.parts();
        parts.stop_reason = finished ? trial.stop_reason() : StopReason::seconds;
    }
    return {{data.schema(), std::move(parts)}, trial.errors()};
}

}  // namespace ockham
