#include "tables.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("Poisson and gamma leaves are the means of their rows") {
    const Dataset<> data =
        table({0, 0, 0, 1, 1}, {1, 2, 6, 10, 30}).with_weights(values({2, 1, 1, 1, 3}));
    const double low = 10.0 / 4, high = 100.0 / 4;
    for (const BoostingLoss loss : {BoostingLoss::poisson, BoostingLoss::gamma}) {
        const auto model = Boosting{.rounds = 1, .learning_rate = 1, .loss = loss}.fit(data);
        CHECK_THAT(model.base(), near(std::log(110.0 / 8)));
        CHECK(gap(model.predict(values({0, 1})), values({low, high})) < 1e-12);
        double deviance = 0;
        for (Index i = 0; i < 5; ++i) {
            const double y = data.target()[i], mean = i < 3 ? low : high;
            deviance += data.weight(i) * 2 *
                        (loss == BoostingLoss::poisson ? y * std::log(y / mean) - (y - mean)
                                                       : (y - mean) / mean - std::log(y / mean));
        }
        CHECK_THAT(model.errors().back(), near(deviance / 8));
    }
}

TEST_CASE("a log link makes products of effects additive") {
    // Stumps can add only, so they fit a product exactly on the log scale and not otherwise.
    const Dataset<> data(Eigen::MatrixXd{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, values({1, 3, 10, 30}));
    for (const BoostingLoss loss : {BoostingLoss::poisson, BoostingLoss::gamma}) {
        const auto model =
            Boosting{.rounds = 60, .learning_rate = 1, .loss = loss, .max_leaves = 2}.fit(data);
        CHECK(gap(model.predict(data), data.target()) < 1e-8);
    }
}

TEST_CASE("log links stop early, follow the target's unit, and predict in batches as row by row") {
    const Dataset<> data = with_positive_target(awkward_table(300, 1)),
                    fresh = with_positive_target(awkward_table(300, 2));
    for (const BoostingLoss loss : {BoostingLoss::poisson, BoostingLoss::gamma}) {
        for (const Index members : {1, 2}) {
            const Boosting boosting{
                .loss = loss, .max_leaves = 6, .splits = Splits::alternating, .members = members};
            const auto model = boosting.fit(data);
            const Eigen::VectorXd predicted = model.predict(fresh);
            CHECK(model.stop_reason() == StopReason::patience);
            CHECK(r2(fresh.target().array().log(), predicted.array().log()) > 0.45);
            CHECK(predicted == one_by_one(model, fresh));
            CHECK(gap(boosting.fit(data.with_target(data.target() * 3e20)).predict(fresh) / 3e20,
                      predicted) < 1e-8);
        }
    }
}

TEST_CASE("counts of zero have a rate near zero") {
    const Boosting boosting{.rounds = 500, .learning_rate = 1, .loss = BoostingLoss::poisson};
    CHECK(gap(boosting.fit(table({0, 0, 1, 1}, {0, 0, 2, 4})).predict(values({0, 1})),
              values({0, 3})) < 1e-9);
    CHECK(boosting.fit(table({0, 1}, {0, 0})).predict_one({0}) < 1e-12);
    CHECK_REFUSED(boosting.fit(table({0, 1}, {-1, 2})), "-1", "Poisson");
    CHECK_REFUSED(Boosting{.loss = BoostingLoss::gamma}.fit(table({0, 1}, {0, 2})), "gamma",
                  "above 0");
}

TEST_CASE("the relative loss has the least percentage error") {
    // Predicting 1, 2 and 4 for all of them misses by 125%, 150% and 400% in all.
    const Boosting boosting{.rounds = 3, .learning_rate = 1, .loss = BoostingLoss::relative};
    CHECK(
        gap(boosting.fit(table({0, 0, 0, 1, 1, 1}, {1, 2, 4, 10, 20, 40})).predict(values({0, 1})),
            values({1, 10})) < 1e-12);
    CHECK_REFUSED(boosting.fit(table({0, 1}, {0, 2})), "has a 0", "relative");
}

TEST_CASE("a penalty shrinks a leaf as more rows with no residual would") {
    const Dataset<> data = table({0, 0, 0, 1}, {0, 0, 0, 8});
    const auto model = Boosting{.rounds = 1, .learning_rate = 1, .leaf_penalty = 2}.fit(data);
    CHECK(gap(model.predict(values({0, 1})), values({2 - 6.0 / 5, 2 + 6.0 / 3})) < 1e-12);
    CHECK_REFUSED(Boosting{.leaf_penalty = -1}.fit(data), "Boosting.leaf_penalty", "-1");
}

TEST_CASE("increasing and decreasing columns hold exactly") {
    // The target is a wave in b and e, and rises with d. Columns d, e and f have missing cells.
    const Dataset<> data = with_positive_target(awkward_table(400, 1)),
                    probes = awkward_table(40, 2);
    const auto worst_step = [&](const auto& model, Index column, double direction) {
        RowMatrix<double> x = probes.features();
        Eigen::VectorXd before;
        double worst = 0;
        for (int step = -35; step <= 35; ++step) {
            x.col(column).setConstant(step / 10.0);
            const Eigen::VectorXd now = model.predict(x);
            if (step > -35) worst = std::min(worst, (direction * (now - before)).minCoeff());
            before = now;
        }
        return worst;
    };
    CHECK(worst_step(Boosting{.rounds = 30}.fit(data), 4, 1) < 0);
    for (const Splits splits : {Splits::greedy, Splits::alternating}) {
        for (const BoostingLoss loss :
             {BoostingLoss::squared, BoostingLoss::absolute, BoostingLoss::poisson}) {
            for (const Index members : {1, 2}) {
                const auto model = Boosting{.loss = loss,
                                            .splits = splits,
                                            .members = members,
                                            .increasing = {"a", "e"},
                                            .decreasing = {"b", "d"},
                                            .limits = {.iterations = 30}}
                                       .fit(data);
                CHECK(worst_step(model, 0, 1) == 0);
                CHECK(worst_step(model, 4, 1) == 0);
                CHECK(worst_step(model, 1, -1) == 0);
                CHECK(worst_step(model, 3, -1) == 0);
                CHECK(model.importance()[0] > 0.1);
            }
        }
    }
    CHECK_REFUSED(Boosting{.increasing = {"c"}}.fit(data), "'c'", "labels");
    CHECK_REFUSED(Boosting{.increasing = {"z"}}.fit(data), "z");
    CHECK_REFUSED((Boosting{.increasing = {"a"}, .decreasing = {"a"}}.fit(data)), "'a'", "both");
}

TEST_CASE("an increasing tree on one column is the isotonic regression") {
    const Dataset<> data = table({1, 2, 3, 4, 5, 6, detail::not_a_number}, {1, 3, 2, 7, 4, 9, -20});
    const auto model = Boosting{.rounds = 1, .learning_rate = 1, .increasing = {"x0"}}.fit(data);
    CHECK(gap(model.predict(data), values({1, 2.5, 2.5, 5.5, 5.5, 9, -20})) < 1e-12);
}

TEST_CASE("a direction that no split breaks changes nothing") {
    const Dataset<> varied = awkward_table(200, 1);
    RowMatrix<double> x = varied.features();
    x.col(0).setZero();
    const Dataset<> data = varied.with_features(x, varied.schema());
    CHECK(gap(Boosting{.rounds = 10, .min_leaf = 5, .increasing = {"a"}}.fit(data).predict(data),
              Boosting{.rounds = 10, .min_leaf = 5}.fit(data).predict(data)) < 1e-9);
}
