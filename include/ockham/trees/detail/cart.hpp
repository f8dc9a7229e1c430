#pragma once

// Growing one tree, and choosing how far to prune it.

#include <ockham/core/detail/moments.hpp>
#include <ockham/trees/detail/exact_grower.hpp>
#include <ockham/trees/detail/pruning.hpp>
#include <ockham/trees/tree.hpp>
#include <ockham/validate/detail/units.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {

namespace detail {

inline Growth checked_growth(const Tree& tree) {
    require(tree.penalty.value_or(0) >= 0, "Tree.penalty is ", tree.penalty.value_or(0),
            ", but must be at least 0");
    require(!tree.penalty || tree.pruning == Pruning::cost_complexity,
            "Tree.penalty is set, so Tree.pruning must be Pruning::cost_complexity");
    require(tree.folds >= 2, "Tree.folds is ", tree.folds, ", but must be at least 2");
    require(tree.validation_share > 0 && tree.validation_share < 1, "Tree.validation_share is ",
            tree.validation_share, ", but must be between 0 and 1");
    return Growth::checked("Tree", tree.min_leaf, tree.max_depth, tree.max_leaves, tree.min_gain);
}

template <Real T>
NodeErrors errors_at_nodes(const WeightedTree& grown, const Dataset<T>& data,
                           const Targets& targets, std::span<const Index> rows) {
    NodeErrors errors(grown);
    for (const Index i : rows) {
        errors.add(data.features().data() + i * data.cols(), targets.target(i), targets.weight(i));
    }
    return errors;
}

template <Real T>
WeightedTree grow_against_hold_out(const Tree& tree, const Dataset<T>& data, const Targets& targets,
                                   const Growth& growth) {
    const Folds parts = HoldOut{tree.validation_share, tree.seed}.partition(data);
    const WeightedTree grown = grow_exact(data, targets, growth, parts.train(0));
    return errors_at_nodes(grown, data, targets, parts.test(0)).prune();
}

/// Grows one tree a fold, and scores it at a penalty inside each step of the whole tree's path:
/// the geometric mean of the step's ends, in proportion to the fold's training weight.
template <Real T>
List<Score> score_path(const List<PruningStep>& path, double weight, const Folds& parts,
                       const Dataset<T>& data, const Targets& targets, const Growth& growth) {
    const auto score_fold = [&](Index fold) {
        const WeightedTree grown = grow_exact(data, targets, growth, parts.train(fold));
        List<double> penalties(path.size(), infinity);
        for (Index s = 0; s + 1 < path.size(); ++s) {
            penalties[s] =
                std::sqrt(path[s].penalty * path[s + 1].penalty) * grown.weights[0] / weight;
        }
        return errors_at_nodes(grown, data, targets, parts.test(fold)).along(penalties);
    };
    List<Moments> errors(path.size());
    const auto add_fold = [&](Index fold, const List<double>& totals) {
        double tested = 0;
        for (const Index i : parts.test(fold)) tested += targets.weight(i);
        for (Index s = 0; s < path.size(); ++s)
            errors[s].merge({.weight = tested, .offset = totals[s] / tested});
        return true;
    };
    if (data.rows() * data.cols() < 1 << 20) {
        run_in_order(parts.size(), [&] { return score_fold; }, add_fold);
    } else {  // one fold at a time in memory, with the threads inside it
        for (Index fold = 0; fold < parts.size(); ++fold) add_fold(fold, score_fold(fold));
    }
    List<Score> scores;
    const auto others = static_cast<double>(std::max<Index>(parts.size() - 1, 1));
    for (const Moments& error : errors) {
        scores.push_back({error.mean(), std::sqrt(error.sum_of_squares() / error.weight / others)});
    }
    return scores;
}

template <Real T>
WeightedTree prune_by_folds(const Tree& tree, const WeightedTree& grown, const Dataset<T>& data,
                            const Targets& targets, const Growth& growth,
                            typename TreeModel<T>::Parts& report) {
    if (Units(data).size() < 2) return grown;  // one group or instant: nothing can be held out
    const Folds parts = UpToKFold{tree.folds, tree.seed}.partition(data);
    const CollapsePenalties collapse(grown);
    List<PruningStep> path = collapse.path();
    const List<Score> scores = score_path(path, grown.weights[0], parts, data, targets, growth);

    // Smallest tree first, so that it wins ties.
    const Index chosen =
        path.size() - 1 - choose({scores.rbegin(), scores.rend()}, 1, tree.choice, std::less{});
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

}  // namespace detail

template <Real T>
TreeModel<T> Tree::fit(const Dataset<T>& given) const {
    const detail::Growth growth = detail::checked_growth(*this);
    const Dataset<T> data = detail::training_rows(given, TreeModel<T>::gaps);
    const detail::Targets targets(data);
    typename TreeModel<T>::Parts parts{.penalty = penalty};
    detail::WeightedTree grown = pruning == Pruning::hold_out && detail::Units(data).size() > 1
                                     ? detail::grow_against_hold_out(*this, data, targets, growth)
                                     : detail::grow_exact(data, targets, growth);
    if (penalty) {
        grown = detail::CollapsePenalties(grown).prune(targets.from_user_sse(*penalty));
    } else if (pruning == Pruning::cost_complexity && grown.size() > 1) {
        grown = detail::prune_by_folds(*this, grown, data, targets, growth, parts);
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

}  // namespace ockham
