#pragma once

#include <ockham/core/detail/moments.hpp>
#include <ockham/trees/detail/exact_grower.hpp>
#include <ockham/trees/tree_model.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {

/// How a `Tree` is cut back after growing.
enum class Pruning {
    none,
    /// By a penalty on each leaf: `Tree::penalty`, or else one chosen by cross-validation.
    cost_complexity,
    /// From the bottom up, against rows that are held out of growing.
    hold_out
};

/// A regression tree whose every split removes as much squared error as any can (CART).
struct Tree {
    /// The fewest rows in a leaf.
    Index min_leaf = 2;
    /// The most splits between the root and a leaf.
    std::optional<Index> max_depth = {};
    /// With this limit, the splits that gain most are made first.
    std::optional<Index> max_leaves = {};
    /// The least share of the root's SSE that a split must remove.
    double min_gain = 0;
    Pruning pruning = Pruning::cost_complexity;
    /// The SSE that a leaf must save. Giving it spares the tree that each fold would grow.
    std::optional<double> penalty = {};
    /// The folds that choose the penalty; fewer are used if the data has too few rows or groups.
    Index folds = 10;
    /// The best penalty predicts a little better, but often keeps many more leaves.
    Choice choice = Choice::one_standard_error;
    /// The share of the rows that `Pruning::hold_out` prunes against.
    double validation_share = 0.3;
    std::uint64_t seed = 0;

    /// Grows the tree, and prunes it.
    template <Real T>
    TreeModel<T> fit(const Dataset<T>& given) const {
        const detail::Growth growth = checked_growth();
        const Dataset<T> data = detail::training_rows(given, TreeModel<T>::gaps);
        const detail::Targets targets(data);
        typename TreeModel<T>::Parts parts{.penalty = penalty};
        detail::WeightedTree grown = pruning == Pruning::hold_out && detail::Units(data).size() > 1
                                         ? grow_against_hold_out(data, targets, growth)
                                         : detail::grow_exact(data, targets, growth);
        if (penalty) {
            grown = detail::CollapsePenalties(grown).prune(targets.from_user_sse(*penalty));
        } else if (pruning == Pruning::cost_complexity && grown.size() > 1) {
            grown = prune_by_folds(grown, data, targets, growth, parts);
        }
        detail::scale_leaves(grown.tree, targets.unit());
        if (targets.weighted()) {
            for (double& weight : grown.weights) weight *= targets.weight_unit();
        }
        parts.tree = std::move(grown.tree);
        parts.weights = std::move(grown.weights);
        parts.sse = targets.to_user_sse(grown.sse);
        return {data.schema(), std::move(parts)};
    }

    /// Orders candidates for `Choice::one_standard_error`: it rises as any one limit is loosened.
    double complexity() const {
        const auto loosened = [](std::optional<Index> limit) {
            return limit ? -1 / (1 + static_cast<double>(*limit)) : 0;
        };
        return loosened(max_depth) + loosened(max_leaves) - static_cast<double>(min_leaf) -
               min_gain - std::log(std::max(penalty.value_or(1), 1e-300));
    }

private:
    detail::Growth checked_growth() const {
        detail::require(penalty.value_or(0) >= 0, "Tree.penalty is ", penalty.value_or(0),
                        ", but must be at least 0");
        detail::require(!penalty || pruning == Pruning::cost_complexity,
                        "Tree.penalty is set, so Tree.pruning must be Pruning::cost_complexity");
        detail::require(folds >= 2, "Tree.folds is ", folds, ", but must be at least 2");
        detail::require(validation_share > 0 && validation_share < 1, "Tree.validation_share is ",
                        validation_share, ", but must be between 0 and 1");
        return detail::Growth::checked("Tree", min_leaf, max_depth, max_leaves, min_gain);
    }

    template <Real T>
    static detail::NodeErrors test(const detail::WeightedTree& grown, const Dataset<T>& data,
                                   const detail::Targets& targets, std::span<const Index> rows) {
        detail::NodeErrors errors(grown);
        for (const Index i : rows) {
            errors.add(data.features().data() + i * data.cols(), targets.target(i),
                       targets.weight(i));
        }
        return errors;
    }

    template <Real T>
    detail::WeightedTree grow_against_hold_out(const Dataset<T>& data,
                                               const detail::Targets& targets,
                                               const detail::Growth& growth) const {
        const Folds parts = HoldOut{validation_share, seed}.partition(data);
        const detail::WeightedTree grown =
            detail::grow_exact(data, targets, growth, parts.train(0));
        return test(grown, data, targets, parts.test(0)).prune();
    }

    /// Grows one tree a fold, and scores it at a penalty inside each step of the whole tree's path:
    /// the geometric mean of the step's ends, in proportion to the fold's training weight.
    template <Real T>
    detail::List<Score> score_path(const detail::List<PruningStep>& path, double weight,
                                   const Folds& parts, const Dataset<T>& data,
                                   const detail::Targets& targets,
                                   const detail::Growth& growth) const {
        const auto score_fold = [&](Index fold) {
            const detail::WeightedTree grown =
                detail::grow_exact(data, targets, growth, parts.train(fold));
            detail::List<double> penalties(path.size(), detail::infinity);
            for (Index s = 0; s + 1 < path.size(); ++s) {
                penalties[s] =
                    std::sqrt(path[s].penalty * path[s + 1].penalty) * grown.weights[0] / weight;
            }
            return test(grown, data, targets, parts.test(fold)).along(penalties);
        };
        detail::List<detail::Moments> errors(path.size());
        const auto add_fold = [&](Index fold, const detail::List<double>& totals) {
            double tested = 0;
            for (const Index i : parts.test(fold)) tested += targets.weight(i);
            for (Index s = 0; s < path.size(); ++s)
                errors[s].merge({.weight = tested, .offset = totals[s] / tested});
            return true;
        };
        if (data.rows() * data.cols() < 1 << 20) {
            detail::run_in_order(parts.size(), [&] { return score_fold; }, add_fold);
        } else {  // one fold at a time in memory, with the threads inside it
            for (Index fold = 0; fold < parts.size(); ++fold) add_fold(fold, score_fold(fold));
        }
        detail::List<Score> scores;
        const auto others = static_cast<double>(std::max<Index>(parts.size() - 1, 1));
        for (const detail::Moments& error : errors) {
            scores.push_back(
                {error.mean(), std::sqrt(error.sum_of_squares() / error.weight / others)});
        }
        return scores;
    }

    template <Real T>
    detail::WeightedTree prune_by_folds(const detail::WeightedTree& grown, const Dataset<T>& data,
                                        const detail::Targets& targets,
                                        const detail::Growth& growth,
                                        typename TreeModel<T>::Parts& report) const {
        if (detail::Units(data).size() < 2)
            return grown;  // one group or instant: nothing can be held out
        const Folds parts = UpToKFold{folds, seed}.partition(data);
        const detail::CollapsePenalties collapse(grown);
        detail::List<PruningStep> path = collapse.path();
        const detail::List<Score> scores =
            score_path(path, grown.weights[0], parts, data, targets, growth);

        // Smallest tree first, so that it wins ties.
        const Index chosen =
            path.size() - 1 -
            detail::choose({scores.rbegin(), scores.rend()}, 1, choice, std::less{});
        const double cost = path[chosen].penalty, unit = targets.unit();
        for (Index s = 0; s < path.size(); ++s) {
            path[s] = {targets.to_user_sse(path[s].penalty),
                       path[s].leaves,
                       targets.to_user_sse(path[s].sse),
                       {scores[s].value * unit * unit, scores[s].standard_error * unit * unit}};
        }
        report.penalty = path[chosen].penalty;
        report.candidates = std::move(path);
        return collapse.prune(cost);
    }
};

}  // namespace ockham
