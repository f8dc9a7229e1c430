// The search on data as it is measured: with poles, relative noise, error bars and few rows.

#include "symbolic/expressions.hpp"

#include <ockham/io/csv.hpp>

namespace ockham::testing {
namespace {

Dataset<> with_relative_noise(const Dataset<>& data, double share) {
    const Eigen::ArrayXd factors = 1 + share * normal_matrix(data.rows(), 1, 3).array();
    return data.with_target((data.target().array() * factors).matrix());
}

/// The largest relative error of a model on exact rows.
double worst_share(const SymbolicModel<double>& model, const Dataset<>& exact) {
    UNSCOPED_INFO(model.formula());
    return (model.predict(exact).array() / exact.target().array() - 1).abs().maxCoeff();
}

TEST_CASE("A law with a pole among its rows is chosen, and the pole is named") {
    const std::vector<std::string> names = {"q", "e", "m", "a", "b"};
    const std::string law = "q*e/(m*(a**2 - b**2))";
    const auto driven = Symbolic{}.fit(table_of(law, names, 1, 3));
    CHECK(worst_share(driven, table_of(law, names, 1, 3, 50, 2)) < 1e-9);
    CHECK(driven.near_pole(Eigen::Vector<double, 5>(1, 1, 1, 2, 2.00001)));
    CHECK_FALSE(driven.near_pole(Eigen::Vector<double, 5>(1, 1, 1, 2, 3)));

    const Dataset<> noisy = with_noise(table_of("2.7/(x - 1.37)", {"x"}, 0, 3, 60), 0.2);
    const auto model = Symbolic{.limits = {.iterations = 8}}.fit(noisy);
    REQUIRE(model.poles().size() == 1);
    CHECK_THAT(model.poles()[0].zero_of({1.37}), near(0, 0.005));
}

TEST_CASE("A pole that chases a few rows is refused") {
    const Dataset<> line = with_noise(table_of("2.3*x + 1.4", {"x"}, 0, 3, 60), 0.1);
    for (const Index outliers : {1, 2}) {
        Eigen::VectorXd y = line.target();
        y.head(outliers).array() += 30;
        const auto model = Symbolic{.limits = {.iterations = 10}}.fit(line.with_target(y));
        for (const ScoredFormula& member : model.front()) CHECK_FALSE(member.has_pole);
    }
}

TEST_CASE("Relative error is chosen where noise is a share of the target, and keeps small terms") {
    const Dataset<> exact = table_of("exp(3*x) + 40.7", {"x"}, 0, 5);
    Symbolic search{.limits = {.iterations = 12}};
    const auto relative = search.fit(with_relative_noise(exact, 0.02));
    CHECK(relative.error_scale() == ErrorScale::relative);
    CHECK(worst_share(relative, exact) < 0.02);
    CHECK(search.fit(with_noise(exact, 3)).error_scale() == ErrorScale::absolute);

    search = {.limits = {.iterations = 1}, .error = ErrorScale::absolute};
    CHECK(search.fit(with_relative_noise(exact, 0.02)).error_scale() == ErrorScale::absolute);
    search.error = ErrorScale::relative;
    CHECK(search.fit(with_noise(exact, 3)).error_scale() == ErrorScale::relative);
    CHECK_REFUSED(search.fit(table({1, 2, 3}, {1, 0, 2})), "relative", "is 0");
    search.error_bars = true;
    CHECK_REFUSED(search.fit(exact), "error_bars", "relative");
}

TEST_CASE("The chosen numbers have the standard errors of least squares") {
    const Dataset<> data = with_noise(table_of("2.345*x", {"x"}, -3, 3, 20), 0.5);
    const Eigen::VectorXd x = data.features().col(0);
    const Eigen::VectorXd& y = data.target();
    const double slope = x.dot(y) / x.squaredNorm(), squares = (y - slope * x).squaredNorm();
    Symbolic search{.max_size = 3, .limits = {.iterations = 1}};
    const auto model = search.fit(data);
    REQUIRE(model.parameters().size() == 1);
    CHECK_THAT(model.parameter("c1"), near(slope, 1e-7));
    CHECK_THAT(model.parameters()[0].standard_error,
               near(std::sqrt(squares / 19) / x.norm(), 1e-9));
    CHECK(model.choose(0).parameters().empty());

    search.error_bars = true;
    const auto known = search.fit(data.with_weights(Eigen::VectorXd::Constant(20, 1 / 0.25)));
    CHECK_THAT(known.parameters().at(0).standard_error, near(0.5 / x.norm(), 1e-9));
    CHECK_THAT(known.statistics().reduced_chi_squared(), near(squares / 0.25 / 19, 1e-7));
}

TEST_CASE("A term that is well within the error bars is left out") {
    const Dataset<> data = with_noise(table_of("2.345*x + 0.05*x**2", {"x"}, -3, 3, 30), 0.01)
                               .with_weights(Eigen::VectorXd::Constant(30, 1 / 0.25));
    Symbolic search{.limits = {.iterations = 6}};
    CHECK(search.fit(data).expression().size() > 3);
    search.error_bars = true;
    CHECK(search.fit(data).expression().size() == 3);
}

TEST_CASE("A few rows of noise give a constant, and little is listed beside it") {
    Index constants = 0, listed = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const Dataset<> flat = table_of("0", {"x"}, 1, 5, 8 + static_cast<Index>(seed), seed);
        const auto model =
            Symbolic{.limits = {.iterations = 4}}.fit(with_noise(flat, 1, seed + 50));
        constants += model.expression().size() == 1 ? 1 : 0;
        listed += std::ssize(model.front());
    }
    CHECK(constants >= 9);
    CHECK(listed <= 12);
}

TEST_CASE("Rounded noise is not interpolated with round numbers, but a short exact law is found") {
    const Symbolic search{.limits = {.iterations = 8}};
    CHECK(
        search.fit(table({1, 2, 3, 4, 5, 6, 7, 8}, {2, 7, 1, 8, 2, 8, 4, 5})).expression().size() ==
        1);
    CHECK(search.fit(table({1, 2, 3, 4, 5}, {5.2, 3.4, 4.1, 6.3, 3.9})).expression().size() == 1);
    CHECK(search.fit(table({1, 2, 3}, {5, 8, 11})).formula() == "3*x0 + 2");
}

TEST_CASE("An outlier at the edge is not taken for a steep law") {
    const Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(40, 1, 10);
    Eigen::VectorXd y = normal_matrix(40, 1, 1);
    y[39] = 30;
    CHECK(Symbolic{.limits = {.iterations = 3}}.fit(Dataset<>(x, y)).expression().size() == 1);
}

TEST_CASE("A search on few rows stops when nothing can be gained") {
    const Dataset<> orbits = table({0.387, 0.723, 1, 1.524, 5.203, 9.537},
                                   {87.97, 224.7, 365.26, 686.98, 4332.6, 10759.2});
    const auto model = Symbolic{.limits = {.iterations = 100}}.fit(orbits);
    CHECK(model.stop_reason() == StopReason::patience);
    CHECK_THAT(model.formula(), mentions({"*x0**1.5"}));
}

TEST_CASE("The accepted laws of small historical tables are listed") {
    const auto [file, target, law] =
        GENERATE(Catch::Generators::table<std::string, std::string, std::string>(
            {{"hubble", "v", "a*D"},
             {"leavitt", "M", "a*logP + b"},
             {"tully_fisher", "M", "a*log(DV) + b"},
             {"schechter", "log_n", "a*log(L) + b*L + c"}}));
    const std::optional<std::string> path = reference_file("laws/" + file + ".csv");
    if (!path) return;
    const Dataset<> data = read_csv(*path, {.target = target});
    const double accepted = CurveFit{.formula = law}.fit(data).error_on(data);
    const auto model = Symbolic{.limits = {.iterations = 14}}.fit(data);
    INFO(file);
    CHECK(model.front().size() <= 10);
    CHECK(std::ranges::any_of(model.front(), [&](const ScoredFormula& member) {
        return std::abs(member.error / accepted - 1) < 1e-4;
    }));
}

}  // namespace
}  // namespace ockham::testing
