#pragma once

// Linear models of rows that are spread over the ranks. Only their factors travel.

#include <ockham/mpi/detail/exchange.hpp>
#include <ockham/stream/detail/factor_bytes.hpp>
#include <ockham/stream/factor_search.hpp>

namespace ockham::mpi {

/// A summary of some rows that can take in another's, as `LinearFactor` and `FoldFactors` can.
template <class F>
concept Mergeable = requires(F part, const F& other, std::string_view bytes) {
    part.merge(other);
    { other.to_bytes() } -> std::convertible_to<std::string>;
    { F::from_bytes(bytes) } -> std::same_as<F>;
};

/// All ranks' parts merged in rank order. Every rank gets the same bits.
template <Mergeable F>
F reduce(MPI_Comm communicator, const F& mine) {
    return together(communicator, [&] {
        const auto merge = [](const std::string& lower, const std::string& higher) {
            F both = F::from_bytes(lower);
            both.merge(F::from_bytes(higher));
            return both.to_bytes();
        };
        return F::from_bytes(
            detail::reduce_bytes(detail::Ranks(communicator), mine.to_bytes(), merge));
    });
}

/// The factor of all ranks' rows, from which each rank can fit linear models alone.
template <Real T>
LinearFactor<T> factor(MPI_Comm communicator, const Dataset<T>& my_rows,
                       const FactorOptions& richest = {}) {
    return together(communicator, [&] {
        LinearFactor<T> mine(richest);
        mine.add(my_rows);
        return mpi::reduce(communicator, mine);
    });
}

/// The same fold by fold, for cross-validation.
template <Real T>
FoldFactors<T> fold_factors(MPI_Comm communicator, const Dataset<T>& my_rows,
                            const HashedFolds& rule = {}, const FactorOptions& richest = {}) {
    return together(communicator, [&] {
        FoldFactors<T> mine(rule, richest);
        detail::Ranks(communicator)
            .require_same(detail::Fingerprint().add_all(mine.to_bytes()).value(),
                          "the ranks must all have the same HashedFolds and FactorOptions");
        if (my_rows.rows() > 0) mine.add(my_rows);
        return mpi::reduce(communicator, mine);
    });
}

/// What `LeastSquares`, `Ridge` or `Polynomial` gives on all ranks' rows together.
template <Real T, class L>
    requires requires(const LinearFactor<T>& all, const L& learner) { all.fit(learner); }
Fitted<L, T> fit(MPI_Comm communicator, const L& learner, const Dataset<T>& my_rows) {
    FactorOptions richest;
    if constexpr (std::same_as<L, Polynomial>)
        richest = {std::max<Index>(learner.degree, 1), learner.interactions};
    return together(communicator,
                    [&] { return mpi::factor(communicator, my_rows, richest).fit(learner); });
}

/// The subset of columns that is best on all ranks' rows together, by an information criterion or
/// by the squared error on `HashedFolds`.
template <Real T, SubsetStrategy S, class C>
    requires InformationCriterion<C> || std::same_as<C, HashedFolds>
SelectedModel<T, LeastSquaresModel<T>> fit(MPI_Comm communicator,
                                           const Selected<LeastSquares, S, C>& selected,
                                           const Dataset<T>& my_rows) {
    using Chosen = SelectedModel<T, LeastSquaresModel<T>>;
    // Each rank searches the same factor, but a clock or a callback may stop them at different
    // places. So all take the columns of rank 0.
    const auto agreed = [&](Chosen found, const LinearFactor<T>& all) -> Chosen {
        const Subset& mine = found.columns();
        const std::string bytes =
            detail::broadcast(detail::Ranks(communicator),
                              std::string(detail::bytes_of(mine.data(), std::ssize(mine))), 0);
        Subset columns(bytes.size() / sizeof(Index));
        detail::ByteReader(bytes).take(columns.data(), std::ssize(columns));
        if (columns == mine) return found;
        const LinearFactor<T> part = all.select_columns(columns);
        return {all.schema(), columns, {part.fit(selected.learner), part.schema()}, found.report()};
    };
    return together(communicator, [&] {
        if constexpr (std::same_as<C, HashedFolds>) {
            const FoldFactors<T> folds = fold_factors(communicator, my_rows, selected.criterion);
            return agreed(
                select_subset(selected.strategy, folds, selected.options, selected.learner),
                folds.whole());
        } else {
            const LinearFactor<T> all = mpi::factor(communicator, my_rows);
            return agreed(select_subset(selected, all), all);
        }
    });
}

}  // namespace ockham::mpi
