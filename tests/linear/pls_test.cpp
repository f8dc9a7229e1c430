#include "support/conformance.hpp"
#include "support/stages.hpp"

#include <ockham/linear/pls_family.hpp>
#include <ockham/stats/metrics.hpp>

namespace ockham::testing {
namespace {

/// In R: i <- 1:20; X <- outer(i, 1:6, function(i, j) j * sin(0.3 * i * j) + 2 * cos(i));
/// y <- X %*% c(1, -0.5, 0.2, 0, 0.1, 0.3) + sin(i * i).
Dataset<> table_of_waves() {
    const auto cell = [](Index row, Index col) {
        const auto i = static_cast<double>(row + 1), j = static_cast<double>(col + 1);
        return j * std::sin(0.3 * i * j) + 2 * std::cos(i);
    };
    const Eigen::MatrixXd x = Eigen::MatrixXd::NullaryExpr(20, 6, cell);
    const Eigen::VectorXd noise = Eigen::ArrayXd::LinSpaced(20, 1, 20).square().sin();
    return {x, x * values({1, -0.5, 0.2, 0, 0.1, 0.3}) + noise};
}

TEST_CASE("partial least squares conforms") { check_conformance(Pls{}, {.skill = 0.98}); }

TEST_CASE("partial least squares gives the numbers of R's plsr") {
    const Dataset<> data = table_of_waves();
    const auto plain = Pls{.components = 3, .standardize = false}.fit(data);
    CHECK(gap(plain.coefficients(),
              values({0.48963838161665, -0.44256142326011, 0.19189749553219, 0.019444405217419,
                      0.21818784201025, 0.39024663576233})) < 1e-12);
    CHECK(gap(plain.scores(data).row(0).transpose(),
              values({10.228480717376, -1.1600627793856, 0.68768892898042})) < 1e-12);
    CHECK(gap(plain.loadings().row(0).transpose(),
              values({0.17670679156681, -0.20514277826882, 0.18109523461924})) < 1e-12);

    // With scale = TRUE, validation = "LOO".
    const auto tuned = Pls{.max_components = 3, .folds = 20}.fit(data);
    CHECK(tuned.components() == 3);
    CHECK(gap(tuned.validation_errors(), values({2.6939267910538, 1.6648749053258, 1.0321192677486,
                                                 0.90970282497588})) < 1e-12);
    CHECK(gap(tuned.predict(data).head(3),
              values({3.9127700022794, -1.9316460910894, -4.6636903175269})) < 1e-12);
}

TEST_CASE("partial least squares counts a weight as copies, and ends at least squares") {
    const Dataset<> data = table_of_waves();
    Eigen::VectorXd weights = Eigen::VectorXd::Ones(20);
    weights[4] = 3;
    std::vector<Index> rows = detail::first_indices(20);
    rows.insert(rows.end(), {4, 4});
    CHECK(gap(Pls{.components = 2}.fit(data.with_weights(weights)).coefficients(),
              Pls{.components = 2}.fit(data.select_rows(rows)).coefficients()) < 1e-12);

    // The residuals of least squares are orthogonal to each column. Here two columns are redundant.
    const Dataset<> collinear = table_with_total(60, 1);
    const auto full = Pls{.components = 99}.fit(collinear);
    CHECK(full.components() == 4);
    const Eigen::VectorXd residuals = collinear.target() - full.predict(collinear);
    CHECK((full.encoding().transform(collinear).features().transpose() * residuals).norm() < 1e-8);
}

TEST_CASE("partial least squares validates on whole groups and on later times") {
    // Five copies each of 30 rows of pure noise, which folds of single rows would learn by heart.
    std::vector<Index> copies;
    copies.reserve(150);
    for (Index i = 0; i < 150; ++i) copies.push_back(i / 5);
    const Dataset<> data =
        Dataset<>(normal_matrix(30, 60, 1), normal_matrix(30, 1, 2)).select_rows(copies);
    const double spread = data.target_summary().deviation;
    CHECK(Pls{}.fit(data).validation_errors().minCoeff() < 0.1 * spread);
    CHECK(Pls{}.fit(data.with_groups(copies)).validation_errors().minCoeff() > 0.8 * spread);
    CHECK(Pls{}.fit(data.with_times(copies)).validation_errors().minCoeff() > 0.8 * spread);
}

TEST_CASE("partial least squares is saved and shown, and refuses bad options") {
    const Dataset<> data = linear_table(80, 20, 1);
    const auto model = Pls{.components = 2}.fit(data), again = reloaded(model);
    CHECK(again.predict(data) == model.predict(data));
    CHECK(again.scores(data) == model.scores(data));
    CHECK(again.loadings() == model.loadings());
    ModelView view;
    StageTraits<PlsModel<double>>::show(model, view);
    CHECK_THAT(view.text, mentions({"x19", "2 components"}));

    CHECK_REFUSED(Pls{.components = -1}.fit(data), "Pls.components");
    CHECK_REFUSED(Pls{.max_components = 0}.fit(data), "Pls.max_components");
    CHECK_REFUSED(Pls{.folds = 1}.fit(data), "Pls.folds");
}

}  // namespace
}  // namespace ockham::testing
