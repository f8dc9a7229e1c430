#pragma once

#include <ockham/mpi/detail/exchange.hpp>
#include <ockham/stream/detail/factor_bytes.hpp>

namespace ockham::detail {

template <Real T>
std::int64_t fingerprint_of(const Dataset<T>& data) {
    Fingerprint print;
    for (const Column& column : data.schema().columns()) {
        print.add_all(column.name);
        for (const std::string& label : column.levels) print.add_all(label);
    }
    print.add_all(data.features()).add_all(data.target()).add_all(data.weights());
    // Group numbers are arbitrary, so each row counts by the first row of its group.
    std::unordered_map<Index, Index> first_rows;
    for (Index row = 0; const Index group : data.groups()) {
        print.add(first_rows.try_emplace(group, row++).first->second);
    }
    return print.add_all(data.times()).value();
}

template <Real T>
std::string dataset_bytes(const Dataset<T>& data) {
    ByteWriter out;
    out.put(TableSummary::of(data));
    const auto put_all = [&out](const auto& values) {
        out.put(Index{std::ssize(values)});
        out.put(values.data(), std::ssize(values));
    };
    put_all(data.target());
    put_all(data.weights());
    put_all(data.groups());
    put_all(data.times());
    out.put(data.features().data(), data.features().size());
    return std::move(out).finish();
}

template <Real T>
Dataset<T> dataset_from(std::string_view bytes) {
    ByteReader in(bytes);
    const TableSummary table = in.summary();
    const auto take_all = [&in]<class Values>(Values values) {
        values.resize(in.count());
        in.take(values.data(), values.size());
        return values;
    };
    const auto target = take_all(Eigen::VectorX<T>());
    const auto weights = take_all(Eigen::VectorX<T>());
    const auto groups = take_all(List<Index>());
    const auto times = take_all(List<double>());
    RowMatrix<T> features(target.size(), table.schema.size());
    in.take(features.data(), features.size());

    Dataset<T> data = Dataset<T>::without_target(std::move(features), table.schema)
                          .with_target(target, table.target_name);
    if (weights.size() > 0) data = data.with_weights(weights);
    if (!groups.empty()) data = data.with_groups(groups);
    return times.empty() ? data : data.with_times(times);
}

/// The table that every rank works on. Those that have rows must have the same, and the others
/// are sent a copy.
template <Real T>
Dataset<T> common_rows(const Ranks& ranks, const Dataset<T>& given) {
    const bool empty = given.rows() == 0;
    const auto [lowest, highest] = ranks.range("find rows", empty ? ranks.size() : ranks.rank());
    require(lowest < ranks.size(), "there are no rows to fit");
    Dataset<T> data = given;
    if (highest == ranks.size()) {
        const std::string bytes = broadcast(
            ranks, ranks.rank() == lowest ? dataset_bytes(given) : "", static_cast<int>(lowest));
        if (empty) data = dataset_from<T>(bytes);
    }
    if (ranks.size() > 1) {
        ranks.require_same(fingerprint_of(data),
                           "the ranks have different rows, but this call spreads work and not "
                           "rows: give each rank the whole table, or none of it");
    }
    return data;
}

}  // namespace ockham::detail
