#include "support/conformance.hpp"

#include <ockham/linear/least_squares.hpp>
#include <ockham/validate/log_scale.hpp>

namespace ockham::testing {
namespace {

/// log y = 1 + x + σ ε, for standard normal x and ε.
Dataset<> log_normal(Index rows, double sigma) {
    const Dataset<> line = linear_table(rows, 1, 3, sigma);
    return line.with_target(line.target().array().exp());
}

TEST_CASE("The log scale predicts the mean, the median or the best value for relative errors") {
    // Of a log-normal, the mean is exp(σ² / 2) times the median, and MAPE is least at exp(-σ²)
    // times it.
    const Dataset<> data = log_normal(40'000, 0.7);
    const auto at_zero = [&](const Metric& metric) {
        return OnLogScale{LeastSquares{}, metric}.fit(data).predict_one({0});
    };
    CHECK_THAT(at_zero(rmse), near(std::exp(1 + 0.49 / 2), 0.025));
    CHECK_THAT(at_zero(mae), near(std::exp(1), 0.025));
    CHECK_THAT(at_zero(mape), near(std::exp(1 - 0.49), 0.025));
}

/// Repeats the target of a row that it has seen, and is the true line elsewhere.
struct Memorising {
    std::map<double, double> seen = {};

    Memorising fit(const Dataset<>& data) const {
        Memorising model;
        for (Index i = 0; i < data.rows(); ++i)
            model.seen[data.features()(i, 0)] = data.target()[i];
        return model;
    }
    Eigen::VectorXd predict(const Dataset<>& data) const {
        return data.features().col(0).unaryExpr(
            [&](double x) { return seen.contains(x) ? seen.at(x) : 1 + x; });
    }
};

TEST_CASE("The bias of a model with no training error is corrected too") {
    CHECK_THAT(OnLogScale{Memorising{}}.fit(log_normal(10'000, 0.7)).factor(),
               near(std::exp(0.49 / 2), 0.04));
}

TEST_CASE("A restrained model grows linearly far above the largest target") {
    const Dataset<> data = table({0, 1, 2}, {1, std::exp(1), std::exp(2)});
    const auto model =
        OnLogScale<LeastSquares>{.learner = LeastSquares{}, .factor = 1, .restrained = true}.fit(
            data);
    CHECK_THAT(model.predict_one({2.9}), near(std::exp(2.9), 1e-10));
    CHECK_THAT(model.predict_one({1003}), near(1001 * std::exp(3), 1e-10));
}

TEST_CASE("For RMSLE the log scale takes zeros, and otherwise names them") {
    const Dataset<> data = table({0, 1, 2, 3}, {0, 1, 3, 7});
    CHECK_THAT((OnLogScale{LeastSquares{}, rmsle}.fit(data).predict_one({5})), near(31, 1e-10));
    CHECK_REFUSED(OnLogScale{LeastSquares{}}.fit(data), "row 0", "'y'", "above 0");
}

TEST_CASE("A relative metric is cross-validated as a user's own would be") {
    struct Own {
        bool higher_is_better = false;
        double operator()(const Eigen::VectorXd& truth, const Eigen::VectorXd& predicted,
                          const Eigen::VectorXd& /*weights*/) const {
            return ((truth - predicted).array() / truth.array()).abs().mean();
        }
    };
    const auto folds = cross_validate(LeastSquares{}, log_normal(100, 0.3));
    CHECK_THAT(folds.score(mape), near(folds.score(Own{})));
    CHECK_THAT(folds.standard_error(mape), near(folds.standard_error(Own{}), 1e-10));
}

/// The suite's targets are not all positive.
struct RaisedThenLogged {
    template <Real T>
    struct Lowered {
        LogScaleModel<T> model;
        Eigen::VectorX<T> predict(const Dataset<T>& data) const {
            return model.predict(data).array() - 50;
        }
    };
    template <Real T>
    Lowered<T> fit(const Dataset<T>& data) const {
        return {OnLogScale{LeastSquares{}}.fit(data.with_target(data.target().array() + 50))};
    }
};

TEST_CASE("The log scale conforms") {
    check_conformance(RaisedThenLogged{}, {.target_shift = false, .target_scale = false});
}

}  // namespace
}  // namespace ockham::testing
