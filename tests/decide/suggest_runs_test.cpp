#include <ockham/decide.hpp>
#include <ockham/decide/detail/improvement.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/smooth/gaussian_process.hpp>
#include <ockham/validate/log_scale.hpp>

#include "decide/simulators.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

SavedModel<> process_of(const Dataset<>& runs) {
    return {.model = GaussianProcess{}.fit(runs), .region = TrainingRegion(runs)};
}

/// The least value after 10 random runs and at most 40 suggested ones, `batch` at a time.
double least_found(const Simulator& simulator, const std::vector<double>& low,
                   const std::vector<double>& high, double enough, Index batch,
                   std::uint64_t seed) {
    Dataset<> runs = simulate(simulator, uniform_runs(low, high, 10, seed));
    InputSearch search;
    for (std::size_t j = 0; j < low.size(); ++j) search.bounds[runs.names()[j]] = {low[j], high[j]};
    while (runs.rows() < 50 && runs.target().minCoeff() > enough) {
        RowMatrix<double> all(runs.rows() + batch, runs.cols());
        all << runs.features(), suggest_runs(process_of(runs), batch, search).features();
        runs = simulate(simulator, {all, Eigen::VectorXd::Zero(all.rows())});
    }
    return runs.target().minCoeff();
}

}  // namespace

TEST_CASE("expected improvement and feasibility are their integrals, far into the tail") {
    // ln ∫ gain(y) N(y; 0, 2²) dy over the stretch where the gain is above 0.
    const auto log_integral = [](double from, double to, const auto& gain) {
        const double step = (to - from) / 20000, peak = std::pow(std::clamp(0.0, from, to), 2) / 8;
        double sum = 0;
        for (int i = 0; i < 20000; ++i) {
            const double y = from + (i + 0.5) * step;
            sum += gain(y) * std::exp(peak - y * y / 8) * step;
        }
        return std::log(sum / std::sqrt(8 * std::numbers::pi)) - peak;
    };
    for (const double at : {3.0, -1.0, -30.0, -59.0, -61.0, -100.0}) {
        CAPTURE(at);
        CHECK_THAT(detail::log_expected_improvement(0, 2, at),
                   near(log_integral(at - 16, at, [&](double y) { return at - y; }), 1e-6));
        CHECK_THAT(
            detail::log_expected_feasibility(0, 2, at),
            near(log_integral(at - 4, at + 4, [&](double y) { return 4 - std::abs(y - at); }),
                 1e-6));
    }
    CHECK(detail::log_expected_improvement(1, 0, 3) == std::log(2));
    CHECK(detail::log_expected_improvement(1, 0, 1) == -detail::infinity);
}

TEST_CASE("40 suggested runs find the minima of Branin's and Hartmann's functions within 1%") {
    const double branin_goal = 1.01 * 5 / (4 * std::numbers::pi), hartmann_goal = 0.99 * -3.86278;
    CHECK(least_found(branin, {-5, 0}, {10, 15}, branin_goal, 1, 0) <= branin_goal);
    CHECK(least_found(hartmann3, {0, 0, 0}, {1, 1, 1}, hartmann_goal, 4, 0) <= hartmann_goal);
}

TEST_CASE("a suggestion has the greatest expected improvement on a fine grid") {
    const Dataset<> runs =
        table({0, 0.1, 0.35, 0.5, 0.6, 0.9, 1.01}, {1, 1.6, 0.4, 0.7, 1.5, 2.1, 1.2});
    const SavedModel<> saved = process_of(runs);
    const auto& process = *saved.model.find<GaussianProcessModel<double>>();
    const Eigen::VectorXd grid = Eigen::VectorXd::LinSpaced(2021, 0, 1.01);
    const Eigen::VectorXd means = process.predict(grid),
                          deviations = process.function_deviation(grid);
    const double best = std::min(means.maxCoeff(), 2.1);
    Eigen::VectorXd worth(grid.size());
    for (Index i = 0; i < grid.size(); ++i)
        worth[i] = detail::log_expected_improvement(-means[i], deviations[i], -best);
    Index at = 0;
    worth.maxCoeff(&at);
    CHECK_THAT(suggest_runs(saved, 1, {.goal = Goal::maximize}).features()(0, 0),
               near(grid[at], 1e-3));
}

TEST_CASE("suggested runs differ, keep their kind, and end when none is left") {
    const Dataset<> runs = mixed_table(40, 1);
    const SavedModel<> saved = process_of(runs);
    const Dataset<> next = suggest_runs(saved, 4);
    REQUIRE(next.rows() == 4);
    CHECK(next.features().col(1) == next.features().col(1).array().round().matrix());
    for (Index i = 1; i < 4; ++i) CHECK(next.features().row(i) != next.features().row(i - 1));
    CHECK(suggest_runs(saved, 9, {.fixed = {{"size", 0.0}, {"count", 1.0}}}).rows() == 3);
    CHECK_REFUSED(suggest_runs(saved, 0), "is 0");
}

TEST_CASE("suggestions see through steps and the log scale") {
    const auto growth = [](const Eigen::RowVectorXd& x) { return std::exp(4 * x[0]); };
    const Dataset<> runs = simulate(growth, uniform_runs({0}, {1}, 12, 1));
    const SavedModel<> saved{.model = OnLogScale{Pipeline{Impute{}, GaussianProcess{}}}.fit(runs)};
    CHECK_THAT(suggest_runs(saved, 1, {.goal = Goal::aim, .aim = std::exp(2)}).features()(0, 0),
               near(0.5, 0.02));
    CHECK_REFUSED(suggest_runs(saved, 1, {.goal = Goal::aim, .aim = -1}), "-1", "logarithm");
}
