#include "tables.hpp"

#include <ockham/validate/permutation_importance.hpp>

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("a tree prints as rules and as Graphviz") {
    const Dataset<> data(Eigen::MatrixXd{{1, 0}, {2, 0}, {detail::not_a_number, 0}, {1, 1}, {2, 1}},
                         values({1, 3, 3, 20, 20}), {{"age"}, {"kind", {"cat", "dog"}}});
    const auto model = full_tree.fit(data);
    CHECK(model.rules() ==
          "kind in {dog}: 20 (n = 2)\n"
          "kind not in {dog}\n"
          "  age <= 1.5: 1 (n = 1)\n"
          "  age > 1.5 or missing: 3 (n = 2)\n");
    CHECK_THAT(model.graphviz(),
               mentions({"digraph tree {", "0 [label=\"kind in {dog}\"];", "0 -> 2 [label=\"no\"];",
                         "2 [label=\"age <= 1.5\"];", "4 [label=\"3 (n = 2)\""}));
    CHECK(full_tree.fit(table({1}, {2})).rules() == "always: 2 (n = 1)\n");
    CHECK(full_tree.fit(table({1, detail::not_a_number}, {2, 3})).rules() ==
          "x0 is present: 2 (n = 1)\nx0 is missing: 3 (n = 1)\n");
}

TEST_CASE("names stay text in Graphviz") {
    const auto model = full_tree.fit(table({0, 1}, {0, 1}).with_names({"a\"];\n\\N&lt;"}));
    CHECK_THAT(model.graphviz(), mentions({R"([label="a\"];\\x0a\\N&amp;lt; <= 0.5"];)"}));
}

TEST_CASE("a printed threshold is the one that predictions use") {
    const auto model = full_tree.fit(table({0.1, 0.2}, {0, 1}));
    const double printed = std::stod(model.rules().substr(std::string("x0 <= ").size()));
    CHECK_THAT(printed, near(0.15, 1e-11));
    CHECK(model.predict(values({std::nextafter(printed, 0), printed,
                                std::nextafter(printed, 1)})) == values({0, 0, 1}));
}

TEST_CASE("a tree is rebuilt from its parts, which are checked") {
    const Dataset<> data = awkward_table(40, 1);
    const auto model = full_tree.fit(data);
    const auto rebuilt = [&](const auto& change) {
        TreeModel<double>::Parts parts{model.tree(), model.weights(), model.sse()};
        change(parts.tree.nodes, parts);
        return TreeModel<double>(data.schema(), parts);
    };
    CHECK(rebuilt([](auto&, auto&) {}).rules() == model.rules());
    CHECK_REFUSED(rebuilt([](auto& nodes, auto&) { nodes.clear(); }), "no nodes");
    CHECK_REFUSED(rebuilt([](auto& nodes, auto&) { nodes[0].left = 0; }), "node 0", "left child");
    CHECK_REFUSED(rebuilt([](auto& nodes, auto&) { nodes[0].column = 6; }), "node 0", "columns");
    CHECK_REFUSED(rebuilt([](auto& nodes, auto&) { nodes.back().left = 0; }), "leaf");
    CHECK_REFUSED(rebuilt([](auto& nodes, auto&) { nodes.push_back(nodes.back()); }), "no parent");
    CHECK_REFUSED(rebuilt([](auto&, auto& parts) { parts.tree.level_sets.clear(); }), "levels");
    CHECK_REFUSED(rebuilt([](auto&, auto& parts) { parts.weights.pop_back(); }), "weights");
    CHECK_REFUSED(EnsembleModel<double>(Schema::unnamed(1), {.trees = {model.tree()}}), "columns");
}

TEST_CASE("predicting one row allocates nothing") {
    const Dataset<> data = awkward_table(50, 1);
    const auto tree = full_tree.fit(data);
    const auto forest = Forest{.trees = 3}.fit(data);
    double sum = 0;
    check_no_allocations([&] {
        sum = tree.predict_one(data.features().row(0)) + forest.predict_one(data.features().row(0));
    });
    CHECK(std::isfinite(sum));
}

TEST_CASE("permutation importance measures what any model uses") {
    // Shuffling x in y = b x adds 2 b² var(x) to the MSE.
    struct Formula {
        Eigen::VectorXd predict(const Dataset<>& data) const {
            return data.features() * values({3, 1, 0});
        }
    };
    const RowMatrix<double> x = normal_matrix(4000, 3, 1);
    const Dataset<> data(x, x * values({3, 1, 0}));
    const auto columns = permutation_importance(Formula{}, data);
    CHECK(columns[1].name == "x1");
    CHECK_THAT(columns[0].loss, near(18, 0.08));
    CHECK_THAT(columns[1].loss, near(2, 0.08));
    CHECK(columns[2].loss == 0);
    CHECK((columns[0].standard_error > 0 && columns[0].standard_error < 0.5));
    CHECK_THAT(permutation_importance(Formula{}, data, {}, r2)[0].loss, near(1.8, 0.08));
    with_threads(
        1, [&] { CHECK(permutation_importance(Formula{}, data)[0].loss == columns[0].loss); });
    CHECK_REFUSED(permutation_importance(Formula{}, data, {.repeats = 0}), "repeats", "0");
}
