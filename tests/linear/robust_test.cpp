#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/robust.hpp>
#include <ockham/stats/detail/quantile.hpp>
#include <ockham/stats/metrics.hpp>

#include "linear/tables.hpp"
#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

Dataset<> weighted_stack_loss() {
    return stack_loss().with_weights(values({1, 2, 3}).replicate(7, 1));
}

/// The least absolute error among the planes through any three rows.
double best_plane_error(const Dataset<>& data) {
    double best = detail::infinity;
    for (Index a = 0; a < data.rows(); ++a) {
        for (Index b = 0; b < a; ++b) {
            for (Index c = 0; c < b; ++c) {
                const auto plane = LeastSquares{}.fit(data.select_rows({a, b, c}));
                best = std::min(best, sae(data.target(), plane.predict(data)));
            }
        }
    }
    return best;
}

}  // namespace

TEST_CASE("the robust learners conform") {
    check_conformance(LeastAbsolute{});
    check_conformance(Huber{});
}

TEST_CASE("least absolute deviations equal quantreg's") {
    const auto model = LeastAbsolute{}.fit(stack_loss());
    CHECK(gap(all_coefficients(model), values({-39.689855072463793, 0.831884057971014,
                                               0.573913043478265, -0.060869565217391})) < 1e-13);
    CHECK_THAT(model.scale(), near(mae(stack_loss().target(), model.predict(stack_loss()))));
    CHECK(gap(all_coefficients(LeastAbsolute{}.fit(weighted_stack_loss())),
              values({-39.731470230862719, 0.833535844471446, 0.566221142162819,
                      -0.059538274605103})) < 1e-13);
}

TEST_CASE("least absolute deviations are exact on small integers, which are full of ties") {
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        const RowMatrix<double> cells = normal_matrix(12, 3, seed).array().round();
        const Dataset data{cells.leftCols(2), cells.col(2)};
        const auto model = LeastAbsolute{}.fit(data);
        CAPTURE(seed);
        CHECK(model.stop_reason() == StopReason::converged);
        CHECK_THAT(sae(data.target(), model.predict(data)), near(best_plane_error(data)));

        // Units do not decide among equal minima.
        const Dataset moved{cells.leftCols(2).array() * 0.3 + 7, cells.col(2).array() * 0.7 + 1};
        CHECK(gap(LeastAbsolute{}.fit(moved).predict(moved),
                  model.predict(data).array() * 0.7 + 1) < 1e-11);
    }
}

TEST_CASE("robust fits see through huge outliers and an aliased column") {
    RowMatrix<double> x = (2 * normal_matrix(3000, 6, 1)).array().round();
    x.col(5) = x.col(0) - x.col(1);
    Eigen::VectorXd y = 1 + 2 * x.col(0).array() - x.col(3).array();
    for (Index i = 0; i < y.size(); i += 10) y[i] = 1e12;
    for (const auto& model : {LeastAbsolute{}.fit(Dataset{x, y}), Huber{}.fit(Dataset{x, y})}) {
        CHECK(model.stop_reason() == StopReason::converged);
        CHECK(gap(all_coefficients(model), values({1, 2, 0, 0, -1, 0, 0})) < 1e-9);
        CHECK(model.parameter_count() == 6);
    }
}

TEST_CASE("Huber regression equals MASS's rlm") {
    const auto model = Huber{}.fit(stack_loss());
    CHECK(gap(all_coefficients(model), values({-41.02648537329502, 0.82938577025385,
                                               0.92605941554863, -0.12784631796542})) < 1e-10);
    CHECK_THAT(model.scale(), near(2.4404890459929, 1e-9));
    CHECK(gap(all_coefficients(Huber{}.fit(weighted_stack_loss())),
              values({-39.53901749678875, 0.82945721620949, 0.71342682130187, -0.09612049688942})) <
          1e-10);
    CHECK(Huber{}.fit(to_float(stack_loss())).stop_reason() == StopReason::converged);
}

TEST_CASE("robust fits check their options and say why they stopped") {
    CHECK_REFUSED(Huber{.threshold = 0}.fit(stack_loss()), "Huber.threshold", "0");
    CHECK(Huber{.limits = {.iterations = 2}}.fit(stack_loss()).stop_reason() ==
          StopReason::iterations);
    const auto stop = [](const Progress&) { return false; };
    CHECK(LeastAbsolute{.progress = stop}.fit(stack_loss()).stop_reason() == StopReason::callback);
}

TEST_CASE("least absolute deviations of a long table are a minimum, with or without ties") {
    const Dataset<> data = linear_table(30'000, 3, 4);
    const auto model = LeastAbsolute{}.fit(data);
    const Eigen::VectorXd fitted = model.predict(data);
    // The error is convex, so no small move of the coefficients may lower it.
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const RowMatrix<double> move = 1e-6 * normal_matrix(4, 1, seed);
        const Eigen::VectorXd moved =
            (fitted + data.features() * move.topRows(3)).array() + move(3, 0);
        CHECK(sae(data.target(), moved) > sae(data.target(), fitted));
    }
    const Dataset<> small = stack_loss();
    const Dataset copies{small.features().replicate(1000, 1), small.target().replicate(1000, 1)};
    CHECK(gap(all_coefficients(LeastAbsolute{}.fit(copies)),
              all_coefficients(LeastAbsolute{}.fit(small))) < 1e-11);
}

TEST_CASE("the median of many values is that of a full sort, even where its sample misleads") {
    for (const Index count : {1, 2, 1001, 40'960, 50'001}) {
        Eigen::VectorXd x = normal_matrix(count, 1, 2);
        if (count == 40'960) x(Eigen::seqN(0, 4096, 10)).array() += 100;  // just the sampled ones
        Eigen::VectorXd sorted = x;
        std::sort(sorted.begin(), sorted.end());
        CHECK(detail::median_of(count, [&](Index i) { return x[i]; }) ==
              sorted[(count - 1) / 2] / 2 + sorted[count / 2] / 2);
    }
}
