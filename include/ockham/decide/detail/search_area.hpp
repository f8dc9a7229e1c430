#pragma once

#include <ockham/decide/detail/mixed_search.hpp>

namespace ockham::detail {

/// Where a search may go: within the ranges and, if it must stay near the data, the region.
class SearchArea {
public:
    SearchArea(const SavedModel<>& saved, const Forecaster<>& forecaster, const InputSearch& search,
               bool near_data)
        : space_(saved, forecaster, search), region_(saved.region), seeds_(search.seed) {
        if (!region_) return;
        place_centres();
        if (!near_data) return;
        // If the fixed columns and bounds force a distance d, the rest keep their usual room.
        const double forced = least_distance();
        reach_ = forced < 1 ? 1 : std::hypot(forced, 1.0);
    }

    const InputSpace& space() const { return space_; }
    /// The greatest distance from the data that is allowed, which may be infinite.
    double reach() const { return reach_; }

    /// Minimizes `score` within the area.
    MixedSearch::Found minimize(const MixedSearch::Score& score, Monitor& monitor) {
        const auto confined = [&](const Dataset<>& points) {
            List<Fitness> scores = score(points);
            if (std::isinf(reach_)) return scores;
            const Eigen::VectorXd distances = region_->distances(points);
            for (Index i = 0; i < scores.size(); ++i)
                scores[i].violation += std::max(distances[i] - reach_, 0.0);
            return scores;
        };
        MixedSearch::Found found =
            MixedSearch(space_, confined, seeds_.bits()).run(likely_, monitor);
        require(found.score.valid(),
                "the model has no prediction at any of the inputs that were tried");
        return found;
    }

    /// Has later searches try this point too.
    void add_likely(MixedSearch::Point point) { likely_.push_back(std::move(point)); }

private:
    void place_centres() {
        const Dataset<> centres = region_->centres();
        likely_ = {centres.rows(), MixedSearch::Point(space_.size())};
        for (Index from = 0; from < centres.cols(); ++from) {
            const Column& column = centres.schema().column(from);
            const Index j = space_.columns().find(column.name);
            const std::vector<std::string>& levels = space_.columns().column(j).levels;
            for (Index k = 0; k < centres.rows(); ++k) {
                double value = centres.features()(k, from);
                if (column.categorical()) {
                    const std::string& label = column.levels.at(static_cast<std::size_t>(value));
                    value = static_cast<double>(std::find(levels.begin(), levels.end(), label) -
                                                levels.begin());
                }
                likely_[k][j] = value;
            }
        }
        for (MixedSearch::Point& point : likely_) {
            for (Index j = 0; j < space_.size(); ++j) point[j] = space_[j].admit(point[j]);
        }
    }

    /// The least distance within the ranges, or any below 1.
    double least_distance() {
        const double of_centres = region_->distances(space_.table_of(likely_)).minCoeff();
        if (of_centres < 1) return of_centres;
        Monitor unlimited({}, {});
        const auto distance = [&](const Dataset<>& points) {
            const Eigen::VectorXd distances = region_->distances(points);
            return List<Fitness>(distances.data(), distances.data() + distances.size());
        };
        MixedSearch::Found nearest = minimize(distance, unlimited);
        add_likely(std::move(nearest.point));
        return nearest.score.loss;
    }

    InputSpace space_;
    const std::optional<TrainingRegion>& region_;
    Random seeds_;
    List<MixedSearch::Point> likely_;
    double reach_ = infinity;
};

}  // namespace ockham::detail
