#include <ockham/linear/least_squares.hpp>
#include <ockham/prepare.hpp>

#include "linear/tables.hpp"
#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("pipelines of splines, powers and components conform") {
    check_conformance(Pipeline{Impute{}, Splines{}, LeastSquares{}}, {.takes_missing = true});
    check_conformance(Pipeline{Powers{}, LeastSquares{}});
    check_conformance(Pipeline{Standardize{}, Pca{}, LeastSquares{}});
}

TEST_CASE("powers have readable names and pass categories on") {
    const Dataset<> data = mixed_table(5, 1);
    const Dataset<> made = Powers{.degree = 3}.fit(data).transform(data);
    CHECK(made.names() == std::vector<std::string>{"size", "count", "size^2", "size*count",
                                                   "count^2", "size^3", "size^2*count",
                                                   "size*count^2", "count^3", "colour"});
    CHECK(made.schema().column(9).categorical());
    CHECK(gap(Powers{.degree = 3}.fit(data).transform(values({2, 3, 1}).transpose()),
              values({2, 3, 4, 6, 9, 8, 12, 18, 27, 1}).transpose()) == 0);
    CHECK_REFUSED(Powers{.degree = 200}.fit(data), "20300 terms");
}

TEST_CASE("a basis computes and names its terms") {
    const auto mean = [](double a, double b, double c) { return (a + b + c) / 3; };
    const auto basis = Basis{
        {Term::log("air"), Term::root("air"), Term::reciprocal("water"), Term::power("air", 1.5),
         Term::product("air", "acid"), Term::ratio("air", "water"), Term::column("acid"),
         Term::of("mean", mean, "air", "water",
                  "acid")}}.fit(stack_loss());
    CHECK(basis.output_schema().names() ==
          std::vector<std::string>{"log(air)", "sqrt(air)", "1/water", "air^1.5", "air*acid",
                                   "air/water", "acid", "mean"});
    CHECK(gap(basis.transform(values({4, 2, 3}).transpose()),
              values({std::log(4), 2, 0.5, 8, 12, 2, 3, 3}).transpose()) < 1e-15);

    const RowMatrix<double> gappy =
        basis.transform(values({4, detail::not_a_number, 3}).transpose());
    CHECK(gappy.array().isNaN().count() == 3);
    CHECK_REFUSED(basis.transform(values({-4, 2, 3}).transpose()), "log(air)", "'air' is -4");
    CHECK_REFUSED(basis.transform(values({4, 0, 3}).transpose()), "1/water", "'water' is 0");
    CHECK_REFUSED(Basis{{Term::log("wind")}}.fit(stack_loss()), "wind");
    CHECK_REFUSED(Basis{{Term::log("g")}}.fit(ten_rows()), "'g' is categorical");
}

TEST_CASE("natural splines fit what R's ns does, beyond the knots too") {
    const Dataset<> data = ten_rows().select_columns({"a"});
    const auto curve = Pipeline{Splines{.degrees_of_freedom = 4}, LeastSquares{}}.fit(data);
    CHECK(gap(curve.predict(values({-3, 1, 2.5, 6.1, 12, 20})),
              values({-2.2634628406547, 2.6439103394898, 4.4346737445814, 8.0653320730032,
                      12.8174477977211, 14.3836143684552})) < 1e-12);
    CHECK(std::get<0>(curve.stages()).knots("a") == std::vector<double>{1, 3.25, 5.5, 7.75, 15});
    CHECK_THAT(curve.model().coefficient("ns(a,2)"),
               near(curve.predict_one({5.5}) - curve.predict_one({1})));
}

TEST_CASE("splines take given knots, few values and gaps") {
    const auto given = Splines{.columns = {"air"}, .knots = {50, 60, 80}}.fit(stack_loss());
    CHECK(given.output_schema().names() ==
          std::vector<std::string>{"ns(air,1)", "ns(air,2)", "water", "acid"});
    CHECK(
        given.transform(values({detail::not_a_number, 1, 2}).transpose()).array().isNaN().count() ==
        2);
    CHECK(Splines{}.fit(table({0, 0, 0, 0, 1}, {1, 2, 3, 4, 5})).output_schema().size() == 1);
    CHECK_REFUSED((Splines{.knots = {3, 2, 5}}).fit(stack_loss()), "knot 2", "ascending");
    CHECK_REFUSED(Splines{.knots = {3}}.fit(stack_loss()), "at least 2");
    CHECK_REFUSED(Splines{.columns = {"g"}}.fit(ten_rows()), "'g' is categorical");
    CHECK_REFUSED(Splines{.degrees_of_freedom = 1000000}.fit(ten_rows()), "terms", "8192");
}

TEST_CASE("principal components equal R's prcomp, up to sign") {
    const auto pca = Pca{}.fit(stack_loss());
    CHECK(gap(pca.explained_variance(),
              values({99.576089343397, 19.581135870061, 3.604679548447})) < 1e-12);
    CHECK(gap(pca.axes().col(0), values({0.906187550406936, 0.254164398007154, 0.33797127433132})) <
          1e-12);
    const Dataset<> scores = pca.transform(stack_loss());
    CHECK(scores.names() == std::vector<std::string>{"PC1", "PC2", "PC3"});
    CHECK(gap(scores.features().row(0),
              values({20.153515771763, -4.3594521202388, 0.324585375331}).transpose()) < 1e-12);
    CHECK_THAT(Pca{.components = 1}.fit(stack_loss()).explained_variance_ratio()[0],
               near(99.576089343397 / 122.761904761905));
    CHECK(Pca{.variance = 0.9}.fit(stack_loss()).axes().cols() == 2);
}

TEST_CASE("principal components take weights and categories, and need no target") {
    const Dataset<> data = mixed_table(50, 1).with_weights(random_weights(50, 2));
    const auto pca =
        Pca{}.fit(data.with_target(Eigen::VectorXd::Constant(50, detail::not_a_number)));
    REQUIRE(pca.axes().cols() == 4);  // three indicators add up to 1
    const Schema scores = pca.transform(data).schema();
    for (Index c = 0; c < 4; ++c) {
        CHECK_THAT(scores.summary(c).mean, near(0));
        CHECK_THAT(scores.summary(c).deviation, near(std::sqrt(pca.explained_variance()[c])));
    }
    CHECK_REFUSED(Pca{.components = 6}.fit(data), "Pca.components", "6", "5");
    CHECK_REFUSED(Pca{.variance = 90}.fit(data), "Pca.variance", "90");
}

TEST_CASE("a pipeline predicts a long matrix as its stages do in turn, and names a late bad cell") {
    const auto model =
        Pipeline{Standardize{}, Powers{}, LeastSquares{}}.fit(linear_table(200, 7, 1));
    const auto& [scaler, powers, line] = model.stages();
    RowMatrix<double> x = normal_matrix(70'001, 7, 2);
    CHECK(model.predict(x) == line.predict(powers.transform(scaler.transform(x))));
    x(69'000, 3) = detail::not_a_number;  // which only the last stage refuses
    CHECK_REFUSED(model.predict(x), "row 69000", "x3");
}
