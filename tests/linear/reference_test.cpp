// NIST's certified values, and the figures of two textbooks as R computes them.

#include <ockham/io/csv.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/prepare/scale.hpp>
#include <ockham/validate.hpp>

#include "linear/tables.hpp"

#include <fstream>

using namespace ockham;
using namespace ockham::testing;

namespace {

struct Certified {
    std::string model;
    std::vector<TermSummary> terms;
};

std::map<std::string, Certified> read_certified(const std::string& path) {
    std::map<std::string, Certified> sets;
    std::ifstream file(path);
    std::string line;
    std::getline(file, line);
    while (std::getline(file, line)) {
        std::ranges::replace(line, ',', ' ');
        std::istringstream fields(line);
        std::string set;
        fields >> set;
        TermSummary& term = sets[set].terms.emplace_back();
        fields >> sets[set].model >> term.name >> term.estimate >> term.standard_error;
    }
    return sets;
}

void check_certified(const Summary& summary, const Certified& certified) {
    const auto digits = [](double actual, double exact) {
        return -std::log10(std::abs((actual - exact) / exact));
    };
    REQUIRE(summary.terms.size() == certified.terms.size());
    for (std::size_t j = 0; j < summary.terms.size(); ++j) {
        const TermSummary& exact = certified.terms[j];
        CAPTURE(exact.name);
        CHECK(digits(summary.terms[j].estimate, exact.estimate) >= 13);
        if (exact.standard_error == 0) continue;
        CHECK(digits(summary.terms[j].standard_error, exact.standard_error) >= 12);
    }
}

}  // namespace

TEST_CASE("all eleven NIST sets get 13 digits in coefficients and 12 in standard errors") {
    const std::string path = test_file("nist/certified.csv");
    const auto sets = read_certified(path);
    REQUIRE(sets.size() == 11);
    for (const auto& set : sets) {
        const auto& [name, certified] = set;
        CAPTURE(set.first);
        const Dataset<> data = read_csv(test_file("nist/" + name + ".csv"), {.target = "y"});
        if (!certified.model.starts_with("degree_")) {
            check_certified(
                LeastSquares{.intercept = certified.model == "multiple"}.fit(data).summary(),
                certified);
            continue;
        }
        const Index degree = std::stoi(certified.model.substr(7));
        check_certified(Polynomial{.degree = degree}.fit(data).summary(), certified);

        RowMatrix<double> powers = data.features().replicate(1, degree);
        for (Index k = 1; k < degree; ++k) powers.col(k).array() *= powers.col(k - 1).array();
        const auto raw = LeastSquares{}.fit(Dataset{powers, data.target()});
        CHECK(raw.rank() == degree + 1);
        // Rounding Filip's powers to doubles has already lost half of its digits.
        if (name != "Filip") check_certified(raw.summary(), certified);
    }
}

TEST_CASE("prostate matches The Elements of Statistical Learning") {
    const auto path = reference_file("textbook/prostate.csv");
    if (!path) return;
    const Dataset<> all =
        read_csv(*path, {.target = "lpsa", .drop = {"id"}, .categorical = {"train"}});
    const Dataset<> numbers = all.select_columns(detail::first_indices(8));
    const Dataset<> scaled = Standardize{}.fit(numbers).transform(numbers);
    std::map<std::string, std::vector<Index>> rows;
    for (Index i = 0; i < all.rows(); ++i) {
        rows[all.schema().column(8).levels[static_cast<std::size_t>(all.features()(i, 8))]]
            .push_back(i);
    }
    const auto model = LeastSquares{}.fit(scaled.select_rows(rows["T"]));
    const Eigen::VectorXd errors = model.covariance().diagonal().cwiseSqrt();
    CHECK(gap(all_coefficients(model),
              values({2.464932922, 0.6795281412, 0.2630530657, -0.1414648335, 0.2101465572,
                      0.3052005971, -0.2884927725, -0.0213050388, 0.2669557621})) < 1e-9);
    CHECK(
        gap(errors, values({0.08931497864, 0.1266290274, 0.09562821011, 0.1013424481, 0.1022190356,
                            0.1236002661, 0.1545293374, 0.1452472291, 0.1536135693})) < 1e-9);
    CHECK(gap(all_coefficients(model).cwiseQuotient(errors),
              values({27.59820312, 5.366290456, 2.75078939, -1.395908982, 2.055845626, 2.469255178,
                      -1.866912635, -0.1466812064, 1.73783972})) < 1e-9);
    CHECK_THAT(model.residual_sum_of_squares(), near(29.42638446, 1e-9));
    const Dataset<> test = scaled.select_rows(rows["F"]);
    const Eigen::ArrayXd squares = (test.target() - model.predict(test)).array().square();
    CHECK_THAT(squares.mean(), near(0.5212740055, 1e-9));
    CHECK_THAT(std::sqrt((squares - squares.mean()).square().mean() / 29), near(0.178723952, 1e-9));
}

TEST_CASE("Auto's leave-one-out errors match An Introduction to Statistical Learning") {
    const auto path = reference_file("textbook/Auto.csv");
    if (!path) return;
    const Dataset<> cars = read_csv(*path, {.target = "mpg", .drop = {"name"}})
                               .select_columns({"horsepower"})
                               .drop_missing();
    for (Index degree = 1;
         const double expected : {24.23151352, 19.24821312, 19.33498406, 19.42443031, 19.03321385,
                                  18.97864366, 18.83304507, 18.96115071, 19.06862998, 19.4909323}) {
        CHECK_THAT(cross_validate(Polynomial{.degree = degree++}, cars, LeaveOneOut{}).score(mse),
                   near(expected, 1e-9));
    }
}

TEST_CASE("Advertising matches An Introduction to Statistical Learning") {
    const auto path = reference_file("textbook/Advertising.csv");
    if (!path) return;
    const auto model = LeastSquares{}.fit(
        read_csv(*path, {.target = "Sales"}).select_columns({"TV", "Radio", "Newspaper"}));
    const Summary summary = model.summary();
    const std::vector<TermSummary> expected = {
        {"(Intercept)", 2.938889369, 0.3119082363, 9.42228844},
        {"TV", 0.04576464546, 0.001394896807, 32.80862443},
        {"Radio", 0.1885300169, 0.008611233967, 21.89349606},
        {"Newspaper", -0.001037493042, 0.005871009647, -0.1767145866}};
    for (std::size_t j = 0; j < expected.size(); ++j) {
        CHECK(summary.terms[j].name == expected[j].name);
        CHECK_THAT(summary.terms[j].estimate / expected[j].estimate, near(1, 1e-9));
        CHECK_THAT(summary.terms[j].standard_error / expected[j].standard_error, near(1, 1e-9));
        CHECK_THAT(summary.terms[j].t, near(expected[j].t, 1e-9));
    }
    CHECK_THAT(summary.residual_standard_error, near(1.685510373, 1e-9));
    CHECK_THAT(summary.r_squared, near(0.8972106382, 1e-9));
    CHECK_THAT(summary.f, near(570.2707037, 1e-9));
    CHECK(summary.model_degrees_of_freedom == 3);
    CHECK(summary.residual_degrees_of_freedom == 196);
    CHECK_THAT(summary.terms[3].p, near(0.8599150501, 1e-9));
}

TEST_CASE("the energy table's roof is its surface less its walls") {
    const auto path = reference_file("real/energy.csv");
    if (!path) return;
    const Dataset<> data = read_csv(*path, {.target = "heatload", .drop = {"coolload"}});
    CHECK(LeastSquares{}.fit(data).aliased() == std::vector<std::string>{"roof"});
}

TEST_CASE("the small worked examples give their known lines") {
    const Dataset<> friends = read_csv(test_file("friends.csv"), {.target = "minutes"});
    CHECK(gap(all_coefficients(LeastSquares{}.fit(friends)), values({27.00849131, 0.27501188})) <
          1e-9);
    CHECK(gap(all_coefficients(LeastSquares{}.fit(
                  friends.select_rows(Eigen::VectorXi::LinSpaced(203, 1, 203).eval()))),
              values({22.94755241, 0.90386595})) < 1e-9);
    const auto minutes =
        LeastSquares{}.fit(read_csv(test_file("minutes.csv"), {.target = "minutes"}));
    CHECK(gap(all_coefficients(minutes),
              values({30.57901812, 0.97250518, -1.86503639, 0.9232007})) < 1e-9);
    CHECK_THAT(minutes.residual_sum_of_squares(), near(6294.264578808641));
    const auto exam = LeastSquares{}.fit(read_csv(test_file("exam.csv"), {.target = "exam"}));
    CHECK(gap(all_coefficients(exam), values({-0.34202814, 1.11078546})) < 1e-8);
    CHECK_THAT(exam.summary().r_squared, near(0.7617388851099578));
}
