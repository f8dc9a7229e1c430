#include "tables.hpp"

#include <ockham/trees/tuned_ensembles.hpp>
#include <ockham/validate/resamplers.hpp>

#include <set>

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("random splits send rows where their bins went") {
    const Dataset<> plain = awkward_table(300, 1);
    for (const Dataset<>& data :
         {plain, plain.with_weights(random_weights(300, 1)), labelled_table(300, 100, 1, 1)}) {
        for (const Splits splits : {Splits::random, Splits::symmetric}) {
            const auto model =
                Boosting{.rounds = 30, .max_leaves = 12, .bins = 40, .splits = splits}.fit(data);
            CHECK_THAT(model.errors().back(),
                       near(mse(data.target(), model.predict(data), data.weights()), 1e-10));
            CHECK(model.errors().back() < model.errors().front() / 2);
            for (const DecisionTree& tree : model.trees()) REQUIRE(tree.leaf_count() <= 12);
        }
    }
}

TEST_CASE("a symmetric tree has one split for each depth") {
    const auto model = Boosting{.rounds = 20, .max_leaves = 16, .splits = Splits::symmetric}.fit(
        linear_table(500, 6, 1));
    for (const DecisionTree& tree : model.trees()) {
        std::set<std::pair<Index, double>> splits;
        for (const TreeNode& node : tree.nodes) {
            if (node.is_split) splits.emplace(Index{node.column}, node.value);
        }
        CHECK(splits.size() <= 4);
    }
    CHECK(std::ranges::max(model.trees(), {}, &DecisionTree::leaf_count).leaf_count() > 8);
}

TEST_CASE("members are scored on rows that they have not seen, and refitted on all") {
    const Dataset<> data = linear_table(200, 3, 1, 1);
    Boosting boosting{.splits = Splits::alternating, .members = 4, .validation_share = 0.25};
    const auto model = boosting.fit(data);
    const Folds folds = KFold{.folds = 4}.partition(data);
    double squares = 0;
    for (Index fold = 0; fold < 4; ++fold) {
        const double mean = data.select_rows(folds.train(fold)).target().mean();
        for (const Index row : folds.test(fold)) squares += std::pow(data.target()[row] - mean, 2);
    }
    CHECK_THAT(model.errors().front(), near(squares / 200));
    const Index best = std::ranges::min_element(model.errors()) - model.errors().begin();
    CHECK(model.rounds() == 4 * (best * 3 / 2));
    CHECK(std::ranges::min(model.errors()) > 0.9);  // the noise has a variance of 1

    // Residuals add up to 0 over exactly the rows whose means the leaves are.
    CHECK(std::abs((data.target() - model.predict(data)).mean()) < 1e-12);
    boosting.refit = false;
    CHECK(boosting.fit(data).errors() == model.errors());
    CHECK(std::abs((data.target() - boosting.fit(data).predict(data)).mean()) > 1e-6);
    CHECK_REFUSED(Boosting{.members = 0}.fit(data), "Boosting.members", "0");
}

TEST_CASE("in time order, members split on the latest rows too") {
    const Eigen::VectorXd time = Eigen::VectorXd::LinSpaced(200, 0, 199);
    const auto model = TunedBoosting{.max_rounds = 100}.fit(Dataset(time, time).with_time_order());
    CHECK_THAT(model.predict_one({195}), near(195, 0.02));
}

TEST_CASE("labels with many levels are learned, and those with no effect do no harm") {
    // The least possible RMSE is 0.5. With 10 rows a level, the best estimates of effects give
    // 0.53.
    const TunedBoosting boosting{.max_rounds = 100};
    for (const double effect : {0.0, 1.0}) {
        const Dataset<> fresh = labelled_table(1000, 200, effect, 2);
        const auto model = boosting.fit(labelled_table(2000, 200, effect, 1));
        CHECK(rmse(fresh.target(), model.predict(fresh)) < (effect == 0 ? 0.54 : 0.62));
        CHECK(model.model().importance()[2] == 0);
    }
}

TEST_CASE("members of a long table are the same on any threads") {
    const Dataset<> data = awkward_table(50'000, 1).select_columns({0, 5});
    const Boosting boosting{
        .splits = Splits::alternating, .members = 2, .limits = {.iterations = 2}};
    std::vector<DecisionTree> alone;
    with_threads(1, [&] { alone = boosting.fit(data).trees(); });
    with_threads(3, [&] { CHECK(boosting.fit(data).trees() == alone); });
}

TEST_CASE("tuned boosting follows its metric and its constraints") {
    const Dataset<> data = with_positive_target(awkward_table(150, 1));
    const auto tuned =
        TunedBoosting{.leaves = {2, 8}, .max_rounds = 20, .metric = mape, .increasing = {"a"}}.fit(
            data);
    CHECK(tuned.learner().loss == BoostingLoss::relative);
    CHECK(tuned.learner().increasing == std::vector<std::string>{"a"});
    CHECK(tuned.scores().size() == 2);
    CHECK(tuned.learner().fit(data).rounds() == tuned.model().rounds());
}

TEST_CASE("random thresholds interpolate between two rows") {
    // A threshold that is uniform on [0, 1) lies below x with probability x.
    Eigen::VectorXd x = Eigen::VectorXd::Zero(40);
    x.tail(20).setOnes();
    const auto model = Forest{.trees = 2000, .random_thresholds = true}.fit(Dataset(x, x));
    const Eigen::VectorXd between = values({0, 0.1, 0.5, 0.8, 1});
    CHECK(gap(model.predict(between), between) < 0.03);
}

TEST_CASE("an extremely randomised tree fits its rows, within its limits") {
    for (const Dataset<>& data : {awkward_table(300, 1), labelled_table(300, 100, 1, 1)}) {
        for (const std::uint64_t seed : {1U, 2U, 3U}) {
            const auto model =
                Forest{.trees = 1, .random_thresholds = true, .seed = seed}.fit(data);
            const Eigen::VectorXd predicted = model.predict(data);
            Index drawn = 0;
            for (Index i = 0; i < 300; ++i) {
                if (!std::isnan(model.out_of_bag_predictions()[i])) continue;
                ++drawn;
                REQUIRE_THAT(predicted[i], near(data.target()[i]));
            }
            CHECK_THAT(static_cast<double>(drawn) / 300, near(1 - std::exp(-2), 0.07));
        }
        const auto one = [&](Forest forest) {
            forest.trees = 1;
            forest.random_thresholds = true;
            return forest.fit(data).trees()[0];
        };
        CHECK(one({.max_depth = 3}).depth() == 3);
        CHECK(one({.max_leaves = 9}).leaf_count() == 9);
        CHECK(one({.min_gain = 1}).leaf_count() == 1);
        const DecisionTree tree = one({.min_leaf = 7});
        for (const std::vector<Index>& rows : rows_by_node(tree, data)) REQUIRE(rows.size() >= 7);
    }
}

TEST_CASE("a tuned forest is the forest of its settings, and scores as a full one would") {
    const Dataset<> data = linear_table(1000, 4, 1, 1);
    const auto tuned = TunedForest{.trees = 60, .trial_trees = 10}.fit(data);
    const auto full = tuned.learner().fit(data);
    CHECK(tuned.model().trees() == full.trees());
    const Dataset<> fresh = linear_table(3000, 4, 2, 1);
    CHECK_THAT(tuned.scores().data()[tuned.chosen()].value,
               near(mse(fresh.target(), full.predict(fresh)), 0.12));
}

TEST_CASE("tuned ensembles fit degenerate tables") {
    constexpr double nan = detail::not_a_number;
    const Dataset<> plain = awkward_table(60, 1);
    RowMatrix<double> x = plain.features();
    x.col(0) = x.col(0).array().sign() * 1.7e308;
    x.col(1) = x.col(1) * 5e-324;
    x.col(2).setConstant(nan);
    x.col(3).setConstant(nan);
    x.col(4) = x.col(4) * 0;
    Eigen::VectorXd weights = Eigen::VectorXd::Constant(60, 1e-30);
    weights[7] = 1e30;
    std::vector<Index> two_groups(60, 0);
    two_groups[5] = 1;
    for (const Dataset<>& data :
         {plain.with_features(x, plain.schema()), plain.select_columns(std::vector<Index>{}),
          plain.with_weights(weights), plain.with_groups(two_groups), plain.select_rows({0, 1})}) {
        const auto check = [&](const auto& learner) {
            const Eigen::VectorXd predicted = learner.fit(data).predict(data);
            CHECK(predicted.allFinite());
            CHECK(predicted.cwiseAbs().maxCoeff() < 2 * data.target().cwiseAbs().maxCoeff());
        };
        check(TunedBoosting{.max_rounds = 30});
        check(TunedBoosting{.max_rounds = 30, .metric = mape});
        check(TunedForest{.trees = 10});
    }
}
