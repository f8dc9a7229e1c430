#pragma once

// Symbolic regression with the islands spread over ranks that all hold the same table.

#include <ockham/mpi/detail/common_rows.hpp>
#include <ockham/symbolic/detail/island_partition.hpp>
#include <ockham/symbolic/symbolic.hpp>

namespace ockham {
namespace detail::symbolic {

inline std::string front_bytes(const ParetoFront& front) {
    ByteWriter out;
    out.put(front.entries().size());
    for (const Entry& entry : front.entries()) {
        out.put(entry.error);
        out.put(&entry.has_pole, 1);
        out.put(entry.cost);
        out.put(entry.expression.size());
        out.put(entry.expression.data(), entry.expression.size());
    }
    return std::move(out).finish();
}

/// `front` after it has been offered each entry in `bytes`.
inline ParetoFront with_entries(ParetoFront front, std::string_view bytes) {
    ByteReader in(bytes);
    for (Index left = in.count(); left > 0; --left) {
        Entry entry{
            .error = in.take<double>(), .has_pole = in.take<bool>(), .cost = in.take<double>()};
        entry.expression.resize(in.count());
        in.take(entry.expression.data(), entry.expression.size());
        front.offer(std::move(entry));
    }
    return front;
}

/// Fronts merge in rank order, and so in the order of the islands, as they do in one process.
inline ParetoFront front_of_all(const Ranks& ranks, const ParetoFront& mine) {
    ParetoFront empty = mine;
    empty.clear();
    const auto merge = [&](const std::string& lower, const std::string& higher) {
        return front_bytes(with_entries(with_entries(empty, lower), higher));
    };
    return with_entries(empty, reduce_bytes(ranks, front_bytes(mine), merge));
}

/// All stop when any has a reason to, such as its own clock or callback.
inline std::optional<StopReason> stop_of_all(const Ranks& ranks, std::optional<StopReason> mine) {
    const auto reason = ranks.range("end a round", mine ? static_cast<int>(*mine) : -1).second;
    return reason < 0 ? std::nullopt : std::optional(static_cast<StopReason>(reason));
}

}  // namespace detail::symbolic

namespace mpi {

/// `symbolic.fit` with the islands spread over the ranks, which merge their fronts after each round
/// and all get the model. Each passes the whole table, or one with no rows to be sent a copy.
/// `islands` counts those of all ranks: by default the usual 8, rounded up to a multiple of them.
template <Real T>
SymbolicModel<T> search_formulas(MPI_Comm communicator, const Symbolic& symbolic,
                                 const Dataset<T>& data, std::optional<Index> islands = {}) {
    return together(communicator, [&] {
        const detail::Ranks ranks(communicator);
        const detail::symbolic::IslandPartition partition{
            .islands =
                islands.value_or(detail::round_up(detail::symbolic::usual_islands, ranks.size())),
            .part = ranks.rank(),
            .parts = ranks.size(),
            .merge_fronts = std::bind_front(detail::symbolic::front_of_all, ranks),
            .agree_to_stop = std::bind_front(detail::symbolic::stop_of_all, ranks)};
        detail::require(partition.islands >= 2 && partition.islands <= 1'000'000, "islands is ",
                        partition.islands, ", but must be from 2 to 1000000");

        // One rank's formulas must mean the same on another, and be judged on the same rows.
        detail::Fingerprint print;
        for (const CustomFunction& custom : symbolic.custom) print.add_all(custom.name);
        for (const auto& [column, unit] : symbolic.units) print.add_all(column).add_all(unit);
        print.add(&symbolic.seed, 1).add(&symbolic.choice, 1).add(&symbolic.error, 1);
        print.add(&symbolic.error_bars, 1).add(partition.islands);
        ranks.require_same(print.add_all(symbolic.functions).add(symbolic.max_size).value(),
                           "the ranks must all have the same Symbolic options and islands");
        return detail::symbolic::search_islands(symbolic, detail::common_rows(ranks, data),
                                                partition);
    });
}

}  // namespace mpi
}  // namespace ockham
