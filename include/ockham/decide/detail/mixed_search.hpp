#pragma once

#include <ockham/decide/detail/input_space.hpp>
#include <ockham/evolve/cmaes.hpp>
#include <ockham/evolve/evolution_strategy.hpp>

namespace ockham::detail {

/// Whether two points have the same labels, and no number further apart than `share` of its range.
inline bool alike(const InputSpace& space, const double* a, const double* b, double share) {
    for (Index j = 0; j < space.size(); ++j) {
        if (std::abs(a[j] - b[j]) >
            (space[j].slides() ? share * (space[j].high - space[j].low) : 0))
            return false;
    }
    return true;
}

/// Minimizes over numbers, whole numbers and labels. It scores many scattered points, improves the
/// best few a little, and then the best of those fully.
class MixedSearch {
public:
    using Point = List<double>;
    /// Scores a table of points, each of which is within its ranges.
    using Score = std::function<List<Fitness>(const Dataset<>&)>;

    struct Found {
        Point point = {};
        Fitness score = {};
    };

    MixedSearch(const InputSpace& space, Score score, std::uint64_t seed)
        : space_(space), score_(std::move(score)), generator_(seed) {
        for (Index j = 0; j < space.size(); ++j) {
            if (space[j].slides()) sliding_.push_back(j);
        }
    }

    /// `seeds` are likely points. `monitor` hears of each local search, and may end them.
    Found run(const List<Point>& seeds, Monitor& monitor) {
        Found best;
        for (Found& start : spread_out(scatter(seeds))) {
            improve(start, 0.1, 60);
            if (!outranks(best.score, start.score)) best = std::move(start);
            if (monitor.record(best.score.feasible() ? best.score.loss : infinity)) return best;
        }
        // A change of label, or a jump along the grid, calls for the numbers to be settled again.
        for (int round = 0; round < 4; ++round) {
            const Fitness before = best.score;
            improve(best, 0.02, 1000);
            if (monitor.record(best.score.feasible() ? best.score.loss : infinity) ||
                !best.score.beats(before))
                break;
        }
        return best;
    }

private:
    /// The seeds, and random points. Half of those are a seed with a few values redrawn, since in
    /// many columns a uniform point is hardly ever near the data.
    List<Point> scatter(List<Point> points) {
        const Index seeds = points.size();
        for (Index i = 0; i < 1000; ++i) {
            const bool seeded = seeds > 0 && i % 2 == 0;
            Point point = seeded ? points[generator_.below(seeds)] : Point(space_.size());
            for (Index j = 0; j < space_.size(); ++j) {
                if (!seeded || generator_.below(space_.size()) == 0)
                    point[j] = space_[j].draw(generator_);
            }
            points.push_back(std::move(point));
        }
        return points;
    }

    /// The best points, less any that is close to a better one and would lead to the same minimum.
    List<Found> spread_out(const List<Point>& points) const {
        const List<Fitness> scores = score_(space_.table_of(points));
        List<Found> kept;
        for (const Index i : ranking(scores)) {
            const auto close = [&](const Found& other) {
                return alike(space_, points[i].data(), other.point.data(), 0.15);
            };
            if (kept.size() == 8 || (!kept.empty() && !scores[i].valid())) break;
            if (std::ranges::none_of(kept, close)) kept.push_back({points[i], scores[i]});
        }
        return kept;
    }

    void improve(Found& found, double step, Index effort) {
        if (!sliding_.empty())
            slide(found, step, effort * std::min<Index>(sliding_.size() + 2, 40));
        for (Index j = 0; j < space_.size(); ++j) {
            List<Point> points;
            for (const double value : space_[j].alternatives(found.point[j])) {
                points.emplace_back(found.point)[j] = value;
            }
            if (!points.empty()) keep_best(points, found);
        }
    }

    /// Moves all the numbers together, from where they are.
    void slide(Found& found, double step, Index evaluations) {
        RealVector box;
        RealVector::Genome start;
        for (const Index j : sliding_) {
            box.low.push_back(space_[j].low - space_[j].slack());
            box.high.push_back(space_[j].high + space_[j].slack());
            start.push_back(found.point[j]);
        }
        const auto with = [&]<class Method>(std::type_identity<Method>) {
            return Optimizer(box, Method{.step = step,
                                         .restarts = 0,
                                         .starts = {start},
                                         .evaluations = evaluations,
                                         .seed = generator_.bits()});
        };
        // Correlations among more columns than this would not be learnt in time.
        Optimizer optimizer = sliding_.size() <= 50 ? with(std::type_identity<Cmaes>{})
                                                    : with(std::type_identity<EvolutionStrategy>{});
        while (!optimizer.done()) {
            List<Point> points;
            for (const RealVector::Genome& genome : optimizer.ask()) {
                Point& point = points.emplace_back(found.point);
                for (auto value = genome.begin(); const Index j : sliding_)
                    point[j] = space_[j].admit(*value++);
            }
            optimizer.tell(keep_best(points, found));
        }
    }

    List<Fitness> keep_best(const List<Point>& points, Found& found) const {
        List<Fitness> scores = score_(space_.table_of(points));
        for (Index i = 0; i < points.size(); ++i) {
            if (outranks(scores[i], found.score)) found = {points[i], scores[i]};
        }
        return scores;
    }

    const InputSpace& space_;
    Score score_;
    Random generator_;
    List<Index> sliding_;
};

}  // namespace ockham::detail
