#pragma once

#include <ockham/trees/booster.hpp>
#include <ockham/trees/ensemble_model.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {

/// Boosted trees, with the loss after each round.
template <Real T>
class BoostingModel : public EnsembleModel<T> {
public:
    /// An ensemble, with its errors along the way.
    BoostingModel(EnsembleModel<T> ensemble, std::vector<double> round_errors = {})
        : EnsembleModel<T>(std::move(ensemble)), errors_(std::move(round_errors)) {}

    /// The number of trees.
    Index rounds() const { return std::ssize(this->trees()); }
    /// The mean loss before the first round and after each that was tried: on the held-out rows if
    /// it stopped early, and otherwise on the training rows.
    const std::vector<double>& errors() const { return errors_; }

private:
    std::vector<double> errors_;
};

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

}  // namespace detail

/// Gradient-boosted trees, with splits found on histograms.
struct Boosting {
    /// The number of trees. If it is not given, early stopping chooses it.
    std::optional<Index> rounds = {};
    /// The share of each tree's correction that is applied. Less needs more rounds, and often
    /// predicts a little better.
    double learning_rate = 0.1;
    BoostingLoss loss = BoostingLoss::squared;
    /// The quantile that `BoostingLoss::quantile` predicts.
    double quantile = 0.5;
    /// This and the next three limit each tree, as in `Tree`.
    Index max_leaves = 31;
    std::optional<Index> max_depth = {};
    /// If not given, 20, or a hundredth of the rows if that is less.
    std::optional<Index> min_leaf = {};
    double min_gain = 0;
    /// The most bins in a column, up to 255.
    Index bins = 255;
    /// The chance that a row takes part in a round.
    double row_share = 1;
    /// The share of the columns that a split tries, rounded up.
    double feature_share = 1;
    /// The share of the rows on which early stopping measures the loss.
    double validation_share = 0.15;
    /// Whether to fit again on all rows once early stopping has chosen the number of rounds.
    bool refit = true;
    /// An iteration is a round, and the error is that of `BoostingModel::errors`. Early stopping
    /// defaults to 2000 iterations and a patience of 50.
    Limits limits = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;

    /// Adds trees, each fitted to what those before it leave.
    template <Real T>
    BoostingModel<T> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given, BoostingModel<T>::gaps);
        const detail::BoostingPlan plan = checked_plan(data.rows());
        if (rounds || data.rows() < fewest_to_hold_out || detail::Units(data).size() < 2) {
            Limits capped = limits;
            if (rounds) capped.iterations = std::min(*rounds, limits.iterations.value_or(*rounds));
            detail::Monitor monitor(capped, {.iterations = 100}, progress);
            return boost<T>(data, nullptr, plan, monitor);
        }
        detail::Monitor monitor(limits, {.iterations = 2000, .patience = 50}, progress);
        const Folds folds = HoldOut{validation_share, seed}.partition(data);
        const Dataset<T> held_out = data.select_rows(folds.test(0));
        const BoostingModel<T> trial =
            boost(data.select_rows(folds.train(0)), &held_out, plan, monitor);

        typename EnsembleModel<T>::Parts parts = trial.parts();
        if (refit && parts.stop_reason != StopReason::callback && !monitor.out_of_time()) {
            detail::Monitor again({.iterations = std::max<Index>(trial.rounds(), 1)}, {},
                                  [&](const Progress&) { return !monitor.out_of_time(); });
            detail::BoostingPlan final_plan = plan;
            if (trial.rounds() == 0) final_plan.growth.max_leaves = 1;
            const BoostingModel<T> whole = boost<T>(data, nullptr, final_plan, again);
            const bool finished = whole.stop_reason() != StopReason::callback;
            if (finished) parts = whole.parts();
            parts.stop_reason = finished ? trial.stop_reason() : StopReason::seconds;
        }
        return {{data.schema(), std::move(parts)}, trial.errors()};
    }

private:
    static constexpr Index fewest_to_hold_out = 20;

    detail::BoostingPlan checked_plan(Index rows) const {
        detail::require(rounds.value_or(1) >= 1, "Boosting.rounds is ", rounds.value_or(1),
                        ", but must be at least 1");
        detail::require_share(learning_rate, "Boosting.learning_rate");
        detail::require_share(row_share, "Boosting.row_share");
        detail::require_share(feature_share, "Boosting.feature_share");
        detail::require(quantile > 0 && quantile < 1, "Boosting.quantile is ", quantile,
                        ", but must be between 0 and 1");
        detail::require(quantile == 0.5 || loss == BoostingLoss::quantile, "Boosting.quantile is ",
                        quantile, ", so Boosting.loss must be BoostingLoss::quantile");
        detail::require(bins >= 2 && bins <= 255, "Boosting.bins is ", bins,
                        ", but must be from 2 to 255");
        detail::require(validation_share > 0 && validation_share < 1,
                        "Boosting.validation_share is ", validation_share,
                        ", but must be between 0 and 1");
        detail::require(rows < 1 << 28, "the data has ", rows,
                        " rows, but Boosting takes under 2^28");
        const detail::Growth growth = detail::Growth::checked(
            "Boosting", min_leaf.value_or(std::clamp<Index>(rows / 100, 1, 20)), max_depth,
            max_leaves, min_gain);
        return {growth, {loss, quantile}, learning_rate, row_share, feature_share, bins, seed};
    }

    /// Boosts until the monitor stops it. With held-out rows, it keeps the rounds best for them.
    template <Real T>
    static BoostingModel<T> boost(const Dataset<T>& data, const Dataset<T>* held_out,
                                  const detail::BoostingPlan& plan, detail::Monitor& monitor) {
        detail::Booster booster(data, plan);
        std::optional<detail::HeldOutLoss<T>> validation;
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
            detail::scale_leaves(*tree, booster.unit());
            parts.trees.push_back(*std::move(tree));
            const double current = error();
            if (!validation || detail::clearly_lower(current, least)) {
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
};

}  // namespace ockham
