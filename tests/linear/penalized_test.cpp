#include <ockham/core/any_learner.hpp>
#include <ockham/linear/lasso.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/linear/tuned_penalty.hpp>
#include <ockham/prepare.hpp>

#include "linear/tables.hpp"
#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// The standardised coefficients, and each standardised column's product with the residuals.
std::pair<Eigen::ArrayXd, Eigen::ArrayXd> standardized_fit(const PenalizedModel<double>& model,
                                                           const Dataset<>& data) {
    const auto scaler = Standardize{}.fit(data);
    const RowMatrix<double> z = scaler.transform(data.features());
    const Eigen::VectorXd residuals = data.target() - model.predict(data);
    Eigen::ArrayXd pulls(data.cols());
    for (Index j = 0; j < data.cols(); ++j) pulls[j] = z.col(j).dot(residuals);
    return {model.coefficients().cwiseProduct(scaler.spreads()), pulls};
}

/// Tall, wide, strongly correlated, and with repeated and constant columns.
std::vector<Dataset<>> penalized_tables() {
    const Dataset<> tall = linear_table(80, 12, 1);
    RowMatrix<double> close = 0.01 * tall.features(), repeated = tall.features();
    close.colwise() += tall.features().col(0);
    repeated.col(3) = -2 * repeated.col(0);
    repeated.col(4) = repeated.col(1) + repeated.col(2);
    repeated.col(5).setConstant(0.1);
    return {tall, linear_table(15, 40, 2), {close, tall.target()}, {repeated, tall.target()}};
}

template <class L>
void check_path_shortcut(const Dataset<>& data) {
    const std::vector<L> all = grid(L{}, &L::penalty, L::penalties(data, 7));
    const auto fast = cross_validate_all(all, data);
    for (std::size_t c = 0; c < all.size(); ++c) {
        CHECK(gap(fast[c].predictions(), cross_validate(Refitted{all[c]}, data).predictions()) <
              1e-8);
    }
}

}  // namespace

TEST_CASE("ridge and the lasso conform") {
    check_conformance(Ridge{}, {.has_shortcut = true});
    check_conformance(Lasso{}, {.target_scale = false, .has_shortcut = true});
    check_conformance(TunedPenalty{Lasso{}, KFold{.folds = 3}, Choice::best, 8});
}

TEST_CASE("ridge leaves the intercept free") {
    const auto line = Ridge{.penalty = 2}.fit(table({-1, 0, 1}, {99, 100, 101}));
    CHECK(gap(all_coefficients(line), values({100, 0.5})) < 1e-15);
    CHECK_THAT(line.parameter_count(), near(1.5));
}

TEST_CASE("ridge is standardised inside each fold") {
    const Dataset<> data = table({0, 1, 2, 100}, {0, 1, 2, 3});
    CHECK_THAT(cross_validate(Ridge{.penalty = 1}, data, LeaveOneOut{}).score(mse),
               near(1025.0511917, 1e-10));
}

TEST_CASE("ridge and the lasso equal scikit-learn's on standardised columns") {
    const auto ridge = Ridge{.penalty = 3}.fit(stack_loss());
    CHECK(gap(all_coefficients(ridge), values({-42.14967509523303, 0.59140077674241,
                                               1.30811082317493, -0.04240480317479})) < 1e-13);
    CHECK_THAT(ridge.parameter_count(), near(3.3290239614614032));
    const auto lasso = Lasso{}.path(stack_loss(), {0.05, 0.5});
    CHECK(gap(all_coefficients(lasso[0]), values({-40.8738293522313, 0.70669493690531,
                                                  1.28597284384005, -0.13252286333174})) < 1e-11);
    CHECK(gap(all_coefficients(lasso[1]),
              values({-46.45043767348208, 0.63901781469, 1.20213450180928, 0})) < 1e-11);
    CHECK(lasso[1].coefficient("acid") == 0);
    CHECK(lasso[1].parameter_count() == 3);
}

TEST_CASE("every model on a path meets the conditions for a minimum") {
    for (const Dataset<>& data : penalized_tables()) {
        const auto rows = static_cast<double>(data.rows());
        for (const auto& model : Ridge{}.path(data, {1e3, 1, 1e-3, 1e-12})) {
            const auto [b, pulls] = standardized_fit(model, data);
            CHECK((pulls - model.penalty() * b).abs().maxCoeff() < 1e-10);
        }
        const auto path = Lasso{}.path(data, Lasso::penalties(data, 12));
        CHECK(path[0].parameter_count() == 1);
        CHECK(Lasso{.penalty = path[0].penalty() * 0.9999}.fit(data).parameter_count() > 1);
        for (const auto& model : path) {
            const auto [b, pulls] = standardized_fit(model, data);
            CHECK(model.stop_reason() == StopReason::converged);
            CHECK(pulls.abs().maxCoeff() / rows < model.penalty() + 1e-11);
            CHECK((pulls / rows * b.sign() - model.penalty() * b.sign().abs()).abs().maxCoeff() <
                  1e-11);
        }
    }
}

TEST_CASE("without a penalty both are least squares") {
    for (const Dataset<>& data : penalized_tables()) {
        const auto plain = LeastSquares{}.fit(data);
        CHECK(gap(Ridge{.penalty = 0}.fit(data).predict(data), plain.predict(data)) < 1e-10);
        CHECK(gap(Lasso{.penalty = 0}.fit(data).predict(data), plain.predict(data)) < 1e-10);
        CHECK_THAT(Ridge{.penalty = 0}.fit(data).parameter_count(),
                   near(static_cast<double>(plain.rank())));
    }
}

TEST_CASE("a cross-validated path equals refitting") {
    std::vector<Dataset<>> tables = penalized_tables();
    RowMatrix<double> x = tables[0].features();
    x.col(1).setZero();
    x(3, 1) = 1;  // constant in one fold
    x(9, 2) = 1e9;
    tables.emplace_back(x, tables[0].target());
    for (const Dataset<>& data : tables) {
        check_path_shortcut<Ridge>(data);
        check_path_shortcut<Lasso>(data);
    }
    const Ridge faint{.penalty = 1e-9};
    CHECK(gap(cross_validate(faint, tables[3]).predictions(),
              cross_validate(Refitted{faint}, tables[3]).predictions()) < 1e-10);
}

TEST_CASE("the order of the levels does not move a penalised fit") {
    const Dataset<> data = mixed_table(60, 1);
    RowMatrix<double> x = data.features();
    x.col(2) = 2 - x.col(2).array();
    const Dataset<> reversed(x, data.target(),
                             {{"size"}, {"count"}, {"colour", {"red", "green", "blue"}}});
    CHECK(gap(Ridge{.penalty = 20}.fit(reversed).predict(data),
              Ridge{.penalty = 20}.fit(data).predict(data)) < 1e-12);
    CHECK(gap(Lasso{}.fit(reversed).predict(data), Lasso{}.fit(data).predict(data)) < 1e-11);
}

TEST_CASE("a tuned lasso drops the columns of noise") {
    const RowMatrix<double> x = normal_matrix(200, 20, 1);
    const Dataset data{x, 3 * x.col(2) - 2 * x.col(7) + normal_matrix(200, 1, 2)};
    const auto sparse =
        TunedPenalty{Lasso{}, KFold{}, Choice::one_standard_error}.fit(data).model();
    CHECK(sparse.parameter_count() <= 5);
    CHECK_THAT(sparse.coefficients()[2], near(3, 0.15));
    CHECK_THAT(sparse.coefficients()[7], near(-2, 0.15));
    CHECK(TunedPenalty{Ridge{}, Bic{}}.fit(data).learner().penalty < 50);
}

TEST_CASE("penalised fits check their options and say why they stopped") {
    CHECK_REFUSED(Ridge{.penalty = -1}.fit(four_points()), "Ridge.penalty", "-1");
    CHECK_REFUSED(cross_validate(Lasso{.penalty = detail::not_a_number}, stack_loss()),
                  "Lasso.penalty");
    CHECK(Lasso{.limits = {.iterations = 1}}.fit(stack_loss()).stop_reason() ==
          StopReason::iterations);
    const Dataset<> bare = four_points().select_columns(std::vector<Index>{});
    CHECK_THAT(Ridge{}.fit(bare).intercept(), near(4));
    CHECK_THAT(Lasso{}.fit(bare).intercept(), near(4));
}

TEST_CASE("penalties are scored from the folds' cross products as refitting scores them") {
    const auto check = [](const auto& candidates, const Dataset<>& data, bool from_sums) {
        using L = typename std::remove_cvref_t<decltype(candidates)>::value_type;
        CHECK(L::fold_errors_all(candidates, data, KFold{}.partition(data)).has_value() ==
              from_sums);
        const std::vector<AnyLearner<>> wrapped(candidates.begin(), candidates.end());
        CHECK(AnyLearner<>::fold_errors_all(wrapped, data, KFold{}.partition(data)).has_value() ==
              from_sums);
        for (const Metric& metric : {mse, r2, mae}) {
            const auto scores = Tuned{candidates, ScoredBy{KFold{}, metric}}.fit(data).scores();
            for (std::size_t c = 0; c < candidates.size(); ++c) {
                const auto slow = cross_validate(Refitted{candidates[c]}, data, KFold{});
                CHECK_THAT(scores[c].value, near(slow.score(metric), 1e-8));
                CHECK_THAT(scores[c].standard_error, near(slow.standard_error(metric), 1e-8));
            }
        }
    };
    const Dataset<> weighted = mixed_table(600, 1).with_weights(random_weights(600, 2));
    check(grid(Ridge{}, &Ridge::penalty, {0.1, 30.0, 1e4}), weighted, true);
    check(grid(Lasso{}, &Lasso::penalty, {0.001, 0.3, 100.0}), weighted, true);
    // The errors of an exact fit are lost in the products' rounding.
    check(grid(Ridge{}, &Ridge::penalty, {0.0, 1.0}), linear_table(600, 3, 1, 0), false);
    const std::vector<AnyLearner<>> mixed = {Ridge{}, Lasso{}};
    CHECK(!AnyLearner<>::fold_errors_all(mixed, weighted, KFold{}.partition(weighted)));
}
