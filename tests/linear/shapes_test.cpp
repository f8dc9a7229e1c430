// Tables with many labels, rare levels, exact collinearity, and more columns than rows.

#include <ockham/linear/family.hpp>

#include "linear/tables.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// Two numbers around three categories: one of `levels` that thin out to single rows, one whose
/// last level has nearly all rows and whose first has one, and one with a single level.
Dataset<> labelled_table(Index rows, Index levels) {
    RowMatrix<double> x = normal_matrix(rows, 5, 1);
    Eigen::VectorXd y = normal_matrix(rows, 1, 2);
    for (Index i = 0; i < rows; ++i) {
        x(i, 1) = static_cast<double>(i < levels ? i : i * 7 % (levels / 2));
        x(i, 2) = i == rows - 1 ? 0 : i % 11 == 0 ? 1 : 2;
        x(i, 3) = 0;
        y[i] += x(i, 0) + std::sin(x(i, 1)) + x(i, 2);
    }
    Column many{"many"};
    for (Index level = 0; level < levels; ++level) many.levels.push_back(std::to_string(level));
    return {x, y, {{"a"}, many, {"most", {"p", "q", "r"}}, {"one", {"s"}}, {"b"}}};
}

/// The shortcut's out-of-fold predictions against those of refitting.
template <class L>
double refit_gap(const L& learner, const Dataset<>& data) {
    return gap(cross_validate(learner, data).predictions(),
               cross_validate(Refitted{learner}, data).predictions());
}

}  // namespace

TEST_CASE("sparse indicators give the fits of stored ones") {
    // The short table has more terms than rows.
    for (const Index rows : {400, 44}) {
        const Dataset<> data = labelled_table(rows, 40).with_weights(random_weights(rows, 3));
        const auto check = [&](const auto& learner, bool drop_first) {
            const Dataset<> stored = OneHot{drop_first}.fit(data).transform(data);
            CHECK(gap(learner.fit(data).predict(data), learner.fit(stored).predict(stored)) < 1e-9);
        };
        check(LeastSquares{}, true);
        check(LeastSquares{.intercept = false}, false);
        check(Polynomial{.degree = 1}, true);
        check(Ridge{}, false);
        check(Ridge{.penalty = 1e-9}, false);
        check(Lasso{.penalty = 0.01}, false);
        check(Huber{.limits = {.iterations = 20}}, true);
        CHECK_THAT(Lasso::penalties(data)[0],
                   near(Lasso::penalties(OneHot{}.fit(data).transform(data))[0]));
    }
    const Dataset<> data = labelled_table(400, 40), stored = OneHot{true}.fit(data).transform(data);
    CHECK(gap(LeastSquares{}.fit(data).covariance(), LeastSquares{}.fit(stored).covariance()) <
          1e-10);
}

TEST_CASE("folds that lack a level predict it as refitting does") {
    const Dataset<> plain = labelled_table(300, 30);
    for (const Dataset<>& data :
         {plain, plain.with_weights(random_weights(300, 1)), plain.with_time_order()}) {
        CHECK(refit_gap(LeastSquares{}, data) < 1e-10);
        CHECK(refit_gap(LeastSquares{.intercept = false}, data) < 1e-10);
        CHECK(refit_gap(Polynomial{}, data) < 1e-10);
        CHECK(refit_gap(Ridge{}, data) < 1e-10);
        CHECK(refit_gap(Lasso{.penalty = 0.01}, data) < 1e-10);
    }
    // Long enough for errors from the cross products.
    const Dataset<> data = labelled_table(900, 20);
    const std::vector<Ridge> ridges = {{0.1}, {50}};
    REQUIRE(Ridge::fold_errors_all(ridges, data, KFold{}.partition(data)).has_value());
    CHECK_THAT(Tuned{ridges}.fit(data).scores()[1].value,
               near(cross_validate(Refitted{ridges[1]}, data).score(mse), 1e-10));
}

TEST_CASE("a wide fit keeps the first independent columns, however far apart") {
    RowMatrix<double> x = normal_matrix(12, 900, 1);
    for (Index j = 4; j < 700; ++j) x.col(j) = x.col(j % 4) - 2 * x.col((j + 1) % 4);
    x.row(11) = x.row(0);  // so the rank stays below the rows
    const Dataset data{x, normal_matrix(12, 1, 2)};
    const std::vector<Index> kept = {0, 1, 2, 3, 700, 701, 702, 703, 704, 705};
    const auto model = LeastSquares{}.fit(data);
    const auto narrow = LeastSquares{}.fit(data.select_columns(kept));
    CHECK(model.rank() == 11);
    CHECK(model.aliased().size() == 890);
    CHECK(gap(model.coefficients()(kept), narrow.coefficients()) < 1e-12);
    CHECK(gap(model.standard_errors()(kept), narrow.standard_errors()) < 1e-12);
    CHECK(gap(model.standard_errors_at(data), narrow.standard_errors_at(data)) < 1e-12);
}

TEST_CASE("wide ridge has the degrees of freedom of its hat matrix") {
    const Dataset<> data = linear_table(9, 50, 1).with_weights(random_weights(9, 2));
    const Ridge ridge{.penalty = 30};
    double trace = 0;  // the fit is linear in the target
    for (Index i = 0; i < 9; ++i)
        trace += ridge.fit(data.with_target(Eigen::VectorXd::Unit(9, i))).predict(data)[i];
    CHECK_THAT(ridge.fit(data).parameter_count(), near(trace, 1e-11));
}

TEST_CASE(
    "the lasso meets its conditions on columns that are nearly copies, and uses one of two "
    "copies") {
    RowMatrix<double> x = normal_matrix(120, 60, 1);
    for (Index j = 1; j < 60; ++j) x.col(j) = x.col(j - 1) + 0.01 * x.col(j);
    x.col(59) = -3 * x.col(7);
    const Dataset data{x, 50 * (x.col(7) - x.col(30)) + 0.1 * normal_matrix(120, 1, 2)};
    for (const auto& model : Lasso{}.path(data)) {
        const Eigen::VectorXd residuals = data.target() - model.predict(data);
        double worst = 0;
        for (Index j = 0; j < 60; ++j) {
            const double pull = x.col(j).dot(residuals) / data.schema().summary(j).deviation / 120;
            const double b = model.coefficients()[j];
            worst = std::max(worst, b == 0 ? std::abs(pull) - model.penalty()
                                           : std::abs(pull - std::copysign(model.penalty(), b)));
        }
        CHECK(worst < 1e-10);
        CHECK(model.coefficients()[59] == 0);
    }
}

TEST_CASE("a family tunes by the metric that it is given") {
    const Dataset<> data = mixed_table(90, 1);
    const auto check = [&](const auto& tuned) {
        const auto cv = cross_validate(Refitted{tuned.learner()}, data, DealtKFold{.seed = 3});
        CHECK_THAT(tuned.scores()[std::size_t(tuned.chosen())].value, near(cv.score(mae), 1e-9));
    };
    check(RidgeFamily<double>::learner(3, mae).fit(data));
    check(LassoFamily<double>::learner(3, mae).fit(data));
    check(PolynomialFamily<double>::learner(3, mae).fit(data));
}
