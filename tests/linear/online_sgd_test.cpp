#include <ockham/linear/online_sgd.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("Online SGD learns a line in any units") {
    OnlineSgd<> learner(2);
    Random generator(1);
    for (int i = 0; i < 5000; ++i) {
        const double time = 1.7e9 + generator.uniform(0, 100), tiny = 1e-12 * generator.normal();
        learner.update({time, tiny}, 3 + 0.5 * (time - 1.7e9) - 2e12 * tiny);
    }
    CHECK_THAT(learner.coefficients()[0], near(0.5, 1e-6));
    CHECK_THAT(learner.coefficients()[1], near(-2e12, 1e-6));
    CHECK_THAT(learner.predict_one({1.7e9 + 10, 1e-12}), near(6, 1e-5));
    CHECK_THAT(learner.model().predict_one({1.7e9 + 10, 1e-12}), near(6, 1e-5));
}

TEST_CASE("Online SGD in float survives a million steady rows, and then tracks a change") {
    OnlineSgd<float> learner(2);
    for (int i = 0; i < 1'000'000; ++i) learner.update({0.1F, 7}, 2);
    CHECK(learner.predict_one({0.1F, 7}) == 2);
    Random generator(2);
    for (int i = 0; i < 20'000; ++i) {
        const auto a = static_cast<float>(generator.normal()),
                   b = static_cast<float>(generator.normal());
        learner.update({0.1F + a, 7 + b}, 5 + 3 * a - b);
    }
    CHECK(gap(learner.coefficients(), values({3, -1})) < 1e-4);
    CHECK_THAT(learner.predict_one({0.1F, 7}), near(5, 1e-4));
}

TEST_CASE("An online SGD update allocates nothing, and rejects a bad row without a trace") {
    OnlineSgd<> learner(2);
    const Eigen::MatrixXd rows = normal_matrix(10, 2, 1);
    STATIC_REQUIRE(noexcept(learner.update(rows, 1)));
    check_no_allocations([&] {
        for (Index i = 0; i < rows.rows(); ++i) learner.update(rows.row(i), rows(i, 0));
    });
    const double before = learner.predict_one({1, 2});
    CHECK_FALSE(learner.update({detail::not_a_number, 1}, 1));
    CHECK_FALSE(learner.update({1, 1}, detail::infinity));
    CHECK_FALSE(learner.update({1e300, 1}, 1));
    CHECK_FALSE(learner.update({1}, 1));
    CHECK(learner.predict_one({1, 2}) == before);
    CHECK(learner.updates() == 10);
    CHECK_REFUSED(OnlineSgd<>(1, {.step = 2}), "step is 2");
}
