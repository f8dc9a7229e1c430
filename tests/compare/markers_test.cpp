#include "support/testing.hpp"

#include <ockham/compare/markers.hpp>

namespace ockham::testing {
namespace {

/// The repeated markers in a column of 50 values from `low` to `high`, followed by `extra`.
std::vector<double> markers_among(double low, double high, const Eigen::VectorXd& extra) {
    Eigen::VectorXd x(50 + extra.size());
    x << Eigen::VectorXd::LinSpaced(50, low, high), extra;
    MarkerSearch<> search;
    search.add(Dataset<>(x, Eigen::VectorXd::Zero(x.size())));
    std::vector<double> found;
    for (const Marker& marker : search.found()) {
        if (marker.repeated) found.push_back(marker.value);
    }
    return found;
}

TEST_CASE("A marker is customary, repeated and far from the rest") {
    for (const double marker : {-9999.0, -999.0, -99.99, -999.25, -32768.0, 999.9, 9999.0, 9.9e37})
        CHECK(markers_among(-5, 30, values({marker, marker})) == std::vector{marker});
    CHECK(markers_among(2e4, 9e5, values({-999, -999})) == std::vector{-999.0});
    CHECK(markers_among(0, 1, values({-999, -9999, -999, -9999})).size() == 2);
    CHECK(markers_among(0, 50, values({-999, -888, -999, -888, 9998, 9998})).size() == 3);

    CHECK(markers_among(-5, 30, values({-9999})).empty());
    CHECK(markers_among(-5, 30, values({-5000, -5000})).empty());
    CHECK(markers_among(-900, 900, values({-999, -999})).empty());
    CHECK(markers_among(100, 700, values({999, 999})).empty());
    CHECK(markers_among(1010, 1011, values({999, 999})).empty());
    CHECK(markers_among(0.99, 9.99, values({99.99, 99.99})).empty());
    CHECK(markers_among(-33, 33, values({-99, -99, 99, 99})).empty());
}

TEST_CASE("Markers are found across chunks, and become missing values") {
    const Dataset<float> data(Eigen::VectorXf{{-99.99F, 1, 2, 3, 4, 5, 6, 7}},
                              Eigen::VectorXf{{1, 2, 3, 4, 5, 6, 7, -99.99F}});
    MarkerSearch<float> search;
    search.add(data.select_rows({0, 1, 2}));
    search.add(data.select_rows({3, 4, 5, 6, 7}));
    const std::vector<Marker> found = search.found();
    REQUIRE(found.size() == 2);
    CHECK(found[0].repeated);
    CHECK(found[0].others_high == 7);
    const Dataset<float> cleaned = without_markers(data, found);
    CHECK(cleaned.schema().summary(0).mean == 4);
    CHECK(cleaned.drop_missing().rows() == 6);
}

}  // namespace
}  // namespace ockham::testing
