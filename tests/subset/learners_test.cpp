#include <ockham/prepare/pipeline.hpp>
#include <ockham/prepare/powers.hpp>
#include <ockham/trees/tree.hpp>

#include "tables.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// Of six columns, 1 and 4 move the target, in a way that no line follows.
Dataset<> curved_table(Index rows) {
    const RowMatrix<double> x = normal_matrix(rows, 6, 1);
    return {x, x.col(1).array().square() + 2 * x.col(4).array().abs() +
                   0.1 * normal_matrix(rows, 1, 2).array()};
}

}  // namespace

TEST_CASE("k-NN and trees find columns that least squares cannot") {
    const Dataset<> data = curved_table(400);
    CHECK(select(Knn{}, Forward{}, KFold{}, data).columns() == Subset{1, 4});
    CHECK(select(Knn{}, Backward{}, LeaveOneOut{}, data).columns() == Subset{1, 4});
    CHECK(select(Tree{}, Forward{}, KFold{}, data,
                 {.max_size = 3, .choice = Choice::one_standard_error})
              .columns() == Subset{1, 4});
    CHECK_REFUSED(select(Knn{}, Forward{}, Bic{}, data), "parameter_count", "KFold");
    CHECK_REFUSED(select(Knn{.k = 9}, Forward{}, KFold{}, curved_table(10)), "Knn.k is 9");
}

TEST_CASE("shared distances score as refitted k-NN does") {
    const Dataset<> plain = curved_table(400);
    RowMatrix<double> x = plain.features();
    x.col(0) = (4 * x.col(0)).array().round() + 1.7e9;
    x.col(2) = (x.col(2).array() > 0).cast<double>();
    x.col(3) *= 1e-9;
    x(7, 5) = 1e6;
    const Dataset<> tied = plain.with_features(x, plain.schema());
    for (const Dataset<>& data : {plain.with_time_order(), tied,
                                  awkward_table(45, true).with_weights(random_weights(45, 1))}) {
        for (const Knn& knn : {Knn{}, Knn{.k = 1, .scaling = Scaling::none},
                               Knn{24, Weighting::inverse_distance, Scaling::min_max},
                               Knn{.k = 3, .distance = Distance::manhattan}}) {
            const AnyLearner<> quick = knn, slow = Refitted{knn};
            const KFold folds{.folds = 3};
            for (const Subset& base : {Subset{}, Subset{0}, Subset{2, 3}, Subset{0, 1, 5}}) {
                const auto larger = SubsetSpace(data.schema(), {}).neighbors(base, {.add = true});
                const auto scores = [&](const AnyLearner<>& learner) {
                    const std::vector<double> all =
                        detail::make_objective(learner, data, folds).scores(larger, base);
                    return Eigen::VectorXd(Eigen::VectorXd::Map(all.data(), std::ssize(all)));
                };
                CAPTURE(data.rows(), knn.k, base);
                CHECK(gap(scores(quick), scores(slow)) < 1e-12);
            }
        }
    }
}

TEST_CASE("shared distances serve every numeric column that is added") {
    const Dataset<> data = curved_table(300);
    const Folds folds = KFold{}.partition(data);
    const auto scorer = AnyLearner<>(Knn{}).subset_scorer(data);
    const auto predictions = scorer->batch_out_of_fold(folds)({{0, 1}, {1, 4}, {0, 4}}, {1});
    REQUIRE(predictions[1].has_value());
    CHECK(gap(*predictions[1], cross_validate(Knn{}, data.select_columns({1, 4})).predictions()) <
          1e-12);
    CHECK(predictions[0].has_value());
    CHECK(!predictions[2].has_value());
}

TEST_CASE("least squares scores subsets through its scorer, with no refit") {
    const Dataset<> data = correlated_table(80, 5, 1), part = data.select_columns({1, 4});
    const Folds folds = KFold{}.partition(data);
    const auto scorer = AnyLearner<>(LeastSquares{}).subset_scorer(data);
    const auto trained = scorer->batch_fit()({{1, 4}}, {1}).front();
    const auto tested = scorer->batch_fold_errors(folds)({{1, 4}}, {1}).front();
    REQUIRE((trained && tested));
    CHECK_THAT(trained->squared_error, near(LeastSquares{}.fit(part).residual_sum_of_squares()));
    CHECK(trained->parameters == 3);
    CHECK_THAT(tested->squared_error, near(cross_validate(LeastSquares{}, part).score(sse)));
}

TEST_CASE("a learner that passes on the scorer of least squares gets branch and bound") {
    struct Wrapper {
        LeastSquaresModel<double> fit(const Dataset<>& data) const {
            return LeastSquares{}.fit(data);
        }
        std::shared_ptr<const SubsetScorer<>> subset_scorer(const Dataset<>& data) const {
            return LeastSquares{}.subset_scorer(data);
        }
    };
    // Its 2^22 subsets are more than an enumeration takes.
    const Dataset<> data = correlated_table(100, 22, 1);
    CHECK(select(Wrapper{}, Exhaustive{}, Bic{}, data).columns() ==
          select(LeastSquares{}, Exhaustive{}, Bic{}, data).columns());
    CHECK_REFUSED(select(Refitted{LeastSquares{}}, Exhaustive{}, Bic{}, data), "4194304 subsets");
}

TEST_CASE("after a basis step the search chooses among its terms") {
    const RowMatrix<double> x = normal_matrix(200, 3, 1);
    const Dataset<> data(x, 2 * x.col(0).array() * x.col(2).array() - x.col(1).array().cube());
    const Pipeline learner{Powers{.degree = 3}, Selected{LeastSquares{}, Exhaustive{}, Bic{}}};
    const auto model = learner.fit(data);
    CHECK(gap(model.model().model().coefficients(), values({2, -1})) < 1e-10);

    const auto validation = cross_validate_selection(learner, data);
    CHECK(validation.names == model.model().schema().names());
    CHECK(validation.frequencies.sum() == 2);
    for (const Index term : model.model().columns()) CHECK(validation.frequencies[term] == 1);
}
