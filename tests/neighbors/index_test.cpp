#include <ockham/neighbors/neighbor_index.hpp>

#include "support/testing.hpp"

#include <array>

using namespace ockham;
using namespace ockham::testing;

namespace {

constexpr std::array all_methods = {SearchMethod::kd_tree, SearchMethod::scan,
                                    SearchMethod::automatic};

/// The oracle: every distance by a plain loop in long double, sorted stably.
template <Real T>
detail::List<Neighbor> plain_search(const RowMatrix<T>& points, const Eigen::RowVectorX<T>& query,
                                    Distance kind) {
    detail::List<Neighbor> all;
    for (Index i = 0; i < points.rows(); ++i) {
        long double sum = 0;
        for (Index j = 0; j < points.cols(); ++j) {
            const long double difference = static_cast<long double>(points(i, j)) - query[j];
            sum += kind == Distance::euclidean ? difference * difference : std::abs(difference);
        }
        all.push_back({i, static_cast<double>(kind == Distance::euclidean ? std::sqrt(sum) : sum)});
    }
    std::ranges::sort(all, {}, [](const Neighbor& n) { return std::pair(n.distance, n.row); });
    return all;
}

enum class Shape { normal, far, tiny, huge, grid, copies, clusters, outliers };

template <Real T>
RowMatrix<T> shaped_points(Shape shape, Index rows, Index cols, std::uint64_t seed) {
    constexpr bool single = std::same_as<T, float>;
    RowMatrix<double> x = normal_matrix(rows, cols, seed);
    const RowMatrix<double> centres = normal_matrix(5, cols, 99);
    for (Index i = 0; i < rows; ++i) {
        auto row = x.row(i).array();
        if (shape == Shape::far) row += single ? 1e4 : 1.7e9;
        if (shape == Shape::tiny) row *= single ? 1e-30 : 1e-200;
        if (shape == Shape::huge) row *= single ? 1e30 : 1e200;
        if (shape == Shape::grid) row = row.round();
        if (shape == Shape::copies) row = centres.row(i % 5);
        if (shape == Shape::clusters) row = row * 1e-4 + centres.row(i % 5).array();
        if (shape == Shape::outliers && i % 400 == 7) row *= 1e5;
    }
    return x.cast<T>();
}

template <Real T>
void check_against_plain_loop(const RowMatrix<T>& points, const RowMatrix<T>& queries,
                              Distance kind) {
    detail::List<detail::List<Neighbor>> expected;
    for (Index q = 0; q < queries.rows(); ++q)
        expected.push_back(plain_search<T>(points, queries.row(q), kind));
    for (const SearchMethod method : all_methods) {
        const NeighborIndex index(points, {.distance = kind, .method = method});
        for (const Index wanted : {1, 10, 100, 300}) {
            const Index k = std::min(wanted, points.rows());
            CAPTURE(method, k);
            const auto [rows, distances] = index.search(queries, k);
            Index wrong = 0;
            for (Index q = 0; q < queries.rows(); ++q) {
                const detail::List<Neighbor> singly = index.search_one(queries.row(q), k);
                for (Index i = 0; i < k; ++i) {
                    const auto [row, distance] = expected[q][i];
                    wrong += rows(q, i) != row || singly[i].row != row ||
                             std::abs(singly[i].distance - distance) > 1e-14 * distance ||
                             distances(q, i) != static_cast<T>(singly[i].distance);
                }
            }
            CHECK(wrong == 0);
        }
    }
}

}  // namespace

TEMPLATE_TEST_CASE("Every search equals a plain loop", "", float, double) {
    const Shape shape = GENERATE(Shape::normal, Shape::far, Shape::tiny, Shape::huge, Shape::grid,
                                 Shape::copies, Shape::clusters, Shape::outliers);
    const auto [rows, cols] = GENERATE(std::pair{1, 2}, std::pair{33, 1}, std::pair{4500, 3},
                                       std::pair{700, 8}, std::pair{2100, 19});
    const Distance kind = GENERATE(Distance::euclidean, Distance::manhattan);
    CAPTURE(shape, rows, cols, kind);
    const auto points = shaped_points<TestType>(shape, rows, cols, 1);
    auto queries = shaped_points<TestType>(shape, 7, cols, 2);
    queries.row(0) = points.row(rows / 2);
    queries.row(1) += 40 * (queries.row(1) - points.row(0));
    check_against_plain_loop(points, queries, kind);
}

TEST_CASE("Large batches, which are sorted or switch method, equal single searches") {
    const Index cols = GENERATE(2, 9);
    const NeighborIndex index(normal_matrix(3000, cols, 1));
    const RowMatrix<double> queries = normal_matrix(4500, cols, 2);
    const RowMatrix<Index> rows = index.search(queries, 3).rows;
    Index wrong = 0;
    for (Index q = 0; q < queries.rows(); ++q)
        wrong += index.search_one(queries.row(q), 3)[2].row != rows(q, 2);
    CHECK(wrong == 0);
}

TEST_CASE("Ties go to the lower row, in any units, by every method") {
    const double unit = GENERATE(1.0, 0.1);
    const Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(64, 0, 63);
    for (const SearchMethod method : all_methods) {
        const NeighborIndex index(x * unit, {.method = method});
        CHECK(index.search((x.array() + 0.5) * unit, 1).rows.cast<double>() == x);
    }
}

TEST_CASE("Radius search finds all within reach, the boundary included") {
    const auto points = shaped_points<double>(Shape::grid, 3000, 3, 1);
    const auto queries = shaped_points<double>(Shape::grid, 5, 3, 2);
    const double radius = GENERATE(0.0, 1.0, 2.0, 100.0);
    const Distance kind = GENERATE(Distance::euclidean, Distance::manhattan);
    for (const SearchMethod method : all_methods) {
        const detail::List<std::vector<Neighbor>> found =
            NeighborIndex(points, {kind, method}).within(queries, radius);
        for (Index q = 0; q < queries.rows(); ++q) {
            std::vector<Neighbor> expected = plain_search<double>(points, queries.row(q), kind);
            std::erase_if(expected, [&](const Neighbor& point) { return point.distance > radius; });
            CHECK(std::ranges::equal(found[q], expected, {}, &Neighbor::row, &Neighbor::row));
        }
    }
}

TEST_CASE("Adding rows equals indexing them at once, and leaves copies alone") {
    const auto points = shaped_points<double>(GENERATE(Shape::normal, Shape::grid), 1000, 3, 1);
    const RowMatrix<double> queries = normal_matrix(20, 3, 2);
    NeighborIndex index(points.topRows(700));
    const NeighborIndex copy = index;
    for (const Index count : {100, 1, 1, 15, 1, 2, 180}) {
        index.add(points.middleRows(index.rows(), count));
        const NeighborIndex whole(points.topRows(index.rows()));
        CHECK(index.search(queries, 7).rows == whole.search(queries, 7).rows);
        CHECK(index.within(queries, 1) == whole.within(queries, 1));
    }
    const NeighborIndex moved = std::move(index);
    CHECK(moved.points() == points);
    CHECK(copy.points() == points.topRows(700));
}

TEST_CASE("A column vector is added as one point") {
    NeighborIndex index(Eigen::MatrixXd{{0, 0, 0}, {9, 9, 9}});
    index.add(Eigen::Vector3d(1, 2, 3));
    index.add(values({4, 5, 6}));
    CHECK(index.points() == Eigen::MatrixXd{{0, 0, 0}, {9, 9, 9}, {1, 2, 3}, {4, 5, 6}});
    CHECK_REFUSED(index.add(values({1, 2})), "1 columns", "has 3");
    NeighborIndex line(values({0, 9}));
    line.add(values({4, 5, 6}));
    CHECK(line.rows() == 5);
}

TEST_CASE("A sliding map answers as a plain loop over the points that remain") {
    const Shape shape = GENERATE(Shape::normal, Shape::grid, Shape::copies, Shape::outliers);
    const SearchMethod method = GENERATE(from_range(all_methods));
    const Index cols = GENERATE(0, 4);
    CAPTURE(shape, method, cols);
    const auto points = shaped_points<double>(shape, 1600, cols, 1);
    const auto queries = shaped_points<double>(shape, 200, cols, 2);
    NeighborIndex index(points.topRows(1000), {.method = method});
    std::vector<Index> present = detail::first_indices(1000);
    Random generator(3);
    for (Index round = 0; round < 6; ++round) {
        // The oldest rows, some at random and, once, a whole half of space.
        std::vector<Index> leaving;
        std::erase_if(present, [&](Index row) {
            const bool leaves = row < 60 * round || generator.chance(0.1) ||
                                (round == 1 && cols > 0 && points(row, 0) > 0.5);
            if (leaves) leaving.push_back(row);
            return leaves;
        });
        generator.shuffle(leaving);
        index.remove(leaving);
        for (Index i = 0; i < 20 * round; ++i) present.push_back(index.next_row() + i);
        index.add(points.middleRows(index.next_row(), 20 * round));

        RowMatrix<double> remaining(std::ssize(present), cols);
        for (Index i = 0; const Index row : present) remaining.row(i++) = points.row(row);
        REQUIRE(index.row_numbers() == present);
        CHECK(index.points() == remaining);
        const RowMatrix<Index> batch = index.search(queries, 9).rows;
        const auto near = index.within(queries.topRows(4), 1);
        Index wrong = 0;
        for (Index q = 0; q < 4; ++q) {
            auto expected = plain_search<double>(remaining, queries.row(q), Distance::euclidean);
            for (Neighbor& point : expected) point.row = present.data()[point.row];
            for (Index i = 0; i < 9; ++i) wrong += batch(q, i) != expected[i].row;
            wrong += index.search_one(queries.row(q), 1)[0].row != expected[0].row;
            std::erase_if(expected, [](const Neighbor& point) { return point.distance > 1; });
            wrong +=
                !std::ranges::equal(near.data()[q], expected, {}, &Neighbor::row, &Neighbor::row);
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("Removing leaves copies alone, refuses absent rows, and may empty the index") {
    NeighborIndex index(values({0, 1, 2, 3}));
    const NeighborIndex copy = index;
    index.remove(1);
    CHECK(index.search_one(values({1.1}), 1)[0].row == 2);
    CHECK(copy.search_one(values({1.1}), 1)[0].row == 1);
    CHECK_REFUSED(index.remove({0, 1}), "row 1", "not in the index");
    CHECK_REFUSED(index.remove(-1), "row -1");
    CHECK(index.contains(0));
    index.remove({3, 0, 3, 2});
    CHECK(index.rows() == 0);
    CHECK_REFUSED(index.search_one(values({1}), 1), "k is 1");
    index.add(values({7}));
    CHECK(index.search_one(values({0}), 1) == std::vector<Neighbor>{{4, 7}});
}

TEST_CASE("A search into the caller's array allocates nothing") {
    const auto points = shaped_points<double>(GENERATE(Shape::normal, Shape::grid), 3000, 5, 1);
    const Eigen::MatrixXd queries = shaped_points<double>(Shape::grid, 20, 5, 2);
    NeighborIndex index(points.topRows(2800), {.method = GENERATE(from_range(all_methods))});
    index.add(points.bottomRows(200));
    index.remove(7);
    std::array<Neighbor, 1> nearest;
    std::array<Neighbor, 64> many;
    check_no_allocations([&] {
        for (Index q = 0; q < queries.rows(); ++q) {
            index.search_one(queries.row(q), nearest);
            index.search_one(queries.row(q), many);
        }
    });
    CHECK(nearest[0] == many[0]);
    CHECK(many[63].row == index.search(queries, 64).rows(19, 63));
}

TEST_CASE("An index refuses bad points, queries and k, and stays whole") {
    Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(21, 0, 20);
    NeighborIndex index(x.head(4));
    x[0] = detail::not_a_number;
    CHECK_REFUSED(NeighborIndex(x), "point", "row 0", "nan");
    CHECK_REFUSED(index.add(x), "point", "row 0");
    CHECK_REFUSED(index.search(x.reverse(), 1), "query", "row 20");
    CHECK_REFUSED(index.search(values({1}), 5), "k is 5", "4");
    CHECK_REFUSED(index.search_one(values({1, 2}), 1), "2 columns", "has 1");
    CHECK_REFUSED(index.within(values({1}), -1), "radius", "-1");
    CHECK(index.rows() == 4);
}

TEST_CASE("A tree on more points than the cache holds finds what the scan does") {
    const RowMatrix<double> points = normal_matrix(110'000, 10, 3),
                            queries = normal_matrix(20, 10, 4);
    const NeighborIndex tree(points, {.method = SearchMethod::kd_tree}),
        scan(points, {.method = SearchMethod::scan});
    CHECK(tree.search(queries, 5).rows == scan.search(queries, 5).rows);
    CHECK(tree.points() == points);
}
