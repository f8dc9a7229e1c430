#pragma once

#include <ockham/core/concepts.hpp>
#include <ockham/core/inputs.hpp>
#include <ockham/validate/cross_validation.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {
namespace detail {

/// Calls `body(fold, train, test)` for each fold, on threads.
template <Real T, class Body>
void for_each_fold(const Dataset<T>& data, const Folds& folds, const Body& body) {
    parallel_for(folds.size(), [&](Index fold) {
        body(fold, data.select_rows(folds.train(fold)), data.select_rows(folds.test(fold)));
    });
}

/// The out-of-fold predictions of each candidate, one a column: by a shortcut where one applies,
/// and otherwise by refitting, with each fold's rows gathered once for all candidates.
template <Real T, Learner<T> L>
Eigen::MatrixX<T> out_of_fold(std::span<const L> candidates, const Dataset<T>& data,
                              const Folds& folds) {
    const auto checked = [&](auto shortcut) {
        require(shortcut.rows() == folds.predictions(), "a shortcut made ", shortcut.rows(),
                " predictions for ", folds.predictions(), " tested rows");
        return shortcut;
    };
    if constexpr (HasOutOfFoldAll<L, T>) {
        if (auto all = L::out_of_fold_all(candidates, data, folds)) return checked(*std::move(all));
    }
    Eigen::MatrixX<T> predictions(folds.predictions(), std::ssize(candidates));
    List<std::pair<const L*, Index>> refits;
    for (Index column = 0; const L& candidate : candidates) {
        std::optional<Eigen::VectorX<T>> shortcut;
        if constexpr (HasOutOfFold<L, T>) shortcut = candidate.out_of_fold(data, folds);
        if (shortcut) {
            predictions.col(column++) = checked(*std::move(shortcut));
        } else {
            refits.emplace_back(&candidate, column++);
        }
    }
    if (refits.empty()) return predictions;
    for_each_fold(data, folds, [&](Index fold, const Dataset<T>& train, const Dataset<T>& test) {
        parallel_for(refits.size(), [&](Index r) {
            const auto [candidate, column] = refits[r];
            const Eigen::VectorX<T> predicted = predict_all(candidate->fit(train), test);
            for (Index i = 0; const Index slot : folds.slots(fold)) {
                predictions(slot, column) = predicted[i++];
            }
        });
    });
    return predictions;
}

}  // namespace detail

/// Cross-validates each candidate on the same folds. Rows of weight 0 take no part.
template <Real T, std::ranges::contiguous_range Candidates, Resampler<T> R = KFold>
    requires Learner<std::ranges::range_value_t<Candidates>, T>
std::vector<CrossValidation<T>> cross_validate_all(const Candidates& candidates,
                                                   const Dataset<T>& data,
                                                   const R& resampler = {}) {
    const Dataset<T> present = detail::training_rows(data, detail::Missing::allow);
    detail::List<Index> positions;
    for (Index i = 0; i < data.rows() && present.rows() < data.rows(); ++i) {
        if (data.weight(i) > 0) positions.push_back(i);
    }
    const auto held = std::make_shared<const detail::HeldOutTruth>(
        present, resampler.partition(present), positions);
    const Eigen::MatrixX<T> predictions = detail::out_of_fold(
        std::span<const std::ranges::range_value_t<Candidates>>(candidates), present, held->folds);
    std::vector<CrossValidation<T>> results;
    for (Index c = 0; c < predictions.cols(); ++c) results.emplace_back(held, predictions.col(c));
    return results;
}

/// Predicts each tested row by a model that was fitted without it. Folds run on threads.
template <Real T, Learner<T> L, Resampler<T> R = KFold>
CrossValidation<T> cross_validate(const L& learner, const Dataset<T>& data,
                                  const R& resampler = {}) {
    return std::move(cross_validate_all(std::span(&learner, 1), data, resampler).front());
}

}  // namespace ockham
