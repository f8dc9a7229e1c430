#pragma once

// Binds a learner, a criterion and data into the one function that strategies minimize. All three
// outlive the objective, and the data holds just the rows to fit.

#include <ockham/core/any_learner.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/subset/linear_fits.hpp>
#include <ockham/subset/neighbor_fits.hpp>
#include <ockham/subset/search.hpp>

namespace ockham {
namespace detail {

/// A user's own loss: a function of the data with only the subset's columns.
template <class C, class T>
concept LossOfData = std::is_invocable_r_v<double, const C&, const Dataset<T>&>;

}  // namespace detail

/// What subsets are compared by: any `Criterion`, or a function from a dataset to a loss.
template <class C, class T = double>
concept SubsetCriterion = Criterion<C, T> || detail::LossOfData<C, T>;

namespace detail {

/// Calls `use` with the learner if it is a `Wanted`, even inside an `AnyLearner`. A generic `use`
/// is compiled only for a type that can be one.
template <class Wanted, class L, class Use>
void if_learner_is(const L& learner, const Use& use) {
    if constexpr (std::same_as<L, Wanted>) {
        use(learner);
    } else if constexpr (requires { learner.template get_if<Wanted>(); }) {
        if (const Wanted* held = learner.template get_if<Wanted>()) use(*held);
    }
}

/// Whether the mean stands in for the learner on `subset`. Few learners can fit no columns.
template <class L>
bool uses_mean(const L& learner, const Subset& subset) {
    bool linear = false;
    if_learner_is<LeastSquares>(learner, [&](const LeastSquares& /*held*/) { linear = true; });
    return subset.empty() && !linear;
}

/// Scores subsets one by one, on threads.
inline Objective objective_of(std::function<double(const Subset&)> score, double sign = 1) {
    return {[score = std::move(score)](const List<Subset>& subsets, const Subset& /*near*/) {
                List<double> scores(subsets.size());
                parallel_for(subsets.size(), [&](Index i) { scores[i] = score(subsets[i]); });
                return scores;
            },
            sign};
}

/// Lets `shortcut(subsets, near)` go first. It returns an optional for each subset, which `score`
/// turns into a score, and leaves the rest to the objective as it was.
template <class PartialPredictions, class ScoreOf>
void add_shortcut(Objective& objective, const PartialPredictions& shortcut, const ScoreOf& score) {
    objective.scores = [=, refit = std::move(objective.scores)](const List<Subset>& subsets,
                                                                const Subset& near) {
        const auto known = shortcut(subsets, near);
        List<Subset> left;
        for (Index i = 0; i < subsets.size(); ++i) {
            if (!known[i]) left.push_back(subsets[i]);
        }
        const List<double> refitted = refit(left, near);
        List<double> scores(subsets.size());
        for (Index i = 0, next = 0; i < subsets.size(); ++i) {
            scores[i] = known[i] ? score(*known[i]) : refitted[next++];
        }
        return scores;
    };
}

using ScoreOfFit = std::function<double(const SubsetFit&)>;

/// Scores least squares from its squared errors on `folds`, or on all rows if that is null.
template <Real T>
void add_linear_shortcut(Objective& objective, const LeastSquares& learner, const Dataset<T>& data,
                         const Folds* folds, const ScoreOfFit& score) {
    const std::shared_ptr<LinearFits> fits = LinearFits::of(data, learner.intercept, folds);
    if (fits == nullptr) return;
    add_shortcut(
        objective,
        [fits](const List<Subset>& subsets, const Subset& near) {
            return fits->fit(subsets, near);
        },
        score);

    // A fit without some rows is no worse on the others than the fit to all, so it is no better on
    // those rows. Hence a repeat that tests every row errs by at least the residual squares.
    const Index repeats = folds != nullptr ? folds->repeats() : 1;
    if (folds != nullptr &&
        !(folds->trains_on_rest() && folds->predictions() == repeats * data.rows()))
        return;
    // With more columns than rows, nearly every branch fits exactly and none is cut.
    if (data.cols() >= data.rows()) return;
    const auto least_loss = [score, repeats, sign = objective.sign](const SubsetFit& fit) {
        return sign * score({fit.squared_error * static_cast<double>(repeats), fit.parameters});
    };
    objective.bound = [&data, intercept = learner.intercept, least_loss] {
        return std::make_shared<const ResidualBound>(
            ResidualBound{LinearFits::of(data, intercept, nullptr), intercept, least_loss});
    };
}

template <InformationCriterion C>
ScoreOfFit information_score(const C& criterion, const Likelihood& likelihood, Index rows) {
    return [&criterion, likelihood, rows](const SubsetFit& fit) -> double {
        // With a parameter for each row, any target is fitted exactly.
        if (fit.parameters >= static_cast<double>(rows)) return infinity;
        return criterion(likelihood(fit.squared_error), fit.parameters + 1, rows);
    };
}

template <Real T, Learner<T> L, InformationCriterion C>
Objective information_objective(const L& learner, const Dataset<T>& data, const C& criterion) {
    const ScoreOfFit from_fit = information_score(criterion, Likelihood(data), data.rows());
    const auto scorer = subset_scorer_of(learner, data);
    Objective objective = objective_of([&learner, &data, from_fit, scorer](const Subset& subset) {
        if (scorer && !subset.empty()) {
            if (const std::optional<SubsetFit> fit = scorer->fit(subset)) return from_fit(*fit);
        }
        const Dataset<T> part = data.select_columns(subset);
        const auto score = [&](const auto& model) {
            return from_fit({sse(part.target(), predict_all(model, part), part.weights()),
                             parameter_count_of(model)});
        };
        return uses_mean(learner, subset) ? score(Mean{}.fit(part)) : score(learner.fit(part));
    });
    if_learner_is<LeastSquares>(learner, [&](const auto& linear) {
        add_linear_shortcut(objective, linear, data, nullptr, from_fit);
    });
    return objective;
}

/// A metric of out-of-fold predictions. Errors below the target's rounding count as none, so that
/// among exact fits the smallest wins, and not the last bit.
template <Real T, Scoring M>
class HeldOutScore {
public:
    HeldOutScore(const Dataset<T>& data, Folds partition, const M& metric)
        : held_(std::make_shared<const HeldOutTruth>(data, std::move(partition))),
          metric_(metric),
          rounding_(rounding_of<T>(data.target_summary())) {
        for (Index i = 0; i < held_->truth.size(); ++i)
            exact_.add(0, held_->truth[i] - held_->origin, held_->weight(i));
    }

    const Folds& folds() const { return held_->folds; }

    double operator()(Eigen::VectorX<T> predictions) const {
        const CrossValidation<T> validation(held_, std::move(predictions));
        if (!(validation.score(rmse) <= rounding_)) return validation.score(metric_);
        return CrossValidation<T>(held_, held_->truth.template cast<T>()).score(metric_);
    }

    /// The same from the sum of squared errors; empty if the metric needs more than that.
    ScoreOfFit from_squares() const {
        if constexpr (std::same_as<M, Metric>) {
            for (const Metric& known : {sse, mse, rmse, r2}) {
                if (metric_.from_sums != known.from_sums) continue;
                return [known, exact = exact_,
                        least = rounding_ * rounding_ * exact_.weight](const SubsetFit& fit) {
                    ErrorSums sums = exact;
                    if (fit.squared_error > least) sums.squared = fit.squared_error;
                    return known.from_sums(sums);
                };
            }
        }
        return {};
    }

private:
    std::shared_ptr<const HeldOutTruth> held_;
    M metric_;
    double rounding_;
    ErrorSums exact_;
};

/// Scores all subsets on the same folds.
template <Real T, Learner<T> L, Scoring M>
Objective resampling_objective(const L& learner, const Dataset<T>& data, Folds partition,
                               const M& metric) {
    const HeldOutScore<T, M> score(data, std::move(partition), metric);
    const Folds& folds = score.folds();
    const auto scorer = subset_scorer_of(learner, data);
    const auto refit = [&learner, &data, &folds, score, scorer](const Subset& subset) {
        if (scorer && !subset.empty()) {
            if (auto predicted = scorer->out_of_fold(subset, folds))
                return score(*std::move(predicted));
        }
        const auto validate = [&]<class Used>(const Used& used) {
            return score(out_of_fold(std::span<const Used>(&used, 1), data.select_columns(subset),
                                     folds)[0]);
        };
        return uses_mean(learner, subset) ? validate(Mean{}) : validate(learner);
    };
    Objective objective = objective_of(refit, metric.higher_is_better ? -1 : 1);
    if_learner_is<LeastSquares>(learner, [&](const auto& linear) {
        if (const ScoreOfFit from_fit = score.from_squares())
            add_linear_shortcut(objective, linear, data, &folds, from_fit);
    });
    if_learner_is<Knn>(learner, [&](const auto& knn) {
        if (!NeighborFits<T>::suits(knn, folds)) return;
        add_shortcut(objective,
                     std::bind_front(&NeighborFits<T>::predict,
                                     std::make_shared<const NeighborFits<T>>(knn, data, folds)),
                     score);
    });
    return objective;
}

template <Real T, Learner<T> L, SubsetCriterion<T> C>
Objective make_objective(const L& learner, const Dataset<T>& data, const C& criterion) {
    if constexpr (Resampler<C, T>) {
        return resampling_objective(learner, data, criterion.partition(data), mse);
    } else if constexpr (ScoredResampler<C, T>) {
        return resampling_objective(learner, data, criterion.resampler.partition(data),
                                    criterion.metric);
    } else if constexpr (InformationCriterion<C>) {
        return information_objective(learner, data, criterion);
    } else {
        return objective_of(
            [&](const Subset& subset) { return criterion(data.select_columns(subset)); });
    }
}

}  // namespace detail
}  // namespace ockham
