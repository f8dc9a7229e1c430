#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/prepare/powers.hpp>
#include <ockham/stream/factor.hpp>
#include <ockham/validate.hpp>

#include "linear/tables.hpp"
#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("polynomials conform") {
    check_conformance(Polynomial{.degree = 3}, {.has_shortcut = true});
}

TEST_CASE("a cubic in years is exact") {
    const Dataset<> data = table({2000, 2001, 2002, 2003, 2004}, {-8, -1, 0, 1, 8});
    const auto cubic = Polynomial{.degree = 3}.fit(data);
    CHECK(gap(cubic.predict(data), data.target()) < 1e-15);
    CHECK(all_coefficients(cubic) == values({-8024024008, 12024012, -6006, 1}));
    check_no_allocations([&] { cubic.predict_one({2001.5}); });
}

TEST_CASE("a polynomial in several inputs is least squares on their raw products") {
    const Dataset<> data = linear_table(400, 3, 1);
    for (const bool interactions : {true, false}) {
        const auto model = Polynomial{.degree = 4, .interactions = interactions}.fit(data);
        const auto raw = Pipeline{Powers{.degree = 4, .interactions = interactions}, LeastSquares{}}
                             .fit(data)
                             .model();
        CHECK(model.rank() == (interactions ? 35 : 13));
        CHECK(model.term_names() == raw.term_names());
        CHECK(gap(all_coefficients(model), all_coefficients(raw)) < 1e-10);
        CHECK(gap(model.covariance(), raw.covariance()) < 1e-10);
        CHECK(model.coefficient("x1^2") == model.coefficients()[interactions ? 6 : 4]);
    }
}

TEST_CASE("powers that a column has too few values for are aliased") {
    const auto model = Polynomial{.degree = 3}.fit(table({1, 1, 2, 2, 4}, {1, 1, 4, 4, 16}));
    CHECK(model.aliased() == std::vector<std::string>{"x0^3"});
    CHECK(gap(all_coefficients(model), values({0, 0, 1, 0})) < 1e-15);
    CHECK_THAT(Polynomial{.degree = 0}.fit(four_points()).predict_one({9}), near(4));
}

TEST_CASE("a polynomial of degree 60 stays accurate") {
    const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(2000, 1000, 1010);
    const auto model = Polynomial{.degree = 60}.fit(Dataset{x, (5 * x).sin()});
    CHECK_THAT(model.predict_one({1003.1234}), near(std::sin(5 * 1003.1234), 1e-10));
}

TEST_CASE("every criterion finds the degree of a cubic") {
    const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(200, -2, 2);
    const Dataset data{x, x.cube() - x + 0.3 * normal_matrix(200, 1, 4).array()};
    const auto degrees = grid(Polynomial{}, &Polynomial::degree, {6, 5, 4, 3, 2, 1, 0});
    CHECK(Tuned{degrees, Aic{}}.fit(data).learner().degree == 3);
    CHECK(Tuned{degrees, Aicc{}}.fit(data).learner().degree == 3);
    CHECK(Tuned{degrees, Bic{}}.fit(data).learner().degree == 3);
    // A cubic passes through any four points, which is no evidence for it.
    const auto line_or_cubic = grid(Polynomial{}, &Polynomial::degree, {1, 3});
    CHECK(Tuned{line_or_cubic, Bic{}}.fit(four_points()).learner().degree == 1);
    CHECK(Tuned{degrees, Mdl{}}.fit(data).learner().degree == 3);
    CHECK(Tuned{degrees, KFold{}, Choice::one_standard_error}.fit(data).learner().degree == 3);
}

TEST_CASE("a polynomial that is too large is refused at once") {
    CHECK_REFUSED(Polynomial{.degree = 10}.fit(linear_table(5, 30, 1)), "847660527 terms", "8192");
    CHECK_REFUSED(Polynomial{.degree = Index{1} << 62}.fit(linear_table(5, 30, 1)), "terms",
                  "8192");
    CHECK_REFUSED(Polynomial{.degree = 8000}.fit(linear_table(70000, 1, 1)), "70000 rows",
                  "at most");
    CHECK_REFUSED(Polynomial{.degree = -1}.fit(four_points()), "degree", "-1");
}

TEST_CASE("the powers of a collinear column leave its own coefficient at 0") {
    const Dataset<> table = table_with_total(80, 3).select_columns({"size", "count", "total"});
    const Dataset<> data =
        table.with_target(table.features().array().square().matrix() * Eigen::Vector3d(1, 2, 3));
    const Polynomial squares{.degree = 2, .interactions = false};
    LinearFactor<> factor({2, false});
    factor.add(data);
    for (const PolynomialModel<double>& model : {squares.fit(data), factor.fit(squares)}) {
        CHECK(gap(model.coefficients(), values({0, 0, 0, 1, 2, 3})) < 1e-8);
        CHECK(model.aliased() == std::vector<std::string>{"total"});
    }
    check_printed_forms(squares);

    // The standard errors are those of least squares on the raw powers.
    const Dataset<> noisy = data.with_target(data.target() + normal_matrix(80, 1, 4).col(0));
    RowMatrix<double> raw(80, 5);
    raw << data.features().leftCols(2), data.features().array().square();
    const Eigen::VectorXd errors = squares.fit(noisy).standard_errors();
    CHECK(gap(errors(std::vector{0, 1, 3, 4, 5}),
              LeastSquares{}.fit(Dataset<>(raw, noisy.target())).standard_errors()) < 1e-6);
}
