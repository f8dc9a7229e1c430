#pragma once

// A table's columns in a model file.

#include <ockham/core/detail/text.hpp>
#include <ockham/core/schema.hpp>
#include <ockham/family/field_reader.hpp>
#include <ockham/io/json/text.hpp>

namespace ockham::detail::json {

inline Field save_schema(const Schema& schema) {
    return list_of(first_indices(schema.size()), [&](Index j) {
        const Column& column = schema.column(j);
        const ColumnSummary& seen = schema.summary(j);
        Fields entry = {{"name", column.name},         {"low", seen.low},
                        {"high", seen.high},           {"mean", seen.mean},
                        {"deviation", seen.deviation}, {"missing", seen.missing}};
        if (column.categorical()) entry += {{"levels", column.levels}, {"shares", seen.shares}};
        return entry;
    });
}

inline Schema load_schema(const FieldReader& list) {
    std::vector<Column> columns;
    std::vector<ColumnSummary> summaries = list.each([&](const FieldReader& column) {
        columns.push_back({column["name"].text()});
        ColumnSummary seen{column["low"].number(), column["high"].number(), column["mean"].number(),
                           column["deviation"].number(), column["missing"].whole()};
        column["low"].expect(!(seen.low > seen.high), "at most high");
        if (!column.has("levels")) return seen;
        columns.back().levels = column["levels"].each(&FieldReader::text);
        const FieldReader shares = column["shares"];
        seen.shares = shares.list();
        for (const double share : seen.shares)
            shares.expect(share >= 0 && std::isfinite(share), "finite and at least 0");
        return seen;
    });
    return Schema(std::move(columns), std::move(summaries));
}

/// Whether two schemas have the same columns and summaries. Most that do are copies.
inline bool same_schema(const Schema& a, const Schema& b) {
    return a.same_columns(b) &&
           (&a.summaries() == &b.summaries() || stored_alike(save_schema(a), save_schema(b)));
}

/// Refuses a model that could predict no row of the columns that it will be given.
inline void require_supplied(const Schema& wanted, const Schema& given) {
    if (wanted.same_columns(given)) return;
    TextNumbers categorical;
    for (const Column& column : given.columns()) categorical[column.name] = column.categorical();
    for (const Column& column : wanted.columns()) {
        const auto found = categorical.find(column.name);
        require(found != categorical.end() && found->second == column.categorical(),
                "a stage needs the column '", column.name, "', which it is not given");
    }
}

}  // namespace ockham::detail::json
