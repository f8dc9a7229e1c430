#include <ockham/core.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("A dataset takes any dense expression and deduces its scalar") {
    const Eigen::MatrixXf x{{1, 2}, {3, 4}, {5, 6}};
    const Dataset single{x, Eigen::VectorXf::Ones(3)};
    const Dataset wide{x.cast<double>().array() * 2, Eigen::RowVector3d(1, 2, 3)};
    const Dataset whole{Eigen::MatrixXi::Identity(2, 2), Eigen::MatrixXi::Ones(2, 1)};
    STATIC_REQUIRE(std::same_as<decltype(single), const Dataset<float>>);
    STATIC_REQUIRE(std::same_as<decltype(whole), const Dataset<double>>);
    CHECK(single.features() == x);
    CHECK(wide.features()(2, 1) == 12);
    CHECK(wide.names() == std::vector<std::string>{"x0", "x1"});
}

TEST_CASE("Moving, borrowing and copying a dataset copy no features") {
    RowMatrix<double> x = normal_matrix(5, 2, 1);
    const double* storage = x.data();
    CHECK(Dataset<>::borrow(x, x.col(0)).features().data() == storage);
    const Dataset moved{std::move(x), values({1, 2, 3, 4, 5})};
    CHECK(moved.features().data() == storage);
    CHECK(moved.with_weights(random_weights(5, 1)).features().data() == storage);
    CHECK(moved.drop_missing().features().data() == storage);
}

TEST_CASE("Selections carry names, weights, groups, times and row numbers") {
    const Dataset<> data = mixed_table(4, 1)
                               .with_weights(values({1, 2, 3, 4}))
                               .with_groups(std::vector{"a", "b", "a", "c"})
                               .with_times(std::vector{40, 30, 20, 10});
    const Dataset<> part = data.select_rows({3, 2, 0}).select_columns({"colour", "size"});
    CHECK(part.names() == std::vector<std::string>{"colour", "size"});
    CHECK(part.schema().column(0).categorical());
    CHECK(part.features()(1, 1) == data.features()(2, 0));
    CHECK(part.weights() == values({4, 3, 1}));
    CHECK(part.groups() == std::vector<Index>{2, 0, 0});
    CHECK(part.times() == std::vector<double>{10, 20, 40});
    CHECK(part.select_rows({1}).row_number(0) == 2);
    CHECK(data.select_columns({1}).with_names({"n"}).names() == std::vector<std::string>{"n"});
}

TEST_CASE("Rows with gaps can be dropped") {
    const double gap = detail::not_a_number;
    const Dataset<> data = table({1, gap, 3, 4}, {1, 2, gap, 4});
    CHECK(data.drop_missing().target() == values({1, 4}));
    CHECK(data.drop_missing_target().target() == values({1, 2, 4}));
}

TEST_CASE("A dataset refuses what it cannot hold") {
    const Dataset<> data = four_points();
    CHECK_REFUSED(table({1, detail::infinity}, {1, 2}), "row 1", "x0", "finite");
    CHECK_REFUSED(table({1, 2}, {-detail::infinity, 2}), "row 0", "target", "finite");
    CHECK_REFUSED(table({1, 2, 3}, {1, 2}), "3 rows", "2");
    CHECK_REFUSED(data.with_weights(values({1, -1, 1, 1})), "row 1", "-1");
    CHECK_REFUSED(data.with_groups(std::vector{1, 2}), "2 group labels", "4 rows");
    CHECK_REFUSED(data.select_rows({4}), "row 4", "4 rows");
    CHECK_REFUSED(data.select_columns({"z"}), "'z'");
    CHECK_REFUSED(data.select_columns({0, 0}), "x0", "twice");
    CHECK_REFUSED(Dataset<>(values({0, 2}), values({1, 2}), {{"c", {"a", "b"}}}), "row 1",
                  "level code");
}

TEST_CASE("Column summaries equal two passes in long double, at any shape, offset and scale") {
    const Index cols = GENERATE(1, 3, 8, 21);
    const Index rows = GENERATE(2, 50, 40'001);
    const auto [offset, scale] = GENERATE(std::pair{0.0, 1.0}, std::pair{1.7e9, 1.0},
                                          std::pair{0.0, 1e-200}, std::pair{0.0, 1e200});
    const RowMatrix<double> x = normal_matrix(rows, cols, 5).array() * scale + offset;
    const Schema schema = Dataset(x, x.col(0)).schema();
    for (Index j = 0; j < cols; ++j) {
        const Eigen::ArrayX<long double> column = x.col(j).cast<long double>().array() - offset;
        const long double variance = (column - column.mean()).square().sum() / (rows - 1);
        const ColumnSummary& summary = schema.summary(j);
        CHECK(summary.low == x.col(j).minCoeff());
        CHECK(summary.high == x.col(j).maxCoeff());
        CHECK_THAT(summary.mean / scale,
                   near(static_cast<double>((column.mean() + offset) / scale)));
        CHECK_THAT(summary.deviation / scale,
                   near(static_cast<double>(std::sqrt(variance) / scale), 1e-10));
    }
}

TEST_CASE("A gap in a long constant column is counted") {
    Eigen::VectorXd x = Eigen::VectorXd::Constant(5000, 0.1);
    x[2500] = detail::not_a_number;
    const ColumnSummary summary = Dataset(x, x).schema().summary(0);
    CHECK(summary.missing == 1);
    CHECK(summary.mean == 0.1);
    CHECK(summary.deviation == 0);
}

TEST_CASE("A long table with gaps and weights has the moments of a plain loop in long double") {
    RowMatrix<double> x = normal_matrix(40'000, 3, 9);
    x.col(0).array() += 1e9;
    x.col(1) *= 1e200;
    x.col(2).head(20'000).setConstant(detail::not_a_number);
    x.col(0).tail(5).setConstant(detail::not_a_number);
    const Eigen::VectorXd weights =
        GENERATE(true, false) ? random_weights(x.rows(), 10) : Eigen::VectorXd::Ones(x.rows());
    const Dataset<> data = Dataset<>(x, weights).with_weights(weights);
    for (Index j = 0; j < 3; ++j) {
        const Index first = j == 2 ? 20'000 : 0, count = x.rows() - first - (j == 0 ? 5 : 0);
        const Eigen::ArrayX<long double> w = weights.segment(first, count).cast<long double>(),
                                         v = x.col(j).segment(first, count).cast<long double>();
        const long double mean = v[0] + (w * (v - v[0])).sum() / w.sum();
        const long double variance =
            (w * (v - mean).square()).sum() / w.sum() * count / (count - 1);
        const ColumnSummary& seen = data.schema().summary(j);
        CHECK(seen.missing == x.rows() - count);
        CHECK(seen.low == v.minCoeff());
        CHECK_THAT(seen.mean, near(static_cast<double>(mean)));
        CHECK_THAT(seen.deviation, near(static_cast<double>(std::sqrt(variance))));
    }
}

TEST_CASE("Weights of 1 change no bit of a summary") {
    const Dataset<> plain = linear_table(500, 20, 1);
    const Dataset<> weighted = plain.with_weights(Eigen::VectorXd::Ones(plain.rows()));
    CHECK(weighted.target_summary().deviation == plain.target_summary().deviation);
    for (Index j = 0; j < plain.cols(); ++j) {
        CHECK(weighted.schema().summary(j).mean == plain.schema().summary(j).mean);
        CHECK(weighted.schema().summary(j).deviation == plain.schema().summary(j).deviation);
    }
}

TEST_CASE("slices by seq, and strided vectors, give a dataset their own values") {
    const Eigen::MatrixXd x = normal_matrix(12, 3, 1);
    const auto even = Eigen::seq(0, 11, 2);
    const Eigen::VectorXd y = x.col(2);
    const Dataset<> sliced(x(even, Eigen::seq(0, 1)), y(even));
    CHECK(sliced.features()(5, 1) == x(10, 1));
    CHECK(sliced.target()[5] == x(10, 2));
    const Dataset<> turned(x.transpose(), x.row(4));
    CHECK(turned.features() == x.transpose());
    CHECK(turned.target() == x.row(4).transpose());
}

TEST_CASE("weighted summaries with gaps and absent rows are those of a plain loop, at any width") {
    for (const Index cols : {1, 3, 4, 7}) {
        RowMatrix<double> x = normal_matrix(9000, cols, 1);
        Eigen::VectorXd weights = random_weights(9000, 2);
        for (Index i = 0; i < 9000; i += 7) x(i, i % cols) = detail::not_a_number;
        for (Index i = 1; i < 9000; i += 11) {
            weights[i] = 0;
            x(i, 0) = 1e6;
        }
        const Schema schema = Dataset{x, weights}.with_weights(weights).schema();
        for (Index j = 0; j < cols; ++j) {
            const Eigen::ArrayXd cells = x.col(j).array().isNaN().select(0, x.col(j).array());
            const Eigen::ArrayXd w = x.col(j).array().isNaN().select(0, weights.array());
            const Index present = (w > 0).count();
            const auto n = static_cast<double>(present);
            const double mean = (w * cells).sum() / w.sum();
            const double variance = (w * (cells - mean).square()).sum() / w.sum() * n / (n - 1);
            CHECK_THAT(schema.summary(j).mean, near(mean));
            CHECK_THAT(schema.summary(j).deviation, near(std::sqrt(variance)));
            CHECK(schema.summary(j).high == (w > 0).select(cells, 0).maxCoeff());
            CHECK(schema.summary(j).missing == (weights.array() > 0).count() - present);
        }
    }
}
