#pragma once

#include <ockham/trees/detail/losses.hpp>
#include <ockham/trees/detail/row_shards.hpp>

namespace ockham::detail {

/// How a leaf gets its value.
struct LeafRules {
    Loss loss;
    double learning_rate;
    double penalty;  // in rows
    Directions directions;
};

/// Each row's fit under one growing sum of trees, and the best next leaves for it.
class RowFits {
public:
    /// Starts from the best constant for the rows that count. `counts` has 1 for each of those and
    /// 0 for the others, or is empty if all count.
    RowFits(const Targets& targets, const LeafRules& rules, const List<std::uint8_t>& counts)
        : targets_(targets), rules_(rules), fits_(targets.rows()) {
        List<WeightedValue> values;
        Slope sums;
        const double origin = targets.target(0);
        for (Index i = 0; i < targets.rows(); ++i) {
            if (!counts.empty() && counts[i] == 0) continue;
            sums.add(targets.weight(i), {targets.target(i) - origin, 1});
            if (rules.loss.by_quantiles()) values.push_back({targets.target(i), targets.weight(i)});
        }
        constant_ = values.empty() ? origin + sums.gradient / sums.curvature
                                   : weighted_quantile(values, rules.loss.quantile);
        if (rules.loss.log_link()) constant_ = std::max(constant_, 1e-15);  // all counts may be 0
        double weight = 0;
        for (Index i = 0; i < targets.rows(); ++i) {
            fits_[i] = rules.loss.fit(targets.target(i), constant_);
            weight += targets.weight(i);
        }
        penalty_ = rules.penalty * weight / static_cast<double>(targets.rows()) *
                   rules.loss.slope(constant_, constant_, 0).curvature;
    }

    /// The first prediction.
    double constant() const { return constant_; }
    /// The curvature that shrinks each leaf.
    double penalty() const { return penalty_; }
    const double* data() const { return fits_.data(); }

    /// Gives each leaf a share of the value that minimises the loss on its rows that count.
    void set_leaves(DecisionTree& tree, const RowShards& rows,
                    const List<std::uint8_t>& counts) const {
        List<double> weights(tree.nodes.size());
        parallel_chunks(
            weights.size(), rows.on_threads() ? 1 : weights.size(), [&](Index begin, Index end) {
                List<WeightedValue> values;
                for (Index node = begin; node < end; ++node) {
                    if (tree.nodes[node].is_split) continue;
                    const WeightedValue leaf =
                        best_leaf(rows, node, counts.empty() ? nullptr : counts.data(), values);
                    tree.nodes[node].value = rules_.learning_rate * leaf.value;
                    weights[node] = leaf.weight;
                }
            });
        if (!rules_.directions.empty()) make_monotone(tree, std::move(weights), rules_.directions);
    }

    /// Adds the tree whose rows these are.
    void add(const DecisionTree& tree, RowShards& rows) {
        rows.visit_leaves(tree, [&](const TreeNode& leaf, std::span<const Entry> some) {
            rules_.loss.add(leaf.value, some, fits_.data());
        });
    }

private:
    WeightedValue best_leaf(const RowShards& rows, Index leaf, const std::uint8_t* counts,
                            List<WeightedValue>& values) const {
        const Loss loss = rules_.loss;
        const double* fits = fits_.data();
        const auto weight = [&](Entry row) {
            return targets_.weight(row) * (counts != nullptr ? counts[row] : 1);
        };
        Slope sums;
        values.clear();
        rows.visit_leaf(leaf, [&](std::span<const Entry> some) {
            Slope running = sums;
            if (loss.squared()) {
                for (const Entry row : some) running.add(weight(row), {fits[row], 1});
            } else if (loss.log_link()) {
                for (const Entry row : some)
                    running.add(weight(row), loss.slope(targets_.target(row), fits[row], 0));
            } else {
                Index kept = values.size();
                values.resize(kept + std::ssize(some));
                for (const Entry row : some) {
                    values[kept] = {fits[row], weight(row)};
                    running.curvature += values[kept].weight;
                    kept += Index{values[kept].weight > 0};
                }
                values.resize(kept);
            }
            sums = running;
        });
        const double penalised = sums.curvature + penalty_;
        if (values.empty()) return {loss.best_step({sums.gradient, penalised}), sums.curvature};
        return {weighted_quantile(values, loss.quantile) * (sums.curvature / penalised),
                sums.curvature};
    }

    const Targets& targets_;
    const LeafRules& rules_;
    Buffer<double> fits_;
    double constant_ = 0, penalty_ = 0;
};

}  // namespace ockham::detail
