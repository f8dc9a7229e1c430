#pragma once

#include <ockham/compare/candidate.hpp>
#include <ockham/stats/distributions.hpp>
#include <ockham/validate/cross_validate.hpp>

#include <functional>

namespace ockham {

/// A candidate's cross-validated scores.
struct Standing {
    std::string family = {};
    double rmse = detail::not_a_number;
    double rmse_standard_error = detail::not_a_number;
    double mae = detail::not_a_number;
    double r2 = detail::not_a_number;
    /// Whether its error is within one paired standard error of the best, or within the tolerance.
    bool near_best = false;
};

/// A candidate that could not be fitted, and the error that it gave.
struct Skipped {
    std::string family = {};
    std::string reason = {};
};

/// The chosen model's scores on rows that had no part in fitting or choosing it.
struct TestScores {
    double rmse = detail::not_a_number;
    /// An approximate 95% interval for the RMSE; NaN with under five test rows or groups.
    double rmse_low = detail::not_a_number;
    double rmse_high = detail::not_a_number;
    double mae = detail::not_a_number;
    double r2 = detail::not_a_number;
};

/// The outcome of `Compare`.
template <Real T>
struct Comparison {
    Index training_rows;
    Index test_rows;
    Index folds;
    /// From the lowest error to the highest.
    std::vector<Standing> ranking;
    std::vector<Skipped> skipped;
    std::string chosen;
    /// The chosen candidate, fitted on the training rows.
    AnyModel<T> model;
    TestScores test;
};

/// Sets a test part aside, cross-validates candidates on the rest, chooses the simplest that is
/// as good as the best, and tests only that one.
struct Compare {
    double test_fraction = 0.2;
    /// By default 5, or as many as a tiny table allows.
    std::optional<Index> folds = {};
    std::uint64_t seed = 0;
    /// A simpler candidate also wins if its RMSE is at most this share above the best.
    double tolerance = 0;
    /// Is told each family as its turn comes.
    std::function<void(const std::string&)> on_candidate = {};

    /// `candidates` go from the simplest to the most flexible.
    template <Real T>
    Comparison<T> run(const std::vector<Candidate<T>>& candidates, const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given, detail::Missing::allow);
        check(candidates.size(), data);
        const Folds outer = HoldOut{test_fraction, seed}.partition(data);
        const Dataset<T> train = data.select_rows(outer.train(0));
        const Dataset<T> test = data.select_rows(outer.test(0));
        const FixedFolds inner{folds ? KFold{.folds = *folds, .seed = seed + 1}.partition(train)
                                     : UpToKFold{.seed = seed + 1}.partition(train)};

        std::vector<Entry<T>> entries;
        std::vector<Skipped> skipped;
        for (const Candidate<T>& candidate : candidates) {
            if (on_candidate) on_candidate(candidate.family);
            try {
                entries.push_back(
                    enter(candidate.family, candidate.learner_for(data), train, inner));
            } catch (const Error& error) {
                skipped.push_back({candidate.family, error.what()});
            }
        }
        if (entries.empty()) {
            detail::fail("no candidate could be fitted; ", skipped[0].family, ": ",
                         skipped[0].reason);
        }

        std::vector<Standing> ranking = rank(entries);
        const Entry<T>& chosen =
            *std::ranges::find_if(entries, [](const Entry<T>& e) { return e.standing.near_best; });
        AnyModel<T> model = chosen.learner.fit(train);
        const TestScores scores = score_test(data, outer, model.predict(test));
        return {train.rows(),       test.rows(),
                inner.folds.size(), std::move(ranking),
                std::move(skipped), chosen.standing.family,
                std::move(model),   scores};
    }

private:
    struct FixedFolds {
        Folds folds;

        template <Real T>
        Folds partition(const Dataset<T>& /*data*/) const {
            return folds;
        }
    };

    template <Real T>
    struct Entry {
        AnyLearner<T> learner;
        Standing standing;
        Eigen::VectorXd fold_errors;
    };

    template <Real T>
    void check(std::size_t candidates, const Dataset<T>& data) const {
        detail::require(candidates > 0, "there are no candidates to compare");
        detail::require(test_fraction > 0 && test_fraction < 1, "the test fraction is ",
                        test_fraction, ", but must be between 0 and 1");
        detail::require(tolerance >= 0, "the tolerance is ", tolerance, ", but must be at least 0");
        detail::Units(data).require_at_least(5, "a comparison with a separate test");
        detail::require(data.target_summary().deviation > 0, "the target '", data.target_name(),
                        "' is ", data.target_summary().low,
                        " in every row: there is nothing to predict");
    }

    template <Real T>
    static Entry<T> enter(const std::string& family, const AnyLearner<T>& learner,
                          const Dataset<T>& train, const FixedFolds& inner) {
        const CrossValidation<T> cv = cross_validate(learner, train, inner);
        const Standing standing{family, cv.score(rmse), cv.standard_error(rmse), cv.score(mae),
                                cv.score(r2)};
        detail::require(std::isfinite(standing.rmse), "its error is not finite");
        return {learner, standing, cv.fold_scores(mse)};
    }

    /// Candidates share their folds, so the luck of the split cancels in the differences of their
    /// fold errors, whose standard error is far below that of either score.
    template <Real T>
    std::vector<Standing> rank(std::vector<Entry<T>>& entries) const {
        const Entry<T>& best = *std::ranges::min_element(
            entries, {}, [](const Entry<T>& e) { return e.standing.rmse; });
        const double lowest = best.standing.rmse;
        std::vector<Standing> ranking;
        for (Entry<T>& entry : entries) {
            const Eigen::VectorXd gaps = entry.fold_errors - best.fold_errors;
            const auto count = static_cast<double>(gaps.size());
            const double noise = count > 1 ? deviation(gaps) / std::sqrt(count) : 0;
            const double limit =
                std::max(std::hypot(lowest, std::sqrt(noise)), lowest * (1 + tolerance));
            // Two exact fits differ only by rounding, which may be a large share of their errors.
            const bool exact = entry.standing.r2 >= 1 - std::numeric_limits<T>::epsilon();
            entry.standing.near_best = exact || !detail::clearly_lower(limit, entry.standing.rmse);
            ranking.push_back(entry.standing);
        }
        std::ranges::stable_sort(ranking, {}, &Standing::rmse);
        return ranking;
    }

    /// The interval is symmetric in log RMSE, so it is positive and longer above, as errors are.
    template <Real T>
    static TestScores score_test(const Dataset<T>& data, const Folds& outer,
                                 Eigen::VectorX<T> predictions) {
        const auto truth = std::make_shared<const detail::HeldOutTruth>(data, outer);
        const CrossValidation<T> test(truth, std::move(predictions));
        const double error = test.score(rmse);
        const auto freedom =
            static_cast<double>(detail::Units(data.select_rows(outer.test(0))).size() - 1);
        double factor = detail::not_a_number;
        if (freedom >= 4) {
            factor = error > 0
                         ? std::exp(t_critical(0.95, freedom) * test.standard_error(rmse) / error)
                         : 1;
        }
        return {error, error / factor, error * factor, test.score(mae), test.score(r2)};
    }
};

}  // namespace ockham
