#pragma once

#include <ockham/trees/detail/histogram_grower.hpp>
#include <ockham/trees/detail/row_fits.hpp>

#include <memory>

namespace ockham::detail {

/// The options of one run of boosting.
struct BoostingPlan {
    Growth growth;
    LeafRules leaves;
    Splits splits;
    double row_share, feature_share;
    Index bins, members;
    bool refit;
    std::uint64_t seed;
};

/// Gradient boosting (Friedman, 2001), one tree at a time. Each tree is fitted to the gradients,
/// and its leaves then take the values that minimise the loss.
///
/// Held-out rows measure the loss, and have no part in the splits. To refit, the booster keeps a
/// second sum of the same trees whose leaves are fitted to all rows, and returns those trees. That
/// costs a tenth of what growing them again would.
class Booster {
public:
    /// `trains` has 0 for each held-out row and 1 for the others, or is empty if none is held out.
    template <Real T>
    Booster(const Dataset<T>& data, const Targets& targets, BinnedTable table,
            const BoostingPlan& plan, List<std::uint8_t> trains, std::uint64_t seed)
        : plan_(plan),
          targets_(targets),
          table_(std::move(table)),
          trains_(std::move(trains)),
          counts_(trains_),
          ranks_(!greedy() && data.schema().has_categories() ? std::make_unique<LevelRanks>(data)
                                                             : nullptr),
          rows_(table_, targets.weighted() || loss().kind == BoostingLoss::poisson),
          grower_(table_, rows_, ranks_.get(),
                  {plan.growth, plan.leaves.directions, sampled(), may_reuse(), seed}),
          fits_(targets, plan.leaves, trains_),
          draw_(plan.feature_share < 1
                    ? ColumnDraw(data.cols(), plan.feature_share, Random(seed, 1))
                    : ColumnDraw(data.cols())),
          seeds_(seed, 2),
          search_seed_(Random(seed, 4).bits()),
          rounding_(tie_tolerance * data.target_summary().deviation / targets.unit()) {
        if (plan.row_share < 1) counts_.resize(data.rows());
        if (plan.refit && !trains_.empty())
            refitted_.emplace(targets, plan.leaves, List<std::uint8_t>());
        measure();
        first_size_ = sums_.size;
        for (Index sample = 0; ranks_ && sample < level_samples; ++sample) rank_levels(sample);
    }

    Booster(const Booster&) = delete;
    Booster& operator=(const Booster&) = delete;

    /// The prediction before any tree. It and the leaves are in the unit of the targets.
    double constant() const { return (refitted_ ? *refitted_ : fits_).constant(); }
    /// The mean loss on the held-out rows, or else on all, with their weight.
    WeightedValue error() const { return {sums_.loss / sums_.scored, sums_.scored}; }

    /// Adds a tree and its gains; nothing if no tree can lower the loss.
    std::optional<DecisionTree> step(List<double>& gains) {
        if (sums_.size <= tie_tolerance * tie_tolerance * first_size_ || table_.cols() == 0)
            return std::nullopt;
        // Scaled so that all gradients, and all weights, just fit a tally.
        const double capacity = TallyFormat(table_.rows()).capacity();
        const double weight_scale = rows_.weighted() ? capacity / sums_.curvature : 1;
        const Index sample = ranks_ ? round_ / 2 % level_samples : round_;
        if (ranks_) ranks_->use_sample(sample, table_);
        if (!reused_) {
            scale_ = capacity / sums_.size;
            set_tallies(weight_scale, sample);
        }
        const Splits in_turn = round_++ % 2 == 0 ? Splits::symmetric : Splits::random;
        const double to_gain = weight_scale / scale_ / scale_;
        List<double> tree_gains(table_.cols());
        DecisionTree tree =
            grower_.grow(plan_.splits == Splits::alternating ? in_turn : plan_.splits, draw_,
                         sums_.squares / to_gain, fits_.penalty() * weight_scale, tree_gains);
        if (tree.nodes.size() == 1 && greedy() && plan_.row_share == 1) return std::nullopt;
        for (Index j = 0; j < gains.size(); ++j) gains[j] += to_gain * tree_gains[j];
        set_leaf_weights(
            tree, [&](Index node) { return tree.nodes[node].is_split ? 0 : weight_at(node); });
        if (leaves_are_mean_tallies()) {
            add_mean_tallies(tree, weight_scale, capacity);
            return tree;
        }
        fits_.set_leaves(tree, rows_, counts_);
        add(tree);
        if (refitted_) {
            refitted_->set_leaves(tree, rows_, {});
            refitted_->add(tree, rows_);
        }
        return tree;
    }

private:
    static constexpr Index chunk = 1 << 13;
    static constexpr Index level_samples = 6;

    /// Weighted sums: of the loss and of the rows that it is measured on; and over the training
    /// rows, of the gradient's magnitude and square, and of the curvature.
    struct Sums {
        double loss = 0, scored = 0, size = 0, squares = 0, curvature = 0;
    };

    const Loss& loss() const { return plan_.leaves.loss; }
    bool greedy() const { return plan_.splits == Splits::greedy; }
    bool sampled() const { return !greedy() || plan_.row_share < 1 || !trains_.empty(); }
    /// Whether the gradients are simply all rows' residuals.
    bool plain() const { return loss().squared() && !targets_.weighted() && trains_.empty(); }

    bool leaves_are_mean_tallies() const {
        return loss().squared() && greedy() && trains_.empty() && plan_.leaves.penalty == 0 &&
               plan_.leaves.directions.empty();
    }

    /// Whether a round may start from the last one's tallies.
    bool may_reuse() const {
        return plain() && !sampled() && leaves_are_mean_tallies() &&
               table_.rows() / 256 >= plan_.growth.max_leaves;
    }

    double training_weight(Index row) const {
        return targets_.weight(row) * (trains_.empty() ? 1 : trains_[row]);
    }

    /// Marks the rows of a chunk that are in a numbered sample for the search. It has three
    /// quarters of the rows, or five eighths if the others are needed to rank levels.
    void draw_sample(Index sample, Index begin, Index end, std::uint8_t* searched) const {
        const std::uint64_t search_share = ranks_ ? 160 : 192;  // of 256
        Random generator(search_seed_ + static_cast<std::uint64_t>(begin),
                         static_cast<std::uint64_t>(sample));
        for (Index first = 0; first < end - begin; first += 8) {
            const std::uint64_t bytes = generator.bits();
            unrolled<8>(
                [&](int k) { searched[first + k] = (bytes >> 8 * k & 255) < search_share; });
        }
    }

    void rank_levels(Index sample) {
        List<LevelSums> outside(table_.rows());
        each_chunk([&](Loss kind, Index begin, Index end) {
            std::uint8_t searched[chunk];
            draw_sample(sample, begin, end, searched);
            for (Index i = begin; i < end; ++i) {
                if (searched[i - begin] != 0) continue;
                const Slope slope = kind.slope(targets_.target(i), fits_.data()[i], rounding_);
                outside[i] = {training_weight(i) * slope.gradient,
                              training_weight(i) * slope.curvature};
            }
        });
        ranks_->add_sample(outside, sums_.curvature / static_cast<double>(table_.rows()), table_);
    }

    double weight_at(Index leaf) const {
        double weight = 0;
        rows_.visit_leaf(leaf, [&](std::span<const Entry> rows) {
            if (targets_.weighted()) {
                for (const Entry row : rows) weight += targets_.weight(row);
            } else {
                weight += static_cast<double>(rows.size());
            }
        });
        return weight;
    }

    void add(const DecisionTree& tree) {
        fits_.add(tree, rows_);
        measure();
    }

    void add_mean_tallies(DecisionTree& tree, double weight_scale, double capacity) {
        scale_leaves(tree, plan_.leaves.learning_rate);
        for (TreeNode& node : tree.nodes) {
            if (may_reuse() && !node.is_split) node.value = std::round(node.value);
        }
        const DecisionTree in_tallies = may_reuse() ? tree : DecisionTree();
        scale_leaves(tree, weight_scale / scale_);
        add(tree);
        // Under squared loss the next gradients are these less the leaves, so the tallies can be
        // updated in place, as long as their scale neither costs digits nor risks overflow.
        const double fill = sums_.size * scale_ / capacity;
        reused_ = may_reuse() && fill > 0.25 && fill < 1.5;
        if (reused_) grower_.subtract_from_tallies(in_tallies);
    }

    /// Calls `pass(loss, begin, end)` on chunks of the rows. The squared loss gets a loop of its
    /// own, without the branches among losses.
    template <class Pass>
    void each_chunk(const Pass& pass) const {
        parallel_chunks(table_.rows(), chunk, [&](Index begin, Index end) {
            loss().squared() ? pass(Loss{BoostingLoss::squared, 0}, begin, end)
                             : pass(loss(), begin, end);
        });
    }

    void measure() {
        List<Sums> parts(divide_up(table_.rows(), chunk));
        each_chunk([&](Loss kind, Index begin, Index end) OCKHAM_INLINE_LAMBDA {
            Sums sums;
            if (plain()) {
                const Eigen::Map<const Buffer<double>> part(fits_.data() + begin, end - begin);
                sums.size = part.abs().sum();
                sums.loss = sums.squares = part.square().sum();
                sums.scored = sums.curvature = static_cast<double>(end - begin);
            } else {
                for (Index i = begin; i < end; ++i) {
                    const double y = targets_.target(i), fit = fits_.data()[i],
                                 w = training_weight(i);
                    const double scored = trains_.empty() ? w : targets_.weight(i) - w;
                    const auto [gradient, curvature] = kind.slope(y, fit, rounding_);
                    sums.loss += scored * kind(y, fit);
                    sums.scored += scored;
                    sums.size += w * std::abs(gradient);
                    sums.squares += w * gradient * gradient / curvature;
                    sums.curvature += w * curvature;
                }
            }
            parts[begin / chunk] = sums;
        });
        sums_ = {};
        for (const Sums& part : parts) {
            sums_ = {sums_.loss + part.loss, sums_.scored + part.scored, sums_.size + part.size,
                     sums_.squares + part.squares, sums_.curvature + part.curvature};
        }
    }

    void set_tallies(double weight_scale, Index sample) {
        const std::uint64_t seed = seeds_.bits();
        each_chunk([&](Loss kind, Index begin, Index end) OCKHAM_INLINE_LAMBDA {
            const TallyFormat format(table_.rows());
            const double scale = scale_, *fits = fits_.data();
            Tally* OCKHAM_RESTRICT tallies = rows_.tallies();
            if (plain() && !sampled()) {
                for (Index i = begin; i < end; ++i) tallies[i] = format.one_row(fits[i] * scale);
                return;
            }
            std::uint8_t drawn[chunk];
            draw_rows(seed, sample, begin, end, drawn);
            Tally* OCKHAM_RESTRICT weights = rows_.weighted() ? rows_.weights() : nullptr;
            for (Index i = begin; i < end; ++i) {
                const double w = targets_.weight(i) * drawn[i - begin];
                const auto [gradient, curvature] =
                    kind.slope(targets_.target(i), fits[i], rounding_);
                tallies[i] = format.one_row(w * gradient * scale) - 1 + drawn[i - begin];
                if (weights != nullptr)
                    weights[i] = static_cast<Tally>(w * curvature * weight_scale + 1);
            }
        });
    }

    /// Draws the rows of a chunk that take part in a round, and marks those that its search uses.
    void draw_rows(std::uint64_t seed, Index sample, Index begin, Index end,
                   std::uint8_t* searched) {
        Random generator(seed, static_cast<std::uint64_t>(begin));
        for (Index i = begin; i < end && plan_.row_share < 1; ++i)
            counts_[i] = generator.chance(plan_.row_share) & (trains_.empty() ? 1 : trains_[i]);
        std::fill_n(searched, end - begin, 1);
        if (!greedy()) draw_sample(sample, begin, end, searched);
        if (counts_.empty()) return;
        const std::uint8_t* counts = counts_.data() + begin;
        for (Index i = 0; i < end - begin; ++i) searched[i] &= counts[i];
    }

    const BoostingPlan& plan_;
    const Targets& targets_;
    BinnedTable table_;
    List<std::uint8_t> trains_, counts_;  // the rows that set leaves: in any round, and in this one
    std::unique_ptr<LevelRanks> ranks_;
    RowShards rows_;
    HistogramGrower grower_;
    RowFits fits_;
    std::optional<RowFits> refitted_;
    ColumnDraw draw_;
    Random seeds_;
    std::uint64_t search_seed_;
    Index round_ = 0;
    double rounding_, first_size_ = 0;
    double scale_ = 0;  // the tally of a gradient of 1
    bool reused_ = false;
    Sums sums_;
};

}  // namespace ockham::detail
