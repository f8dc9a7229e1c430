#include "support/testing.hpp"

#include <ockham/compare/grouping.hpp>
#include <ockham/compare/screen.hpp>

namespace ockham::testing {
namespace {

/// Noise in which row i + 200 repeats row i, jittered. `batch` is 0 to 9, and then 10 to 19.
Dataset<> noise_twice(double jitter) {
    const RowMatrix<double> once = normal_matrix(200, 5, 1);
    RowMatrix<double> x(400, 5);
    x.leftCols(4) = once.leftCols(4).replicate(2, 1) + jitter * normal_matrix(400, 4, 2);
    for (Index i = 0; i < 400; ++i) x(i, 4) = std::floor(static_cast<double>(i) / 20);
    return {x, once.col(4).replicate(2, 1), {{"a"}, {"b"}, {"c"}, {"d"}, {"batch"}}};
}

template <class Value>
bool halves_agree(const std::vector<Value>& values) {
    return values.size() == 400 &&
           std::ranges::equal(std::span(values).first(200), std::span(values).last(200));
}

TEST_CASE("Copies stay together across groups and times, exact or jittered") {
    const Dataset<> data = noise_twice(GENERATE(0.0, 1e-6, 0.02));
    const Screened plain = Screen{}.apply(data.select_columns({0, 1, 2, 3}));
    CHECK(halves_agree(plain.data.groups()));
    CHECK(plain.duplicate_rows == 200);

    const Screened grouped = Screen{}.apply(group_by(data, {"batch"}));
    CHECK(halves_agree(grouped.data.groups()));
    CHECK(std::ranges::max(grouped.data.groups()) == 9);

    const Screened timed = Screen{}.apply(order_by(data, "batch"));
    CHECK(halves_agree(timed.data.times()));
    CHECK(std::ranges::max(timed.data.times()) == 9);
}

TEST_CASE("Similar rows that share a rounded target are not copies") {
    const Index cols = GENERATE(1, 2, 6);
    const Dataset<> data = linear_table(3000, cols, 1, GENERATE(0.0, 0.5));
    const Dataset<> rounded =
        data.with_target((data.target().array() * GENERATE(1, 30, 1000)).round());
    CHECK(Screen{}.apply(rounded).duplicate_rows == 0);
    CHECK(Screen{}.apply(rounded.with_time_order()).duplicate_rows == 0);
}

TEST_CASE("A series that repeats its few states keeps its time order") {
    RowMatrix<double> x(240, 1);
    for (Index i = 0; i < 240; ++i) x(i, 0) = static_cast<double>(i % 12);
    const Dataset<> months = Dataset<>(x, x.col(0).array().sin().round()).with_time_order();
    CHECK(Screen{}.apply(months).duplicate_rows == 0);
}

}  // namespace
}  // namespace ockham::testing
