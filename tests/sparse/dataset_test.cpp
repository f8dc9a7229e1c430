#include "sparse/rows.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("A sparse dataset holds any sparse expression") {
    const Eigen::MatrixXd x = thinning_matrix(GENERATE(1, 9000), 40, 1);
    const Eigen::VectorXd y = x.col(0);
    const SparseRows by_rows = sparse_of(x);
    Eigen::SparseMatrix<double> by_columns = by_rows;
    const auto dense = [](const SparseDataset<>& data) { return Eigen::MatrixXd(data.features()); };
    CHECK(dense({by_rows, y}) == x);
    CHECK(dense({by_columns, y}) == x);
    CHECK(dense({2 * by_columns, y}) == 2 * x);
    CHECK(dense({by_rows.bottomRows(1), y.tail(1)}) == x.bottomRows(1));
    by_columns.reserve(Eigen::VectorXi::Constant(40, 3));  // no longer compressed
    CHECK(dense({by_columns, y}) == x);
}

TEST_CASE("Selected sparse rows keep their weights and groups") {
    const Eigen::MatrixXd x{{1, 0}, {0, 0}, {2, 3}};
    const auto data = SparseDataset{sparse_of(x), values({7, 8, 9})}
                          .with_weights(values({1, 2, 3}))
                          .with_groups(std::vector{5, 6, 5})
                          .select_rows({2, 1, 2});
    CHECK(Eigen::MatrixXd(data.features()) == Eigen::MatrixXd{{2, 3}, {0, 0}, {2, 3}});
    CHECK(data.target() == values({9, 8, 9}));
    CHECK(data.weights() == values({3, 2, 3}));
    CHECK(data.groups() == std::vector<Index>{0, 1, 0});
    CHECK_REFUSED(data.select_rows({3}), "row 3");
}

TEST_CASE("A sparse dataset refuses bad entries and targets") {
    SparseRows x = sparse_of(Eigen::MatrixXd{{1, 0, 0}, {0, 0, 2}});
    const auto make = [&x](const Eigen::VectorXd& y) { return SparseDataset{x, y}; };
    CHECK_REFUSED(make(values({1, 2, 3})), "2", "3");
    CHECK_REFUSED(Sgd{}.fit(make(values({1, detail::not_a_number}))), "row 1");
    x.valuePtr()[1] = detail::not_a_number;
    CHECK_REFUSED(make(values({1, 2})), "row 1 has nan in column 2");
    x.innerIndexPtr()[1] = 3;
    CHECK_REFUSED(make(values({1, 2})), "2 by 3", "column 3");
}
