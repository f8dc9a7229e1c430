#include <ockham/detail/linalg/normal_equations.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;
using detail::DoubleDouble;

namespace {

/// √w [terms, target, 1] in the design's frame, by plain loops.
template <Real T>
Eigen::MatrixXd framed_rows(const detail::Design<T>& design, const detail::RowSet& rows) {
    Eigen::MatrixXd z = Eigen::MatrixXd::Ones(rows.size(), design.terms + 2);
    for (Index i = 0; i < rows.size(); ++i) {
        for (Index j = 0; j <= design.terms; ++j) {
            const double value =
                j < design.terms ? design.x[rows[i] * design.terms + j] : design.y[rows[i]];
            z(i, j) = (value - design.frame.centre[j]) * design.frame.scale[j];
        }
        z.row(i) *= std::sqrt(design.weight(rows[i]));
    }
    return z;
}

template <class Number>
Eigen::MatrixXd symmetric(const detail::CrossProducts<Number>& products) {
    Eigen::MatrixXd full(products.terms + 2, products.terms + 2);
    for (Index j = 0; j < full.rows(); ++j) {
        for (Index k = 0; k <= j; ++k)
            full(j, k) = full(k, j) = static_cast<double>(products.sums[j][k]);
    }
    return full;
}

template <Real T>
void check_products(const Dataset<T>& data, const detail::RowSet& rows) {
    const detail::Design design(data);
    const Eigen::MatrixXd z = framed_rows(design, rows);
    const Eigen::MatrixXd expected = z.transpose().lazyProduct(z);
    CHECK(gap(symmetric(detail::cross_products<double>(design, rows)), expected) < 1e-13);
    CHECK(gap(symmetric(detail::cross_products<DoubleDouble>(design, rows)), expected) < 1e-13);
}

}  // namespace

TEST_CASE("wide numbers keep what doubles round away") {
    CHECK((DoubleDouble(1e16) + 1 - 1e16).high == 1);
    const DoubleDouble square = DoubleDouble(1 + 0x1p-40) * (1 + 0x1p-40);
    CHECK(square.high == 1 + 0x1p-39);
    CHECK(square.low == 0x1p-80);
    CHECK(std::abs((DoubleDouble(1) / 3 * 3 - 1).high) < 1e-31);
    CHECK(std::abs((sqrt(DoubleDouble(2)) * sqrt(DoubleDouble(2)) - 2).high) < 1e-30);
}

TEST_CASE("cross products equal plain loops at every width and remainder") {
    const std::vector<Index> listed = {250, 3, 3, 77, 120, 9, 41, 42, 43, 8, 7, 6, 200, 201, 0};
    for (Index cols = 0; cols <= 51; ++cols) {
        CAPTURE(cols);
        const Dataset<> data = linear_table(251 + cols, cols, 1);
        check_products(data, {0, data.rows()});
        check_products(to_float(data.with_weights(random_weights(data.rows(), 2))), {5, 130});
        check_products(data, std::span(listed));
    }
}

TEST_CASE("wide cross products are exact for integers whose products pass 2^53") {
    const Dataset<> data = table({0x1p40 + 1, 0x1p40 + 3, 5}, {0x1p40 - 1, -0x1p40 + 3, 1});
    const detail::Design design(data, false);
    const DoubleDouble sum = detail::cross_products<DoubleDouble>(design, design.all()).sums[1][0];
    CHECK(sum.high / design.frame.scale.prod() == -1 + 9 + 5);
}

TEST_CASE("cross products merge, and are the same on any number of threads") {
    const Dataset<> data = linear_table(30000, 5, 1);
    const detail::Design design(data);
    const Eigen::MatrixXd whole = symmetric(detail::cross_products<double>(design, design.all()));
    check_products(data, design.all());
    for (const int threads : {1, 3}) {
        with_threads(threads, [&] {
            CHECK(gap(symmetric(detail::cross_products<double>(design, design.all())), whole) == 0);
        });
    }
    auto merged = detail::cross_products<double>(design, {0, 777});
    merged.merge(detail::cross_products<double>(design, {777, 30000}));
    CHECK(merged.rows == 30000);
    CHECK(gap(symmetric(merged), whole) < 1e-14);
}

TEST_CASE("a projection equals the matrix product at every width") {
    for (Index cols = 0; cols <= 27; ++cols) {
        const Dataset<> data = linear_table(131, cols, 1);
        const detail::Design design(data);
        for (const bool triangular : {false, true}) {
            Eigen::MatrixXd map = normal_matrix(cols + 2, cols + 1, 2);
            detail::Projection projection(cols, cols + 1, triangular);
            for (Index k = 0; k <= cols; ++k) {
                if (triangular) map.col(k).segment(k + 1, cols - k).setZero();
                for (Index j = 0; j <= cols; ++j) projection.slope(j, k) = map(j, k);
                projection.constant(k) = map(cols + 1, k);
            }
            RowMatrix<double> actual(131, cols + 1);
            projection.apply(design, design.all(), [&](Index i, const double* row) {
                std::copy_n(row, cols + 1, &actual(i, 0));
            });
            CHECK(gap(actual, framed_rows(design, design.all()).lazyProduct(map)) < 1e-14);
        }
    }
}

TEST_CASE("vector sums equal plain loops at every length") {
    for (Index count = 0; count <= 70; ++count) {
        const RowMatrix<double> cells = normal_matrix(2, count, 1);
        std::vector<DoubleDouble> a, b;
        DoubleDouble sum;
        for (Index i = 0; i < count; ++i) {
            sum += a.emplace_back(DoubleDouble(cells(0, i)) / 3) *
                   b.emplace_back(DoubleDouble(cells(1, i)) / 7);
        }
        CHECK(std::abs((detail::dot(a.data(), b.data(), count) - sum).high) < 1e-29);
        CHECK(std::abs(detail::dot(cells.data(), cells.data() + count, count) - 21 * sum.high) <
              1e-13);

        std::vector<DoubleDouble> changed = a;
        const DoubleDouble factor = DoubleDouble(1) / 11;
        detail::subtract_multiple(changed.data(), factor, b.data(), count);
        double worst = 0;
        for (std::size_t i = 0; i < a.size(); ++i)
            worst = std::max(worst, std::abs((changed[i] - a[i] + factor * b[i]).high));
        CHECK(worst < 1e-30);
    }
}

TEST_CASE("double settles exact collinearity from the rows, and leaves near collinearity") {
    for (const double apart : {0.0, 1e-9, 1e-4}) {
        RowMatrix<double> x = normal_matrix(2000, 6, 1);
        x.col(3) = 0.3 * x.col(0) - x.col(2) + apart * x.col(3);
        const Dataset data{x, normal_matrix(2000, 1, 2)};
        const detail::Design design(data);
        const auto products = detail::cross_products<double>(design, design.all());
        const detail::NormalEquations equations(products, design.frame, products);
        CHECK(equations.accurate_on(design, design.all()) == (apart == 0));
    }
}
