#include <ockham/io/json.hpp>
#include <ockham/io/training_region.hpp>
#include <ockham/linear/mean.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// Points between 0.9 and 1.1 from the origin, with the second coordinate times `stretch`.
Dataset<> ring_of_points(Index rows, std::uint64_t seed, double stretch = 1) {
    Random generator(seed);
    RowMatrix<double> points(rows, 2);
    for (Index i = 0; i < rows; ++i) {
        const double angle = generator.uniform(0, 2 * std::numbers::pi),
                     radius = generator.uniform(0.9, 1.1);
        points.row(i) << radius * std::cos(angle), stretch * radius * std::sin(angle);
    }
    return {points, Eigen::VectorXd::Zero(rows)};
}

double share_inside(const TrainingRegion& region, const Dataset<>& rows) {
    return (region.distances(rows).array() <= 1).cast<double>().mean();
}

}  // namespace

TEST_CASE("a region holds nearly all new rows, but not the hole or the corners of their box") {
    for (const Index rows : {60, 500, 20000}) {
        const TrainingRegion region(ring_of_points(rows, 1));
        CAPTURE(rows);
        CHECK(share_inside(region, ring_of_points(1000, 2)) > 0.93);
        CHECK(share_inside(region, {Eigen::Matrix2d{{0, 0}, {1.2, 1.2}}, Eigen::Vector2d(0, 0)}) ==
              0);
        CHECK(region.centres().rows() <= 200);
    }
    CHECK(share_inside(TrainingRegion(linear_table(300, 12, 1)), linear_table(500, 12, 2)) > 0.95);
    CHECK(share_inside(TrainingRegion(mixed_table(300, 1)), mixed_table(500, 2)) > 0.95);
}

TEST_CASE("a region does not depend on units, and stores no row") {
    const Dataset<> data = ring_of_points(100, 1);
    const TrainingRegion region(data);
    CHECK(gap(TrainingRegion(ring_of_points(100, 1, 1e-9)).distances(ring_of_points(50, 2, 1e-9)),
              region.distances(ring_of_points(50, 2))) < 1e-5);
    CHECK(region.distances(data).minCoeff() > 1e-3);
}

TEST_CASE("a region takes tiny, constant and incomplete tables") {
    for (const Dataset<>& data :
         {table({2}, {1}), table({2, 2, 2}, {1, 2, 3}), table({1, 2.5}, {1, 2}),
          table({1, detail::not_a_number, 3, 4}, {1, 2, 3, 4}), table({detail::not_a_number}, {1}),
          linear_table(5, 100, 1)}) {
        CHECK(share_inside(TrainingRegion(data), data) == 1);
    }
    CHECK_REFUSED(TrainingRegion(four_points().with_weights(values({0, 0, 0, 0}))), "row");
}

TEST_CASE("a region is saved with its model, and a damaged one is refused") {
    for (const Dataset<>& data : {mixed_table(200, 1), four_points()}) {
        const TrainingRegion region(data);
        const std::string text =
            model_to_json(SavedModel<>{.model = Mean{}.fit(data), .region = region});
        const TrainingRegion loaded = model_from_json(text).region.value();
        CHECK(gap(loaded.distances(data), region.distances(data)) == 0);
        CHECK(loaded.is_whole("count") == (data.cols() > 1));
        CHECK_FALSE(loaded.is_whole("size"));
    }
    CHECK_FALSE(model_from_json(model_to_json(Mean{}.fit(four_points()))).region.has_value());

    const auto damaged = [](const std::function<void(TrainingRegion::Parts&)>& damage) {
        TrainingRegion::Parts parts = TrainingRegion(mixed_table(50, 1)).parts();
        damage(parts);
        return TrainingRegion(parts);
    };
    CHECK_REFUSED(damaged([](auto& parts) { parts.means.resize(1); }), "3 columns");
    CHECK_REFUSED(damaged([](auto& parts) { parts.radius = 0; }), "radius");
    CHECK_REFUSED(damaged([](auto& parts) { parts.whole = {3}; }), "column 3");
    CHECK_REFUSED(damaged([](auto& parts) { parts.centres(0, 2) = 3; }), "colour");
    CHECK_REFUSED(damaged([](auto& parts) { parts.factor(0, 0) = 0; }), "size");
}
