#include "tables.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

double mean_of_rows(const Dataset<>& data, const std::vector<Index>& rows) {
    double sum = 0, weight = 0;
    for (const Index i : rows) sum += data.weight(i) * data.target()[i], weight += data.weight(i);
    return sum / weight;
}

double sse_of_rows(const Dataset<>& data, const std::vector<Index>& rows) {
    const double centre = mean_of_rows(data, rows);
    double total = 0;
    for (const Index i : rows) total += data.weight(i) * std::pow(data.target()[i] - centre, 2);
    return total;
}

/// The least SSE after any split, and the lowest column that has it, by trying every threshold
/// and every set of levels with missing cells on each side.
std::pair<double, Index> brute_force(const Dataset<>& data, const std::vector<Index>& rows,
                                     Index min_leaf) {
    std::pair<double, Index> best = {detail::infinity, -1};
    const double tie = 1e-9 * sse_of_rows(data, rows);
    for (Index j = 0; j < data.cols(); ++j) {
        const auto attempt = [&](const auto& goes_left) {
            for (const bool missing_left : {false, true}) {
                std::vector<Index> left, right;
                for (const Index i : rows) {
                    const double x = data.features()(i, j);
                    ((std::isnan(x) ? missing_left : goes_left(x)) ? left : right).push_back(i);
                }
                if (std::min(std::ssize(left), std::ssize(right)) < min_leaf) continue;
                const double after = sse_of_rows(data, left) + sse_of_rows(data, right);
                if (after < best.first - tie) best = {after, j};
            }
        };
        if (data.schema().column(j).categorical()) {
            for (int set = 0; set < 32; ++set)
                attempt([&](double x) { return (set >> static_cast<int>(x) & 1) != 0; });
        } else {
            for (const Index i : rows)
                attempt([&](double x) { return x <= data.features()(i, j); });
        }
    }
    return best;
}

void check_against_brute_force(const Dataset<>& data, const DecisionTree& tree, Index min_leaf) {
    const auto rows = rows_by_node(tree, data);
    for (Index i = 0; i < rows.size(); ++i) {
        const TreeNode& node = tree.nodes[i];
        const auto [least, column] = brute_force(data, rows[i], min_leaf);
        REQUIRE(std::ssize(rows[i]) >= min_leaf);
        REQUIRE((node.is_split ? Index{node.column} : -1) == column);
        if (!node.is_split) continue;
        REQUIRE_THAT(sse_of_rows(data, rows[node.left]) + sse_of_rows(data, rows[node.left + 1]),
                     near(least, 1e-9));
    }
}

std::vector<double> thresholds_in_preorder(const DecisionTree& tree, Index at = 0) {
    const TreeNode& node = tree.nodes[at];
    if (!node.is_split) return {};
    std::vector<double> all = {100.0 * node.column + node.value};
    for (const Index child : {node.left, node.left + 1}) {
        for (const double threshold : thresholds_in_preorder(tree, child)) all.push_back(threshold);
    }
    return all;
}

}  // namespace

TEST_CASE("every split is the best that brute force finds") {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        Dataset<> data = awkward_table(5 + 2 * static_cast<Index>(seed), seed);
        if (seed % 2 == 1) data = data.with_weights(random_weights(data.rows(), seed));
        const auto model = full_tree.fit(data);
        check_against_brute_force(data, model.tree(), 1);
        CHECK(gap(model.predict(data), data.target()) == 0);

        // Ordering levels by mean is sure to find the best set only when leaves may be any size.
        const Dataset<> numeric = data.select_columns({0, 1, 3, 4});
        const auto coarse = Tree{.min_leaf = 3, .pruning = Pruning::none}.fit(numeric);
        check_against_brute_force(numeric, coarse.tree(), 3);
        CHECK_THAT(coarse.sse(), near(error_on(numeric, coarse.predict(numeric))));
        const auto rows = rows_by_node(coarse.tree(), numeric);
        for (const Index row : {0, 4}) {
            const Index leaf = coarse.tree().leaf_of(numeric.features().row(row));
            CHECK_THAT(coarse.tree().nodes[leaf].value, near(mean_of_rows(numeric, rows[leaf])));
        }

        // With a bin for each value, one round of boosting is the same search.
        const auto boosted =
            Boosting{.rounds = 1, .learning_rate = 1, .max_leaves = 100, .min_leaf = 1}.fit(data);
        check_against_brute_force(data, boosted.trees()[0], 1);
    }
}

TEST_CASE("splits are those of scikit-learn and rpart") {
    // 100 × column + threshold. scikit-learn 1.9.1: DecisionTreeRegressor(min_samples_leaf=5).
    // rpart 4.1.27: rpart.control(minsplit=10, minbucket=5, cp=0) gives the same.
    const Tree tree{.min_leaf = 5, .pruning = Pruning::none};
    const Dataset<> data = modular_table();
    CHECK(thresholds_in_preorder(tree.fit(data).tree()) ==
          std::vector{130.5, 16.0, 111.5, 232.5, 21.5, 10.5, 46.5, 35.5});

    // scikit-learn with sample_weight = 1 + i mod 3.
    const Eigen::VectorXd weights = values({1, 2, 3}).replicate(20, 1);
    CHECK(thresholds_in_preorder(tree.fit(data.with_weights(weights)).tree()) ==
          std::vector{130.5, 16.0, 111.5, 232.5, 34.0, 17.5, 147.5});

    // DecisionTreeRegressor(max_leaf_nodes=6): its training SSE and feature_importances_.
    const auto six = Tree{.min_leaf = 1, .max_leaves = 6, .pruning = Pruning::none}.fit(data);
    CHECK(six.leaf_count() == 6);
    CHECK_THAT(six.sse(), near(735.1465719590294));
    CHECK(gap(six.importance(), values({0.464603656828, 0.535396343172, 0})) < 1e-11);
}

TEST_CASE("close and offset values are told apart") {
    const double one = 1, tiny = std::numeric_limits<double>::denorm_min();
    for (const auto& [low, high] : {std::pair{1e-8, 2e-8},
                                    {1.7e9, 1.7e9 + 30},
                                    {one, std::nextafter(one, 2)},
                                    {std::nextafter(one, 0), one},
                                    {-1.7e308, 1.7e308},
                                    {0.0, tiny}}) {
        const Dataset<> data = table({low, high}, {0, 1});
        const auto model = full_tree.fit(data);
        CHECK(model.leaf_count() == 2);
        CHECK(model.predict(data) == data.target());
    }
    CHECK(full_tree.fit(table({-0.0, 0.0}, {0, 1})).leaf_count() == 1);

    // An outlier leaves the other values' leading bits all alike.
    Eigen::VectorXd x = 1.7e9 + normal_matrix(300, 1, 1).array() * 10;
    x[7] = -1e300;
    const Dataset<> crowded(x, normal_matrix(300, 1, 2));
    CHECK(full_tree.fit(crowded).predict(crowded) == crowded.target());
}

TEST_CASE("a constant target is not split") {
    const Dataset<> data(values({1, 2, 3, 4, 5, 6, 7}), Eigen::VectorXd::Constant(7, 100.1));
    CHECK(full_tree.fit(data).leaf_count() == 1);
    CHECK(full_tree.fit(data).predict_one({3}) == 100.1);
    CHECK(Boosting{}.fit(data).rounds() == 0);
}

TEST_CASE("tied splits go to the lowest column") {
    const Dataset<> data(Eigen::Matrix2d{{0, 0}, {1, 1}}, values({0, 10}));
    CHECK(full_tree.fit(data).predict_one({0, 1}) == 0);
}

TEST_CASE("a query midway between two values goes left in any units") {
    Random generator(1);
    for (int trial = 0; trial < 300; ++trial) {
        const double scale = std::exp(5 * generator.normal()),
                     shift = scale * 1e3 * generator.normal();
        const auto at = [&](double x) { return x * scale + shift; };
        REQUIRE(full_tree.fit(table({at(2), at(4)}, {0, 1})).predict_one({at(3)}) == 0);
        REQUIRE(full_tree.fit(table({at(2), at(4)}, {0, 1})).predict_one({at(3.000001)}) == 1);
    }
}

TEST_CASE("targets and weights of any size give the same tree") {
    const Dataset<> data = awkward_table(80, 1).with_weights(random_weights(80, 1));
    const Eigen::VectorXd expected = Tree{}.fit(data).predict(data);
    for (const double size : {1e-250, 1e250}) {
        CHECK(gap(Tree{}.fit(data.with_target(data.target() * size)).predict(data) / size,
                  expected) < 1e-12);
        CHECK(gap(Tree{}.fit(data.with_weights(data.weights() * size)).predict(data), expected) <
              1e-12);
    }
}

TEST_CASE("a split that gains nothing can lead to one that does") {
    const Dataset<> xor_table(Eigen::MatrixXd{{0, 0}, {0, 1}, {1, 0}, {1, 1}},
                              values({0, 1, 1, 0}));
    CHECK(full_tree.fit(xor_table).predict(xor_table) == xor_table.target());
}

TEST_CASE("limits on depth and gain hold") {
    const Dataset<> data = table({0, 1, 2, 3}, {0, 1, 10, 11});  // gains 100, 0.5 and 0.5
    CHECK(Tree{.min_leaf = 1, .max_depth = 0, .pruning = Pruning::none}.fit(data).leaf_count() ==
          1);
    CHECK(Tree{.min_leaf = 1, .max_depth = 1, .pruning = Pruning::none}.fit(data).leaf_count() ==
          2);
    CHECK(Tree{.min_leaf = 1, .min_gain = 0.5 / 101, .pruning = Pruning::none}
              .fit(data)
              .leaf_count() == 4);
    CHECK(Tree{.min_leaf = 1, .min_gain = 0.6 / 101, .pruning = Pruning::none}
              .fit(data)
              .leaf_count() == 2);
    CHECK(Tree{.min_leaf = 1, .max_leaves = 3, .pruning = Pruning::none}.fit(data).predict(data) ==
          values({0, 1, 10.5, 10.5}));
}

TEST_CASE("what a node has not seen goes the heavier way") {
    const double gap_cell = detail::not_a_number;
    CHECK(full_tree.fit(table({1, 2, 3}, {0, 5, 5})).predict_one({gap_cell}) == 5);
    CHECK(full_tree.fit(table({1, 2, 3}, {0, 0, 5})).predict_one({gap_cell}) == 0);
    const Dataset<> levels(values({0, 0, 2}), values({1, 1, 7}), {{"kind", {"a", "b", "c"}}});
    for (const double code : {1.0, 3.0, gap_cell})
        CHECK(full_tree.fit(levels).predict_one({code}) == 1);
}

TEST_CASE("a column with a level for every row costs no more than the rows") {
    Column names{"id"};
    for (int i = 0; i < 3000; ++i) names.levels.push_back(std::to_string(i));
    const Dataset<> data(Eigen::VectorXd::LinSpaced(3000, 0, 2999).array().round(),
                         normal_matrix(3000, 1, 1), {names});
    const auto model = full_tree.fit(data);
    CHECK(model.predict(data) == data.target());
    Index listed = 0;
    for (const LevelSet& set : model.tree().level_sets) listed += std::ssize(set.codes());
    CHECK(listed <= 3000 * 12 / 2);  // the lighter side is listed: n log₂(n) / 2
    const auto boosted = Boosting{.rounds = 10}.fit(data);
    CHECK(gap(boosted.predict(data), one_by_one(boosted, data)) == 0);
}

TEST_CASE("a chain of splits needs no deep stack") {
    // With alternating targets, the best split always peels off one end.
    constexpr Index count = 4000;
    const Dataset<> data(Eigen::VectorXd::LinSpaced(count, 1, count),
                         values({0, 1}).replicate(count / 2, 1));
    const auto model = full_tree.fit(data);
    CHECK(model.depth() == count - 1);
    CHECK(model.predict(data) == data.target());
    CHECK(model.rules().size() < 300 * count);
    CHECK(model.pruning_path().back().leaves == 1);
}

TEST_CASE("large trees are the same on any threads, and predict in batches as row by row") {
    const Dataset<> all = awkward_table(12000, 3), fresh = awkward_table(1001, 4);
    for (const Dataset<>& data : {all, all.select_columns({0, 1})}) {
        const auto model = full_tree.fit(data);
        CHECK(model.predict(data) == data.target());
        CHECK(model.predict(fresh) == one_by_one(model, fresh.select_columns(data.names())));
        for (const int threads : {1, 3})
            with_threads(threads, [&] { CHECK(full_tree.fit(data).tree() == model.tree()); });
    }
}

TEST_CASE("tiny tables, and tables without columns, are fitted with the defaults") {
    for (Index rows = 1; rows <= 24; ++rows) {
        const Dataset<> plain = mixed_table(rows, 5);
        std::vector<Index> groups = detail::first_indices(rows);
        for (Index& group : groups) group /= 8;
        for (const Dataset<>& data : {plain, plain.with_time_order(), plain.with_groups(groups),
                                      plain.select_columns(std::vector<Index>{})}) {
            REQUIRE(Tree{}.fit(data).predict(data).allFinite());
            REQUIRE(Forest{}.fit(data).predict(data).allFinite());
            REQUIRE(Boosting{}.fit(data).predict(data).allFinite());
        }
    }
}

TEST_CASE("a tree's bad options are refused") {
    const Dataset<> data = four_points();
    CHECK_REFUSED(Tree{.min_leaf = 0}.fit(data), "Tree.min_leaf", "0");
    CHECK_REFUSED(Tree{.max_depth = -1}.fit(data), "Tree.max_depth", "-1");
    CHECK_REFUSED(Tree{.max_leaves = 0}.fit(data), "Tree.max_leaves");
    CHECK_REFUSED(Tree{.min_gain = detail::not_a_number}.fit(data), "Tree.min_gain");
    CHECK_REFUSED(Tree{.penalty = -1}.fit(data), "Tree.penalty");
    CHECK_REFUSED((Tree{.pruning = Pruning::none, .penalty = 1}.fit(data)), "cost_complexity");
    CHECK_REFUSED(Tree{.folds = 1}.fit(data), "Tree.folds");
    CHECK_REFUSED(Tree{.validation_share = 1}.fit(data), "Tree.validation_share");
}
