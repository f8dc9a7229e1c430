#include "tables.hpp"

#include <ockham/trees/detail/thresholds.hpp>
#include <ockham/validate/split.hpp>

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("a forest's tree is the exact tree of its bootstrap sample") {
    const Dataset<> data = awkward_table(200, 1).select_columns({1, 2, 4, 5});
    const auto model = Forest{.trees = 1, .feature_share = 1, .max_depth = 3, .seed = 9}.fit(data);
    Random generator(9);
    std::vector<Index> sample(200);
    for (Index& row : sample) row = generator.below(200);
    const Dataset<> drawn = data.select_rows(sample);
    const auto tree = Tree{.min_leaf = 1, .max_depth = 3, .pruning = Pruning::none}.fit(drawn);
    CHECK(gap(model.predict(drawn), tree.predict(drawn)) < 1e-12);
    CHECK(gap(model.importance(), tree.importance()) < 1e-12);

    const Eigen::VectorXd predicted = model.predict(data);
    double squares = 0, unseen = 0;
    for (Index i = 0; i < 200; ++i) {
        if (std::ranges::count(sample, i) > 0) {
            REQUIRE(std::isnan(model.out_of_bag_predictions()[i]));
        } else {
            REQUIRE_THAT(model.out_of_bag_predictions()[i], near(predicted[i]));
            squares += std::pow(predicted[i] - data.target()[i], 2);
            ++unseen;
        }
    }
    CHECK_THAT(model.out_of_bag_error(), near(squares / unseen));
}

TEST_CASE("the out-of-bag error estimates the test error") {
    const Dataset<> train = linear_table(1500, 5, 1), test = linear_table(3000, 5, 2);
    const auto model = Forest{}.fit(train);
    CHECK_THAT(model.out_of_bag_error() / mse(test.target(), model.predict(test)), near(1, 0.12));
    CHECK(model.importance()[0] > 2 * model.importance()[1]);
    CHECK(Forest{.trees = 2, .seed = 1}.fit(train).trees() !=
          Forest{.trees = 2, .seed = 2}.fit(train).trees());
}

TEST_CASE("a forest draws columns, and draws more when those cannot split") {
    RowMatrix<double> x = normal_matrix(100, 4, 1);
    x.rightCols(2).setOnes();
    const auto model = Forest{.feature_share = 0.25}.fit(Dataset(x, x.col(0)));
    const auto roots_on = [&](Index column) {
        return std::ranges::count_if(model.trees(), [&](const DecisionTree& tree) {
            return tree.nodes[0].is_split && tree.nodes[0].column == column;
        });
    };
    CHECK(roots_on(0) + roots_on(1) == 100);
    CHECK(std::min(roots_on(0), roots_on(1)) > 30);
}

TEST_CASE("boosting is repeated fitting of trees to residuals") {
    const Dataset<> plain = awkward_table(200, 3);
    for (const Dataset<>& all : {plain, plain.with_weights(random_weights(200, 1))}) {
        const Dataset<> data = all.select_columns({0, 1, 3, 4});
        const auto model =
            Boosting{.rounds = 12, .learning_rate = 0.3, .max_leaves = 7, .min_leaf = 5}.fit(data);
        const Tree tree{.min_leaf = 5, .max_leaves = 7, .pruning = Pruning::none};
        Eigen::VectorXd expected = Eigen::VectorXd::Constant(200, data.target_summary().mean);
        for (int round = 0; round < 12; ++round) {
            expected += 0.3 * tree.fit(data.with_target(data.target() - expected)).predict(data);
        }
        CHECK(gap(model.predict(data), expected) < 1e-10);
        CHECK_THAT(model.errors().back(),
                   near(mse(data.target(), expected, data.weights()), 1e-10));
    }
}

TEST_CASE("histograms carried from round to round give what fresh ones do") {
    const Dataset<> data = awkward_table(3000, 1);
    const Boosting boosting{.rounds = 60, .learning_rate = 0.3, .max_leaves = 8};
    for (const Dataset<>& table : {data, data.with_target(data.features().col(0))}) {
        // Weighted rows are tallied anew in each round.
        const auto fresh = boosting.fit(table.with_weights(Eigen::VectorXd::Ones(3000)));
        CHECK(gap(boosting.fit(table).predict(table), fresh.predict(table)) < 1e-8);
    }
}

TEST_CASE("bin edges rank as a plain search does") {
    Random generator(1);
    for (const double spread : {1e-12, 1.0, 30.0, 200.0}) {
        for (const Index count : {0, 1, 2, 17, 255}) {
            detail::List<double> rungs(count), cells = std::vector{-1e308, 0.0, 1e308};
            for (double& rung : rungs) rung = std::exp(spread * generator.uniform(-3, 3));
            if (count == 17) rungs[0] = detail::infinity, rungs[1] = -detail::infinity;
            std::ranges::sort(rungs);
            for (const double rung : rungs)
                cells.insert(cells.end(),
                             {std::nextafter(rung, 0), rung, std::nextafter(rung, 1e308)});
            detail::List<std::uint8_t> ranks(cells.size());
            detail::BinEdges(rungs).rank(cells.data(), 1, cells.size(), 0, ranks.data());
            for (Index i = 0; i < cells.size(); ++i)
                REQUIRE(ranks[i] == std::ranges::lower_bound(rungs, cells[i]) - rungs.begin());
        }
    }
}

TEST_CASE("absolute and quantile losses predict quantiles") {
    const Dataset<> skewed =
        table({0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, {1, 2, 3, 4, 1000, 11, 12, 13, 14, 15});
    const auto medians =
        Boosting{.rounds = 5, .learning_rate = 1, .loss = BoostingLoss::absolute}.fit(skewed);
    CHECK(gap(medians.predict(values({0, 1})), values({3, 13})) < 1e-12);

    const Dataset<> train = linear_table(3000, 2, 1), test = linear_table(3000, 2, 2);
    for (const double level : {0.1, 0.9}) {
        const auto model =
            Boosting{.loss = BoostingLoss::quantile, .quantile = level, .max_leaves = 6}.fit(train);
        const double below =
            (test.target().array() < model.predict(test).array()).cast<double>().mean();
        CHECK_THAT(below, near(level, 0.03));
    }
}

TEST_CASE("early stopping keeps the best round") {
    const Dataset<> data = linear_table(400, 3, 1, 1);
    const auto model = Boosting{}.fit(data);
    CHECK(model.stop_reason() == StopReason::patience);
    CHECK(model.rounds() == std::ranges::min_element(model.errors()) - model.errors().begin());
    CHECK(std::ssize(model.errors()) == model.rounds() + 51);
    CHECK(model.trees() == Boosting{.rounds = model.rounds()}.fit(data).trees());

    const Dataset<> held_out = split(data, HoldOut{.fraction = 0.15}).test;
    CHECK_THAT(mse(held_out.target(), Boosting{.refit = false}.fit(data).predict(held_out)),
               near(std::ranges::min(model.errors())));
}

TEST_CASE("limits and callbacks stop ensembles") {
    const Dataset<> data = linear_table(200, 3, 1);
    const auto until_third = [](const Progress& progress) { return progress.iteration < 3; };
    const auto forest = Forest{.progress = until_third}.fit(data);
    CHECK(forest.stop_reason() == StopReason::callback);
    CHECK(forest.trees() == Forest{.trees = 3}.fit(data).trees());
    CHECK(Forest{.limits = {.seconds = 1e-9}}.fit(data).stop_reason() == StopReason::seconds);
    CHECK(Forest{.limits = {.target_error = 0.6}}.fit(data).stop_reason() ==
          StopReason::target_error);
    CHECK(Boosting{.progress = until_third}.fit(data).rounds() == 3);
    CHECK(Boosting{.rounds = 9, .limits = {.iterations = 4}}.fit(data).rounds() == 4);
    CHECK(Boosting{.limits = {.seconds = 1e-9}}.fit(data).stop_reason() == StopReason::seconds);
    const auto throwing = [](const Progress&) -> bool { throw Error("halt"); };
    CHECK_REFUSED(Forest{.progress = throwing}.fit(data), "halt");
}

TEST_CASE("large ensembles are the same on any threads") {
    const Dataset<> plain = awkward_table(20000, 1);
    for (const Dataset<>& data : {plain, plain.with_weights(random_weights(20000, 2))}) {
        const Boosting boosting =
            data.has_weights()
                ? Boosting{.rounds = 4, .loss = BoostingLoss::absolute, .row_share = 0.5}
                : Boosting{.rounds = 4};
        const auto boosted = boosting.fit(data);
        const auto forest = Forest{.trees = 3}.fit(data);
        for (const int threads : {1, 3}) {
            with_threads(threads, [&] {
                CHECK(boosting.fit(data).trees() == boosted.trees());
                CHECK(Forest{.trees = 3}.fit(data).trees() == forest.trees());
            });
        }
    }
}

TEST_CASE("ensembles predict in batches as row by row") {
    const Dataset<> data = awkward_table(2000, 1), fresh = awkward_table(777, 2);
    const auto check = [&](const auto& learner) {
        const auto model = learner.fit(data);
        CHECK(model.predict(fresh) == one_by_one(model, fresh));
        const auto single = learner.fit(to_float(data));
        CHECK(gap(single.predict(to_float(fresh)).template cast<double>(),
                  one_by_one(single, to_float(fresh))) == 0);
    };
    check(Boosting{.rounds = 150});
    check(Boosting{.rounds = 10, .max_leaves = 64});
    check(Boosting{.rounds = 10, .max_leaves = 65});
    check(Forest{.trees = 10});
    check(Forest{.trees = 100, .max_depth = 5});
}

TEST_CASE("bins keep a rare value that a sample would miss") {
    constexpr Index count = 140000;
    Eigen::VectorXd x = Eigen::VectorXd::Zero(count);
    x[777] = 1;
    const auto model = Boosting{.rounds = 1, .learning_rate = 1, .min_leaf = 1}.fit(Dataset(x, x));
    CHECK(gap(model.predict(values({0, 1})), values({0, 1})) < 1e-7);
}

TEST_CASE("an ensemble's bad options are refused") {
    const Dataset<> data = four_points();
    CHECK_REFUSED(Forest{.trees = 0}.fit(data), "Forest.trees", "0");
    CHECK_REFUSED(Forest{.feature_share = 0}.fit(data), "Forest.feature_share");
    CHECK_REFUSED(Forest{.row_share = 2}.fit(data), "Forest.row_share", "2");
    CHECK_REFUSED(Boosting{.rounds = 0}.fit(data), "Boosting.rounds");
    CHECK_REFUSED(Boosting{.learning_rate = 0}.fit(data), "Boosting.learning_rate");
    CHECK_REFUSED(Boosting{.quantile = 0.9}.fit(data), "BoostingLoss::quantile");
    CHECK_REFUSED(Boosting{.min_leaf = 0}.fit(data), "Boosting.min_leaf");
    CHECK_REFUSED(Boosting{.bins = 256}.fit(data), "Boosting.bins", "256");
}
