// Here, and not with the other tests of files, because every learner is compiled here already.

#include "support/testing.hpp"

#include <ockham/compare/families.hpp>
#include <ockham/io/json.hpp>
#include <ockham/trees.hpp>
#include <ockham/trees/fixed_splits.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham::testing {
namespace {

TEST_CASE("every family predicts the same bits after saving and loading") {
    const Dataset<> whole = mixed_table(120, 1).with_weights(random_weights(120, 2));
    RowMatrix<double> cells = whole.features();
    for (Index i = 0; i < cells.rows(); i += 11) cells(i, i % 3) = detail::not_a_number;
    for (const Dataset<>& train :
         {linear_table(120, 9, 3), whole.with_features(cells, whole.schema())}) {
        const Dataset<> test = train.cols() == 9 ? linear_table(50, 9, 4) : mixed_table(50, 4);
        for (const Candidate<>& candidate : every_family()) {
            INFO(candidate.family);
            const AnyModel<> model = candidate.learner_for(train).fit(train);
            const std::string text = model_to_json(model);
            const AnyModel<> loaded = model_from_json(text).model;
            CHECK(loaded.predict(test) == model.predict(test));
            CHECK(loaded.predict_one(test.features().row(0)) ==
                  model.predict_one(test.features().row(0)));
            CHECK((model_to_json(loaded) == text));
        }
    }
}

TEST_CASE("a settled learner keeps each family's structure, and fits its numbers") {
    const Dataset<> few = mixed_table(120, 1), more = mixed_table(400, 2);
    // Another target, on which a fresh search would choose otherwise.
    const Dataset<> other =
        more.with_target(more.features().col(1).array().cube() + more.target().array());
    for (const Candidate<>& candidate : every_family()) {
        if (!candidate.settled) continue;
        INFO(candidate.family);
        const AnyModel<> before = candidate.learner.fit(few),
                         after = candidate.settled(before).fit(other);
        CHECK(rmse(other.target(), after.predict(other)) <
              rmse(other.target(), before.predict(other)));
        if (const auto* tuning = before.find<Tuning>())
            CHECK(after.find<Tuning>()->chosen == tuning->chosen);
        if (candidate.family != "forest" && candidate.family != "boosting" &&
            candidate.family != "knn" && candidate.family != "lasso" && candidate.family != "gp")
            CHECK(candidate.size(after) == candidate.size(before));
    }
    const TreeModel<double> tree = Tree{}.fit(few), again = FixedSplits{tree}.fit(few);
    CHECK(gap(again.predict(more), tree.predict(more)) < 1e-12);
    CHECK(again.weights() == tree.weights());
    CHECK_THAT(again.sse(), near(tree.sse(), 1e-10));
}

}  // namespace
}  // namespace ockham::testing
