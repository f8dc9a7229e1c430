#pragma once

#include <ockham/linear/detail/encoded_summaries.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/stream/table_summary.hpp>

namespace ockham {

/// A table that can be had a chunk at a time, again and again, such as `ShuffledRows`. Chunks have
/// the columns and levels of `summary()`. Each should be a random sample, or a descent would follow
/// the chunk at hand.
template <class R>
concept ChunkedRows = requires(const R& rows, Index which) {
    { rows.summary() } -> std::convertible_to<const TableSummary&>;
    { rows.chunks() } -> std::same_as<Index>;
    { rows.chunk(which) } -> std::same_as<Dataset<typename R::Scalar>>;
};

/// Trains over chunks, with every option of `Sgd`. An epoch visits each chunk, in a random order.
template <ChunkedRows R>
SgdModel<typename R::Scalar> fit_chunks(const Sgd& learner, const R& rows) {
    using T = typename R::Scalar;
    const TableSummary& table = rows.summary();
    detail::require(table.rows > 0, "there are no rows to fit");
    const OneHotModel<T> encoding(table.schema, learner.penalty == 0);
    const auto count = static_cast<double>(table.rows);
    return detail::fit_sgd_chunks<T>(learner, {encoding,
                                               {detail::encoded_summaries(encoding, table.rows),
                                                table.target, count, table.weight / count},
                                               rows.chunks(),
                                               [&rows](Index which) { return rows.chunk(which); }});
}

}  // namespace ockham
