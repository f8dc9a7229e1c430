#include <ockham/core.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/prepare.hpp>
#include <ockham/validate.hpp>

#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// A user's own learner: ridge regression on the first column, in its raw units.
struct OwnLine {
    double penalty = 0;

    template <Real T>
    struct Line {
        double x_mean, y_mean, slope;
        Eigen::VectorX<T> predict(const Dataset<T>& data) const {
            const Eigen::ArrayXd x = data.features().col(0).template cast<double>();
            return (y_mean + slope * (x - x_mean)).template cast<T>();
        }
        int parameter_count() const { return 2; }
    };

    template <Real T>
    Line<T> fit(const Dataset<T>& data) const {
        const auto x = data.features().col(0);
        const auto spare = static_cast<double>(data.rows() - 1);
        const double xx = spare * variance(x, data.weights());
        const double xy = spare * covariance(x, data.target(), data.weights());
        return {mean(x, data.weights()), mean(data.target(), data.weights()),
                xx > 0 ? xy / (xx + penalty) : 0};
    }
    double complexity() const { return -penalty; }
};

/// Its shortcut gives itself away by predicting 42.
struct Marked : OwnLine {
    static std::optional<Eigen::VectorXd> out_of_fold(const Dataset<>& /*data*/,
                                                      const Folds& folds) {
        return Eigen::VectorXd::Constant(folds.predictions(), 42);
    }
};

struct WorstError {
    bool higher_is_better = false;
    double operator()(const Eigen::VectorXd& truth, const Eigen::VectorXd& predicted,
                      const Eigen::VectorXd& /*weights*/) const {
        return (truth - predicted).cwiseAbs().maxCoeff();
    }
};

}  // namespace

TEST_CASE("Leave-one-out pools its predictions") {
    const auto cv = cross_validate(OwnLine{}, four_points(), LeaveOneOut{});
    CHECK_THAT(cv.score(mse), near(985.0 / 441));
    CHECK_THAT(cv.score(r2), near(0.656375370661085));
    CHECK_THAT(cv.score(WorstError{}), near(7.0 / 3));  // residual 0.7 at leverage 0.7
    CHECK(std::isfinite(cv.standard_error(r2)));
}

TEST_CASE("A pipeline refits its scaler in every fold") {
    const auto cv = cross_validate(Pipeline{Standardize{}, OwnLine{.penalty = 1}},
                                   table({0, 1, 2, 100}, {0, 1, 2, 3}), LeaveOneOut{});
    CHECK_THAT(cv.score(mse), near(1025.0511917, 1e-9));
}

TEST_CASE("AnyLearner forwards a shortcut, and Pipeline does not") {
    const Dataset<> data = linear_table(20, 1, 1);
    CHECK(cross_validate(AnyLearner<>(Marked{}), data).predictions()[0] == 42);
    CHECK(gap(cross_validate(Pipeline{Impute{}, Marked{}}, data).predictions(),
              cross_validate(OwnLine{}, data).predictions()) == 0);
}

TEST_CASE("The standard error of a mean score is the classical one") {
    const Dataset<> data = linear_table(100, 1, 2);
    const auto cv = cross_validate(OwnLine{}, data, KFold{.folds = 10});
    CHECK_THAT(cv.standard_error(mse), near(deviation(cv.fold_scores(mse)) / std::sqrt(10)));

    struct OwnMse : Metric {};
    CHECK_THAT(cv.standard_error(OwnMse{mse}), near(cv.standard_error(mse)));

    const auto held = cross_validate(OwnLine{}, data, HoldOut{});
    const Eigen::ArrayXd squares = (held.truth() - held.predictions()).array().square();
    CHECK_THAT(held.standard_error(mse), near(deviation(squares) / std::sqrt(30)));
}

TEST_CASE("Rows of weight 0 take no part in cross-validation") {
    const Dataset<> data =
        table({0, 1, 50, 2, 3}, {1, 3, -9, 4, 8}).with_weights(values({1, 1, 0, 1, 1}));
    const auto cv = cross_validate(OwnLine{}, data, LeaveOneOut{});
    CHECK(cv.rows() == std::vector<Index>{0, 1, 3, 4});
    CHECK_THAT(cv.score(mse), near(985.0 / 441));
}

TEST_CASE("Grids vary a member or call a function") {
    CHECK(grid(OwnLine{}, &OwnLine::penalty, {1, 10})[1].penalty == 10);
    CHECK(grid(grid(OwnLine{}, &OwnLine::penalty, {1, 2}), &OwnLine::penalty, {3, 4, 5}).size() ==
          6);
    const auto scaled = [](double penalty) { return Pipeline{MinMax{}, OwnLine{penalty}}; };
    CHECK(grid(scaled, {1.0, 5.0})[1].complexity() == -5);
}

TEST_CASE("Tuned takes the best score, or the simplest within one standard error") {
    const Dataset<> data = linear_table(200, 1, 3);
    const auto candidates = grid(OwnLine{}, &OwnLine::penalty, {0, 0, 5, 2000});
    const auto best = Tuned{candidates, KFold{}}.fit(data);
    CHECK(best.chosen() == 0);
    CHECK(best.scores()[3].value == cross_validate(candidates[3], data).score(mse));
    CHECK(best.model().slope == OwnLine{}.fit(data).slope);
    CHECK(Tuned{candidates, KFold{}, Choice::one_standard_error}.fit(data).learner().penalty == 5);
    CHECK(Tuned{candidates, ScoredBy{KFold{}, r2}}.fit(data).chosen() == 0);
    CHECK(Tuned{std::vector<AnyLearner<>>{Mean{}, OwnLine{}}, Bic{}}.fit(data).chosen() == 1);
}

TEST_CASE("A NaN score never wins") {
    const Dataset<> data = linear_table(30, 1, 4);
    const OwnLine broken{detail::not_a_number};
    CHECK(Tuned{std::vector{broken, OwnLine{1e9}}}.fit(data).chosen() == 1);
    CHECK_REFUSED(Tuned{std::vector{broken}}.fit(data), "NaN");
    CHECK_REFUSED(Tuned<OwnLine>{}.fit(data), "no candidates");
}

TEST_CASE("AIC counts the variance, as R does") {
    const auto line = OwnLine{}.fit(four_points());
    CHECK_THAT(log_likelihood(line, four_points()), near(-4.078738740383));
    CHECK_THAT(information(line, four_points(), Aic{}), near(14.157477480766));
}

TEST_CASE("The baseline, and a user's learner tuned in a pipeline, conform") {
    check_conformance(Mean{}, {.takes_missing = true, .skill = -0.2});
    const Tuned tuned{grid(OwnLine{}, &OwnLine::penalty, {1, 100}), KFold{}};
    check_conformance(Pipeline{Impute{}, OneHot{}, Standardize{}, tuned},
                      {.takes_missing = true, .skill = 0.2});
}
