#include <ockham/smooth/gaussian_process.hpp>

#include <Eigen/Cholesky>

#include "support/conformance.hpp"

namespace gp_test {

using namespace ockham;
using namespace ockham::testing;

/// Rows uniform in the unit cube, and the target `f(row)` + noise × normal.
template <class Function>
Dataset<> runs_of(const Function& f, Index rows, Index cols, std::uint64_t seed, double noise = 0) {
    Random random(seed);
    RowMatrix<double> x(rows, cols);
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < cols; ++j) x(i, j) = random.uniform();
        y[i] = f(&x(i, 0)) + noise * random.normal();
    }
    return {x, y};
}

double waves(const double* x) { return std::sin(5 * x[0]) + std::cos(3 * x[1]) * x[0]; }

double error_on(const GaussianProcessModel<>& model, const Dataset<>& data) {
    return (model.predict(data) - data.target()).norm() / std::sqrt(double(data.rows()));
}

/// `mixed_table` with weights, and with some rows repeated under other targets.
Dataset<> repeated_table(Index rows) {
    detail::List<Index> chosen;
    chosen.reserve(rows);
    for (Index i = 0; i < rows; ++i) chosen.push_back(i % 5 == 4 ? i / 10 : i);
    const Dataset<> data = mixed_table(rows, 1).select_rows(chosen);
    return data.with_target(data.target() + 0.3 * normal_matrix(rows, 1, 2))
        .with_weights(random_weights(rows, 3));
}

Dataset<> rows_between(const Dataset<>& data, Index begin, Index end, Index but = -1) {
    std::vector<Index> rows;
    for (Index i = begin; i < end; ++i) {
        if (i != but) rows.push_back(i);
    }
    return data.select_rows(rows);
}

/// The textbook's formulas, for a model with neither a metric nor warps.
struct Textbook {
    GpSummary found;
    Dataset<> data;

    Eigen::MatrixXd covariance(const Dataset<>& other) const {
        Eigen::MatrixXd k(data.rows(), other.rows());
        for (Index i = 0; i < k.size(); ++i) {
            double square = 0;
            for (Index j = 0; j < data.cols(); ++j) {
                double step = data.features()(i % k.rows(), j) - other.features()(i / k.rows(), j);
                if (data.schema().column(j).categorical()) step = step != 0 ? 1 : 0;
                square += std::pow(step / found.length_scales[std::size_t(j)], 2);
            }
            const double r = std::sqrt(square), a = std::sqrt(3.0) * r, b = std::sqrt(5.0) * r;
            const double kernels[] = {std::exp(-r), (1 + a) * std::exp(-a),
                                      (1 + b + b * b / 3) * std::exp(-b), std::exp(-square / 2)};
            k(i) = found.signal * found.signal * kernels[int(found.kernel)];
        }
        return k;
    }

    Eigen::LLT<Eigen::MatrixXd> factor() const {
        Eigen::MatrixXd k = covariance(data);
        const double unit = data.has_weights() ? std::exp(data.weights().array().log().mean()) : 1;
        for (Index i = 0; i < k.rows(); ++i)
            k(i, i) += found.noise * found.noise * unit / data.weight(i);
        return k.llt();
    }

    double log_likelihood() const {
        const auto llt = factor();
        const Eigen::VectorXd y = data.target().array() - found.mean;
        return -y.dot(llt.solve(y)) / 2 - llt.matrixLLT().diagonal().array().log().sum() -
               double(y.size()) * std::log(2 * std::numbers::pi) / 2;
    }
};

TEST_CASE("gp: conforms") {
    check_conformance(GaussianProcess{.inducing_points = 130, .limits = {.iterations = 4}},
                      {.tolerance = 1e-7});
}

TEST_CASE("gp: has the textbook's mean, deviation and likelihood with each kernel") {
    const Dataset<> data = repeated_table(150), test = mixed_table(30, 5);
    for (int kernel = 0; kernel < 4; ++kernel) {
        CAPTURE(kernel);
        const auto model =
            GaussianProcess{.kernel = GpKernel(kernel), .learn_metric = false, .learn_warps = false}
                .fit(data);
        const Textbook book{model.hyperparameters(), data};
        REQUIRE(book.found.kernel == GpKernel(kernel));
        const Eigen::MatrixXd k = book.covariance(test), solved = book.factor().solve(k);
        const Eigen::VectorXd y = data.target().array() - book.found.mean;
        const Eigen::ArrayXd left =
            std::pow(book.found.signal, 2) - k.cwiseProduct(solved).colwise().sum().array();
        CHECK(gap(model.predict(test), (solved.transpose() * y).array() + book.found.mean) < 1e-9);
        CHECK(gap(model.function_deviation(test), left.sqrt()) < 1e-8);
        CHECK(gap(model.deviation(test.features()), (left + std::pow(book.found.noise, 2)).sqrt()) <
              1e-8);
        CHECK_THAT(book.found.log_likelihood, near(book.log_likelihood(), 1e-9));
    }
}

TEST_CASE("gp: no nearby hyperparameters are clearly more likely") {
    const Dataset<> data = runs_of(waves, 150, 2, 1, 0.1);
    const Textbook best{
        GaussianProcess{.learn_metric = false, .learn_warps = false}.fit(data).hyperparameters(),
        data};
    CHECK_THAT(best.found.noise, near(0.1, 0.02));
    for (int move = 0; move < 8; ++move) {
        Textbook other = best;
        double* numbers[] = {&other.found.noise, &other.found.signal, &other.found.length_scales[0],
                             &other.found.length_scales[1]};
        *numbers[move / 2] *= move % 2 == 0 ? 1.2 : 1 / 1.2;
        CHECK(other.log_likelihood() < best.found.log_likelihood + 0.1);
    }
}

TEST_CASE("gp: leaving one out equals refitting, with repeated rows and with inducing points") {
    const Dataset<> data = repeated_table(50);
    const auto model = GaussianProcess{}.fit(data);
    const Eigen::VectorXd quick = model.leave_one_out(data);
    Eigen::VectorXd slow(data.rows());
    for (Index i = 0; i < data.rows(); ++i)
        slow[i] = FixedGaussianProcess(model).fit(rows_between(data, 0, 50, i)).predict(data)[i];
    CHECK(gap(quick, slow) < 1e-9);
    CHECK_REFUSED(model.leave_one_out(rows_between(data, 0, 40)),
                  "rows that the model was fitted on");

    // With every distinct row as an inducing point but one, it is nearly exact.
    const auto sparse =
        GaussianProcess{.inducing_points = model.hyperparameters().points - 1}.fit(data);
    REQUIRE(!sparse.hyperparameters().exact);
    CHECK(gap(sparse.leave_one_out(data), slow) < 0.02);
    CHECK(gap(sparse.predict(data), model.predict(data)) < 0.02);
}

TEST_CASE("gp: conditioning on further rows equals fitting them all") {
    const Dataset<> data = repeated_table(130), test = mixed_table(20, 5);
    const auto first = GaussianProcess{}.fit(rows_between(data, 0, 110));
    const auto all = FixedGaussianProcess(first).fit(data);
    const auto grown = first.conditioned_on(rows_between(data, 110, 113))
                           .conditioned_on(rows_between(data, 113, 130));
    CHECK(gap(grown.predict(test), all.predict(test)) < 1e-9);
    CHECK(gap(grown.deviation(test) / grown.hyperparameters().signal,
              all.deviation(test) / all.hyperparameters().signal) < 1e-8);
}

TEST_CASE("gp: interpolates noiseless rows, repeated and nearly repeated ones too") {
    const Dataset<> plain = runs_of(waves, 100, 2, 1), test = runs_of(waves, 200, 2, 2);
    RowMatrix<double> x(160, 2);
    x << plain.features(), plain.features().topRows(30),
        plain.features().topRows(30).array() + 1e-13;
    Eigen::VectorXd y(160);
    for (Index i = 0; i < 160; ++i) y[i] = waves(&x(i, 0));
    const Dataset<> data(x, y);
    const auto model = GaussianProcess{}.fit(data);
    CHECK(error_on(model, data) < 1e-5);
    CHECK(error_on(model, test) < 1e-3);
    CHECK(model.deviation(data).maxCoeff() < 1e-4);
    CHECK(model.deviation(Eigen::RowVector2d(3, 3))[0] > 0.1);

    const Dataset<> noisy = runs_of(waves, 60, 2, 1, 0.1);
    CHECK(error_on(GaussianProcess{.noiseless = true}.fit(noisy), noisy) < 1e-5);
}

TEST_CASE("gp: finds the columns that matter, a direction across them, and a step") {
    const auto few = GaussianProcess{}.fit(runs_of(waves, 200, 10, 1, 0.05)).hyperparameters();
    for (std::size_t j = 2; j < 10; ++j) CHECK(few.length_scales[j] > 10 * few.length_scales[1]);

    const auto ridge = [](const double* x) { return std::sin(3 * (x[0] - x[1] + x[2] - x[3])); };
    const auto step = [](const double* x) { return std::tanh(20 * (x[0] - 0.5)) * (x[1] + x[2]); };
    const auto gain = [](const auto& f, const GaussianProcess& without) {
        const Dataset<> data = runs_of(f, 200, 4, 1, 0.05), test = runs_of(f, 300, 4, 2);
        return error_on(without.fit(data), test) / error_on(GaussianProcess{}.fit(data), test);
    };
    CHECK(gain(ridge, {.learn_metric = false}) > 2);
    CHECK(gain(step, {.learn_warps = false}) > 1.3);
}

/// A table for which a metric, warps and drawing in a tail all pay.
Dataset<> awkward_table(Index rows, std::uint64_t seed) {
    const Dataset<> mixed = mixed_table(rows, seed);
    RowMatrix<double> x(rows, 6);
    x << mixed.features(), normal_matrix(rows, 2, seed + 50), Eigen::VectorXd::Constant(rows, 7);
    const Eigen::VectorXd y = 0.1 * mixed.target().array() + (4 * x.col(4).array()).tanh() +
                              (x.col(0) + x.col(3)).array().sin();
    x.col(4) = 100 * (1.5 * x.col(4).array()).exp();
    std::vector<Column> columns = mixed.schema().columns();
    columns.insert(columns.end(), {{"turn"}, {"income"}, {"fixed"}});
    return {x, y, columns};
}

TEST_CASE("gp: the gradient matches differences") {
    const auto model = GaussianProcess{}.fit(awkward_table(200, 1));
    REQUIRE(model.hyperparameters().has_metric);
    REQUIRE(model.hyperparameters().has_warps);
    const Dataset<> test = awkward_table(5, 2);
    for (Index i = 0; i < test.rows(); ++i) {
        const Eigen::VectorXd row = test.features().row(i);
        Eigen::VectorXd differences = Eigen::VectorXd::Zero(6);
        for (const Index j : {0, 1, 3, 4, 5}) {
            const Eigen::VectorXd step = 1e-4 * Eigen::VectorXd::Unit(6, j);
            differences[j] = (model.predict_one(row + step) - model.predict_one(row - step)) / 2e-4;
        }
        CHECK(gap(model.gradient(row), differences) < 1e-5);
    }
    CHECK_REFUSED(model.gradient({1, 2}), "2 columns", "6");
}

TEST_CASE("gp: intervals cover their level when the noise is uneven and skewed") {
    const auto table = [](Index rows, std::uint64_t seed) {
        const Dataset<> data = runs_of(waves, rows, 2, seed);
        const Eigen::ArrayXd skewed = normal_matrix(rows, 1, seed + 9).array().exp();
        return data.with_target(data.target().array() +
                                0.2 * data.features().col(0).array() * skewed);
    };
    const Dataset<> data = table(600, 1), test = table(2000, 2);
    for (const Index points : {600, 60}) {
        const auto model =
            GaussianProcess{.exact_likelihood_rows = 0, .inducing_points = points}.fit(data);
        for (const double level : {0.5, 0.95}) {
            const Intervals found = model.prediction_intervals(test, level);
            const auto y = test.target().array();
            const auto inside = (y >= found.lower.array() && y <= found.upper.array()).count();
            // Three standard errors of a quantile of 600 rows.
            CHECK_THAT(double(inside) / 2000,
                       near(level, 3 * std::sqrt(level * (1 - level) / 450)));
        }
    }
}

double coverage(const GaussianProcessModel<>& model, const Dataset<>& test) {
    const Intervals found = model.prediction_intervals(test);
    const auto y = test.target().array();
    return (y >= found.lower.array() && y <= found.upper.array()).cast<double>().mean();
}

TEST_CASE("gp: intervals hold for new groups, whose own rows would give them away") {
    // A group has eight rows in nearly one place, and an offset of its own.
    const auto table = [](Index groups, std::uint64_t seed) {
        detail::List<Index> group;
        group.reserve(8 * groups);
        for (Index i = 0; i < 8 * groups; ++i) group.push_back(i / 8);
        const Dataset<> data = runs_of(waves, groups, 2, seed, 0.3).select_rows(group);
        const RowMatrix<double> x = data.features() + 1e-3 * normal_matrix(data.rows(), 2, seed);
        return Dataset<>(x, data.target() + 0.01 * normal_matrix(data.rows(), 1, seed + 1))
            .with_groups(group);
    };
    const Dataset<> grouped = table(60, 1), test = table(200, 3);
    const GaussianProcess learner{.exact_likelihood_rows = 0};
    const double heeded = coverage(learner.fit(grouped), test);
    CHECK(heeded > 0.85);  // three standard errors of a quantile of 60 groups
    CHECK(heeded > coverage(learner.fit(Dataset<>(grouped.features(), grouped.target())), test));
}

TEST_CASE("gp: intervals hold where the hyperparameters overfit a few rows") {
    double sum = 0;
    for (std::uint64_t seed = 0; seed < 8; ++seed)
        sum += coverage(GaussianProcess{}.fit(runs_of(waves, 25, 8, seed)),
                        runs_of(waves, 100, 8, 50));
    CHECK(sum / 8 > 0.88);
}

TEST_CASE("gp: takes wide tables, many labels, and few distinct rows") {
    const Dataset<> wide =
        runs_of([](const double* x) { return x[299] + x[7]; }, 120, 300, 1, 0.05);
    const auto model = GaussianProcess{.kernel = GpKernel::matern52, .learn_metric = false}.fit(
        rows_between(wide, 0, 101));
    CHECK(error_on(model, rows_between(wide, 101, 120)) < 0.15);

    // Each of 120 labels has its own mean, and 50 rows with noise of deviation 1.
    Column shop{"shop"};
    for (int level = 0; level < 120; ++level) shop.levels.push_back(std::to_string(level));
    RowMatrix<double> x(6000, 1);
    for (Index i = 0; i < 6000; ++i) x(i, 0) = double(i % 120);
    const Dataset<> means(x, x.col(0).array().sin(), {shop});
    const auto shops =
        GaussianProcess{}.fit(means.with_target(means.target() + normal_matrix(6000, 1, 1)));
    CHECK(shops.hyperparameters().exact);
    CHECK(shops.hyperparameters().points == 120);
    CHECK_THAT(shops.hyperparameters().noise, near(1, 0.04));
    CHECK(error_on(shops, means) < 1.2 / std::sqrt(50.0));
}

TEST_CASE("gp: inducing points use every row") {
    const Dataset<> data = runs_of(waves, 20'000, 2, 1, 0.5), test = runs_of(waves, 500, 2, 2);
    const auto model =
        GaussianProcess{.inducing_points = 60, .limits = {.iterations = 3}}.fit(data);
    CHECK(model.hyperparameters().points == 60);
    // Some thirty degrees of freedom leave an error of 0.5 √(30 / 20,000), or 0.02.
    CHECK(error_on(model, test) < 0.035);
    const auto noiseless = GaussianProcess{.exact_likelihood_rows = 0, .inducing_points = 200}.fit(
        runs_of(waves, 600, 2, 1));
    CHECK(error_on(noiseless, test) < 1e-4);
    CHECK(coverage(noiseless, test) > 0.85);
}

TEST_CASE("gp: one far cell or one heavy row spoils nothing") {
    const Dataset<> data = runs_of(waves, 200, 2, 1, 0.1), test = runs_of(waves, 200, 2, 2);
    RowMatrix<double> x = data.features();
    x(3, 0) = 1e12;
    CHECK(error_on(GaussianProcess{}.fit(Dataset<>(x, data.target())), test) < 0.1);
    Eigen::VectorXd weights = Eigen::VectorXd::Ones(200);
    weights[0] = 1e12;
    CHECK(error_on(GaussianProcess{}.fit(data.with_weights(weights)), test) < 0.1);
}

TEST_CASE("gp: stops when told to, and refuses bad options") {
    const Dataset<> data = mixed_table(60, 1);
    Index calls = 0;
    const auto model =
        GaussianProcess{.progress = [&](const Progress&) { return ++calls < 2; }}.fit(data);
    CHECK(calls == 2);
    CHECK(model.hyperparameters().stop_reason == StopReason::callback);
    CHECK(error_on(model, data) < data.target_summary().deviation / 2);
    CHECK(GaussianProcess{.limits = {.seconds = 1e-9}}.fit(data).hyperparameters().stop_reason ==
          StopReason::seconds);
    CHECK_REFUSED(GaussianProcess{.inducing_points = 0}.fit(data), "inducing_points is 0");
    CHECK_REFUSED(GaussianProcess{.exact_likelihood_rows = -1}.fit(data),
                  "exact_likelihood_rows is -1");
    CHECK_REFUSED(model.prediction_intervals(data, 1), "level is 1");
    CHECK_REFUSED(FixedGaussianProcess(model).fit(data.select_columns({"size"})), "count");
}

}  // namespace gp_test
