#pragma once

#include <ockham/compare/detail/visit_stages.hpp>
#include <ockham/decide/detail/improvement.hpp>
#include <ockham/decide/detail/search_area.hpp>
#include <ockham/decide/suggest_runs.hpp>
#include <ockham/smooth/gaussian_process.hpp>
#include <ockham/validate/log_scale.hpp>

namespace ockham {

namespace detail {

/// The Gaussian process within a model, and the way to its inputs and its scale.
class InnerProcess {
public:
    explicit InnerProcess(const AnyModel<>& model) { unwrap(model); }

    /// The posterior's means and standard deviations of the function, on the process's own scale.
    Eigen::VectorXd means(const Dataset<>& points) const {
        return process_->predict(inputs(points));
    }
    Eigen::VectorXd deviations(const Dataset<>& points) const {
        return process_->function_deviation(inputs(points));
    }

    /// A value of the target on that scale.
    double scaled(double target) const { return logarithmic_ ? std::log(target + shift_) : target; }

    /// Takes its own predictions at these points for observations, which leaves the mean as it is
    /// and removes the doubt near them (Ginsbourger, Le Riche and Carraro, 2010).
    void believe(const Dataset<>& points) {
        process_ = process_->conditioned_on(inputs(points).with_target(means(points)));
    }

private:
    void unwrap(const AnyModel<>& model) {
        const auto add_step = [&]<class Part>(const Part& step) {
            if constexpr (Transforms<Part>) {
                steps_.push_back(
                    [step](const Dataset<>& points) { return step.transform(points); });
            }
        };
        visit_stages(model, "asked for suggestions", add_step, [](const auto& /*last*/) {});
        if (const auto* process = model.find<GaussianProcessModel<double>>()) {
            process_ = *process;
            return;
        }
        const auto* logarithm = model.find<LogScaleModel<double>>();
        require(logarithm != nullptr && !logarithmic_,
                "suggestions need a Gaussian process, which knows where it is unsure, but the "
                "model is of another kind: fit the family gp");
        logarithmic_ = true;
        shift_ = logarithm->shift();
        unwrap(logarithm->model());
    }

    Dataset<> inputs(Dataset<> points) const {
        for (const auto& step : steps_) points = step(points);
        return points;
    }

    std::vector<std::function<Dataset<>(const Dataset<>&)>> steps_;
    std::optional<GaussianProcessModel<double>> process_;
    bool logarithmic_ = false;
    double shift_ = 0;
};

/// Chooses runs one after another. To maximize is to minimize the negated target.
class RunChooser {
public:
    RunChooser(const SavedModel<>& saved, const InputSearch& search)
        : process_(saved.model),
          area_(saved, Forecaster<>(saved.model), search, search.near_data.value_or(false)),
          sign_(search.goal == Goal::maximize ? -1 : 1) {
        if (search.goal == Goal::aim) {
            aim_ = process_.scaled(search.aim);
            require(std::isfinite(*aim_), "aim is ", search.aim,
                    ", which a model of the logarithm cannot reach");
            return;
        }
        // The value to beat is the best run's. If that is better than the model expects anywhere,
        // it was luck or is out of reach of the fixed columns, and the best prediction stands in.
        MixedSearch::Found expected = area_.minimize(
            [&](const Dataset<>& points) {
                const Eigen::VectorXd means = sign_ * process_.means(points);
                return List<Fitness>(means.data(), means.data() + means.size());
            },
            unlimited_);
        best_ = expected.score.loss;
        if (saved.region) {
            const TrainingRegion::Parts& seen = saved.region->parts();
            best_ = std::max(
                best_, sign_ * process_.scaled(sign_ > 0 ? seen.target_low : seen.target_high));
        }
        area_.add_likely(std::move(expected.point));
    }

    /// Adds a run, and returns its score: infeasible, with nothing added, if no new one is left.
    Fitness add_run() {
        const MixedSearch::Found found =
            area_.minimize([&](const Dataset<>& points) { return score(points); }, unlimited_);
        if (!found.score.feasible()) return found.score;
        runs_.push_back(found.point);
        const Dataset<> run = area_.space().table_of({1, found.point});
        best_ = std::min(best_, sign_ * process_.means(run)[0]);
        process_.believe(run);
        return found.score;
    }

    Dataset<> runs() const { return area_.space().table_of(runs_); }

private:
    List<Fitness> score(const Dataset<>& points) const {
        const Eigen::VectorXd means = process_.means(points),
                              deviations = process_.deviations(points);
        List<Fitness> scores;
        for (Index i = 0; i < points.rows(); ++i) {
            const double worth =
                aim_ ? log_expected_feasibility(means[i], deviations[i], *aim_)
                     : log_expected_improvement(sign_ * means[i], deviations[i], best_);
            // Under noise, one observation leaves a point nearly as promising as it was.
            const bool repeat = std::ranges::any_of(runs_, [&](const MixedSearch::Point& run) {
                return alike(area_.space(), run.data(),
                             points.features().data() + i * points.cols(), 0.01);
            });
            scores.emplace_back(-worth, repeat ? 1 : 0);
        }
        return scores;
    }

    InnerProcess process_;
    SearchArea area_;
    Monitor unlimited_ = {{}, {}};
    double sign_, best_ = infinity;
    std::optional<double> aim_;
    List<MixedSearch::Point> runs_;
};

}  // namespace detail

OCKHAM_INLINE Dataset<> suggest_runs(const SavedModel<>& saved, Index count,
                                     const InputSearch& search) {
    detail::require(count >= 1 && count <= 100, "the number of runs to suggest is ", count,
                    ", but must be from 1 to 100");
    detail::Monitor monitor(search.limits, {}, search.progress);
    detail::RunChooser chooser(saved, search);
    for (Index k = 0; k < count; ++k) {
        const Fitness score = chooser.add_run();
        if (!score.feasible() || monitor.record(score.loss)) break;
    }
    return chooser.runs();
}

}  // namespace ockham
