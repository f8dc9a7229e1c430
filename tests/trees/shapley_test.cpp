#include "tables.hpp"

#include <bit>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// The mean prediction when only the `known` columns are, with the rest as in the training rows.
double expected_given(const DecisionTree& tree, const detail::List<double>& weights,
                      const double* row, unsigned known, Index at = 0) {
    const TreeNode& node = tree.nodes[at];
    if (!node.is_split) return node.value;
    const auto below = [&](Index child) {
        return expected_given(tree, weights, row, known, child);
    };
    if ((known >> node.column & 1) != 0) return below(tree.next(node, row[node.column]));
    return (weights[node.left] * below(node.left) + weights[node.left + 1] * below(node.left + 1)) /
           weights[at];
}

/// Shapley's definition, over all sets of the six columns.
RowMatrix<double> by_definition(const DecisionTree& tree, const Dataset<>& train,
                                const Dataset<>& data) {
    detail::List<double> weights;
    for (const std::vector<Index>& rows : rows_by_node(tree, train))
        weights.push_back(train.select_rows(rows).weights().sum());
    RowMatrix<double> effects = RowMatrix<double>::Zero(data.rows(), 6);
    for (Index i = 0; i < data.rows(); ++i) {
        double worth[64];
        for (unsigned set = 0; set < 64; ++set)
            worth[set] = expected_given(tree, weights, data.features().data() + 6 * i, set);
        for (unsigned set = 0; set < 63; ++set) {
            const double share =
                std::tgamma(std::popcount(set) + 1) * std::tgamma(6 - std::popcount(set)) / 720;
            for (int j = 0; j < 6; ++j)
                effects(i, j) += share * (worth[set | 1U << j] - worth[set]);
        }
    }
    return effects;
}

}  // namespace

TEST_CASE("Shapley values of trees are those of the definition") {
    const Dataset<> train = awkward_table(150, 1).with_weights(random_weights(150, 1)),
                    data = awkward_table(21, 2);
    const auto tree = full_tree.fit(train);
    const ShapleyValues single = tree.shapley_values(data);
    CHECK_THAT(single.base, near(train.target_summary().mean));
    CHECK(gap(single.effects, by_definition(tree.tree(), train, data)) < 1e-12);

    const auto boosted = Boosting{.rounds = 4, .splits = Splits::alternating}.fit(train);
    RowMatrix<double> expected = RowMatrix<double>::Zero(21, 6);
    for (const DecisionTree& part : boosted.trees()) expected += by_definition(part, train, data);
    CHECK(gap(boosted.shapley_values(data).effects, expected) < 1e-6);  // its weights are floats
}

TEST_CASE("Shapley values add up to the prediction") {
    const Dataset<> train = linear_table(1000, 30, 1), data = linear_table(70, 30, 2);
    const auto total = [&](const auto& model) -> Eigen::VectorXd {
        const ShapleyValues parts = model.shapley_values(data);
        return parts.effects.rowwise().sum().array() + parts.base;
    };
    for (const bool random : {false, true}) {
        const auto forest = Forest{.trees = 2, .random_thresholds = random}.fit(train);
        CHECK(gap(total(forest), forest.predict(data)) < 1e-12);
    }
    const auto stump = Tree{.max_depth = 0}.fit(train);
    CHECK(gap(total(stump), stump.predict(data)) < 1e-12);
    const auto gamma =
        Boosting{.rounds = 5, .loss = BoostingLoss::gamma}.fit(with_positive_target(train));
    CHECK(gap(total(gamma).array().exp().matrix(), gamma.predict(data)) < 1e-12);
    CHECK_REFUSED(
        EnsembleModel<double>(train.schema(), {.trees = {stump.tree()}}).shapley_values(data),
        "fit it again");
}
