#include <ockham/core/detail/order.hpp>
#include <ockham/io/csv.hpp>
#include <ockham/linear/detail/sgd_order.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/numeric/stochastic.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/stats/metrics.hpp>

#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// The oracle: textbook steps on a standardised copy, in the same order of rows.
Eigen::VectorXd plain_sgd(const Dataset<>& data, const Sgd& options) {
    const Eigen::VectorXd w =
        data.has_weights() ? data.weights() : Eigen::VectorXd::Ones(data.rows());
    Eigen::MatrixXd z = data.features();
    Eigen::VectorXd deviations(data.cols());
    for (Index j = 0; j < z.cols(); ++j) {
        deviations[j] = deviation(z.col(j), w);
        z.col(j) = (z.col(j).array() - mean(z.col(j), w)) / deviations[j];
    }
    const double unit = deviation(data.target(), w);
    const Eigen::VectorXd y = (data.target().array() - mean(data.target(), w)) / unit;
    const double limit = options.threshold.value_or(detail::infinity) / unit;
    const auto n = static_cast<double>(data.rows());

    Eigen::VectorXd slopes = Eigen::VectorXd::Zero(z.cols());
    double level = 0;
    detail::RowOrder order = detail::row_order(data);
    Random generator(options.seed);
    for (Index epoch = 1; epoch <= options.epochs; ++epoch) {
        order.shuffle(generator);
        const double step = *options.step / static_cast<double>(*options.batch) /
                            (options.schedule == Schedule::decaying ? std::sqrt(epoch) : 1);
        for (Index first = 0; first < data.rows(); first += *options.batch) {
            const Eigen::VectorXd old_slopes = slopes;
            const double old_level = level;
            for (Index i = first; i < std::min(data.rows(), first + *options.batch); ++i) {
                const Index row = order[i];
                const double residual = y[row] - old_level - z.row(row).dot(old_slopes);
                const double pull = w[row] / w.mean() * std::clamp(residual, -limit, limit);
                slopes += step * (pull * z.row(row).transpose() - options.penalty / n * old_slopes);
                level += step * pull;
            }
        }
    }
    return slopes.cwiseQuotient(deviations) * unit;
}

double excess_over_least_squares(const LinearModel<double>& model, const Dataset<>& data) {
    return mse(data.target(), model.predict(data)) /
               mse(data.target(), LeastSquares{}.fit(data).predict(data)) -
           1;
}

Dataset<> sorted_by_target(const Dataset<>& data) {
    detail::List<Index> order = detail::first_indices(data.rows());
    detail::sort_by(order, [&](Index row) { return data.target()[row]; });
    return data.select_rows(order);
}

}  // namespace

TEST_CASE("SGD conforms") {
    check_conformance(Sgd{});
    check_conformance(Sgd{.epochs = 50, .tolerance = 0, .batch = 8, .penalty = 2});
    check_conformance(Sgd{.epochs = 30, .tolerance = 0, .loss = Loss::huber});
}

TEST_CASE("A shuffled order holds each row once") {
    const Index rows = GENERATE(1, 7, 4099, 70'001);
    detail::RowOrder order(rows, 32);
    Random generator(1);
    order.shuffle(generator);
    Eigen::VectorXi visits = Eigen::VectorXi::Zero(rows);
    for (Index i = 0; i < rows; ++i) ++visits[order[i]];
    CHECK(visits.isOnes());
}

TEST_CASE("The vector kernels take the steps of a plain loop") {
    const auto [rows, cols] = GENERATE(std::pair{23, 1}, std::pair{301, 8}, std::pair{9001, 19});
    Dataset<> data = linear_table(rows, cols, 1);
    if (GENERATE(false, true)) data = data.with_weights(random_weights(rows, 2));
    // Steps so small that each epoch gains, and the best parameters are the last.
    Sgd options{.epochs = 2, .tolerance = 0, .seed = 3, .step = 0.5 / rows, .average = false};
    options.batch = GENERATE(1, 5, 16);
    options.penalty = GENERATE(0.0, 0.1) * rows;
    if (GENERATE(false, true)) {
        options.loss = Loss::huber;
        options.threshold = 0.8;
        options.schedule = Schedule::constant;
    }
    CHECK(gap(options.fit(data).coefficients(), plain_sgd(data, options)) < 1e-11);
    CHECK(gap(options.fit(to_float(data)).coefficients(), plain_sgd(data, options)) < 1e-3);
}

TEST_CASE("Default SGD converges on raw and offset columns") {
    const auto line = Sgd{}.fit(table({100, 200, 300, 400}, {200, 400, 600, 800}));
    CHECK_THAT(line.coefficients()[0], near(2, 1e-8));
    CHECK(line.stop_reason() == StopReason::converged);
    const auto offset = Sgd{}.fit(table({1.7e9, 1.7e9 + 2, 1.7e9 + 4, 1.7e9 + 6}, {1, 2, 3, 4}));
    CHECK_THAT(offset.intercept(), near(-849999999, 1e-7));
}

TEST_CASE("Default SGD gets closer than the book's on the minutes table") {
    const Dataset<> data = read_csv(test_file("minutes.csv"), {.target = "minutes"});
    const auto line = Sgd{}.fit(data);
    CHECK(sse(data.target(), line.predict(data)) < 6294.3339);
    CHECK_THAT(line.losses().back() * 203, near(6294.264578808641, 1e-5));
}

TEST_CASE("Default SGD is within 1% of least squares on the real tables, also sorted") {
    const std::pair<std::string, CsvOptions> tables[] = {
        {"concrete", {.target = "Concrete compressive strength"}},
        {"airfoil", {.target = "sound_pressure_level"}},
        {"energy", {.target = "heatload", .drop = {"coolload"}}},
        {"yacht", {.target = "Residuary resistance per unit weight of displacement"}},
        {"winequality-red", {.target = "quality"}},
        {"abalone", {.target = "rings"}},
        {"power_plant", {.target = "PE"}},
        {"california_housing", {.target = "median_house_value"}},
        {"bike_day", {.target = "cnt", .drop = {"casual", "registered"}}},
        {"kin8nm", {.target = "y"}}};
    for (const auto& [name, options] : tables) {
        const auto path = reference_file("real/" + name + ".csv");
        if (!path) return;
        const Dataset<> data = read_csv(*path, options).drop_missing();
        CAPTURE(name);
        for (const Dataset<>& rows : {data, sorted_by_target(data)}) {
            const auto line = Sgd{}.fit(rows);

            CHECK(excess_over_least_squares(line, rows) < 0.01);
        }
    }
}

TEST_CASE("Five epochs are enough for a large table, also sorted") {
    const Dataset<> data = sorted_by_target(linear_table(GENERATE(20'000, 300'000), 4, 1));
    const auto line = Sgd{.epochs = 5, .tolerance = 0}.fit(data);
    CHECK(line.epochs() == 5);
    CHECK(line.stop_reason() == StopReason::iterations);
    CHECK(excess_over_least_squares(line, data) < 1e-3);
}

TEST_CASE("The penalty is that of ridge regression") {
    const auto line = Sgd{.penalty = 2}.fit(table({-1, 0, 1}, {99, 100, 101}));
    CHECK_THAT(line.coefficients()[0], near(0.5, 5e-3));
    CHECK_THAT(line.intercept(), near(100, 1e-4));
}

TEST_CASE("Absolute and Huber loss resist outliers") {
    const Dataset<> clean = linear_table(500, 1, 1, 0.1);
    Eigen::VectorXd y = clean.target();
    y.head(25).array() += 1000;
    for (const Loss loss : {Loss::absolute, Loss::huber}) {
        const auto line = Sgd{.loss = loss}.fit(clean.with_target(y));
        CHECK_THAT(line.intercept(), near(1, 0.03));
        CHECK_THAT(line.coefficients()[0], near(1, 0.03));
    }
    CHECK(Sgd{}.fit(clean.with_target(y)).intercept() > 40);
}

TEST_CASE("Divergence is an error, and the plateau schedule recovers from it") {
    const Dataset<> data = linear_table(200, 5, 1);
    CHECK_REFUSED((Sgd{.step = 5}.fit(data)), "diverged", "step, 5");
    CHECK_REFUSED((Sgd{.epochs = 1, .tolerance = 0, .step = 0.6}.fit(data)), "diverged");
    const auto line = Sgd{.step = 5, .schedule = Schedule::plateau, .average = false}.fit(data);
    CHECK(excess_over_least_squares(line, data) < 1e-3);
    CHECK(line.stop_reason() == StopReason::patience);
    CHECK_THAT(mse(data.target(), line.predict(data)), near(std::ranges::min(line.losses())));
    CHECK(Sgd{.step = 1e-12, .schedule = Schedule::plateau}.fit(data).epochs() == 100);
}

TEST_CASE("A warm start goes on from a model, and limits and the callback stop a run") {
    const Dataset<> data = mixed_table(200, 1);
    const Sgd timid{.epochs = 1, .step = 1e-9};
    CHECK(excess_over_least_squares(timid.fit(data, LeastSquares{}.fit(data)), data) < 1e-9);
    CHECK(excess_over_least_squares(timid.fit(data), data) > 10);
    CHECK(Sgd{.limits = {.target_error = 0.5}}.fit(data).stop_reason() == StopReason::target_error);
    CHECK(Sgd{.progress = [](const Progress& p) { return p.iteration < 2; }}.fit(data).epochs() ==
          2);
    CHECK_REFUSED(Sgd{.batch = 0}.fit(data), "batch is 0");
}

TEST_CASE("minimize_stochastic fits a user's own loss") {
    // The mean of Poisson counts, on the log scale: the optimum is the log of their mean.
    const Eigen::VectorXd counts = values({2, 0, 5, 3, 1, 7});
    const auto loss = [&](const Eigen::VectorXd& theta, Index row, Eigen::VectorXd& gradient) {
        gradient[0] = std::exp(theta[0]) - counts[row];
        return std::exp(theta[0]) - counts[row] * theta[0];
    };
    CHECK_THAT(minimize_stochastic(loss, 6, values({0})).parameters[0], near(std::log(3), 1e-4));
    const Descent whole = minimize_stochastic(
        loss, 6, values({0}), {.step = 0.2, .schedule = Schedule::constant, .batch = 6});
    CHECK(whole.stop == StopReason::converged);
    CHECK_THAT(whole.parameters[0], near(std::log(3), 1e-6));
}

TEST_CASE("SGD in parts reaches least squares on a long sorted table, alike on any threads") {
    const Dataset<> plain = linear_table(600'000, 2, 1);
    RowMatrix<double> x = plain.features();
    std::sort(x.col(0).begin(), x.col(0).end());
    const Eigen::VectorXd y = plain.target() + x.col(0) - plain.features().col(0);
    const Dataset<> data = Dataset<>::borrow(x, y);
    const Sgd sgd{.epochs = 5, .tolerance = 0};
    Eigen::VectorXd alone;
    with_threads(1, [&] { alone = sgd.fit(data).coefficients(); });
    with_threads(3, [&] { CHECK(sgd.fit(data).coefficients() == alone); });
    // A slope's standard error is 6e-4.
    CHECK(gap(alone, LeastSquares{}.fit(data).coefficients()) < 2e-4);
}
