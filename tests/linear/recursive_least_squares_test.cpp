#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/recursive_least_squares.hpp>

#include "linear/tables.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("recursive least squares equals the batch fit with decayed weights") {
    const Dataset<> plain = linear_table(200, 4, 1);
    RowMatrix<double> x = plain.features() * values({1, 1e-20, 1e20, 1}).asDiagonal();
    x.col(0).array() += 1.7e9;
    for (const RecursiveOptions options :
         {RecursiveOptions{}, {.forgetting = 0.95}, {.forgetting = 0.99, .intercept = false}}) {
        RecursiveLeastSquares online(4, options);
        Eigen::VectorXd weights = random_weights(200, 2);
        for (Index i = 0; i < 200; ++i) {
            REQUIRE(online.update(x.row(i), plain.target()[i], weights[i]));
            weights[i] *= std::pow(options.forgetting, static_cast<double>(199 - i));
        }
        const auto batch =
            LeastSquares{options.intercept}.fit(Dataset{x, plain.target()}.with_weights(weights));
        CHECK(gap(online.coefficients().cwiseQuotient(batch.coefficients()),
                  Eigen::VectorXd::Ones(4)) < 1e-10);
        CHECK_THAT(online.intercept(), near(batch.intercept(), 1e-10));
        CHECK(gap(online.model().predict(x), batch.predict(x)) < 1e-10);
        CHECK_THAT(online.predict_one(x.row(3)), near(batch.predict_one(x.row(3)), 1e-10));
    }
}

TEST_CASE("a recursive update allocates nothing and rejects bad rows unchanged") {
    RecursiveLeastSquares online(2);
    const Eigen::MatrixXd by_column = normal_matrix(5, 2, 1);
    STATIC_REQUIRE(noexcept(online.update(by_column, 1.0)));
    const auto learn = [&] {
        for (Index i = 0; i < 5; ++i)
            online.update(by_column.row(i), online.predict_one({1, 2}) + 1);
    };
    check_no_allocations(learn);
    const Eigen::VectorXd before = all_coefficients(online);
    CHECK_FALSE(online.update({1, detail::not_a_number}, 1));
    CHECK_FALSE(online.update({detail::infinity, 1}, 1));
    CHECK_FALSE(online.update({1, 1}, detail::not_a_number));
    CHECK_FALSE(online.update({1, 1}, 1, 0));
    CHECK_FALSE(online.update({1, 1, 1}, 1));
    CHECK_FALSE(online.update({1e308, 1e308}, 1e308, 1e308));
    CHECK(all_coefficients(online) == before);
    CHECK(online.updates() == 5);
    CHECK(std::isnan(online.predict_one({1})));
    CHECK_REFUSED(RecursiveLeastSquares(2, {.forgetting = 1.5}), "forgetting", "1.5");
}

TEST_CASE("a million steady updates in float stay finite, and then track a change") {
    for (const bool intercept : {true, false}) {
        RecursiveLeastSquares<float> online(2, {.forgetting = 0.999, .intercept = intercept});
        Random generator(1);
        const auto draw = [&] { return static_cast<float>(generator.normal()); };
        const auto excite = [&](float first, float second, Index count) {
            for (Index i = 0; i < count; ++i) {
                const float a = draw(), b = draw();
                online.update({a, b}, first * a + second * b + 0.01F * draw());
            }
        };
        excite(2, -1, 100);
        for (Index i = 0; i < 1000000; ++i) online.update({0.3F, 1.7F}, -1.1F + 0.01F * draw());
        CHECK(online.updates() == 1000100);
        CHECK(gap(online.coefficients(), values({2, -1})) < 0.01);

        for (Index i = 0; i < 7000; ++i) online.update({0.3F, 1.7F}, 5);
        CHECK_THAT(online.predict_one({0.3F, 1.7F}), near(5, 0.002));
        excite(-3, 4, 10000);
        CHECK(gap(online.coefficients(), values({-3, 4})) < 0.001);
    }
}

TEST_CASE("recursive least squares is right at every width, in extreme units") {
    for (Index cols = 1; cols <= 13; ++cols) {
        const Dataset<> plain = linear_table(60, cols, static_cast<std::uint64_t>(cols));
        RowMatrix<double> x = plain.features();
        x.col(0) *= 1e-200;
        x.col(cols / 2) *= 1e150;
        RecursiveLeastSquares online(cols);
        for (Index i = 0; i < x.rows(); ++i) {
            REQUIRE(online.update(x.row(i), plain.target()[i]));
            // With no more rows than coefficients, the fit passes through them all.
            if (i <= cols)
                CHECK(gap(online.model().predict(x.topRows(i + 1)), plain.target().head(i + 1)) <
                      1e-8);
        }
        CHECK(gap(online.model().predict(x), LeastSquares{}.fit(plain).predict(plain)) < 1e-11);
    }
}

TEST_CASE("a constant or repeated input gets no recursive slope") {
    const Dataset<> plain = linear_table(100, 3, 1);
    RowMatrix<double> x(100, 6);
    x << plain.features().col(0), Eigen::VectorXd::Constant(100, 7), plain.features().rightCols(2),
        3 * plain.features().col(1), plain.features().rowwise().sum();
    RecursiveLeastSquares online(6);
    for (Index i = 0; i < x.rows(); ++i) REQUIRE(online.update(x.row(i), plain.target()[i]));
    const Eigen::VectorXd b = LeastSquares{}.fit(plain).coefficients();
    CHECK(gap(online.coefficients(), values({b[0], 0, b[1], b[2], 0, 0})) < 1e-11);
}

TEST_CASE("a row of enormous weight pins a recursive fit, which still learns its slopes") {
    const Dataset<> data = linear_table(100, 5, 1, 0);
    RecursiveLeastSquares online(5);
    for (Index i = 0; i < data.rows(); ++i)
        REQUIRE(online.update(data.features().row(i), data.target()[i], i == 0 ? 1e100 : 1));
    CHECK(gap(all_coefficients(online), values({1, 1, 1. / 2, 1. / 3, 1. / 4, 1. / 5})) < 1e-12);
}
