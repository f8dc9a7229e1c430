#pragma once

#include <ockham/compare/detail/mixture.hpp>

namespace ockham::detail {

/// A family's result: that of its better scale, or of the blend if it has no trial.
template <Real T>
struct Contender {
    const Trial<T>* trial;
    Standing standing;
    Eigen::VectorXd predictions;
    Eigen::VectorXd fold_losses;
};

template <Real T>
Contender<T> entry_of(const Trial<T>* trial, Standing standing, const Eigen::VectorXd& predictions,
                      const Judge& judge) {
    List<Index> folds = first_indices(judge.held->folds.size());
    if (standing.dropped) {
        folds.erase(folds.begin(), folds.end() - 2);
    } else {
        const CrossValidation<double> validation(judge.held, predictions);
        standing.rmse_standard_error = validation.standard_error(rmse);
        standing.score_standard_error = validation.standard_error(judge.metric);
    }
    const Slots slots = judge.slots_of(folds);
    standing.rmse = judge.score(predictions, slots, rmse);
    standing.mae = judge.score(predictions, slots, mae);
    standing.r2 = judge.score(predictions, slots, r2);
    standing.score = judge.score(predictions, slots, judge.metric);
    return {trial, std::move(standing), predictions, judge.fold_losses(predictions, folds)};
}

/// Two exact fits differ only by rounding, which may be a large share of their errors.
template <Real T>
bool is_exact(const Contender<T>& entry) {
    return entry.standing.r2 >= 1 - std::numeric_limits<T>::epsilon();
}

/// An entry for each family that was fitted on either scale. The others are added to `skipped`.
template <Real T>
List<Contender<T>> entries_of(const Trials<T>& trials, std::vector<Skipped>& skipped) {
    List<Contender<T>> entries;
    const auto has_entry = [&](const Trial<T>& trial) {
        return !entries.empty() && entries.back().trial->family == trial.family;
    };
    for (Index t = 0; t < trials.each.size(); ++t) {
        const Trial<T>& trial = trials.each[t];
        if (!trial.failure.empty()) {
            const bool has_next =
                t + 1 < trials.each.size() && trials.each[t + 1].family == trial.family;
            if (!has_next && !has_entry(trial))
                skipped.push_back({trial.family->family, trial.failure});
            continue;
        }
        Contender<T> entry =
            entry_of(&trial,
                     {.family = trial.family->family,
                      .size = trial.dropped ? trial.sizes.tail(2).mean() : trial.sizes.mean(),
                      .sampled_rows = trial.sample,
                      .log_scale = trial.log_scale,
                      .dropped = trial.dropped},
                     trial.predictions, trials.judge);
        if (!has_entry(trial)) {
            entries.push_back(std::move(entry));
        } else if (const Standing& linear = entries.back().standing;
                   linear.dropped != trial.dropped
                       ? linear.dropped
                       : !is_exact(entries.back()) &&
                             clearly_lower(entry.standing.score, linear.score)) {
            entries.back() = std::move(entry);
        }
    }
    return entries;
}

inline double error_of_mean(const Eigen::VectorXd& values) {
    const auto count = static_cast<double>(values.size());
    return count > 1 ? deviation(values) / std::sqrt(count) : 0;
}

/// Candidates share their folds, so the luck of the split cancels in the differences of their fold
/// losses, whose standard error is usually far below that of either score. It is capped at the
/// best's own: a blunder g in one of k folds adds g / k to both the mean difference and its
/// standard error, and so would excuse itself.
template <Real T>
double paired_noise(const Contender<T>& entry, const Contender<T>& best) {
    const Eigen::VectorXd differences = entry.fold_losses - best.fold_losses;
    return differences.allFinite()
               ? std::fmin(error_of_mean(differences), error_of_mean(best.fold_losses))
               : 0;
}

/// Marks the entries that are as good as the best, of which at least one is a family's and
/// finished. The blend counts as the best only if it beats every family by 1%, and by two standard
/// errors.
template <Real T>
void mark_near_best(List<Contender<T>>& entries, const Compare& options, double power) {
    const auto raised = [&](double score, double noise) {
        return std::pow(std::pow(score, power) + noise, 1 / power);
    };
    const Contender<T>* best =
        &*std::ranges::min_element(entries, {}, [](const Contender<T>& entry) {
            return std::pair(entry.trial == nullptr || entry.standing.dropped,
                             entry.standing.score);
        });
    if (const Contender<T>& blend = entries.back(); blend.trial == nullptr) {
        const double score = blend.standing.score;
        const double clear =
            options.best ? score
                         : std::max(score / 0.99, raised(score, 2 * paired_noise(*best, blend)));
        if (clear < best->standing.score) best = &blend;
    }
    const double lowest = best->standing.score;
    for (Contender<T>& entry : entries) {
        Standing& standing = entry.standing;
        if (standing.dropped) continue;
        standing.score_limit = options.best ? lowest
                                            : std::max(raised(lowest, paired_noise(entry, *best)),
                                                       lowest * (1 + options.tolerance));
        if (options.metric == rmse) standing.rmse_limit = standing.score_limit;
        standing.near_best =
            is_exact(entry) || !clearly_lower(standing.score_limit, standing.score);
    }
}

/// The first of those near the best that is at most twice the size of the smallest of them.
template <Real T>
auto simplest(const List<Contender<T>>& entries) {
    double smallest = infinity;
    for (const Contender<T>& entry : entries) {
        if (entry.standing.near_best) smallest = std::fmin(smallest, entry.standing.size);
    }
    return std::ranges::find_if(entries, [&](const Contender<T>& entry) {
        return entry.standing.near_best && !(entry.standing.size > 2 * smallest);
    });
}

template <Real T>
std::vector<Standing> ranking_of(const List<Contender<T>>& entries) {
    std::vector<Standing> ranking;
    for (const Contender<T>& entry : entries) ranking.push_back(entry.standing);
    sort_by(ranking, &Standing::score);
    sort_by(ranking, &Standing::dropped);
    return ranking;
}

}  // namespace ockham::detail
