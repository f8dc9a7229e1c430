#include <ockham/prepare.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {
template <class S>
Eigen::MatrixXd applied(const S& step, const Dataset<>& data) {
    return step.fit(data).transform(data).features();
}

Dataset<> colours(std::initializer_list<double> codes) {
    return {values(codes), values(codes), {{"c", {"blue", "green", "red"}}}};
}
}  // namespace

TEST_CASE("Scalers turn a constant column into zeros") {
    for (const Dataset<>& data : {table({0.1, 0.1, 0.1}, {1, 2, 3}), table({7, 7}, {1, 2})}) {
        CHECK(applied(Standardize{}, data).isZero(0));
        CHECK(applied(MinMax{}, data).isZero(0));
    }
}

TEST_CASE("Scalers keep a tiny column") {
    const Dataset<> data = table({1e-16, 2e-16, 3e-16}, {1, 2, 3});
    CHECK(gap(applied(MinMax{}, data), values({0, 0.5, 1})) < 1e-15);
    CHECK(gap(applied(Standardize{}, data), values({-1, 0, 1})) < 1e-15);
}

TEST_CASE("Scalers use the training rows, and leave gaps and categories alone") {
    const auto scaler = MinMax{}.fit(table({10, detail::not_a_number, 20}, {0, 0, 0}));
    CHECK(scaler.transform(values({30}))(0, 0) == 2);
    CHECK(std::isnan(scaler.transform(values({detail::not_a_number}))(0, 0)));
    CHECK(applied(Standardize{}, colours({2, 0, 1})) == values({2, 0, 1}));
}

TEST_CASE("Impute fills with the mean, the median or the most common level") {
    const double none = detail::not_a_number;
    const Dataset<> data = table({1, none, 2, 9}, {0, 0, 0, 0});
    CHECK(applied(Impute{}, data) == values({1, 4, 2, 9}));
    CHECK(applied(Impute{.fill = Fill::median}, data) == values({1, 2, 2, 9}));
    CHECK(applied(Impute{}, data.with_weights(values({1, 5, 1, 2})))(1) == 5.25);
    CHECK(applied(Impute{}, colours({2, none, 1, 2, 1, 0}))(1) == 1);
    CHECK(applied(Impute{}, table({none, none}, {1, 2})).isZero(0));
}

TEST_CASE("Impute can keep the fact that a cell was missing") {
    const double none = detail::not_a_number;
    const RowMatrix<double> cells{{1, 0, 0, 5}, {none, none, none, 6}, {3, 1, 0, 7}};
    const Dataset<> data(cells, values({0, 0, 0}),
                         {{"x"}, {"c", {"a", "b"}}, {"tick", {"yes"}}, {"x_missing"}});
    const auto step = Impute{.indicate_missing = true}.fit(data);
    CHECK(step.output_schema().columns() == std::vector<Column>{{"x"},
                                                                {"c", {"a", "b", "(missing)"}},
                                                                {"tick", {"(missing)", "yes"}},
                                                                {"x_missing"},
                                                                {"x_missing_"}});
    CHECK(step.transform(data).features() ==
          RowMatrix<double>{{1, 0, 1, 5, 0}, {2, 2, 0, 6, 1}, {3, 1, 1, 7, 0}});
    // An unseen label stays the code after the last.
    CHECK(step.transform(RowMatrix<double>{{1, 2, 1, none}}) == RowMatrix<double>{{1, 3, 2, 6, 0}});

    const Dataset<> complete = data.drop_missing();
    CHECK(Impute::indicating(data.schema())
              .fit(complete)
              .output_schema()
              .same_columns(step.output_schema()));
    CHECK(Impute{.indicate_missing = true}.fit(complete).transform(cells)(1, 1) == 2);
    CHECK_REFUSED(ImputeModel<double>(data.schema(), step.fills(), {1, 1}), "ascending");
}

TEST_CASE("One-hot encoding names its indicators, and an unseen level is the average one") {
    const Dataset<> data = colours({0, 2, 2, 2});
    const auto encoding = OneHot{}.fit(data);
    CHECK(encoding.transform(data).names() == std::vector<std::string>{"c=blue", "c=red"});
    CHECK(encoding.transform(values({2, 0, 1})) == Eigen::MatrixXd{{0, 1}, {1, 0}, {0.25, 0.75}});
    CHECK(applied(OneHot{.drop_first = true}, data) == values({0, 1, 1, 1}));
    CHECK_REFUSED(encoding.transform(values({0.5})), "row 0", "'c'", "level code");
}

TEST_CASE("One-hot encoding refuses an identifier") {
    Column id{"id"};
    for (int i = 0; i < 5000; ++i) id.levels.push_back(std::to_string(i));
    const Eigen::VectorXd codes = Eigen::VectorXi::LinSpaced(5000, 0, 4999).cast<double>();
    CHECK_REFUSED(OneHot{}.fit(Dataset<>(codes, codes, {id})), "'id'", "5000 levels", "4096");
}

TEST_CASE("A step gives the same bits from rows, columns, a block, an expression and a dataset") {
    const Dataset<> data = linear_table(9000, 7, 5);
    const Eigen::MatrixXd by_column = data.features();
    Eigen::MatrixXd wider(9003, 9);
    wider.block(1, 2, 9000, 7) = by_column;
    const auto check = [&](const auto& step) {
        const RowMatrix<double> expected = step.transform(data).features();
        CHECK(step.transform(data.features()) == expected);
        CHECK(step.transform(by_column) == expected);
        CHECK(step.transform(wider.block(1, 2, 9000, 7)) == expected);
        CHECK(step.transform(by_column * 1.0) == expected);
        CHECK(step.transform(by_column.row(8999)) == expected.row(8999));
    };
    check(Standardize{}.fit(data));
    check(Basis{{Term::product("x1", "x6")}, true}.fit(data));
    CHECK(Dataset(by_column.cast<float>().eval(), data.target()).features() ==
          data.features().cast<float>());
    check(Pca{.components = 3}.fit(data));

    wider(8001, 4) = detail::infinity;
    CHECK_REFUSED(MinMax{}.fit(data).transform(wider.block(1, 2, 9000, 7)), "row 8000", "x2",
                  "finite");
}

TEST_CASE("Quantiles of long columns are those of a full sort, with ties, gaps and any order") {
    for (const double levels : {1.0, 3.0, 50.0, 1e9}) {
        for (const Index rows : {33, 1000, 4001}) {
            Eigen::VectorXd x = (normal_matrix(rows, 1, 8) * levels).array().round();
            if (rows == 1000) std::sort(x.begin(), x.end());
            Eigen::VectorXd sorted = x.tail(rows - 4);
            std::sort(sorted.begin(), sorted.end());
            x.head(4).setConstant(detail::not_a_number);
            const Dataset<> data(x, Eigen::VectorXd::Zero(rows));
            const auto quantile = [&](double share) {
                const double place = share * static_cast<double>(sorted.size() - 1);
                const auto below = static_cast<Index>(place);
                return std::lerp(sorted[below], sorted[static_cast<Index>(std::ceil(place))],
                                 place - std::floor(place));
            };
            CHECK(Impute{.fill = Fill::median}.fit(data).fills()[0] == quantile(0.5));
            std::vector<double> knots;
            for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
                if (knots.empty() || quantile(share) > knots.back())
                    knots.push_back(quantile(share));
            }
            CHECK(Splines{}.fit(data).knots("x0") == knots);
        }
    }
}
