#pragma once

#include <ockham/stats/detail/quantile.hpp>
#include <ockham/trees/boosting_loss.hpp>
#include <ockham/trees/detail/histogram_grower.hpp>
#include <ockham/trees/detail/targets.hpp>

namespace ockham::detail {

/// A loss as a function of the residual r = target - prediction.
struct ResidualLoss {
    BoostingLoss kind;
    double quantile;  // a half for the absolute loss

    bool squared() const { return kind == BoostingLoss::squared; }

    double operator()(double r) const {
        if (squared()) return r * r;
        return kind == BoostingLoss::absolute ? std::abs(r)
                                              : std::max(quantile * r, (quantile - 1) * r);
    }

    /// The negative gradient, up to a factor. A residual within `rounding` of 0 has no sign.
    double negative_gradient(double r, double rounding) const {
        return squared() ? r : quantile * (r > rounding) + (quantile - 1) * (r < -rounding);
    }

    /// A loss of residuals that were measured in `unit`, in the user's units.
    double rescaled(double loss, double unit) const {
        return squared() ? loss * unit * unit : loss * unit;
    }
};

/// The options of one run of boosting.
struct BoostingPlan {
    Growth growth;
    ResidualLoss loss;
    double learning_rate, row_share, feature_share;
    Index bins;
    std::uint64_t seed;
};

/// Gradient boosting (Friedman, 2001), one tree at a time. Each tree is fitted to the gradients,
/// and its leaves then take the values that minimise the loss.
class Booster {
public:
    template <Real T>
    Booster(const Dataset<T>& data, const BoostingPlan& plan)
        : plan_(plan),
          targets_(data),
          table_(data, plan.bins, Random(plan.seed)),
          may_reuse_(plain() && plan.row_share == 1 && data.rows() / 256 >= plan.growth.max_leaves),
          grower_(table_, data.has_weights(), may_reuse_, plan.growth),
          residuals_(data.rows()),
          draw_(plan.feature_share < 1
                    ? ColumnDraw(data.cols(), plan.feature_share, Random(plan.seed, 1))
                    : ColumnDraw(data.cols())),
          seeds_(plan.seed, 2) {
        List<WeightedValue> values;
        for (Index i = 0; i < data.rows(); ++i) {
            weight_ += targets_.weight(i);
            if (!plan.loss.squared()) values.push_back({targets_.target(i), targets_.weight(i)});
        }
        base_ = plan.loss.squared() ? data.target_summary().mean / unit()
                                    : weighted_quantile(values, plan.loss.quantile);
        for (Index i = 0; i < data.rows(); ++i) residuals_[i] = targets_.target(i) - base_;
        rounding_ = tie_tolerance * data.target_summary().deviation / unit();
        measure();
        first_size_ = sums_.size;
    }

    /// What the base, the leaves and the residuals are measured in.
    double unit() const { return targets_.unit(); }
    double base() const { return base_; }
    /// The mean loss on the training rows.
    double error() const { return sums_.loss / weight_; }

    /// Adds a tree and its gains; nothing if no tree can lower the loss.
    std::optional<DecisionTree> step(Eigen::VectorXd& gains) {
        if (sums_.size <= tie_tolerance * tie_tolerance * first_size_ || table_.cols() == 0)
            return std::nullopt;
        // Scaled so that all gradients, and all weights, just fit a tally.
        const double capacity = TallyFormat(table_.rows()).capacity();
        const double weight_scale = targets_.weighted() ? capacity / weight_ : 1;
        if (!reused_) {
            scale_ = capacity / sums_.size;
            set_tallies(scale_, weight_scale);
        }
        const double to_gain = weight_scale / scale_ / scale_;
        Eigen::VectorXd tree_gains = Eigen::VectorXd::Zero(table_.cols());
        DecisionTree tree = grower_.grow(draw_, sums_.squares / to_gain, tree_gains);
        if (tree.nodes.size() == 1 && plan_.row_share == 1) return std::nullopt;
        gains += to_gain * tree_gains;
        if (!plan_.loss.squared()) set_quantiles(tree);
        scale_leaves(tree, plan_.learning_rate);
        for (TreeNode& node : tree.nodes) {
            if (may_reuse_ && !node.is_split) node.value = std::round(node.value);
        }
        const DecisionTree in_tallies = may_reuse_ ? tree : DecisionTree();
        if (plan_.loss.squared()) scale_leaves(tree, weight_scale / scale_);
        subtract_from_residuals(tree);
        // Under squared loss the next gradients are these less the leaves, so the tallies can be
        // updated in place, as long as their scale neither costs digits nor risks overflow.
        const double fill = sums_.size * scale_ / capacity;
        reused_ = may_reuse_ && fill > 0.25 && fill < 1.5;
        if (reused_) grower_.subtract_from_tallies(in_tallies);
        return tree;
    }

private:
    static constexpr Index chunk = 1 << 13;

    /// Weighted sums of the loss, and of the gradient's magnitude and square.
    struct Sums {
        double loss = 0, size = 0, squares = 0;
    };

    bool plain() const { return plan_.loss.squared() && !targets_.weighted(); }

    void subtract_from_residuals(const DecisionTree& tree) {
        parallel_for(grower_.shard_count(), [&](Index shard) {
            for (Index node = 0; node < tree.nodes.size(); ++node) {
                if (tree.nodes[node].is_split) continue;
                const double value = tree.nodes[node].value;
                for (const Entry row : grower_.rows_at(shard, node)) residuals_[row] -= value;
            }
        });
        measure();
    }

    void measure() {
        List<Sums> parts(divide_up(table_.rows(), chunk));
        parallel_chunks(table_.rows(), chunk, [&](Index begin, Index end) {
            Sums sums;
            if (plain()) {
                const auto part = residuals_.segment(begin, end - begin);
                sums.size = part.abs().sum();
                sums.loss = sums.squares = part.square().sum();
            } else {
                for (Index i = begin; i < end; ++i) {
                    const double w = targets_.weight(i),
                                 gradient = plan_.loss.negative_gradient(residuals_[i], rounding_);
                    sums.loss += w * plan_.loss(residuals_[i]);
                    sums.size += w * std::abs(gradient);
                    sums.squares += w * gradient * gradient;
                }
            }
            parts[begin / chunk] = sums;
        });
        sums_ = {};
        for (const Sums& part : parts)
            sums_ = {sums_.loss + part.loss, sums_.size + part.size, sums_.squares + part.squares};
    }

    void set_tallies(double scale, double weight_scale) {
        const std::uint64_t seed = seeds_.bits();
        parallel_chunks(table_.rows(), chunk, [&, scale](Index begin, Index end) {
            const TallyFormat format(table_.rows());
            Tally* tallies = grower_.tallies();
            const double* residuals = residuals_.data();
            if (plain() && plan_.row_share == 1) {
                for (Index i = begin; i < end; ++i)
                    tallies[i] = format.one_row(residuals[i] * scale);
                return;
            }
            Random generator(seed, static_cast<std::uint64_t>(begin));
            for (Index i = begin; i < end; ++i) {
                const Tally drawn = plan_.row_share == 1 || generator.chance(plan_.row_share);
                const double w = targets_.weight(i);
                tallies[i] =
                    drawn * format.one_row(
                                w * plan_.loss.negative_gradient(residuals[i], rounding_) * scale);
                if (targets_.weighted())
                    grower_.weights()[i] = drawn * static_cast<Tally>(w * weight_scale + 1);
            }
        });
    }

    void set_quantiles(DecisionTree& tree) {
        parallel_chunks(
            tree.nodes.size(), grower_.shard_count() > 1 ? 1 : tree.nodes.size(),
            [&](Index begin, Index end) {
                List<WeightedValue> values;
                for (Index node = begin; node < end; ++node) {
                    if (tree.nodes[node].is_split) continue;
                    values.clear();
                    for (Index shard = 0; shard < grower_.shard_count(); ++shard) {
                        for (const Entry row : grower_.rows_at(shard, node)) {
                            if (grower_.tallies()[row] != 0)
                                values.push_back({residuals_[row], targets_.weight(row)});
                        }
                    }
                    tree.nodes[node].value =
                        values.empty() ? 0 : weighted_quantile(values, plan_.loss.quantile);
                }
            });
    }

    BoostingPlan plan_;
    Targets targets_;
    BinnedTable table_;
    bool may_reuse_;  // whether a round may start from the last one's tallies
    HistogramGrower grower_;
    Buffer<double> residuals_;
    ColumnDraw draw_;
    Random seeds_;
    double weight_ = 0, base_ = 0, rounding_ = 0, first_size_ = 0;
    double scale_ = 0;  // the tally of a gradient of 1
    bool reused_ = false;
    Sums sums_;
};

}  // namespace ockham::detail
