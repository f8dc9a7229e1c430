#pragma once

#include <ockham/evolve/detail/search_steps.hpp>
#include <ockham/evolve/vectors.hpp>

namespace ockham::detail {

/// The coordinates whose bounds differ, once the box and the starts in it are checked.
inline List<Index> free_coordinates(const RealVector& box,
                                    const std::vector<RealVector::Genome>& starts) {
    box.check();
    for (const RealVector::Genome& start : starts) box.check(start);
    List<Index> free;
    for (std::size_t j = 0; j < box.low.size(); ++j) {
        if (box.low[j] < box.high[j]) free.push_back(static_cast<Index>(j));
    }
    return free;
}

/// The search of a box that holds one point.
class OnlyPoint final : public SearchSteps<RealVector::Genome> {
public:
    explicit OnlyPoint(RealVector::Genome point) : point_(std::move(point)) {}
    void propose(List<RealVector::Genome>& genomes) override { genomes.assign(1, point_); }
    bool learn(ScoredBatch<RealVector::Genome>& /*batch*/) override { return false; }

private:
    RealVector::Genome point_;
};

template <class Method, class Options>
StartedSearch<RealVector::Genome> start_in_box(const RealVector& box, const Options& options) {
    const Index dimensions = free_coordinates(box, options.starts).size();
    if (dimensions == 0) return {std::make_unique<OnlyPoint>(box.low)};
    return {std::make_unique<Method>(box, options), 10'000 * std::min<Index>(dimensions, 200'000)};
}

/// Lets a search ignore bounds and units. It sees only the free coordinates, each in units of its
/// range, and may go anywhere: space is folded into the box as by mirrors. A parabola rounds each
/// fold, so that a minimum on a bound is a smooth minimum to the search.
class ScaledBox {
public:
    explicit ScaledBox(const RealVector& box) : lowest_(box.low) {
        for (const Index j : free_coordinates(box, {})) {
            const auto at = static_cast<std::size_t>(j);
            const double low = box.low[at], high = box.high[at];
            // Measuring from the point nearest to 0 keeps all the digits that the genome can hold.
            const double origin = std::clamp(0.0, low, high);
            axes_.push_back({at, low, high, high - low, origin, (low - origin) / (high - low)});
        }
    }

    Index size() const { return axes_.size(); }

    /// Where run number `run` begins: at its start, or else at random, away from the bounds.
    List<double> beginning(Index run, const List<RealVector::Genome>& starts,
                           Random& generator) const {
        List<double> point;
        for (const Axis& axis : axes_) {
            point.push_back(run < starts.size() ? axis.unfold(starts[run][axis.position])
                                                : axis.scaled_low + generator.uniform(0.1, 0.9));
        }
        return point;
    }

    /// Sets `genome` to the point of the box that `scaled` stands for.
    void fold(const double* scaled, RealVector::Genome& genome) const {
        if (genome.size() != lowest_.size()) genome = lowest_;
        for (const Axis& axis : axes_) genome[axis.position] = axis.fold(*scaled++);
    }

private:
    struct Axis {
        /// The parabola covers this share of the range at each end, and its vertex is as far
        /// outside.
        static constexpr double margin = 1.0 / 32;

        std::size_t position;
        double low, high, width, origin, scaled_low;

        double fold(double scaled) const {
            const double share = scaled - scaled_low;
            if (share >= margin && share <= 1 - margin)
                return std::clamp(origin + width * scaled, low, high);
            constexpr double span = 1 + 2 * margin;  // from one vertex to the other
            const double turns = std::floor((share + margin) / (2 * span) + 0.5);
            const double along = std::abs(share + margin - 2 * span * turns), left = span - along;
            if (along < 2 * margin) return low + width * (along * along / (4 * margin));
            if (left < 2 * margin) return high - width * (left * left / (4 * margin));
            return std::clamp(low + width * (along - margin), low, high);
        }

        double unfold(double value) const {
            const double above = (value - low) / width, below = (high - value) / width;
            if (above < margin) return scaled_low - margin + 2 * std::sqrt(margin * above);
            if (below < margin) return scaled_low + 1 + margin - 2 * std::sqrt(margin * below);
            return (value - origin) / width;
        }
    };

    RealVector::Genome lowest_;
    List<Axis> axes_;
};

/// Beyond this standard deviation, in ranges, the folds would make any function look like noise.
inline constexpr double widest_step = 0.5;
/// Below this one, a run has converged.
inline constexpr double narrowest_step = 1e-17;

inline void require_step(const char* name, double step) {
    require(step > 0 && step <= widest_step, name, " is ", step,
            ", but must be above 0 and at most ", widest_step, ": it is a share of each range");
}

}  // namespace ockham::detail
