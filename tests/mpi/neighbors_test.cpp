#include "mpi/world.hpp"

#include <ockham/mpi/neighbors.hpp>

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("a spread index answers as one index does, ties and all") {
    const World& w = world();
    // Points on a lattice, so that most distances tie with one on another rank.
    const RowMatrix<double> points = (2 * normal_matrix(200, 3, 1)).array().round();
    const Dataset<> mine = w.share({points, Eigen::VectorXd::Zero(200)}, GENERATE(false, true));
    const IndexOptions options{.distance = GENERATE(Distance::euclidean, Distance::manhattan)};
    const mpi::NeighborIndex spread(w.all, mine.features(), options);
    const NeighborIndex whole(points, options);
    CHECK(spread.rows() == 200);

    // The same queries everywhere; each rank's own, of which rank 0 has none; more than a rank has.
    for (const auto& [count, seed, k] :
         {std::tuple{30, 2, 7}, {9 * w.rank, w.rank, 7}, {5, 3, 200}}) {
        const RowMatrix<double> queries =
            normal_matrix(count, 3, static_cast<std::uint64_t>(seed)).array().round();
        const Neighbors<double> found = spread.search(queries, k),
                                expected = whole.search(queries, k);
        CHECK((found.rows == expected.rows));
        CHECK((found.distances == expected.distances));
    }
}

TEST_CASE("k-NN on spread rows predicts as on the whole table") {
    const World& w = world();
    Eigen::VectorXd weights = random_weights(300, 2);
    weights[17] = 0;
    const Dataset<> data = mixed_table(300, 1).with_weights(weights), test = mixed_table(50, 3);
    const Knn knn{.k = 6, .weighting = GENERATE(Weighting::uniform, Weighting::inverse_distance)};
    const auto spread = mpi::fit(w.all, knn, w.share(data, GENERATE(false, true)));
    const auto whole = knn.fit(data);

    CHECK(gap(spread.predict(test), whole.predict(test)) < 1e-12);
    CHECK(gap(spread.predict(test.features()), whole.predict(test)) < 1e-12);
    const Dataset<> own = w.share(test, true);
    const Eigen::VectorXd predicted = spread.predict(own);
    CHECK(predicted.size() == own.rows());
    if (own.rows() > 0) CHECK(gap(predicted, whole.predict(own)) < 1e-12);
}

TEST_CASE("ranks may number their levels differently") {
    const World& w = world();
    const Dataset<> data = mixed_table(200, 4);
    Dataset<> mine = w.share(data);
    if (w.last()) {
        RowMatrix<double> x = mine.features();
        x.col(2) = 2 - x.col(2).array();
        std::vector<Column> columns = mine.schema().columns();
        std::ranges::reverse(columns[2].levels);
        mine = mine.with_features(std::move(x), Schema(columns));
    }
    CHECK(gap(mpi::fit(w.all, Knn{}, mine).predict(data), Knn{}.fit(data).predict(data)) < 1e-12);
}

TEST_CASE("bad points or queries on one rank stop a search on all") {
    const World& w = world();
    const Dataset<> mine = w.share(mixed_table(100, 1)), spoiled = spoiled_on_last(mine);
    CHECK_REFUSED(mpi::fit(w.all, Knn{}, spoiled), w.blames_last(), "size", "missing");
    CHECK_REFUSED(mpi::fit(w.all, Knn{.k = 101}, mine), "Knn.k is 101", "100");
    CHECK_REFUSED(mpi::fit(w.all, Knn{}, World::nothing()), "no rows");
    CHECK_REFUSED(mpi::fit(w.all, Knn{}, mine).predict(spoiled), w.blames_last(), "missing");
    CHECK_REFUSED(mpi::NeighborIndex(w.all, spoiled.features()), w.blames_last(), "row 2");

    const mpi::NeighborIndex index(w.all, mine.features());
    CHECK_REFUSED(index.search(spoiled.features(), 1), w.blames_last(), "row 2");
    CHECK_REFUSED(index.search(mine.features(), 101), "k is 101");
    if (w.size == 1) return;
    CHECK_REFUSED(index.search(mine.features(), w.last() ? 1 : 2), "same k");
    CHECK_REFUSED(mpi::NeighborIndex(w.all, normal_matrix(5, w.last() ? 2 : 3, 1)), "2 columns");
}
