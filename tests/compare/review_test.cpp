#include "support/testing.hpp"

#include <ockham/compare/dominant_rows.hpp>
#include <ockham/compare/leaks.hpp>
#include <ockham/compare/screen.hpp>
#include <ockham/compare/structure.hpp>
#include <ockham/io/csv.hpp>
#include <ockham/validate/cross_validate.hpp>

namespace ockham::testing {
namespace {

using Texts = std::vector<std::string>;

/// `linear_table(rows, 2, 1)` with a further column called `name`.
Dataset<> with_column(Index rows, const std::string& name,
                      const std::function<Index(Index)>& cell) {
    const Dataset<> data = linear_table(rows, 2, 1);
    RowMatrix<double> x(rows, 3);
    x.leftCols(2) = data.features();
    for (Index i = 0; i < rows; ++i) x(i, 2) = static_cast<double>(cell(i));
    return {x, data.target(), {{"a"}, {"b"}, {name}}};
}

TEST_CASE("Numbers that identify rows are left out, and measurements are not") {
    const auto left_out = [](const std::string& name, const std::function<Index(Index)>& cell) {
        return !Screen{}.apply(with_column(50, name, cell)).columns_left_out.empty();
    };
    const auto scattered = [](Index i) { return 9000 + i * i; };
    CHECK(left_out("n", [](Index i) { return 1 + 7 * i % 50; }));
    for (const char* name : {"id", "Order ID", "order_id", "orderId"})
        CHECK(left_out(name, scattered));
    for (const char* name : {"acid", "Reynolds number", "id_card_fee"}) {
        CHECK_FALSE(left_out(name, scattered));
    }
    CHECK_FALSE(left_out("year", [](Index i) { return 1970 + i; }));
}

TEST_CASE("A product, a transform, or parts with gaps determine a target too") {
    RowMatrix<double> x = normal_matrix(80, 3, 2).array().exp();
    CHECK(columns_determining_target(Dataset<>(x, x.col(0).cwiseQuotient(x.col(2)))) ==
          Texts{"x0", "x2"});
    CHECK(columns_determining_target(Dataset<>(x, -x.col(1).array().log())) == Texts{"x1"});
    const Eigen::VectorXd total = x.col(0) + x.col(1);
    x(5, 0) = detail::not_a_number;
    CHECK(columns_determining_target(Dataset<>(x, total)) == Texts{"x0", "x1"});
}

TEST_CASE("A slipped decimal point is named, with its share of the error") {
    const Dataset<> clean = linear_table(300, 3, 3);
    CHECK(dominant_rows(clean).empty());
    CHECK(dominant_rows(clean.with_target(clean.features().col(0))).empty());

    RowMatrix<double> x = clean.features();
    x(17, 1) = 40;
    const Dataset<> data(x, clean.target());
    const std::vector<DominantRow> found = dominant_rows(data);
    REQUIRE(found.size() == 1);
    CHECK(found[0].row == 17);
    CHECK(found[0].column == "x1");
    CHECK(found[0].others_high < 4);
    const Eigen::VectorXd errors =
        data.target() - cross_validate(Refitted{LeastSquares{}}, data, LeaveOneOut{}).predictions();
    CHECK_THAT(found[0].share, near(errors[17] * errors[17] / errors.squaredNorm(), 1e-9));

    Eigen::VectorXd y = clean.target();
    y[4] = 100;
    y[9] = -200;
    const std::vector<DominantRow> targets = dominant_rows(clean.with_target(y, "cost"));
    REQUIRE(targets.size() == 2);
    CHECK(targets[0].row == 9);
    CHECK(targets[1].column == "cost");
}

TEST_CASE("Columns that repeat together suggest groups, and a full grid does not") {
    const RowMatrix<double> sites = normal_matrix(15, 2, 4);
    RowMatrix<double> x = normal_matrix(150, 3, 5), lattice(125, 3);
    x.leftCols(2) = sites.replicate(10, 1);
    const auto found = repeated_combinations(Dataset<>(x, x.col(2)));
    REQUIRE(found);
    CHECK(found->columns == Texts{"x0", "x1"});
    CHECK(found->key == Texts{"x0"});
    CHECK(found->count == 15);

    for (Index i = 0; i < 125; ++i) {
        lattice.row(i) = Eigen::RowVector3<Index>(i % 5, i / 5 % 5, i / 25).cast<double>();
    }
    CHECK_FALSE(repeated_combinations(Dataset<>(lattice, lattice.col(0))));
    CHECK_FALSE(repeated_combinations(mixed_table(300, 6)));
    const auto tenth = [](Index i) { return i / 10; };
    CHECK(repeated_combinations(with_column(100, "patient_id", tenth)));
    CHECK_FALSE(repeated_combinations(with_column(100, "dose", tenth)));
}

TEST_CASE("A sorted column that is named like a time suggests a time order") {
    CHECK(likely_time_column(with_column(40, "Year", [](Index i) { return i / 4; })) == "Year");
    CHECK_FALSE(likely_time_column(with_column(40, "Year", [](Index i) { return i % 4; })));
    CHECK_FALSE(likely_time_column(with_column(40, "dose", [](Index i) { return i / 4; })));
}

TEST_CASE("A few huge rows do not make a loose fit exact") {
    const Eigen::ArrayXd sizes = Eigen::ArrayXd::LinSpaced(80, 9, 22).exp();
    const Eigen::ArrayXd noise = 1000 * normal_matrix(80, 1, 1).col(0);
    CHECK(columns_determining_target(Dataset<>(sizes, 1.01 * sizes + noise)).empty());
    CHECK(columns_determining_target(Dataset<>(sizes, 1.01 * sizes)).size() == 1);
}

TEST_CASE("Of the reference tables, only those with real groups are told to group") {
    for (const auto& [name, target, grouped] : {std::tuple{"tables/ames.csv", "Sale_Price", false},
                                                {"tables/elevators.csv", "Goal", false},
                                                {"tables/solubility.csv", "log_solubility", false},
                                                {"real/airfoil.csv", "sound_pressure_level", true},
                                                {"real/energy.csv", "heatload", true}}) {
        const auto path = reference_file(name);
        if (!path) continue;
        INFO(name);
        const Dataset<> data = read_csv(*path, {.target = target});
        CHECK(repeated_combinations(data).has_value() == grouped);
        CHECK(columns_determining_target(data).empty());
    }
}

}  // namespace
}  // namespace ockham::testing
