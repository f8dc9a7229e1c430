#pragma once

#include <ockham/compare/comparison.hpp>
#include <ockham/compare/trials.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/core/ties.hpp>
#include <ockham/stats/descriptive.hpp>
#include <ockham/validate/rmse_interval.hpp>

namespace ockham {

/// Sets a test part aside, cross-validates candidates on the rest, chooses the smallest that is
/// as good as the best, and tests only that one.
struct Compare {
    double test_fraction = 0.2;
    /// By default 5, or as many as a tiny table allows.
    std::optional<Index> folds = {};
    std::uint64_t seed = 0;
    /// A simpler candidate also wins if its RMSE is at most this share above the best.
    double tolerance = 0;
    /// Multiplies the rows that each candidate can afford, and the 100,000 that are scored. With
    /// infinity, nothing is sampled or skipped.
    double effort = 1;
    /// Is told of each fit as it starts, by one thread at a time.
    FitCallback progress = {};

    /// `candidates` go from the simplest to the most flexible. That order decides between sizes
    /// within a factor of two, and where a candidate has no size.
    template <Real T>
    Comparison<T> run(const std::vector<Candidate<T>>& candidates, const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given, detail::Missing::allow);
        check(candidates.size(), data);
        const Folds outer = HoldOut{test_fraction, seed}.partition(data);
        const Dataset<T> train = data.select_rows(outer.train(0));
        const Folds inner = folds ? KFold{.folds = *folds, .seed = seed + 1}.partition(train)
                                  : UpToKFold{.seed = seed + 1}.partition(train);

        detail::List<detail::Trial<T>> trials;
        for (const Candidate<T>& candidate : candidates) {
            trials.emplace_back(candidate, data, train.rows(), effort);
        }
        const auto truth = std::make_shared<const detail::HeldOutTruth>(
            train, detail::thinned(inner, std::max(1e5 * effort, 1e3), seed));
        const Index fits = detail::run_trials(trials, train, inner, truth->folds, seed, progress);

        std::vector<Entry<T>> entries;
        std::vector<Skipped> skipped;
        for (const detail::Trial<T>& trial : trials) {
            if (trial.failure.empty()) {
                entries.push_back(enter(trial, truth));
            } else {
                skipped.push_back({trial.candidate->family, trial.failure});
            }
        }
        const Dataset<T> test = data.select_rows(outer.test(0));
        while (!entries.empty()) {
            std::vector<Standing> ranking = rank(entries);
            const auto entry = simplest(entries);
            const detail::Trial<T>& chosen = *entry->trial;
            const std::string& family = chosen.candidate->family;
            if (progress) progress({family, fits, fits + 1});
            AnyModel<T> model = chosen.learner.fit(detail::sample_rows(train, chosen.sample, seed));
            const Eigen::VectorX<T> predicted = model.predict(test);
            if (predicted.allFinite()) {
                HeldOut<T> held_out{data};
                const detail::List<Index> training_rows = outer.train(0);
                for (const Index row : truth->rows()) held_out.rows.push_back(training_rows[row]);
                held_out.predictions = chosen.predictions.template cast<double>();
                if (chosen.candidate->settled) held_out.allow_for(model);
                for (const Index row : outer.test(0)) held_out.rows.push_back(row);
                held_out.predictions.conservativeResize(std::ssize(held_out.rows));
                held_out.predictions.tail(test.rows()) = predicted.template cast<double>();
                return {.training_rows = train.rows(),
                        .test_rows = test.rows(),
                        .folds = inner.size(),
                        .thinned = truth->folds.predictions() < inner.predictions(),
                        .ranking = std::move(ranking),
                        .skipped = std::move(skipped),
                        .chosen = family,
                        .model = model,
                        .test = score_test(test, predicted, rmse_interval(held_out, test.rows())),
                        .learner = chosen.learner,
                        .training = train,
                        .testing = test,
                        .residuals = truth->truth - chosen.predictions.template cast<double>(),
                        .settled = settled(*chosen.candidate, model, data),
                        .held_out = held_out};
            }
            // A formula may be undefined on new rows. No test target has been seen yet.
            skipped.push_back({family, "it has no finite prediction for some test rows"});
            entries.erase(entry);
        }
        detail::fail("no candidate could be fitted; ", skipped[0].family, ": ", skipped[0].reason);
    }

private:
    template <Real T>
    struct Entry {
        const detail::Trial<T>* trial;
        Standing standing;
        Eigen::VectorXd fold_errors;
    };

    template <Real T>
    void check(std::size_t candidates, const Dataset<T>& data) const {
        detail::require(candidates > 0, "there are no candidates to compare");
        detail::require(test_fraction > 0 && test_fraction < 1, "the test fraction is ",
                        test_fraction, ", but must be between 0 and 1");
        detail::require(tolerance >= 0, "the tolerance is ", tolerance, ", but must be at least 0");
        detail::require(effort > 0, "the effort is ", effort, ", but must be above 0");
        detail::Units(data).require_at_least(5, "a comparison with a separate test");
        detail::require(data.target_summary().deviation > 0, "the target '", data.target_name(),
                        "' is ", data.target_summary().low,
                        " in every row: there is nothing to predict");
        detail::require_scorable(data.target_summary(), data.target_name());
    }

    template <Real T>
    static Entry<T> enter(const detail::Trial<T>& trial,
                          const std::shared_ptr<const detail::HeldOutTruth>& truth) {
        const CrossValidation<T> cv(truth, trial.predictions);
        const Standing standing{.family = trial.candidate->family,
                                .rmse = cv.score(rmse),
                                .rmse_standard_error = cv.standard_error(rmse),
                                .mae = cv.score(mae),
                                .r2 = cv.score(r2),
                                .size = trial.sizes.mean(),
                                .sampled_rows = trial.sample};
        return {&trial, standing, cv.fold_scores(mse)};
    }

    static double error_of_mean(const Eigen::VectorXd& values) {
        const auto count = static_cast<double>(values.size());
        return count > 1 ? deviation(values) / std::sqrt(count) : 0;
    }

    /// Candidates share their folds, so the luck of the split cancels in the differences of their
    /// fold errors, whose standard error is usually far below that of either score. It is capped
    /// at the best's own: a blunder g in one of k folds adds g / k to both the mean difference and
    /// its standard error, and so would excuse itself.
    template <Real T>
    std::vector<Standing> rank(std::vector<Entry<T>>& entries) const {
        const Entry<T>& best = *std::ranges::min_element(
            entries, {}, [](const Entry<T>& e) { return e.standing.rmse; });
        const double lowest = best.standing.rmse;
        std::vector<Standing> ranking;
        for (Entry<T>& entry : entries) {
            Standing& standing = entry.standing;
            const double noise = std::fmin(error_of_mean(entry.fold_errors - best.fold_errors),
                                           error_of_mean(best.fold_errors));
            standing.rmse_limit =
                std::max(std::hypot(lowest, std::sqrt(noise)), lowest * (1 + tolerance));
            // Two exact fits differ only by rounding, which may be a large share of their errors.
            const bool exact = standing.r2 >= 1 - std::numeric_limits<T>::epsilon();
            standing.near_best =
                exact || !detail::clearly_lower(standing.rmse_limit, standing.rmse);
            ranking.push_back(standing);
        }
        detail::sort_by(ranking, &Standing::rmse);
        return ranking;
    }

    /// The first of those near the best that is at most twice the size of the smallest of them.
    template <Real T>
    static auto simplest(const std::vector<Entry<T>>& entries) {
        double smallest = detail::infinity;
        for (const Entry<T>& entry : entries) {
            if (entry.standing.near_best) smallest = std::fmin(smallest, entry.standing.size);
        }
        return std::ranges::find_if(entries, [&](const Entry<T>& entry) {
            return entry.standing.near_best && !(entry.standing.size > 2 * smallest);
        });
    }

    template <Real T>
    static AnyLearner<T> settled(Candidate<T> candidate, const AnyModel<T>& model,
                                 const Dataset<T>& data) {
        if (candidate.settled)
            candidate.learner = candidate.settled(Candidate<T>::own_model(model));
        return candidate.learner_for(data);
    }

    template <Real T>
    static TestScores score_test(const Dataset<T>& test, const Eigen::VectorX<T>& predictions,
                                 const RmseInterval& interval) {
        const Eigen::VectorXd actual = test.target().template cast<double>();
        const Eigen::VectorXd predicted = detail::to_vector<double>(predictions, "the predictions");
        const Eigen::VectorXd weights = Eigen::VectorXd::NullaryExpr(
            test.rows(), [&](Index i) -> double { return test.weight(i); });
        return {.rmse = rmse(actual, predicted, weights),
                .rmse_low = interval.low,
                .rmse_high = interval.high,
                .mae = mae(actual, predicted, weights),
                .r2 = r2(actual, predicted, weights),
                .actual = actual,
                .predicted = predicted,
                .why_no_interval = interval.why_none};
    }
};

}  // namespace ockham
