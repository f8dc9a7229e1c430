#pragma once

#include <ockham/decide/best_inputs.hpp>
#include <ockham/decide/detail/search_area.hpp>

namespace ockham {

OCKHAM_INLINE BestInputs best_inputs(const SavedModel<>& saved, const InputSearch& search,
                                     double level) {
    detail::require(level > 0 && level < 1, "level is ", level, ", but must be between 0 and 1");
    const Forecaster<> forecaster(saved.model, saved.held_out);
    const bool near_data = search.near_data.value_or(true);
    detail::Monitor monitor(search.limits, {}, search.progress);
    detail::SearchArea area(saved, forecaster, search, near_data);

    // A tree has plateaus, and an aim is met along a whole contour. A slight pull towards the data
    // chooses the most believable of such points.
    const double spread =
        saved.region ? saved.region->parts().target_high - saved.region->parts().target_low : 0;
    const double pull = (search.goal == Goal::aim ? 1e-5 : 1e-11) * spread;
    const auto score = [&](const Dataset<>& points) {
        const Forecast forecast = forecaster.predict(points);
        detail::List<Fitness> scores;
        for (const double value : forecast.estimate) {
            scores.push_back(search.goal == Goal::aim        ? std::abs(value - search.aim)
                             : search.goal == Goal::maximize ? -value
                                                             : value);
        }
        if (pull > 0) {
            const Eigen::VectorXd distances = saved.region->distances(points);
            for (Index i = 0; i < scores.size(); ++i)
                scores[i].loss += pull * std::min(distances[i], 10.0);
        }
        for (const RowFlag& flag : forecast.flags) {
            if (near_data && flag.kind == RowFlag::Kind::near_pole) scores[flag.row].violation = 1;
        }
        return scores;
    };

    BestInputs best{area.space().table_of({1, area.minimize(score, monitor).point})};
    const bool bounded = forecaster.has_intervals(level);
    const Forecast forecast =
        forecaster.predict(best.inputs, bounded ? std::optional(level) : std::nullopt);
    best.prediction = forecast.estimate[0];
    if (bounded) {
        best.lower = forecast.lower[0];
        best.upper = forecast.upper[0];
    }
    if (saved.region) best.distance = saved.region->distances(best.inputs)[0];
    best.held_back = best.distance > 0.99 * area.reach();
    return best;
}

}  // namespace ockham
