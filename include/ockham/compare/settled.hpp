#pragma once

// For each family that chooses a structure, the learner that keeps a model's choice.

#include <ockham/compare/tuners.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/subset/selected.hpp>
#include <ockham/symbolic/fixed_formula.hpp>
#include <ockham/trees/fixed_splits.hpp>

namespace ockham::detail {

/// The winner of some tuning, whose models keep the record of it.
template <Real T, Learner<T> L>
struct FixedSettings {
    L winner;
    Tuning tuning;

    TunedModel<T, L> fit(const Dataset<T>& data) const {
        L learner = winner;
        if constexpr (std::same_as<L, Forest>) learner = small_enough_to_save(winner, data.rows());
        return {learner.fit(data), data.schema(), learner, tuning.chosen, tuning.scores};
    }
};

/// Least squares on the columns that a search chose.
template <Real T>
struct FixedColumns {
    Subset columns;
    SubsetReport report;

    SelectedModel<T, LeastSquaresModel<T>> fit(const Dataset<T>& data) const {
        return {data.schema(), columns, LeastSquares{}.fit(data.select_columns(columns)), report};
    }
};

template <Real T, class L>
FixedSettings<T, L> settled_on(const TunedModel<T, L>& model) {
    return {model.learner(), {model.chosen(), model.scores()}};
}

template <Real T>
FixedColumns<T> settled_on(const SelectedModel<T, LeastSquaresModel<T>>& model) {
    return {model.columns(), model.report()};
}

template <Real T>
FixedFormula<T> settled_on(const SymbolicModel<T>& model) {
    return {model};
}

template <Real T>
FixedSplits<T> settled_on(const TreeModel<T>& model) {
    return {model};
}

}  // namespace ockham::detail
