#pragma once

#include <ockham/compare/compare.hpp>
#include <ockham/compare/detail/held_out_scores.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/validate/detail/sampling.hpp>
#include <ockham/validate/resamplers.hpp>

#include <mutex>

namespace ockham::detail {

/// One candidate's part in a comparison, on one scale.
template <Real T>
struct Trial {
    const Candidate<T>* family;
    bool log_scale = false;
    /// The rows that it can afford, if those are not all.
    std::optional<Index> sample = {};
    /// Whether its fits are slow enough to be worth saving.
    bool costly = false;
    bool dropped = false;
    std::string failure = {};
    /// Out of fold. On the log scale, `predictions` are `uncorrected` times the factor that the
    /// other folds call for, and `factor` is what all folds call for.
    Eigen::VectorXd uncorrected = {};
    Eigen::VectorXd predictions = {};
    std::optional<double> factor = 1;
    Eigen::VectorXd sizes = {};

    bool running() const { return failure.empty() && !dropped; }

    Candidate<T> candidate(const Metric& metric) const {
        return log_scale ? family->on_log_scale(metric, factor) : family->judged_by(metric);
    }
};

/// Whether a comparison tries the target's logarithm. `all` includes the test rows, on which the
/// chosen model may be refitted; only their sign is read.
template <Real T>
bool suits_log_scale(const Dataset<T>& train, const Dataset<T>& all, const Metric& metric) {
    if (metric == rmsle) return true;
    if (!(all.target_summary().low > 0)) return false;
    const ColumnSummary& target = train.target_summary();
    double cubes = 0, weight = 0;
    for (Index i = 0; i < train.rows(); ++i) {
        cubes +=
            train.weight(i) * std::pow((train.target()[i] - target.mean) / target.deviation, 3);
        weight += train.weight(i);
    }
    return metric == mape || cubes / weight > 1;
}

/// Cross-validates candidates on shared folds, and drops those that fall far behind in two of them.
template <Real T>
class Trials {
public:
    /// `rows` are the part of `all` to use.
    Trials(const std::vector<Candidate<T>>& candidates, const Dataset<T>& rows,
           const Dataset<T>& all, const Compare& options)
        : train(rows),
          folds(options.folds
                    ? KFold{.folds = *options.folds, .seed = options.seed + 1}.partition(rows)
                    : UpToKFold{.seed = options.seed + 1}.partition(rows)),
          judge(std::make_shared<const HeldOutTruth>(
                    rows, thinned(folds, std::max(1e5 * options.effort, 1e3), options.seed)),
                options.metric),
          all_(all),
          options_(options) {
        const bool both =
            options.scale == TargetScale::automatic && suits_log_scale(rows, all, options.metric);
        for (const Candidate<T>& candidate : candidates) {
            if (candidate.blends && candidates.size() > 1) {
                blend = &candidate;
                continue;
            }
            if (options.scale != TargetScale::log) enter(candidate, false);
            if (options.scale == TargetScale::log || (both && !candidate.blends))
                enter(candidate, true);
        }
        for (const Trial<T>& trial : each) fits_ += trial.running() ? folds.size() : 0;
    }

    /// Runs the folds. `blending` spares a trial that is far behind, but of use in a blend.
    void run(bool blending) {
        // In time order, the last folds have the most rows to train on.
        const List<Index> every = first_indices(folds.size());
        if (folds.size() > 2 && !std::isinf(options_.effort)) {
            const List<Index> first(every.end() - 2, every.end());
            fit(first);
            correct(first);
            drop_laggards(first, blending);
            fit({every.begin(), every.end() - 2});
        } else {
            fit(every);
        }
        correct(every);
    }

    /// Tells the progress callback of the fit that follows the folds.
    void announce_final(const std::string& family) const {
        if (options_.progress) options_.progress({family, fits_, fits_ + 1});
    }

    /// The trial's learner, and its model of all training rows that it can afford.
    AnyLearner<T> learner_of(const Trial<T>& trial) const {
        return trial.candidate(judge.metric).learner_for(all_);
    }
    AnyModel<T> model_of(const Trial<T>& trial) const {
        return learner_of(trial).fit(sample_rows(train, trial.sample, options_.seed));
    }

    /// The learner that keeps the structure of the trial's `model`.
    AnyLearner<T> settled(const Trial<T>& trial, const AnyModel<T>& model) const {
        Candidate<T> candidate = trial.candidate(judge.metric);
        if (candidate.settled)
            candidate.learner = candidate.settled(Candidate<T>::own_model(model));
        return candidate.learner_for(all_);
    }

    /// Ends a comparison in which every candidate has failed.
    [[noreturn]] void give_up(const std::vector<Skipped>& skipped) const {
        Skipped first = skipped.empty() ? Skipped() : skipped[0];
        for (const Trial<T>& trial : each) {
            if (first.reason.empty()) first = {trial.family->family, trial.failure};
        }
        fail("no candidate could be fitted; ", first.family, ": ", first.reason);
    }

    List<const Trial<T>*> running() const {
        List<const Trial<T>*> found;
        for (const Trial<T>& trial : each) {
            if (trial.running()) found.push_back(&trial);
        }
        return found;
    }

    /// The weights of those that are running, in their best blend on `slots`.
    List<double> blend_weights(const Slots& slots) const {
        List<const Eigen::VectorXd*> members;
        for (const Trial<T>* trial : running()) members.push_back(&trial->predictions);
        return judge.blend_weights(members, slots);
    }

    Dataset<T> train;
    Folds folds;
    Judge judge;
    List<Trial<T>> each;
    /// The candidate that stands for their blend, if there is one.
    const Candidate<T>* blend = nullptr;

private:
    /// A candidate that cannot afford this many rows is skipped: its score would say little.
    static constexpr Index least_sample = 1000;

    void enter(const Candidate<T>& candidate, bool log_scale) {
        Trial<T>& trial = each.emplace_back(Trial<T>{&candidate, log_scale});
        trial.uncorrected.setZero(judge.held->folds.predictions());
        trial.sizes.setConstant(folds.size(), not_a_number);
        if (!candidate.affordable_rows || std::isinf(options_.effort)) return;
        const double usual = candidate.affordable_rows(all_), rows = options_.effort * usual;
        // Those rows stand for two seconds, so this is a fit of over 10 ms.
        trial.costly = 200 * static_cast<double>(train.rows()) > usual;
        if (rows >= static_cast<double>(train.rows())) return;
        if (rows >= least_sample) {
            trial.sample = static_cast<Index>(rows / least_sample) * least_sample;
        } else {
            trial.failure = "too slow for so many columns and labels";
        }
    }

    /// All fits share one queue, the flexible and slow ones first, so that no thread waits for a
    /// family's last fold.
    void fit(const List<Index>& some) {
        List<Trial<T>*> queue;
        for (Index t = each.size() - 1; t >= 0; --t) {
            if (each[t].running()) queue.push_back(&each[t]);
        }
        List<std::string> failures(queue.size() * some.size());
        if (some.front() == 0) started_ = fits_ - failures.size();
        std::mutex mutex;
        parallel_for(failures.size(), [&](Index task) {
            Trial<T>& trial = *queue[task / some.size()];
            if (options_.progress) {
                const std::scoped_lock lock(mutex);
                options_.progress({trial.family->family, started_++, fits_ + 1});
            }
            try {
                fit(trial, some[task % some.size()]);
            } catch (const Error& error) {
                failures[task] = error.what();
            }
        });
        for (Index task = 0; task < failures.size(); ++task) {
            std::string& failure = queue[task / some.size()]->failure;
            if (failure.empty()) failure = failures[task];
        }
    }

    void fit(Trial<T>& trial, Index fold) const {
        const Folds& scored = judge.held->folds;
        const Random generator(options_.seed + 1, static_cast<std::uint64_t>(fold));
        const AnyLearner<T> learner =
            learner_of({trial.family, trial.log_scale});  // with the factor 1
        const AnyModel<T> model =
            learner.fit(train.select_rows(sample_of(folds.train(fold), trial.sample, generator)));
        const Dataset<T> test = train.select_rows(scored.test(fold));
        const Eigen::VectorX<T> predicted = model.predict(test);
        require(std::isfinite(mse(test.target(), predicted)),
                "it has no finite prediction for some held-out rows");
        for (Index i = 0; const Index slot : scored.slots(fold))
            trial.uncorrected[slot] = predicted[i++];
        if (trial.family->size)
            trial.sizes[fold] = trial.family->size(Candidate<T>::own_model(model));
    }

    /// No fold's own targets have a say in the factor on its predictions.
    void correct(const List<Index>& done) {
        parallel_for(each.size(), [&](Index t) {
            Trial<T>& trial = each[t];
            if (!trial.running()) return;
            trial.predictions = trial.uncorrected;
            if (!trial.log_scale) return;
            trial.factor = judge.log_factor(trial.uncorrected, judge.slots_of(done));
            for (const Index fold : done) {
                const double factor =
                    judge.log_factor(trial.uncorrected, judge.slots_of(done, fold));
                for (const Index slot : judge.held->folds.slots(fold))
                    trial.predictions[slot] *= factor;
            }
        });
    }

    void drop_laggards(const List<Index>& done, bool blending) {
        const List<const Trial<T>*> field = running();
        if (field.empty()) return;
        const Slots slots = judge.slots_of(done);
        List<const Trial<T>*> ranked = field;
        sort_by(ranked, [&](const Trial<T>* trial) {
            return judge.score(trial->predictions, slots, judge.metric);
        });
        const Trial<T>* leader = ranked[0];
        // The best of another family goes on too, in case the leader fails on later rows.
        std::erase_if(ranked,
                      [&](const Trial<T>* trial) { return trial->family == leader->family; });
        const Trial<T>* reserve = ranked.empty() ? nullptr : ranked[0];
        const List<double> weights =
            blending ? blend_weights(slots) : List<double>(field.size(), 0.0);
        for (Index k = 0; Trial<T>& trial : each) {
            if (trial.running())
                trial.dropped = weights[k++] == 0 && trial.costly && &trial != reserve &&
                                far_behind(trial, *leader, done);
        }
    }

    /// Whether a trial errs by 5% more than the tolerance allows: in each fold, and by two standard
    /// errors of the paired differences of the rows' losses.
    bool far_behind(const Trial<T>& trial, const Trial<T>& leader, const List<Index>& done) const {
        const Slots slots = judge.slots_of(done);
        if (judge.score(trial.predictions, slots, r2) >= 1 - std::numeric_limits<T>::epsilon())
            return false;
        const double allowance = std::pow(1.05 + options_.tolerance, judge.power());
        double sum = 0, squares = 0;
        for (const Index fold : done) {
            const double before = sum;
            for (const Index i : judge.held->folds.slots(fold)) {
                const double excess =
                    judge.held->weight(i) * (judge.loss(i, trial.predictions[i]) -
                                             allowance * judge.loss(i, leader.predictions[i]));
                sum += excess;
                squares += excess * excess;
            }
            if (!(sum > before)) return false;
        }
        return sum * sum >= 4 * (squares - sum * sum / static_cast<double>(slots.size()));
    }

    Dataset<T> all_;
    Compare options_;
    Index fits_ = 0;
    Index started_ = 0;
};

/// Refuses options and targets with which no candidate could be judged.
template <Real T>
void require_comparable(const Compare& options, std::size_t candidates, const Dataset<T>& data) {
    const Metric& metric = options.metric;
    require(candidates > 0, "there are no candidates to compare");
    require(options.effort > 0, "the effort is ", options.effort, ", but must be above 0");
    require(metric == rmse || metric == mae || metric == mape || metric == rmsle, "the metric is ",
            metric.name, ", but must be RMSE, MAE, MAPE or RMSLE");
    require_scorable(data.target_summary(), data.target_name());
    const bool logged = options.scale == TargetScale::log && metric != rmsle;
    for (Index i = 0; i < data.rows(); ++i) {
        const T value = data.target()[i];
        const char* need = logged && value <= 0           ? "the log scale needs values above 0"
                           : metric == mape && value == 0 ? "MAPE divides by it"
                           : metric == rmsle && value < 0 ? "RMSLE needs values of at least 0"
                                                          : nullptr;
        if (need != nullptr)
            fail("row ", data.row_number(i), " of the target '", data.target_name(), "' is ", value,
                 ", but ", need);
    }
}

}  // namespace ockham::detail
