#include "support/testing.hpp"

#include <ockham/compare/grouping.hpp>
#include <ockham/compare/leaks.hpp>
#include <ockham/compare/screen.hpp>
#include <ockham/validate/split.hpp>

#include <set>

namespace ockham::testing {
namespace {

using Names = std::vector<std::string>;

std::string all_notes(const Screened<double>& table) {
    return std::accumulate(table.notes.begin(), table.notes.end(), std::string());
}

/// 40 rows with a row number, a name, a constant and two real features; one lacks its target.
Dataset<> cluttered_table() {
    RowMatrix<double> x = normal_matrix(40, 5, 1);
    Names labels;
    for (Index i = 0; i < 40; ++i) {
        x.row(i).head(4) << static_cast<double>(i + 1), static_cast<double>(i % 30), 7,
            static_cast<double>(i % 2);
        labels.push_back(std::to_string(i));
    }
    Eigen::VectorXd y = x.col(4);
    y[3] = detail::not_a_number;
    return {x, y, {{"row"}, {"name", labels}, {"seven"}, {"side", {"l", "r"}}, {"size"}}};
}

TEST_CASE("Screening leaves out identifiers, row numbers and constants, and says so") {
    const Screened<double> table = Screen{}.apply(cluttered_table());
    CHECK(table.data.names() == Names{"side", "size"});
    CHECK(table.data.rows() == 39);
    CHECK(table.rows_without_target == 1);
    CHECK_THAT(all_notes(table),
               mentions({"Dropped 1 row", "'row'", "'name'", "identifier", "'seven'"}));
    CHECK(Screen{.keep = {"row"}}.apply(cluttered_table()).columns_left_out ==
          Names{"name", "seven"});
    CHECK(Screen{.idle_columns = false}.apply(cluttered_table()).columns_left_out == Names{"name"});
    CHECK(Screen{}.apply(cluttered_table().select_columns({"row"})).data.cols() == 1);
}

TEST_CASE("A name alone leaves no column out, and a time may count") {
    const auto left_out = [](const std::string& name, double step) {
        RowMatrix<double> x = normal_matrix(40, 2, 1);
        x.col(0) = step * Eigen::VectorXd::LinSpaced(40, 1, 40);
        return !Screen{}.apply(Dataset<>(x, x.col(1), {{name}, {"size"}})).columns_left_out.empty();
    };
    for (const char* name : {"cost_per_patient", "Price per key", "doseSubject", "amount_paid"})
        CHECK_FALSE(left_out(name, 37));
    for (const char* name : {"day", "Week No", "Time (s)", "month", "t"})
        CHECK_FALSE(left_out(name, 1));
    for (const char* name : {"id", "patientId", "Subject"}) CHECK(left_out(name, 37));
    CHECK(left_out("no", 1));
}

TEST_CASE("Times in an unknown form are not called identifiers") {
    const auto note_on = [](const std::string& before, const std::string& after) {
        Names labels;
        for (int i = 10; i < 22; ++i) labels.push_back(before + std::to_string(i).append(after));
        const Eigen::VectorXd codes = Eigen::VectorXd::LinSpaced(12, 0, 11);
        return all_notes(Screen{}.apply(Dataset<>(codes, codes, {{"x", labels}})));
    };
    for (const auto& [before, after] : {std::pair{"2024-W", ""},
                                        {"", "h30"},
                                        {"", "-Mar"},
                                        {"1h ", "m"},
                                        {"", " mai 2024"},
                                        {"Q1 20", ""},
                                        {"202403", "T1430"},
                                        {"2024年3月", "日"}})
        CHECK_THAT(note_on(before, after), mentions({"times", "2024-03-31", "keep"}));
    for (const auto& [before, after] :
         {std::pair{"P", ""}, {"INV-2024-00", ""}, {"Ann ", " Lee"}, {"1.", " m2"}})
        CHECK_THAT(note_on(before, after), mentions({"identifier", "keep"}));
}

TEST_CASE("Copies of a row stay on one side of a split, gaps and all") {
    RowMatrix<double> x = normal_matrix(50, 2, 2);
    x.col(1).head(25).setConstant(detail::not_a_number);
    const Dataset<> twice(x.replicate(2, 1), x.col(0).replicate(2, 1));
    const Screened<double> table = Screen{}.apply(twice);
    CHECK(table.duplicate_rows == 50);
    const auto [train, test] = split(table.data);
    const std::set<double> seen(train.target().begin(), train.target().end());
    for (const double value : test.target()) CHECK_FALSE(seen.contains(value));
    CHECK(Screen{}.apply(twice.with_time_order()).data.groups().empty());
}

TEST_CASE("Rows that repeat because they have few values are not copies") {
    Random generator(3);
    RowMatrix<double> cells(200, 2);
    for (Index i = 0; i < cells.size(); ++i)
        cells.data()[i] = static_cast<double>(generator.below(4));
    CHECK(Screen{}.apply(Dataset<>(cells.col(0), cells.col(1))).data.groups().empty());
}

TEST_CASE("Columns give groups and a time order") {
    const Dataset<> data = mixed_table(300, 4);
    const std::vector<Index> groups = group_by(data, {"count", "colour"}).groups();
    CHECK(std::set(groups.begin(), groups.end()).size() == 15);
    const auto [train, test] = split(order_by(data, "size"));
    CHECK(train.schema().summary(0).high < test.schema().summary(0).low);
    CHECK_REFUSED(order_by(data, "colour"), "'colour'", "text");
}

TEST_CASE("The parts of a total are found") {
    const RowMatrix<double> x = normal_matrix(60, 4, 5);
    CHECK(columns_determining_target(Dataset<>(x, x.col(1) + 1e3 * x.col(3) / 50)) ==
          Names{"x1", "x3"});
    CHECK(columns_determining_target(linear_table(60, 4, 5, 0.01)).empty());
    CHECK(columns_determining_target(linear_table(5, 4, 5)).empty());
}

}  // namespace
}  // namespace ockham::testing
