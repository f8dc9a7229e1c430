#include <ockham/linear/tuned_penalty.hpp>
#include <ockham/stream/tuning.hpp>
#include <ockham/validate/resamplers.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("tuning from factors chooses what tuning in memory does") {
    const Dataset<> plain = mixed_table(400, 1);
    const Dataset<> data =
        plain.with_target(plain.target().array() + plain.features().col(0).array().square());
    std::vector<Index> fold_of_row(400);
    for (Index i = 0; Index& fold : fold_of_row) fold = DealtKFold{}.fold_of(i++);
    const auto check = [&](const auto& streamed, const auto& in_memory) {
        CHECK(streamed.chosen() == in_memory.chosen());
        CHECK_THAT(streamed.scores().back().value, near(in_memory.scores().back().value, 1e-9));
        CHECK(gap(streamed.predict(data), in_memory.predict(data)) < 1e-10);
    };

    std::vector<FoldFactors<>> factors = factors_for(TunedPolynomial{}, data.schema(), 5);
    for (FoldFactors<>& folds : factors) folds.add(data, fold_of_row);
    check(tune_polynomial({}, factors), TunedPolynomial{}.fit(data));
    check(tune_ridge(factors[0]), TunedPenalty{Ridge{}, DealtKFold{}}.fit(data));
    CHECK_REFUSED(tune_polynomial({.metric = mae}, factors), "MAE", "MSE");
}
