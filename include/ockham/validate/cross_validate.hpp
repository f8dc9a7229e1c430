#pragma once

#include <ockham/core/concepts.hpp>
#include <ockham/core/detail/inputs.hpp>
#include <ockham/validate/cross_validation.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {
namespace detail {

/// Calls `body(fold, train, test)` for each fold, on threads.
template <Real T, class Body>
void for_each_fold(const Dataset<T>& data, const Folds& folds, const Body& body) {
    const auto run = [&](Index fold) {
        body(fold, data.select_rows(folds.train(fold)), data.select_rows(folds.test(fold)));
    };
    // A last fold that would keep only one thread busy gets all of them for its own work.
    const bool odd_one = folds.size() % available_threads() == 1;
    parallel_for(folds.size() - (odd_one ? 1 : 0), run);
    if (odd_one) run(folds.size() - 1);
}

/// Each candidate's out-of-fold predictions by a shortcut, or nothing where none applies.
template <Real T, Learner<T> L>
List<std::optional<Eigen::VectorX<T>>> by_shortcuts(std::span<const L> candidates,
                                                    const Dataset<T>& data, const Folds& folds) {
    List<std::optional<Eigen::VectorX<T>>> found(std::ssize(candidates));
    if constexpr (HasOutOfFoldAll<L, T>) {
        if (std::optional<Eigen::MatrixX<T>> all = L::out_of_fold_all(candidates, data, folds)) {
            require(all->cols() == found.size(),
                    "a shortcut must make one column for each candidate");
            // From the last, so that the matrix gives back its memory as the vectors take theirs.
            for (Index c = found.size() - 1; c >= 0; --c) {
                found[c] = to_vector<T>(all->col(c), "the predictions");
                if (c > 0) all->conservativeResize(Eigen::NoChange, c);
            }
        }
    }
    for (Index c = 0; c < found.size(); ++c) {
        if constexpr (HasOutOfFold<L, T>) {
            if (!found[c]) found[c] = candidates.data()[c].out_of_fold(data, folds);
        }
        require(!found[c] || found[c]->size() == folds.predictions(),
                "a shortcut must make one prediction for each of the ", folds.predictions(),
                " tested rows");
    }
    return found;
}

/// Each candidate's out-of-fold predictions: by a shortcut where one applies, and otherwise by
/// refitting, with each fold's rows gathered once for all candidates.
template <Real T, Learner<T> L>
List<Eigen::VectorX<T>> out_of_fold(std::span<const L> candidates, const Dataset<T>& data,
                                    const Folds& folds) {
    List<Eigen::VectorX<T>> predictions;
    List<Index> refits;
    for (std::optional<Eigen::VectorX<T>>& shortcut : by_shortcuts(candidates, data, folds)) {
        if (!shortcut) refits.push_back(predictions.size());
        predictions.push_back(shortcut ? *std::move(shortcut)
                                       : Eigen::VectorX<T>(folds.predictions()));
    }
    if (refits.empty()) return predictions;
    for_each_fold(data, folds, [&](Index fold, const Dataset<T>& train, const Dataset<T>& test) {
        parallel_for(refits.size(), [&](Index r) {
            const Eigen::VectorX<T> predicted =
                predict_all(candidates.data()[refits[r]].fit(train), test);
            for (Index i = 0; const Index slot : folds.slots(fold))
                predictions[refits[r]][slot] = predicted[i++];
        });
    });
    return predictions;
}

/// Cuts the rows of weight above 0 into folds, and pairs their truth with each of the lists of
/// predictions that `predict(rows, folds)` returns.
template <Real T, Resampler<T> R, std::invocable<const Dataset<T>&, const Folds&> Predict>
std::vector<CrossValidation<T>> validate_by(const Dataset<T>& data, const R& resampler,
                                            const Predict& predict) {
    const Dataset<T> present = training_rows(data, Missing::allow);
    List<Index> positions;
    for (Index i = 0; i < data.rows() && present.rows() < data.rows(); ++i) {
        if (data.weight(i) > 0) positions.push_back(i);
    }
    const auto held = std::make_shared<const HeldOutTruth>(present, resampler.partition(present),
                                                           std::move(positions));
    List<Eigen::VectorX<T>> predictions = predict(present, held->folds);
    List<CrossValidation<T>> results;
    results.reserve(predictions.size());
    for (Eigen::VectorX<T>& some : predictions) results.emplace_back(held, std::move(some));
    return results;
}

}  // namespace detail

/// Cross-validates each candidate on the same folds. Rows of weight 0 take no part.
template <Real T, std::ranges::contiguous_range Candidates, Resampler<T> R = KFold>
    requires Learner<std::ranges::range_value_t<Candidates>, T>
std::vector<CrossValidation<T>> cross_validate_all(const Candidates& candidates,
                                                   const Dataset<T>& data,
                                                   const R& resampler = {}) {
    const std::span<const std::ranges::range_value_t<Candidates>> all(candidates);
    return detail::validate_by(data, resampler, [all](const Dataset<T>& rows, const Folds& folds) {
        return detail::out_of_fold(all, rows, folds);
    });
}

/// Predicts each tested row by a model that was fitted without it. Folds run on threads.
template <Real T, Learner<T> L, Resampler<T> R = KFold>
CrossValidation<T> cross_validate(const L& learner, const Dataset<T>& data,
                                  const R& resampler = {}) {
    return std::move(cross_validate_all(std::span(&learner, 1), data, resampler).front());
}

}  // namespace ockham
