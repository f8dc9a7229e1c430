#include "sparse/rows.hpp"
#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// The oracle: cyclic coordinate descent on SSE + penalty Σ b² + 2 n l1 Σ |b|. Returns the slopes,
/// and then the intercept.
Eigen::VectorXd coordinate_descent(const Eigen::MatrixXd& x, Eigen::VectorXd residuals,
                                   const Eigen::VectorXd& weights, const Sgd& options) {
    const auto n = static_cast<double>(x.rows());
    const Eigen::VectorXd w = weights / weights.mean();
    Eigen::VectorXd fit = Eigen::VectorXd::Zero(x.cols() + 1);
    fit[x.cols()] = w.dot(residuals) / n;
    residuals.array() -= fit[x.cols()];
    for (int sweep = 0; sweep < 40; ++sweep) {
        for (Index j = 0; j < x.cols(); ++j) {
            const double mean = w.dot(x.col(j)) / n;
            const Eigen::VectorXd z = x.col(j).array() - mean, wz = w.cwiseProduct(z);
            const double squares = wz.dot(z), pull = wz.dot(residuals) + squares * fit[j];
            const double size = options.standardize ? std::sqrt(squares / (n - 1)) : 1;
            const double shrunk = std::max(std::abs(pull) - n * options.l1 * size, 0.0);
            const double move =
                std::copysign(shrunk, pull) / (squares + options.penalty * size * size) - fit[j];
            fit[j] += move;
            fit[x.cols()] -= move * mean;
            residuals -= move * z;
        }
    }
    return fit;
}

Eigen::VectorXd slopes_of(const SparseLinearModel<>& model) {
    return model.coefficients().toDense();
}

}  // namespace

TEST_CASE("Sparse SGD reaches the optimum of each penalty") {
    const Eigen::MatrixXd x = thinning_matrix(600, 30, 1);
    const Eigen::VectorXd y = every_third_target(x, 0.3);
    const Eigen::VectorXd w =
        GENERATE(false, true) ? random_weights(600, 2) : Eigen::VectorXd::Ones(600);
    const Sgd sgd =
        GENERATE(Sgd{}, Sgd{.penalty = 200}, Sgd{.l1 = 0.08}, Sgd{.penalty = 200, .l1 = 0.08},
                 Sgd{.penalty = 50, .l1 = 0.02, .standardize = false});
    CAPTURE(sgd.penalty, sgd.l1, w[0]);
    const Eigen::VectorXd best = coordinate_descent(x, y, w, sgd);
    const auto model = sgd.fit(SparseDataset{sparse_of(x), y}.with_weights(w));
    CHECK(gap(slopes_of(model), best.head(30)) < 0.01);
    CHECK_THAT(model.intercept(), near(best[30], 0.01));
    const Index used = (best.array() != 0).count();
    CHECK(std::abs(model.parameter_count() - used) <= 1);
    CHECK((sgd.l1 == 0 || used < 20));
    if (sgd.l1 > 0)
        CHECK(gap(sgd.fit(Dataset{x, y}.with_weights(w)).coefficients(), best.head(30)) < 0.01);
}

TEST_CASE("Default sparse SGD converges on rare, offset and badly scaled columns") {
    Eigen::MatrixXd x = thinning_matrix(2000, 12, 1);
    x.rightCols(3).setZero();
    x(5, 9) = x(6, 9) = x(700, 11) = 1;  // column 10 is empty
    x.col(1).setConstant(4);
    Eigen::VectorXd truth = Eigen::VectorXd::LinSpaced(12, 1, 2);
    truth[1] = truth[10] = 0;
    const Eigen::VectorXd y = x * truth;
    const Eigen::VectorXd units = values({1, 1, 1e-200, 1e200, -1e-6, 1e6, 1, 1, 1, 1e-9, 1, 1e9});
    x.col(0).array() += 1.7e9;
    x *= units.asDiagonal();
    const auto model = Sgd{}.fit(SparseDataset{sparse_of(x), y});
    CHECK(model.stop_reason() == StopReason::converged);
    CHECK(gap(slopes_of(model).cwiseProduct(units), truth) < 1e-4);
    CHECK(gap(model.predict(sparse_of(x)), y) < 1e-4);
}

TEST_CASE("A sparse fit depends on its seed alone, and predicts any layout alike") {
    const Eigen::MatrixXd x = thinning_matrix(9000, 40, 1);
    const Eigen::VectorXd y = every_third_target(x, 0.3);
    const SparseRows rows = sparse_of(x);
    const Eigen::SparseMatrix<double> columns = rows;
    const Sgd sgd{.epochs = 5, .tolerance = 0, .seed = 1};
    const auto model = sgd.fit(SparseDataset{columns, y});
    with_threads(3, [&] { CHECK(slopes_of(sgd.fit(SparseDataset{rows, y})) == slopes_of(model)); });
    const Eigen::VectorXd expected = (x * slopes_of(model)).array() + model.intercept();
    CHECK((expected - y).squaredNorm() / 9000 < 0.3 * 0.3 * 1.05);
    CHECK(gap(model.predict(rows), expected) < 1e-14);
    CHECK(gap(model.predict(columns), expected) < 1e-14);
    CHECK_THAT(model.predict_one(rows.row(3)), near(expected[3]));
    CHECK_THAT(model.predict_one(columns.row(3)), near(expected[3]));
    CHECK_THAT(model.predict_one(Eigen::SparseVector<double>(rows.row(3))), near(expected[3]));
    const SparseDataset single{rows.cast<float>(), y};
    CHECK(gap(sgd.fit(single).predict(single).cast<double>(), expected) < 1e-4);
    CHECK_REFUSED(model.predict(SparseRows(2, 41)), "41 columns", "40");
    CHECK_REFUSED(Sgd{.batch = 4}.fit(single), "batch is 4");
    CHECK_REFUSED(Sgd{.l1 = -1}.fit(single), "l1 is -1");
}

TEST_CASE("Sparse SGD resists outliers, starts warm, and ignores rows of weight 0") {
    const Eigen::MatrixXd x = thinning_matrix(1000, 7, 1);
    const Eigen::VectorXd truth = values({1, 0, 0, -1, 0, 0, 1});
    Eigen::VectorXd y = every_third_target(x, 0.1), w = Eigen::VectorXd::Ones(1000);
    y.head(30).array() += 100;
    w.head(30).setZero();
    const SparseDataset data{sparse_of(x), y};
    const auto robust = Sgd{.loss = GENERATE(Loss::absolute, Loss::huber)}.fit(data);
    CHECK(gap(slopes_of(robust), truth) < 0.03);
    CHECK(gap(slopes_of(Sgd{}.fit(data)), truth) > 0.1);
    CHECK(gap(slopes_of(Sgd{}.fit(data.with_weights(w))), truth) < 0.03);
    CHECK(gap(Sgd{.epochs = 1, .step = 1e-12}.fit(data, robust).predict(data),
              robust.predict(data)) < 1e-8);
}

TEST_CASE("Sparse SGD fits tables with nothing to learn from") {
    CHECK(Sgd{}.fit(SparseDataset{SparseRows(1, 0), values({3})}).intercept() == 3);
    CHECK_THAT(Sgd{}.fit(SparseDataset{SparseRows(3, 5), values({1, 2, 6})}).intercept(),
               near(3, 0.01));
    CHECK_REFUSED(Sgd{}.fit(SparseDataset{SparseRows(0, 5), values({})}), "no rows");
}

TEST_CASE("A table with many labels reaches the means of its levels") {
    // The first level, which gets no indicator, has one row.
    Column town{"town"};
    for (int level = 0; level < 60; ++level) town.levels.push_back("t" + std::to_string(level));
    RowMatrix<double> x = normal_matrix(900, 2, 1);
    for (Index i = 0; i < 900; ++i) x(i, 1) = static_cast<double>(i == 0 ? 0 : 1 + i % 59);
    const Eigen::VectorXd y = 3 * x.col(0).array() + x.col(1).array().sqrt() + 5;
    const Dataset<> data(x, y, {{"size"}, town});
    const auto model = Sgd{}.fit(data);
    CHECK(model.coefficients().size() == 60);
    CHECK_THAT(model.coefficient("size"), near(3, 1e-6));
    CHECK_THAT(model.coefficient("town=t49"), near(7, 1e-4));
    CHECK_THAT(model.intercept(), near(5, 1e-4));
    CHECK(gap(Sgd{.epochs = 1}.fit(data, model).predict(data), y) < 1e-4);
}

TEST_CASE("SGD with an L1 penalty conforms") {
    check_conformance(Sgd{.epochs = 30, .tolerance = 0, .penalty = 2, .l1 = 0.01},
                      {.target_scale = false});
}

TEST_CASE("Online SGD learns from sparse rows in any units, and allocates nothing") {
    Eigen::MatrixXd x = thinning_matrix(20'000, 12, 1);
    const Eigen::VectorXd y = every_third_target(x, 0);
    x.col(0).array() += 1e6;
    x.col(3) *= 1e-9;
    const SparseRows rows = sparse_of(x);
    OnlineSgd<> learner(12);
    check_no_allocations([&] {
        for (Index i = 0; i < rows.rows(); ++i) learner.update(rows.row(i), y[i]);
    });
    CHECK_THAT(learner.coefficients()[3], near(-1e9, 1e-4));
    CHECK_THAT(learner.intercept(), near(2 - 1e6, 1e-4));
    CHECK(gap(learner.model().predict(x), y) < 1e-3);
    Eigen::SparseVector<double> row(12);  // without the column that has always been there
    row.insert(6) = 2;
    CHECK_THAT(learner.predict_one(row), near(4 - 1e6, 1e-4));
    CHECK(learner.update(row, learner.predict_one(row)));
    CHECK_THAT(learner.predict_one(rows.row(9)), near(y[9], 1e-3));
    row.insert(7) = detail::infinity;
    CHECK_FALSE(learner.update(row, 1));
    CHECK_FALSE(learner.update(Eigen::SparseVector<double>(13), 1));
}

TEST_CASE("Online SGD's penalties are about those of a fit to all rows") {
    const Eigen::MatrixXd x = thinning_matrix(3000, 12, 1);
    const Eigen::VectorXd y = every_third_target(x, 0.1);
    const SparseRows rows = sparse_of(x);
    const auto [penalty, l1] = GENERATE(std::pair{0.5, 0.0}, std::pair{0.0, 0.15});
    OnlineSgd<> learner(12, {.step = 0.005, .penalty = penalty, .l1 = l1});
    for (Index i = 0; i < 60'000; ++i) learner.update(rows.row(i % 3000), y[i % 3000]);
    const Eigen::VectorXd best =
        coordinate_descent(x, y, Eigen::VectorXd::Ones(3000), {.penalty = 3000 * penalty, .l1 = l1})
            .head(12);
    CHECK(gap(learner.coefficients(), best) < 0.15);
    CHECK((learner.coefficients().array() == 0).count() == (best.array() == 0).count());
}
