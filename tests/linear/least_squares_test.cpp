#include <ockham/linear/least_squares.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/prepare/scale.hpp>
#include <ockham/validate.hpp>

#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// How far the cross-validation shortcut is from refitting.
template <class R>
double least_squares_shortcut_gap(const Dataset<>& data, const R& resampler,
                                  bool intercept = true) {
    const LeastSquares learner{.intercept = intercept};
    REQUIRE(learner.out_of_fold(data, resampler.partition(data)).has_value());
    return gap(cross_validate(learner, data, resampler).predictions(),
               cross_validate(Refitted{learner}, data, resampler).predictions());
}

}  // namespace

TEST_CASE("least squares conforms") {
    check_conformance(LeastSquares{}, {.has_shortcut = true});
    check_conformance(LeastSquares{.intercept = false}, {.target_shift = false});
}

TEST_CASE("least squares fits the four points") {
    const auto line = LeastSquares{}.fit(four_points());
    CHECK_THAT(line.intercept(), near(0.7));
    CHECK_THAT(line.coefficients()[0], near(2.2));
    CHECK_THAT(line.residual_sum_of_squares(), near(1.8));
    CHECK_THAT(line.summary().r_squared, near(1 - 1.8 / 26));
    CHECK_THAT(line.standard_errors()[0], near(std::sqrt(0.9 / 5)));
    CHECK(line.rank() == 2);
    CHECK(line.residual_degrees_of_freedom() == 2);
    CHECK_THAT(information(line, four_points(), Aic{}), near(14.157477480766));
}

TEST_CASE("a large offset costs least squares no digits") {
    const auto line =
        LeastSquares{}.fit(table({1.7e9, 1.7e9 + 2, 1.7e9 + 4, 1.7e9 + 6}, {1, 2, 3, 4}));
    CHECK(line.coefficients()[0] == 0.5);
    CHECK(line.intercept() == -849999999);
}

TEST_CASE("the later of two collinear columns is aliased") {
    for (const Index rows : {600, 60000}) {
        Eigen::MatrixXd x(rows, 2);
        Eigen::VectorXd y(rows);
        for (Index i = 0; i < rows; ++i) {
            x(i, 0) = i % 3 == 0 ? 1 : 0;
            x(i, 1) = 1 - x(i, 0);
            y[i] = 2 * x(i, 0) + static_cast<double>(i % 2);
        }
        const auto model = LeastSquares{}.fit(Dataset{x, y});
        CHECK(model.aliased() == std::vector<std::string>{"x1"});
        CHECK(model.rank() == 2);
        CHECK_THAT(model.predict_one({1, 0}), near(2.5));
        CHECK_THAT(model.predict_one({0, 1}), near(0.5));
        CHECK_THAT(model.residual_sum_of_squares(), near(static_cast<double>(rows) / 4));
        CHECK(std::isnan(model.standard_errors()[1]));
    }
}

TEST_CASE("a sum of columns is aliased though it was rounded") {
    RowMatrix<double> x = normal_matrix(300, 4, 1);
    const Eigen::VectorXd y = normal_matrix(300, 1, 2);
    x.col(2) = 0.1 * x.col(0) + 0.7 * x.col(1);
    CHECK(LeastSquares{}.fit(to_float({x, y})).aliased() == std::vector<std::string>{"x2"});

    // A duration beside the two clock times that it lies between.
    x.col(0).array() += 1.7e9;
    x.col(1) = x.col(0) + x.col(2);
    CHECK(LeastSquares{}.fit(Dataset{x, y}).aliased() == std::vector<std::string>{"x2"});
}

TEST_CASE("nearly collinear columns are kept and resolved") {
    // Integers and powers of two, so that the target is exact.
    RowMatrix<double> x = (normal_matrix(5000, 3, 3) * 100).array().round();
    x.col(1) = x.col(0) + x.col(1) / (1 << 27);
    const auto model = LeastSquares{}.fit(Dataset{x, 3 * x.col(0) - 5 * x.col(1) + x.col(2)});
    CHECK(gap(model.coefficients(), values({3, -5, 1})) < 1e-13);
}

TEST_CASE("with more columns than rows the first ones interpolate") {
    const Dataset<> data = linear_table(6, 20, 1);
    const auto model = LeastSquares{}.fit(data);
    CHECK(model.rank() == 6);
    CHECK(model.aliased().front() == "x5");
    CHECK(gap(model.predict(data), data.target()) < 1e-12);
    CHECK(std::isnan(model.summary().terms[1].p));
}

TEST_CASE("columns of any magnitude give the same fit and t") {
    const Dataset<> data = linear_table(50, 2, 1);
    const Eigen::VectorXd units = values({1e-200, 1e200});
    const auto plain = LeastSquares{}.fit(data);
    const auto scaled =
        LeastSquares{}.fit(Dataset{data.features() * units.asDiagonal(), data.target()});
    CHECK(gap(scaled.coefficients().cwiseProduct(units), plain.coefficients()) < 1e-13);
    CHECK(gap(scaled.standard_errors().cwiseProduct(units), plain.standard_errors()) < 1e-13);
}

TEST_CASE("a nearly exact fit to many rows keeps its residual") {
    const Dataset<> data = linear_table(20000, 3, 1, 1e-8);
    const auto model = LeastSquares{}.fit(data);
    CHECK_THAT(model.residual_sum_of_squares() / sse(data.target(), model.predict(data)),
               near(1, 1e-6));
}

TEST_CASE("a line through the origin is scored about the mean") {
    const Dataset<> data = table({1, 2, 3}, {11, 10, 12});
    const auto line = LeastSquares{.intercept = false}.fit(data);
    CHECK(line.intercept() == 0);
    CHECK_THAT(r2(data.target(), line.predict(data)), near(-593.0 / 28));
}

TEST_CASE("without columns least squares is the mean") {
    const Dataset<> data = four_points().select_columns(std::vector<Index>{});
    CHECK_THAT(LeastSquares{}.fit(data).intercept(), near(4));
    CHECK(least_squares_shortcut_gap(data, LeaveOneOut{}) < 1e-14);
}

TEST_CASE("leave-one-out comes from the leverages") {
    const auto cv = cross_validate(LeastSquares{}, four_points(), LeaveOneOut{});
    CHECK_THAT(cv.score(mse), near(985.0 / 441));
    CHECK_THAT(cv.score(r2), near(0.656375370661085));

    const Dataset<> lone = table({0, 0, 0, 1}, {1, 2, 3, 10});
    const auto lone_cv = cross_validate(LeastSquares{}, lone, LeaveOneOut{});
    CHECK(gap(lone.target() - lone_cv.predictions(), values({-1.5, 0, 1.5, 8})) < 1e-13);
}

TEST_CASE("the least-squares shortcuts equal refitting on awkward tables") {
    const Dataset<> plain = mixed_table(50, 3);
    std::vector<RowMatrix<double>> variants(4, plain.features());
    variants[0].col(1) = 2 * variants[0].col(0);
    variants[1](7, 0) = 1e12;
    variants[2].col(0).array() += 1.7e9;
    variants[3].col(2) = variants[3].col(2).cwiseMax(1);
    variants[3](11, 2) = 0;  // a level with one row
    for (const RowMatrix<double>& x : variants) {
        const Dataset<> data = plain.with_features(x, plain.schema());
        CHECK(least_squares_shortcut_gap(data, LeaveOneOut{}) < 1e-9);
        CHECK(least_squares_shortcut_gap(data, KFold{}) < 1e-9);
    }
    const Dataset<> wide = linear_table(700, 29, 1).with_weights(random_weights(700, 2));
    CHECK(least_squares_shortcut_gap(wide, KFold{.folds = 10}, false) < 1e-12);
    CHECK(least_squares_shortcut_gap(linear_table(90, 29, 1), LeaveOneOut{}) < 1e-12);
    CHECK(least_squares_shortcut_gap(linear_table(12, 29, 1), KFold{}) < 1e-12);
    const Dataset<> tall = linear_table(12'001, 5, 1).with_weights(random_weights(12'001, 2));
    CHECK(least_squares_shortcut_gap(tall, KFold{.folds = 3}) < 1e-12);
}

TEST_CASE("A linear model predicts the same from rows and from columns") {
    for (const Index cols : {1, 4, 7, 21, 70}) {
        const Dataset<> data = linear_table(2051 + cols, cols, 6);
        const auto line = LeastSquares{}.fit(data);
        Eigen::MatrixXd by_column = data.features();
        CHECK(gap(line.predict(by_column), line.predict(data)) < 1e-15);
        for (const Index rows : {2, 31, 32, 33, 2047})
            CHECK(gap(line.predict(by_column.middleRows(5, rows)),
                      line.predict(data).segment(5, rows)) < 1e-15);
        by_column(1500, 0) = detail::not_a_number;
        CHECK_REFUSED(line.predict(by_column), "row 1500", "x0", "missing");
    }
}

TEST_CASE("A pipeline behind AnyModel predicts a row as in a dataset, and allocates nothing") {
    const Dataset<> data = mixed_table(60, 2);
    const AnyModel<> model =
        Pipeline{Standardize{}, OneHot{.drop_first = true}, LeastSquares{}}.fit(data);
    const Eigen::VectorXd expected = model.predict(data);
    Eigen::VectorXd singly(data.rows());
    const auto predict = [&] {
        for (Index i = 0; i < data.rows(); ++i)
            singly[i] = model.predict_one(data.features().row(i));
    };
    predict();
    CHECK(gap(singly, expected) < 1e-14);
    CHECK(model.predict(data.features()) == expected);
    check_no_allocations(predict);
    CHECK_REFUSED(model.predict_one({detail::not_a_number, 1, 0}), "size", "missing");
}
