#pragma once

#include <ockham/core/any_learner.hpp>
#include <ockham/stats/metrics.hpp>
#include <ockham/validate/held_out.hpp>

namespace ockham {

/// A candidate's cross-validated scores.
struct Standing {
    std::string family = {};
    double rmse = detail::not_a_number;
    double rmse_standard_error = detail::not_a_number;
    double mae = detail::not_a_number;
    double r2 = detail::not_a_number;
    /// Whether its score is within `score_limit`, or no more than rounding.
    bool near_best = false;
    /// The same as `score_limit` if the comparison is by RMSE, and otherwise NaN.
    double rmse_limit = detail::not_a_number;
    /// The mean of `Candidate::size` over the folds; NaN if it has none.
    double size = detail::not_a_number;
    /// If it could not afford all training rows, the size of the random sample that it got.
    std::optional<Index> sampled_rows = {};
    /// The comparison's metric, which is RMSE by default.
    double score = detail::not_a_number;
    double score_standard_error = detail::not_a_number;
    /// The best score, raised by this candidate's paired standard error or by the tolerance.
    double score_limit = detail::not_a_number;
    /// Whether it was fitted to the target's logarithm. Its errors are those of the target itself.
    bool log_scale = false;
    /// Whether it fell so far behind in two folds that it got no more. Its errors are those of the
    /// two, and have no standard error.
    bool dropped = false;
};

/// A candidate that could not be fitted, or would take too long, and why.
struct Skipped {
    std::string family = {};
    std::string reason = {};
};

/// The chosen model's scores on rows that had no part in fitting or choosing it.
struct TestScores {
    double rmse = detail::not_a_number;
    /// An approximate 95% interval for the RMSE; NaN where none would be honest.
    double rmse_low = detail::not_a_number;
    double rmse_high = detail::not_a_number;
    double mae = detail::not_a_number;
    double r2 = detail::not_a_number;
    /// The target of each test row, and the model's prediction.
    Eigen::VectorXd actual = {};
    Eigen::VectorXd predicted = {};
    /// Why there is no interval; empty if there is one.
    std::string why_no_interval = {};
    /// The comparison's metric.
    double score = detail::not_a_number;
};

/// The outcome of `Compare`.
template <Real T>
struct Comparison {
    Index training_rows;
    Index test_rows;
    Index folds;
    /// Whether the folds' rows were so many that only a sample of them was scored.
    bool thinned;
    /// From the lowest error to the highest, and then those that were dropped.
    std::vector<Standing> ranking;
    std::vector<Skipped> skipped;
    std::string chosen;
    /// The chosen candidate, fitted on the training rows.
    AnyModel<T> model;
    TestScores test;
    /// The chosen candidate's learner, which chooses its settings afresh at each fit.
    AnyLearner<T> learner;
    /// The rows that it was chosen on, and those that were set aside for the test.
    Dataset<T> training;
    Dataset<T> testing;
    /// The target less the chosen candidate's out-of-fold prediction, for each scored row.
    Eigen::VectorXd residuals;
    /// The learner to refit on all rows. It keeps the formula, columns, splits or settings of
    /// `model`, which is what was tested, and fits only the numbers.
    AnyLearner<T> settled;
    /// The chosen candidate's out-of-fold predictions and then its test predictions, for
    /// `Conformal`.
    HeldOut<T> held_out;
    /// What the candidates were judged by.
    Metric metric = rmse;
    /// Whether the families were fitted to the target's logarithm, alone or as well.
    bool tried_log_scale = false;

    /// The standing of the candidate called `family`, or null if it has none.
    const Standing* standing_of(std::string_view family) const {
        const auto found = std::ranges::find(ranking, family, &Standing::family);
        return found != ranking.end() ? &*found : nullptr;
    }
};

}  // namespace ockham
