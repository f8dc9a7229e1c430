#pragma once

// What the searches for splits between bins share.

#include <ockham/trees/detail/histogram.hpp>
#include <ockham/trees/detail/monotone.hpp>

namespace ockham::detail {

/// A node's tallies for each column and bin, followed by its weights if the rows have any.
using Histogram = Buffer<Tally>;

struct BinSplit {
    Cut cut = {};
    Index column = 0;
    /// Whether the cut is in the order by mean or with missing cells first, not the bins' own.
    bool rearranged = false;
};

/// Where a split sends each bin, and what each side then holds.
struct BinSides {
    std::array<std::uint8_t, wide_stride> goes_right = {};
    std::array<BinTotals, 2> totals = {};
};

/// What bears on a split's worth beyond the squared error, in the units of the tallies.
struct SplitRules {
    Index min_leaf = 1;
    /// A gain below this is none.
    double noise = 0;
    /// The weight λ that shrinks each leaf's value towards 0.
    double penalty = 0;
};

/// The gains of one node's splits, given a penalty and bounds on the leaves. A leaf of sum S and
/// weight W takes the value v = S / (W + λ), clamped to the bounds, and so lowers the penalised
/// squared error by v (2 S - v (W + λ)).
class NodeGains {
public:
    NodeGains(const BinTotals& all, const Bounds& bounds, const SplitRules& rules)
        : all_(all),
          bounds_(bounds),
          rules_(rules),
          unsplit_(benefit(all, value(all))),
          least_(rules.noise + tie_tolerance * std::abs(unsplit_)),
          unbounded_(bounds.low == -infinity && bounds.high == infinity) {}

    const BinTotals& all() const { return all_; }
    double value(const BinTotals& leaf) const {
        return bounds_.clamp(leaf.sum / (leaf.weight + rules_.penalty));
    }

    /// 0 for a split that gains nothing, leaves too few rows, or goes against the direction.
    double operator()(const BinTotals& left, int direction) const {
        const BinTotals right = all_ - left;
        if (direction == 0 && unbounded_) {  // the same with one division
            const double l = left.weight + rules_.penalty, r = right.weight + rules_.penalty;
            return if_allowed((left.sum * left.sum * r + right.sum * right.sum * l) / (l * r), left,
                              right);
        }
        const double low = value(left), high = value(right);
        if (direction * (high - low) < 0) return 0;
        return if_allowed(benefit(left, low) + benefit(right, high), left, right);
    }

private:
    double if_allowed(double benefits, const BinTotals& left, const BinTotals& right) const {
        const double gain = benefits - unsplit_,
                     choices[] = {0, gain};  // a branch would be mispredicted
        return choices[int{std::min(left.count, right.count) >= rules_.min_leaf} &
                       int{gain > least_}];
    }

    double benefit(const BinTotals& leaf, double v) const {
        return v * (2 * leaf.sum - v * (leaf.weight + rules_.penalty));
    }

    BinTotals all_;
    Bounds bounds_;
    SplitRules rules_;
    double unsplit_, least_;
    bool unbounded_;
};

}  // namespace ockham::detail
