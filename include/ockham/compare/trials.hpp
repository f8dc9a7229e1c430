#pragma once

#include <ockham/compare/candidate.hpp>
#include <ockham/validate/cross_validate.hpp>
#include <ockham/validate/detail/sampling.hpp>

#include <mutex>

namespace ockham {

/// A fit of a comparison that is about to start. The last is that of the chosen candidate.
struct FitProgress {
    std::string family = {};
    /// The fits that were started before it, and the number of all.
    Index started = 0;
    Index total = 0;
};

using FitCallback = std::function<void(const FitProgress&)>;

namespace detail {

/// One candidate's part in a comparison.
template <Real T>
struct Trial {
    /// A candidate that cannot afford this many rows is skipped: its score would say little.
    static constexpr Index least_sample = 1000;

    const Candidate<T>* candidate;
    AnyLearner<T> learner;
    std::optional<Index> sample = {};
    std::string failure = {};
    Eigen::VectorX<T> predictions = {};
    Eigen::ArrayXd sizes = {};

    Trial(const Candidate<T>& entrant, const Dataset<T>& data, Index training_rows, double effort)
        : candidate(&entrant), learner(entrant.learner_for(data)) {
        if (!entrant.affordable_rows || std::isinf(effort)) return;
        const double rows = effort * entrant.affordable_rows(data);
        if (rows >= static_cast<double>(training_rows)) return;
        if (rows >= least_sample) {
            sample = static_cast<Index>(rows / least_sample) * least_sample;
        } else {
            failure = "too slow for so many columns and labels";
        }
    }
};

/// Fits every trial on every one of `folds`, predicts the rows that `scored` tests, and returns
/// the number of fits. All fits share one queue, the flexible and slow ones first, so that no
/// thread waits for a family's last fold.
template <Real T>
Index run_trials(List<Trial<T>>& trials, const Dataset<T>& data, const Folds& folds,
                 const Folds& scored, std::uint64_t seed, const FitCallback& progress) {
    List<Trial<T>*> queue;
    for (Index t = trials.size() - 1; t >= 0; --t) {
        trials[t].predictions.resize(scored.predictions());
        trials[t].sizes.setConstant(folds.size(), not_a_number);
        if (trials[t].failure.empty()) queue.push_back(&trials[t]);
    }
    List<std::string> failures(queue.size() * folds.size());
    std::mutex mutex;
    Index started = 0;
    parallel_for(failures.size(), [&](Index task) {
        Trial<T>& trial = *queue[task / folds.size()];
        const Index fold = task % folds.size();
        if (progress) {
            const std::scoped_lock lock(mutex);
            progress({trial.candidate->family, started++, failures.size() + 1});
        }
        try {
            const Random generator(seed + 1, static_cast<std::uint64_t>(fold));
            const AnyModel<T> model = trial.learner.fit(
                data.select_rows(sample_of(folds.train(fold), trial.sample, generator)));
            const Dataset<T> test = data.select_rows(scored.test(fold));
            const Eigen::VectorX<T> predicted = model.predict(test);
            require(std::isfinite(mse(test.target(), predicted)),
                    "it has no finite prediction for some held-out rows");
            for (Index i = 0; const Index slot : scored.slots(fold)) {
                trial.predictions[slot] = predicted[i++];
            }
            const auto& size = trial.candidate->size;
            if (size) trial.sizes[fold] = size(Candidate<T>::own_model(model));
        } catch (const Error& error) {
            failures[task] = error.what();
        }
    });
    for (Index task = 0; task < failures.size(); ++task) {
        std::string& failure = queue[task / folds.size()]->failure;
        if (failure.empty()) failure = failures[task];
    }
    return failures.size();
}

}  // namespace detail
}  // namespace ockham
