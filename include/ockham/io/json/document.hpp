#pragma once

// A whole model file: the header, and the chain of stages. docs/model-files.md is the format.

#include <ockham/io/json/checksum.hpp>
#include <ockham/io/json/intervals.hpp>
#include <ockham/io/json/linear.hpp>
#include <ockham/io/json/neighbors.hpp>
#include <ockham/io/json/symbolic.hpp>
#include <ockham/io/json/table_format.hpp>
#include <ockham/io/json/text.hpp>
#include <ockham/io/json/trees.hpp>
#include <ockham/io/saved_model.hpp>

namespace ockham::detail::json {

inline constexpr std::string_view format_name = "ockham-model";
inline constexpr Index format_version = 3;
inline constexpr Index max_stages = 64;

template <Real T>
inline constexpr std::string_view scalar_name = std::same_as<T, float> ? "float" : "double";

inline void require_stage_count(Index count) {
    require(count >= 1 && count <= max_stages, "the model has ", count,
            " stages, but a file holds from 1 to ", max_stages);
}

/// Whether two schemas are known to be equal, without comparing their summaries.
inline bool is_copy(const Schema& a, const Schema& b) {
    return &a.summaries() == &b.summaries() && a.same_columns(b);
}

template <Real T>
Value write_document(const SavedModel<T>& saved) {
    Value columns = write(saved.model.schema());
    Value document = {
        {"format", format_name},  {"version", format_version},        {"scalar", scalar_name<T>},
        {"target", saved.target}, {"description", saved.description}, {"missing", saved.missing},
        {"columns", columns}};
    write_table_format(saved.format, saved.missing, document);
    write_held_out(saved.held_out, document);
    Value& stages = document["stages"];
    Schema latest = saved.model.schema();
    visit_stages(saved.model, "saved", [&](const auto& part) {
        stages.push_back(write(part));
        const Schema* input = input_of(part);
        if (input == nullptr || is_copy(*input, std::exchange(latest, *input))) return;
        Value own = write(*input);
        if (own != columns) stages.back()["columns"] = columns = std::move(own);
    });
    require_stage_count(static_cast<Index>(stages.size()));
    document["checksum"] = Checksum::of(document);
    return document;
}

template <Real T>
AnyModel<T> read_final(const Field& stage, const Schema& columns) {
    const std::string kind = stage["kind"].text();
    if (kind == "constant") return read_constant<T>(stage, columns);
    if (kind == "linear") return read_linear<T>(stage, columns);
    if (kind == "least_squares") return read_least_squares<T>(stage, columns);
    if (kind == "penalized") return read_penalized<T>(stage, columns);
    if (kind == "robust") return read_robust<T>(stage, columns);
    if (kind == "sgd") return read_sgd<T>(stage, columns);
    if (kind == "polynomial") return read_polynomial<T>(stage, columns);
    if (kind == "knn") return read_knn<T>(stage, columns);
    if (kind == "tree") return read_tree_model<T>(stage, columns);
    if (kind == "ensemble") return read_ensemble<T>(stage, columns);
    if (kind == "forest") return read_forest<T>(stage, columns);
    if (kind == "boosting") return read_boosting<T>(stage, columns);
    if (kind == "symbolic") return read_symbolic<T>(stage, columns);
    fail("its last stage is a '", kind, "', which is no model that this release knows");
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

/// `rest` behind a step, or with the record of a choice.
template <Real T>
AnyModel<T> read_before(const Field& stage, const Schema& columns, const AnyModel<T>& rest) {
    const auto then_rest = [&]<class Part>(const Part& step) {
        require_supplied(rest.schema(), step.output_schema());
        return AnyModel<T>(PipelineModel<T, Part, AnyModel<T>>(columns, {step, rest}));
    };
    const std::string kind = stage["kind"].text();
    if (kind == "tuned") return TunedResult<T>(rest, read_tuning(stage));
    if (kind == "selected")
        return SelectedModel<T>(columns, stage["chosen"].wholes(), rest,
                                read_report(stage, columns));
    if (kind == "impute") return then_rest(read_impute<T>(stage, columns));
    if (kind == "scale") return then_rest(read_scale<T>(stage, columns));
    if (kind == "one_hot") return then_rest(read_encoding<T>(stage, columns));
    if (kind == "pca") return then_rest(read_pca<T>(stage, columns));
    if (kind == "powers") return then_rest(read_powers<T>(stage, columns));
    if (kind == "splines") return then_rest(read_splines<T>(stage, columns));
    if (kind == "basis") return then_rest(read_basis<T>(stage, columns));
    fail("it has a '", kind, "' before its last stage, which is no step that this release knows");
}

/// The model of the stages from `first` on. One without columns has those of the one before.
template <Real T>
AnyModel<T> read_chain(const Field& stages, Index first, const Schema& before) {
    const Field stage = stages.at(first);
    const Schema columns = stage.has("columns") ? read_schema(stage["columns"]) : before;
    if (first + 1 == stages.size()) return read_final<T>(stage, columns);
    return read_before(stage, columns, read_chain<T>(stages, first + 1, columns));
}

template <Real T>
SavedModel<T> read_content(const Field& file) {
    const Schema columns = read_schema(file["columns"]);
    require_stage_count(file["stages"].size());
    AnyModel<T> model = read_chain<T>(file["stages"], 0, columns);
    require_supplied(model.schema(), columns);
    if (!is_copy(model.schema(), columns) && write(model.schema()) != write(columns))
        model = AnyModel<T>(model, columns);
    return {std::move(model),
            file["target"].text(),
            file["description"].text(),
            read_held_out(file),
            file["missing"].each(&Field::text),
            read_table_format(file)};
}

template <Real T>
SavedModel<T> read_document(const Value& document) {
    const Field file(document);
    require(file.has("format") && document["format"] == Value(format_name),
            "it is not an Ockham model file");
    const Index version = file["version"].whole();
    require(version <= format_version, "it has format version ", version,
            ", but this release reads up to version ", format_version, ": use a newer one");
    require(!file.has("checksum") || file["checksum"].text() == Checksum::of(document),
            "it is damaged: its content does not match its checksum");
    const std::string scalar = file["scalar"].text();
    require(scalar == scalar_name<T>, "it holds a ", scalar, " model, which only load_model<",
            scalar, "> reads");
    try {
        file["version"].expect(version >= 1, "at least 1");
        return read_content<T>(file);
    } catch (const Error& error) {
        fail("it is damaged: ", error.what());
    }
}

}  // namespace ockham::detail::json
