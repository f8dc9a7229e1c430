#pragma once

// The held-out errors of a model file, which give its prediction intervals.

#include <ockham/io/json/steps.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham::detail::json {

inline Value write(const QuantileTable& table) {
    return {{"count", table.count}, {"values", bulk(table.values)}};
}

inline QuantileTable read_quantiles(const Field& table) {
    return {table["count"].whole(), table["values"].list()};
}

inline Value write(const IntervalShape& shape) {
    const auto factor = [](const SizeFactor& part) {
        Value fields = {{"knots", numbers(part.knots)}, {"values", numbers(part.values)}};
        if (part.column >= 0) fields["column"] = part.column;
        return fields;
    };
    const auto column = [](const Column& read) -> Value {
        return {{"name", read.name}, {"levels", read.levels}};
    };
    Value fields = {
        {"columns", list_of(shape.size.columns.columns(), column)},
        {"if_missing", numbers(shape.size.if_missing)},
        {"factors", list_of(shape.size.factors, factor)},
        {"bands", list_of(shape.bands, [](const QuantileTable& band) { return write(band); })},
        {"band_centres", numbers(shape.band_centres)},
        {"design_effect", shape.design_effect},
        {"floor", number(shape.floor)},
        {"classical", shape.classical}};
    if (shape.signed_errors) fields["signed_errors"] = write(*shape.signed_errors);
    return fields;
}

inline IntervalShape read_interval_shape(const Field& fields) {
    const auto factor = [](const Field& part) {
        return SizeFactor{part.has("column") ? part["column"].whole() : -1, part["knots"].list(),
                          part["values"].list()};
    };
    const auto column = [](const Field& read) {
        return Column{read["name"].text(), read["levels"].each(&Field::text)};
    };
    IntervalShape shape{.size = {Schema(fields["columns"].each(column)),
                                 fields["factors"].each(factor), fields["if_missing"].list()},
                        .bands = fields["bands"].each(read_quantiles),
                        .band_centres = fields["band_centres"].list(),
                        .design_effect = fields["design_effect"].number(),
                        .floor = fields["floor"].number(),
                        .classical = fields["classical"].flag()};
    if (fields.has("signed_errors")) shape.signed_errors = read_quantiles(fields["signed_errors"]);
    return shape;
}

inline void write_held_out(const Conformal& held_out, Value& document) {
    document["held_out_rows"] = held_out.count();
    document["held_out_errors"] = bulk(held_out.errors());
    Value shape = write(held_out.shape());
    if (shape != write(IntervalShape{})) document["interval_shape"] = std::move(shape);
}

inline Conformal read_held_out(const Field& file) {
    return {
        file["held_out_rows"].whole(), file["held_out_errors"].list(),
        file.has("interval_shape") ? read_interval_shape(file["interval_shape"]) : IntervalShape{}};
}

}  // namespace ockham::detail::json
