#include "smooth/additive_tables.hpp"
#include "support/conformance.hpp"

#include <ockham/smooth/additive.hpp>
#include <ockham/stats/metrics.hpp>

namespace ockham::testing {
namespace {

double error_on(const AdditiveModel<double>& model, const Dataset<>& data) {
    return rmse(data.target(), model.predict(data));
}

double total_freedom(const AdditiveModel<double>& model) {
    double sum = 0;
    for (const AdditiveTerm& term : model.terms()) sum += term.freedom;
    return sum;
}

bool has_term(const AdditiveModel<double>& model, const std::string& name) {
    return std::ranges::count(model.names(), name) == 1;
}

TEST_CASE("an additive model conforms") {
    check_conformance(Additive{}, {.takes_missing = true, .skill = 0.98, .tolerance = 1e-7});
}

TEST_CASE("an additive model finds curves, and drops the columns that do nothing") {
    const auto model = Additive{}.fit(uniform_table(1000, 12, 1, 1, gu_wahba));
    // Least squares with the 25 or so numbers that the curves need would err by √(25 / 1000).
    CHECK(error_on(model, uniform_table(1000, 12, 2, 0, gu_wahba)) < 0.2);
    CHECK_THAT(model.noise(), near(1, 0.07));
    CHECK(model.terms().size() < 11);
    for (const AdditiveTerm& term : model.terms()) {
        CHECK(!term.is_pair());
        CHECK((term.deviation > 0.3) == (term.axes[0].column < 3));
    }
}

TEST_CASE("an additive model's curves and errors are close to mgcv's") {
    RowMatrix<double> x(400, 2);
    Eigen::VectorXd y(400);
    for (Index row = 0; row < 400; ++row) {
        const auto i = static_cast<double>(row + 1);
        x.row(row) << std::fmod(i * 0.6180339887, 1), std::fmod(i * 0.4142135624, 1);
        y[row] = std::sin(6 * x(row, 0)) + std::exp(2 * x(row, 1)) + 0.5 * std::sin(i * i);
    }
    const auto model = Additive{.pairs = 0}.fit(Dataset<>(x, y));
    // From gam(y ~ s(a, k = 12) + s(b, k = 12), method = "REML"), whose bases are other ones.
    CHECK_THAT(model.noise(), near(0.3556, 0.003));
    for (const auto& [term, at, value, error] : {std::tuple{0U, 0.1, 0.6369, 0.0496},
                                                 {0U, 0.5, 0.1105, 0.0469},
                                                 {0U, 0.8, -0.9784, 0.0477},
                                                 {1U, 0.3, -1.3221, 0.0402},
                                                 {1U, 0.9, 2.8748, 0.0419},
                                                 {1U, 0.5, -0.4730, 0.0403}}) {
        CHECK(std::abs(model.terms().at(term).value(at) - value) < error / 2);
        CHECK_THAT(model.terms().at(term).standard_error(at) / error, near(1, 0.15));
    }
}

TEST_CASE("one label's effects are the textbook's for a balanced one-way layout") {
    // There REML gives the ANOVA estimates, and each group's mean shrinks by 1 - MSE / MSA.
    for (const Index levels : {12, 500}) {
        CAPTURE(levels);
        constexpr Index each = 8;
        const RowMatrix<double> effects = normal_matrix(levels, 1, 1);
        const RowMatrix<double> y = normal_matrix(levels, each, 2) + effects.replicate(1, each);
        Column shop{"shop"};
        RowMatrix<double> x(levels * each, 1);
        for (Index i = 0; i < x.rows(); ++i) x(i, 0) = std::floor(static_cast<double>(i) / each);
        for (Index k = 0; k < levels; ++k) shop.levels.push_back(std::to_string(k));
        const auto model = Additive{}.fit(Dataset<>(x, y.reshaped<Eigen::RowMajor>(), {shop}));

        const Eigen::VectorXd means = y.rowwise().mean(), centred = means.array() - means.mean();
        const auto count = static_cast<double>(levels);
        const double within = (y.colwise() - means).squaredNorm() / (count * (each - 1));
        const double between = each * centred.squaredNorm() / (count - 1);
        Eigen::VectorXd fitted(levels);
        for (Index k = 0; k < levels; ++k)
            fitted[k] = model.contributions({static_cast<double>(k)})[0];
        CHECK(gap(fitted, (1 - within / between) * centred) < 0.005);
        CHECK_THAT(model.noise(), near(std::sqrt(within), 0.005));
        CHECK(model.predict_one({count}) == model.intercept());  // a new label
    }
}

TEST_CASE("an additive model fits a line exactly, and follows it beyond the data") {
    const auto line = [](const double* x) { return 1 + 2 * x[0] - 3 * x[1]; };
    const auto model = Additive{}.fit(uniform_table(200, 3, 1, 0, line));
    CHECK_THAT(model.predict_one({0.5, 0.25, 0.1}), near(1.25, 1e-6));
    CHECK_THAT(model.predict_one({10, -10, 10}), near(51, 1e-4));

    const auto plateau = [](const double* x) { return 1 - std::exp(-10 * x[0]); };
    CHECK_THAT(Additive{}.fit(uniform_table(1000, 1, 1, 0.01, plateau)).predict_one({2}),
               near(1, 0.15));
}

TEST_CASE("an additive model follows a logarithm across six powers of ten") {
    const auto skewed = [](std::uint64_t seed, double noise) {
        const Dataset<> plain =
            uniform_table(1000, 1, seed, noise, [](const double* x) { return 14 * x[0]; });
        return Dataset<>((14 * plain.features().array()).exp(), plain.target());
    };
    CHECK(error_on(Additive{}.fit(skewed(1, 0.5)), skewed(2, 0)) < 0.1);
}

TEST_CASE("an additive model finds the pairs that matter, and the effect of a missing value") {
    const Dataset<> train = clinic_table(1500, 1), test = clinic_table(500, 2, 0);
    const auto model = Additive{}.fit(train);
    CHECK(has_term(model, "smoker × bmi"));
    CHECK(has_term(model, "dose × hours"));
    CHECK(std::ranges::count_if(model.terms(), &AdditiveTerm::is_pair) == 2);
    CHECK(error_on(model, test) < 0.08);
    CHECK(error_on(Additive{.pairs = 0}.fit(train), test) > 0.5);

    const Eigen::VectorXd again = FixedSmoothness{model.terms()}.fit(train).predict(test);
    CHECK(gap(again, model.predict(test)) < 1e-4);

    Eigen::VectorXd sums = Eigen::VectorXd::Zero(std::ssize(model.terms())), totals(train.rows());
    for (Index i = 0; i < train.rows(); ++i) {
        const Eigen::VectorXd parts = model.contributions(train.features().row(i));
        sums += parts;
        totals[i] = model.intercept() + parts.sum();
    }
    CHECK(gap(totals, model.predict(train)) < 1e-12);
    CHECK(sums.cwiseAbs().maxCoeff() < 1e-8);

    for (const Eigen::VectorXd& row :
         {values({33, 29, 1, 0.4, 0.3, 2}), values({70, 10, 0, 1.5, -0.2, 0})}) {
        const Eigen::VectorXd gradient = model.gradient(row);
        for (const Index j : {0, 1, 3, 4}) {
            const Eigen::VectorXd step = 1e-5 * Eigen::VectorXd::Unit(6, j);
            CHECK_THAT(
                gradient[j],
                near((model.predict_one(row + step) - model.predict_one(row - step)) / 2e-5, 1e-6));
        }
        CHECK(gradient[2] == 0);
    }
}

TEST_CASE("an additive model's bands cover the truth about as often as they say") {
    const auto wave = [](const double* x) { return std::sin(7 * x[0]) + x[1] * x[1]; };
    double covered = 0, points = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const Dataset<> data = uniform_table(200, 2, seed, 0.5, wave);
        const double mean = (7 * data.features().col(0).array()).sin().mean();
        const TermPlot plot = Additive{}.fit(data).curves(0.9).at(0);
        for (std::size_t k = 0; k < plot.x.size(); ++k, ++points) {
            const double truth = std::sin(7 * plot.x[k]) - mean;
            covered += plot.lines[0].lower[k] < truth && truth < plot.lines[0].upper[k] ? 1 : 0;
        }
    }
    CHECK_THAT(covered / points, near(0.92, 0.05));
}

TEST_CASE("increasing and decreasing columns hold exactly, in pairs too") {
    const Dataset<> train = clinic_table(800, 1);
    const Additive learner{.increasing = {"bmi", "hours"}, .decreasing = {"dose"}};
    const auto model = learner.fit(train);
    CHECK(has_term(model, "smoker × bmi"));
    for (const auto& [column, low, step] :
         {std::tuple{1, 10.0, 0.1}, {4, -2.0, 0.01}, {3, 1.5, -0.005}}) {
        Index reversals = 0;
        for (Index i = 0; i < 30; ++i) {
            RowMatrix<double> rows = train.features().row(i).replicate(400, 1);
            rows.col(column) = Eigen::VectorXd::LinSpaced(400, low, low + 399 * step);
            const Eigen::ArrayXd predicted = model.predict(rows);
            reversals += (predicted.tail(399) < predicted.head(399)).count();
        }
        CHECK(reversals == 0);
    }
    // A direction that is true costs nothing, and the opposite of a line leaves the mean.
    CHECK(error_on(Additive{.increasing = {"bmi"}}.fit(train), clinic_table(500, 2, 0)) < 0.12);
    const Dataset<> falling = uniform_table(100, 1, 1, 0.1, [](const double* x) { return -x[0]; });
    CHECK(Additive{.increasing = {"x0"}}.fit(falling).terms().empty());

    CHECK_REFUSED(Additive{.increasing = {"site"}}.fit(train), "site", "labels");
    CHECK_REFUSED(Additive{.decreasing = {"height"}}.fit(train), "height");
    CHECK_REFUSED((Additive{.increasing = {"age"}, .decreasing = {"age"}}.fit(train)), "age",
                  "both");
}

TEST_CASE("dependent rows do not make an additive model overfit") {
    const auto truth = [](const double* x) { return 3 * x[0] + std::sin(6 * x[5]); };
    const Dataset<> fresh = uniform_table(1000, 6, 9, 0, truth);
    // 40 subjects of 50 rows, who share an error and all columns but the last.
    const Dataset<> subjects = uniform_table(40, 6, 1, 0.5, [](const double*) { return 0; });
    RowMatrix<double> x = uniform_table(2000, 6, 2, 0, truth).features();
    Eigen::VectorXd y = 0.2 * normal_matrix(2000, 1, 3);
    std::vector<Index> groups;
    for (Index i = 0; i < 2000; ++i) {
        groups.push_back(i / 50);
        x.row(i).head(5) = subjects.features().row(i / 50).head(5);
        y[i] += truth(&x(i, 0)) + subjects.target()[i / 50];
    }
    const Dataset<> data(x, y);
    const auto naive = Additive{}.fit(data);
    for (const Dataset<>& told : {data.with_groups(groups), data.with_time_order()}) {
        const auto model = Additive{}.fit(told);
        CHECK(error_on(model, fresh) < 0.35);
        CHECK(error_on(model, fresh) < 0.6 * error_on(naive, fresh));
        CHECK(total_freedom(model) < 25);
    }
}

TEST_CASE("with no column that varies, an additive model is the mean and the deviation") {
    const Dataset<> data = table({2, 2, 2, 2}, {1, 3, 4, 8}).with_time_order();
    const auto model = Additive{}.fit(data);
    CHECK(model.predict_one({5}) == 4);
    CHECK_THAT(model.noise(), near(std::sqrt(26.0 / 3)));
}

TEST_CASE("an additive model takes more columns than rows") {
    const auto truth = [](const double* x) { return 4 * x[300] + 2 * std::sin(6 * x[7]); };
    const auto model = Additive{}.fit(uniform_table(100, 400, 1, 0.3, truth));
    CHECK(error_on(model, uniform_table(200, 400, 2, 0, truth)) < 0.25);

    const auto nothing = [](const double*) { return 0; };
    const auto idle = Additive{}.fit(uniform_table(100, 400, 1, 1, nothing));
    CHECK(error_on(idle, uniform_table(200, 400, 2, 0, nothing)) < 0.5);
}

TEST_CASE("an additive fit obeys its limits, and refuses bad options") {
    const Dataset<> data = clinic_table(300, 1);
    Index calls = 0;
    const auto model = Additive{.progress = [&](const Progress&) { return ++calls < 2; }}.fit(data);
    CHECK(calls == 2);
    CHECK(model.stop_reason() == StopReason::callback);
    CHECK(r2(data.target(), model.predict(data)) > 0.5);
    CHECK(Additive{.limits = {.iterations = 1}}.fit(data).stop_reason() == StopReason::iterations);
    CHECK_REFUSED(Additive{.pairs = -1}.fit(data), "Additive.pairs");
    CHECK_REFUSED(Additive{.knots = 1}.fit(data), "Additive.knots");
    CHECK_REFUSED(model.contributions({1, 2}), "2 columns");
    CHECK_REFUSED(FixedSmoothness{model.terms()}.fit(four_points()), "column");
}

}  // namespace
}  // namespace ockham::testing
