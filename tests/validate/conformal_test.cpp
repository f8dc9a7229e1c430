#include "support/testing.hpp"

#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/validate/conformal.hpp>
#include <ockham/validate/rmse_interval.hpp>

namespace ockham::testing {
namespace {

Conformal errors_up_to(Index count) {
    return Conformal(-Eigen::VectorXd::LinSpaced(count, static_cast<double>(count), 1));
}

TEST_CASE("Errors that are shares of the prediction are covered far beyond the held-out rows") {
    int covered = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        const RowMatrix<double> z = normal_matrix(200, 2, seed);
        const Eigen::VectorXd level = z.col(0).array().exp(),
                              far = Eigen::VectorXd::Constant(50, 100);
        const Dataset<> data(z.leftCols(1), level.array() * (1 + 0.1 * z.col(1).array()));
        const Conformal calibrated(HeldOut<>{data, detail::first_indices(200), level});
        const Intervals found = calibrated.around(data.select_rows(detail::first_indices(50)), far);
        const Eigen::ArrayXd fresh = 100 + 10 * normal_matrix(50, 1, 100 + seed).array();
        covered +=
            static_cast<int>((fresh > found.lower.array() && fresh < found.upper.array()).count());
    }
    CHECK(covered > 920);
    CHECK(covered < 980);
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

/// Predictions of x0 for the target x0 + `error(row, a standard normal number)`.
HeldOut<> held_out_with(Index rows, std::uint64_t seed,
                        const std::function<double(const double*, double)>& error) {
    const RowMatrix<double> x = normal_matrix(rows, 3, seed),
                            noise = normal_matrix(rows, 1, seed + 1);
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) y[i] = x(i, 0) + error(&x(i, 0), noise(i, 0));
    return {Dataset<>(x, y), detail::first_indices(rows), x.col(0)};
}

TEST_CASE("intervals follow the size of the errors, along the prediction or a column") {
    const Index along = GENERATE(0, 2);
    const auto error = [&](const double* row, double z) { return z * std::exp(row[along] / 2); };
    const HeldOut<> fresh = held_out_with(500, 3, error);
    const Conformal fitted(held_out_with(6000, 1, error));
    const Intervals found = fitted.around(fresh.data, fresh.predictions);
    const Eigen::ArrayXd ideal = 2 * 1.96 * (fresh.data.features().col(along).array() / 2).exp();
    CHECK(((found.upper - found.lower).array() / ideal).log().abs().mean() < 0.1);
    CHECK_FALSE(fitted.shape().classical);
}

TEST_CASE("skewed errors get their own quantiles, and a positive target no negative bound") {
    const auto lognormal = [](const double*, double z) { return std::exp(z) - 1; };
    const Intervals found = Conformal(held_out_with(20'000, 1, lognormal)).around(values({0}));
    CHECK_THAT(found.upper[0], near(std::exp(1.96) - 1, 0.2));
    CHECK_THAT(found.lower[0], near(std::exp(-1.96) - 1, 0.15));

    HeldOut<> positive = held_out_with(300, 1, [](const double*, double z) { return z; });
    CHECK(Conformal(positive).around(values({0.1})).lower[0] < -1);
    CHECK(Conformal(positive).shape().classical);
    CHECK(Conformal(positive).shape().size.factors.empty());
    positive.data = positive.data.with_target(positive.data.target().cwiseAbs());
    CHECK(Conformal(positive).around(values({0.1})).lower[0] == 0);
}

TEST_CASE("a kept model that is worse than those of the folds sets the errors") {
    HeldOut<> held_out = held_out_with(100, 1, [](const double*, double z) { return z / 10; });
    const Eigen::VectorXd of_folds = held_out.predictions;
    held_out.allow_for(LeastSquares{}.fit(held_out.data));
    CHECK(held_out.predictions == of_folds);
    held_out.allow_for(Mean{}.fit(held_out.data));
    CHECK((held_out.predictions.array() == held_out.data.target_summary().mean).all());
}

TEST_CASE("the interval of a test RMSE holds with heavy tails, groups and spells") {
    const std::string kind = GENERATE("normal", "t(3)", "lognormal", "groups", "spells");
    INFO(kind);
    constexpr Index rows = 1000;
    Random generator(1);
    detail::List<Index> groups(rows);
    for (Index i = 0; i < rows; ++i) groups[i] = i * 150 / rows;
    double printed = 0, held = 0;
    for (int trial = 0; trial < 300; ++trial) {
        // Each kind has a true RMSE of 1.
        Eigen::VectorXd errors(rows);
        double shared = generator.normal();
        for (Index i = 0; i < rows; ++i) {
            const double z = errors[i] = generator.normal();
            if (kind == "t(3)")
                errors[i] /= std::hypot(generator.normal(), generator.normal(), generator.normal());
            if (kind == "lognormal")
                errors[i] = (std::exp(z) - std::exp(0.5)) / std::sqrt(std::exp(2) - std::exp(1));
            if (kind == "spells") errors[i] = shared = 0.9 * shared + std::sqrt(0.19) * z;
            if (kind != "groups") continue;
            if (i > 0 && groups[i] != groups[i - 1]) shared = generator.normal();
            errors[i] = 0.8 * shared + 0.6 * z;
        }
        Dataset<> data(RowMatrix<double>(rows, 0), errors);
        if (kind == "groups") data = data.with_groups(groups);
        if (kind == "spells") data = data.with_time_order();
        const RmseInterval found = rmse_interval(
            HeldOut<>{data, detail::first_indices(rows), Eigen::VectorXd::Zero(rows)}, 200);
        printed += found.why_none.empty() ? 1 : 0;
        held += found.low <= 1 && 1 <= found.high ? 1 : 0;
    }
    CHECK(printed > (kind == "normal" ? 297 : 150));
    CHECK(held / printed > (kind == "normal" ? 0.93 : 0.88));
}

}  // namespace
}  // namespace ockham::testing
