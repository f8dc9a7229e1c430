#pragma once

// The errors from which intervals take their width, each over its deviation.

#include <ockham/core/detail/order.hpp>
#include <ockham/smooth/detail/gp_predict.hpp>

#include <functional>

namespace ockham::detail::kriging {

/// From leaving out one row at a time. Since those rows helped to choose the hyperparameters, the
/// errors are enlarged as in Akaike's final prediction error.
inline List<double> left_out_scores(const Process& process, const Rows& rows,
                                    const List<Index>& batch, const List<LeftOut>& left_out,
                                    Index observations) {
    const Prior& prior = process.prior;
    const double share = std::min(prior.freedom / static_cast<double>(observations), 0.8);
    const double optimism = std::sqrt((1 + share) / (1 - share));
    List<double> scores;
    for (Index i = 0; i < batch.size() && process.variance > 0; ++i) {
        const auto [mean, variance] = left_out[i];
        const double noise = prior.noise_ratio / rows.weight(batch[i], prior.weight_unit);
        scores.push_back(optimism * std::abs(target_of(prior, rows, batch[i]) - mean) /
                         std::sqrt(process.variance * (variance + noise)));
    }
    std::sort(scores.begin(), scores.end());
    return scores;
}

/// A copy of some rows, without their groups or times.
class ChosenRows {
public:
    explicit ChosenRows(const Rows& from) : from_(from) {}

    void add(Index i) {
        for (Index j = 0; j < from_.width; ++j) cells_.push_back(from_(i, j));
        targets_.push_back(from_.targets[i]);
        weights_.push_back(from_.weight(i, 1));
    }

    Rows view() const {
        return {targets_.size(), from_.width, cells_.data(), targets_.data(),
                from_.weights.empty() ? nullptr : weights_.data()};
    }

private:
    const Rows& from_;
    List<double> cells_, targets_, weights_;
};

/// Takes the scores from five folds of a sample of the rows, for when leaving out one flatters the
/// model. A group stays in one fold, and with times a fold is predicted from earlier ones alone.
inline void recalibrate(Process& whole, const Rows& rows,
                        const std::function<SharedProcess(const Rows&)>& fit) {
    constexpr Index folds = 5;
    const ScatteredOrder order(rows.count);
    List<Index> chosen(std::min(rows.count, calibration_rows));
    for (Index k = 0; k < chosen.size(); ++k) chosen[k] = order[k];
    const bool timed = rows.times != nullptr, grouped = rows.groups != nullptr;
    const auto key = [&](Index i) {
        return timed ? rows.times[i] : static_cast<double>(rows.groups[i]);
    };
    if (!rows.independent()) sort_by(chosen, key);
    List<Index> fold_of(chosen.size(), 0);
    for (Index k = 1; k < chosen.size(); ++k) {
        const bool tied = (timed || grouped) && key(chosen[k]) == key(chosen[k - 1]);
        const Index next = timed ? k * folds / chosen.size() : (fold_of[k - 1] + 1) % folds;
        fold_of[k] = tied ? fold_of[k - 1] : next;
    }

    List<double> scores;
    for (Index fold = 0; fold < folds; ++fold) {
        ChosenRows training(rows), held_out(rows);
        for (Index k = 0; k < chosen.size(); ++k) {
            if (fold_of[k] == fold) held_out.add(chosen[k]);
            if (fold_of[k] < fold || (fold_of[k] > fold && !timed)) training.add(chosen[k]);
        }
        const Rows test = held_out.view();
        if (training.view().count < 2 || test.count == 0) continue;
        const SharedProcess process = fit(training.view());
        const Prior& prior = process->prior;
        const Eigen::VectorXd spreads = deviations_at(*process, test, false);
        const double noise = prior.unit * std::sqrt(process->variance * prior.noise_ratio);
        for (Index i = 0; i < test.count; ++i) {
            const double own = noise / std::sqrt(test.weight(i, prior.weight_unit));
            const double score = std::abs(test.targets[i] - mean_at(*process, test, i)) /
                                 std::hypot(spreads[i], own);
            if (std::isfinite(score)) scores.push_back(score);
        }
    }
    std::sort(scores.begin(), scores.end());
    if (!scores.empty()) whole.scores = std::move(scores);
}

}  // namespace ockham::detail::kriging
