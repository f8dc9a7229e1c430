#pragma once

// The held-out errors of a model file, which give its prediction intervals.

#include <ockham/family/field_reader.hpp>
#include <ockham/io/json/text.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham::detail::json {

inline Fields save_quantiles(const QuantileTable& table) {
    return {{"count", table.count}, {"values", packed_list(table.values)}};
}

inline QuantileTable load_quantiles(const FieldReader& table) {
    return {table["count"].whole(), table["values"].list()};
}

inline Fields save_interval_shape(const IntervalShape& shape) {
    const auto factor = [](const SizeFactor& part) {
        Fields fields = {{"knots", part.knots}, {"values", part.values}};
        if (part.column >= 0) fields.push_back({"column", part.column});
        return fields;
    };
    const auto column = [](const Column& read) -> Fields {
        return {{"name", read.name}, {"levels", read.levels}};
    };
    Fields fields = {{"columns", list_of(shape.size.columns.columns(), column)},
                     {"if_missing", shape.size.if_missing},
                     {"factors", list_of(shape.size.factors, factor)},
                     {"bands", list_of(shape.bands, save_quantiles)},
                     {"band_centres", shape.band_centres},
                     {"design_effect", shape.design_effect},
                     {"floor", shape.floor},
                     {"classical", shape.classical}};
    if (shape.signed_errors)
        fields.push_back({"signed_errors", save_quantiles(*shape.signed_errors)});
    return fields;
}

inline IntervalShape load_interval_shape(const FieldReader& fields) {
    const auto factor = [](const FieldReader& part) {
        return SizeFactor{part.has("column") ? part["column"].whole() : -1, part["knots"].list(),
                          part["values"].list()};
    };
    const auto column = [](const FieldReader& read) {
        return Column{read["name"].text(), read["levels"].each(&FieldReader::text)};
    };
    IntervalShape shape{.size = {Schema(fields["columns"].each(column)),
                                 fields["factors"].each(factor), fields["if_missing"].list()},
                        .bands = fields["bands"].each(load_quantiles),
                        .band_centres = fields["band_centres"].list(),
                        .design_effect = fields["design_effect"].number(),
                        .floor = fields["floor"].number(),
                        .classical = fields["classical"].flag()};
    if (fields.has("signed_errors")) shape.signed_errors = load_quantiles(fields["signed_errors"]);
    return shape;
}

inline Fields save_held_out(const Conformal& held_out) {
    Fields fields = {{"held_out_rows", held_out.count()},
                     {"held_out_errors", packed_list(held_out.errors())}};
    const Field shape = save_interval_shape(held_out.shape());
    if (!stored_alike(shape, save_interval_shape({}))) fields.push_back({"interval_shape", shape});
    return fields;
}

inline Conformal load_held_out(const FieldReader& file) {
    return {
        file["held_out_rows"].whole(), file["held_out_errors"].list(),
        file.has("interval_shape") ? load_interval_shape(file["interval_shape"]) : IntervalShape{}};
}

}  // namespace ockham::detail::json
