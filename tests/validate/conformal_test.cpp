#include "support/testing.hpp"

#include <ockham/validate/conformal.hpp>

namespace ockham::testing {
namespace {

Conformal errors_up_to(Index count) {
    return Conformal(-Eigen::VectorXd::LinSpaced(count, static_cast<double>(count), 1));
}

TEST_CASE("the conformal margin is the error of rank (n + 1) level, rounded up") {
    for (int percent = 1; percent < 100; ++percent)
        CHECK(errors_up_to(99).margin(percent / 100.0) == percent);
    CHECK(errors_up_to(100).margin(0.95) == 96);
    CHECK(errors_up_to(19).margin(0.95) == 19);
    CHECK(std::isinf(errors_up_to(18).margin(0.95)));
    CHECK(std::isinf(Conformal().margin()));
    CHECK(errors_up_to(3).around(values({10}), 0.5).lower[0] == 8);
    CHECK_REFUSED(errors_up_to(3).margin(1), "level is 1");
}

TEST_CASE("thinned errors widen a margin by under one step, and never narrow it") {
    const Conformal thinned = errors_up_to(9999);
    CHECK(thinned.errors().size() == 2000);
    for (int rank = 1; rank < 10'000; rank += 7) {
        const double extra = thinned.margin(rank / 10'000.0) - rank;
        CHECK((extra >= 0 && extra < 5));
    }
}

TEST_CASE("conformal intervals cover skewed errors as often as they say") {
    const RowMatrix<double> errors = normal_matrix(4000, 20, 1).array().exp() - 1;
    double covered = 0;
    for (const auto row : errors.rowwise())
        covered += std::abs(row[19]) <= Conformal(row.head(19).transpose()).margin(0.8) ? 1 : 0;
    CHECK_THAT(covered / 4000, near(0.8, 0.02));  // three standard errors
}

}  // namespace
}  // namespace ockham::testing
