#include "tables.hpp"

#include <ockham/validate/split.hpp>

using namespace ockham;
using namespace ockham::testing;

namespace {

template <class Field>
Eigen::VectorXd along_path(const std::vector<PruningStep>& path, Field PruningStep::* field) {
    Eigen::VectorXd all(std::ssize(path));
    for (Index i = 0; const PruningStep& step : path) all[i++] = static_cast<double>(step.*field);
    return all;
}

/// The least error on `scored` + penalty × leaves of any subtree, by dynamic programming.
double least_cost(const DecisionTree& tree, const Dataset<>& fitted, const Dataset<>& scored,
                  double penalty) {
    const auto training = rows_by_node(tree, fitted), tested = rows_by_node(tree, scored);
    detail::List<double> costs(tree.nodes.size(), penalty);
    for (Index i = costs.size() - 1; i >= 0; --i) {
        const double centre = fitted.select_rows(training[i]).target_summary().mean;
        for (const Index row : tested[i])
            costs[i] += scored.weight(row) * std::pow(scored.target()[row] - centre, 2);
        const TreeNode& node = tree.nodes[i];
        if (node.is_split) costs[i] = std::min(costs[i], costs[node.left] + costs[node.left + 1]);
    }
    return costs[0];
}

}  // namespace

TEST_CASE("tied pruning steps are one step") {
    for (const double scale : {1.0, 0.3}) {
        const Dataset<> data(values({0, 1, 2, 3}), scale * values({0, 1, 10, 11}));
        const auto path = full_tree.fit(data).pruning_path();
        CHECK(gap(along_path(path, &PruningStep::leaves), values({4, 2, 1})) == 0);
        CHECK(gap(along_path(path, &PruningStep::penalty), scale * scale * values({0, 0.5, 100})) <
              1e-14);
        CHECK(gap(along_path(path, &PruningStep::sse), scale * scale * values({0, 1, 101})) <
              1e-14);
    }
}

TEST_CASE("the pruning path is that of scikit-learn and rpart") {
    const Tree tree{.min_leaf = 5, .pruning = Pruning::none};
    const Dataset<> data = modular_table();
    const auto path = tree.fit(data).pruning_path();

    // scikit-learn 1.9.1: DecisionTreeRegressor(min_samples_leaf=5).cost_complexity_pruning_path,
    // with ccp_alphas times the total weight; then with sample_weight = 1 + i mod 3.
    CHECK(gap(along_path(path, &PruningStep::penalty),
              values({0, 27.596200184514, 41.39401448191, 61.320093502986, 150.769827184595,
                      191.502312776409, 296.822983381946, 1328.364461665727, 1939.581419442303})) <
          1e-12);
    const auto weighted = tree.fit(data.with_weights(values({1, 2, 3}).replicate(20, 1)));
    CHECK(gap(along_path(weighted.pruning_path(), &PruningStep::penalty),
              values({0, 52.425275047544, 221.532844613956, 258.152012141604, 562.675035728898,
                      823.462667886678, 3280.602673561743, 4219.058052929928})) < 1e-12);

    // rpart 4.1.27: the cptable's "rel error" under rpart.control(minsplit=10, minbucket=5, cp=0).
    CHECK(gap(along_path(path, &PruningStep::sse) / path.back().sse,
              values({0.1308812540341, 0.1368218752585, 0.1457327455720, 0.1589330936817,
                      0.1913892445058, 0.2326138586258, 0.2965108046965, 0.5824672067316, 1})) <
          1e-12);

    // Its "CP" with c replaced by factor(c mod 7), and 3 sin(c mod 7) added to y.
    RowMatrix<double> x = data.features();
    for (double& c : x.col(2)) c = std::fmod(c, 7);
    const Dataset<> factor(x, data.target().array() + 3 * x.col(2).array().sin(),
                           {{"a"}, {"b"}, {"c", {"0", "1", "2", "3", "4", "5", "6"}}});
    const auto by_levels = tree.fit(factor);
    CHECK_THAT(by_levels.rules(), mentions({"c in {3, 4, 5}: 9.2550181382"}));
    CHECK(gap(along_path(by_levels.pruning_path(), &PruningStep::penalty) / 4838.424238704,
              values({0, 0.01457436607132, 0.01575350466246, 0.02831239078893, 0.03473657449977,
                      0.04464788520775, 0.04660687608638, 0.05825458460964, 0.28079586872698,
                      0.40028233360499})) < 1e-11);
}

TEST_CASE("each step of the path is optimal over its whole range of penalties") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        const Dataset<> data = awkward_table(50, seed).with_weights(random_weights(50, seed));
        const auto model = full_tree.fit(data);
        const detail::List<PruningStep> path = model.pruning_path();
        for (Index s = 0; s < path.size(); ++s) {
            const auto pruned = model.pruned(path[s].penalty);
            REQUIRE(pruned.leaf_count() == path[s].leaves);
            REQUIRE_THAT(error_on(data, pruned.predict(data)), near(path[s].sse, 1e-10));
            REQUIRE_THAT(pruned.sse(), near(path[s].sse, 1e-10));
            for (const double penalty :
                 {path[s].penalty, s + 1 < path.size() ? path[s + 1].penalty : 1e4}) {
                REQUIRE_THAT(path[s].sse + penalty * static_cast<double>(path[s].leaves),
                             near(least_cost(model.tree(), data, data, penalty), 1e-10));
            }
        }
        CHECK(Tree{.min_leaf = 1, .penalty = 3}.fit(data).tree() == model.pruned(3).tree());
    }
}

TEST_CASE("one tree a fold scores the path as refitting does") {
    const Dataset<> plain = awkward_table(60, 2);
    std::vector<Index> groups = detail::first_indices(60);
    for (Index& group : groups) group %= 13;
    for (const Dataset<>& data : {plain, plain.with_groups(groups), plain.with_time_order()}) {
        const auto model = Tree{.folds = 5, .choice = Choice::best, .seed = 3}.fit(data);
        const detail::List<PruningStep> path = model.candidates();
        const Folds folds = KFold{.folds = 5, .seed = 3}.partition(data);
        Eigen::VectorXd scores(path.size());
        for (Index s = 0; s < path.size(); ++s) {
            const double penalty =
                s + 1 < path.size() ? std::sqrt(path[s].penalty * path[s + 1].penalty) : 1e9;
            Eigen::ArrayXd errors(5);
            for (Index f = 0; f < 5; ++f) {
                const Dataset<> train = data.select_rows(folds.train(f)),
                                test = data.select_rows(folds.test(f));
                const Tree tree{.penalty = penalty * static_cast<double>(train.rows()) / 60};
                errors[f] = error_on(test, tree.fit(train).predict(test));
            }
            scores[s] = errors.sum() / static_cast<double>(folds.predictions());
            REQUIRE_THAT(path[s].validation.value, near(scores[s], 1e-10));
            if (!data.groups().empty()) continue;  // the folds are otherwise equal
            errors /= static_cast<double>(folds.test(0).size());
            REQUIRE_THAT(path[s].validation.standard_error,
                         near(std::sqrt((errors - errors.mean()).square().mean() / 4), 1e-10));
        }
        const auto first_within = [&](double limit) {
            Index s = path.size() - 1;
            while (scores[s] > limit + 1e-9) --s;
            return path[s];
        };
        const PruningStep best = first_within(scores.minCoeff());
        CHECK(model.leaf_count() == best.leaves);
        CHECK(model.penalty() == best.penalty);
        CHECK(Tree{.folds = 5, .seed = 3}.fit(data).leaf_count() ==
              first_within(best.validation.value + best.validation.standard_error).leaves);
    }
}

TEST_CASE("the default tree finds steps and ignores noise") {
    const RowMatrix<double> x = normal_matrix(600, 4, 1);
    const Eigen::VectorXd noise = normal_matrix(600, 1, 2);
    CHECK(Tree{}.fit(Dataset(x, noise)).leaf_count() == 1);
    const Eigen::VectorXd steps =
        4 * (x.col(0).array() > 0).cast<double>() + 8 * (x.col(2).array() > 0).cast<double>();
    CHECK(Tree{}.fit(Dataset(x, steps + noise)).leaf_count() == 4);
}

TEST_CASE("pruning keeps groups whole") {
    // Five copies of each row of noise look perfectly predictable unless they are held out
    // together.
    const Dataset<> copies(normal_matrix(60, 2, 1).replicate(5, 1),
                           normal_matrix(60, 1, 2).replicate(5, 1));
    const Dataset<> grouped = copies.with_groups(copies.target());
    CHECK(Tree{}.fit(copies).leaf_count() > 30);
    CHECK(Tree{}.fit(grouped).leaf_count() == 1);
    CHECK(Boosting{}.fit(copies).rounds() > 50);
    CHECK(Boosting{}.fit(grouped).rounds() < 20);
    CHECK(Forest{}.fit(copies).out_of_bag_error() < 0.1);
    CHECK(Forest{}.fit(grouped).out_of_bag_error() > 0.8);
}

TEST_CASE("pruning against a validation set leaves the subtree that is best on it") {
    const Dataset<> data = awkward_table(150, 1);
    const Dataset<> validation = awkward_table(80, 2).with_weights(random_weights(80, 2));
    const auto model = full_tree.fit(data), pruned = model.pruned(validation);
    CHECK(pruned.leaf_count() < model.leaf_count() / 2);
    CHECK_THAT(error_on(validation, pruned.predict(validation)),
               near(least_cost(model.tree(), data, validation, 0)));
    CHECK(model.pruned(validation.select_columns({5, 4, 3, 2, 1, 0})).tree() == pruned.tree());

    const auto [train, test] = split(data, HoldOut{.fraction = 0.3, .seed = 4});
    CHECK(gap(Tree{.min_leaf = 1, .pruning = Pruning::hold_out, .seed = 4}.fit(data).predict(data),
              full_tree.fit(train).pruned(test).predict(data)) < 1e-12);
}
