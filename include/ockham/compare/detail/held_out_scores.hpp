#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/validate/cross_validation.hpp>
#include <ockham/validate/log_scale.hpp>

namespace ockham::detail {

/// The out-of-fold predictions of some folds, as positions among those of all.
using Slots = List<Index>;

/// Judges out-of-fold predictions by a comparison's metric, on any of their folds.
class Judge {
public:
    Judge(std::shared_ptr<const HeldOutTruth> held_out, const Metric& by)
        : held(std::move(held_out)), metric(by) {}

    /// The slots of `folds`, without those of the fold `left_out`.
    Slots slots_of(const List<Index>& folds, Index left_out = -1) const {
        Slots slots;
        for (const Index fold : folds) {
            const std::span<const Index> some = held->folds.slots(fold);
            if (fold != left_out) slots.insert(slots.end(), some.begin(), some.end());
        }
        return slots;
    }

    /// A metric is the mean of this loss to the power 1 / `power()`.
    double loss(Index slot, double predicted) const {
        const double error = metric.error(held->truth[slot], predicted);
        return power() == 2 ? error * error : std::abs(error);
    }
    double power() const { return metric.from_sums == rmse.from_sums ? 2 : 1; }

    double score(const Eigen::VectorXd& predicted, std::span<const Index> slots,
                 const Metric& by) const {
        ErrorSums sums;
        for (const Index i : slots)
            sums.add(by.error(held->truth[i], predicted[i]), held->truth[i] - held->origin,
                     held->weight(i));
        return by.from_sums(sums);
    }

    /// The mean loss in each of `folds`.
    Eigen::VectorXd fold_losses(const Eigen::VectorXd& predicted, const List<Index>& folds) const {
        Eigen::VectorXd losses(folds.size());
        for (Index f = 0; f < folds.size(); ++f)
            losses[f] = std::pow(score(predicted, held->folds.slots(folds[f]), metric), power());
        return losses;
    }

    /// The factor of `OnLogScale` that these predictions call for.
    double log_factor(const Eigen::VectorXd& predicted, const Slots& slots) const {
        Eigen::VectorXd truth(slots.size()), some(slots.size()), weights(slots.size());
        for (Index k = 0; const Index i : slots) {
            truth[k] = held->truth[i];
            some[k] = predicted[i];
            weights[k++] = held->weight(i);
        }
        return retransformation_factor(truth, some, weights, metric);
    }

    /// Ensemble selection (Caruana et al., 2004): twenty times, the member that most lowers the
    /// error of the mean of those picked so far is picked, perhaps again. The best of the twenty
    /// means is kept. So few, equal steps keep the weights from following noise, and leave most at
    /// 0.
    List<double> blend_weights(const List<const Eigen::VectorXd*>& members,
                               const Slots& slots) const {
        constexpr Index picks = 20, most_rows = 10'000;
        Slots rows;
        for (Index k = 0; k < slots.size(); k += divide_up(slots.size(), most_rows))
            rows.push_back(slots[k]);
        List<double> sums(rows.size(), 0.0), counts(members.size(), 0.0), weights = counts,
                                                                          losses = counts;
        double lowest = not_a_number;
        for (Index picked = 1; picked <= picks; ++picked) {
            const double share = 1 / static_cast<double>(picked);
            parallel_for(members.size(), [&](Index m) {
                double total = 0;
                for (Index k = 0; const Index i : rows)
                    total += held->weight(i) * loss(i, (sums[k++] + (*members[m])[i]) * share);
                losses[m] = total;
            });
            Index next = 0;
            for (Index m = 1; m < members.size(); ++m)
                next = clearly_lower(losses[m], losses[next]) ? m : next;
            for (Index k = 0; const Index i : rows) sums[k++] += (*members[next])[i];
            ++counts[next];
            if (picked > 1 && !clearly_lower(losses[next], lowest)) continue;
            lowest = losses[next];
            for (Index m = 0; m < members.size(); ++m) weights[m] = counts[m] * share;
        }
        return weights;
    }

    std::shared_ptr<const HeldOutTruth> held;
    Metric metric;
};

}  // namespace ockham::detail
