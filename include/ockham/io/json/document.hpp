#pragma once

// A whole model file. docs/model-files.md is the format.

#include <ockham/io/json/checksum.hpp>
#include <ockham/io/json/intervals.hpp>
#include <ockham/io/json/region.hpp>
#include <ockham/io/json/stages.hpp>
#include <ockham/io/json/table_format.hpp>
#include <ockham/io/saved_model.hpp>

namespace ockham::detail::json {

inline constexpr std::string_view format_name = "ockham-model";
inline constexpr Index format_version = 3;

template <Real T>
inline constexpr std::string_view scalar_name = std::same_as<T, float> ? "float" : "double";

template <Real T>
Field save_document(const SavedModel<T>& saved) {
    Fields document = {{"format", format_name},
                       {"version", format_version},
                       {"scalar", scalar_name<T>},
                       {"target", saved.target},
                       {"description", saved.description},
                       {"columns", save_schema(saved.model.schema())}};
    document.push_back({"stages", save_stages(saved.model, saved.model.schema())});
    document += save_table_format(saved.format, saved.missing) + save_held_out(saved.held_out);
    document += save_region(saved.region);
    document.push_back({"checksum", Checksum::of(document)});
    return document;
}

template <Real T>
SavedModel<T> load_content(const FieldReader& file, const ModelLoaders<T>& own) {
    const Schema columns = load_schema(file["columns"]);
    AnyModel<T> model = StageLoader<T>(own).load(file["stages"], columns);
    if (!same_schema(model.schema(), columns)) model = AnyModel<T>(model, columns);
    return {std::move(model),
            file["target"].text(),
            file["description"].text(),
            load_held_out(file),
            file["missing"].each(&FieldReader::text),
            load_table_format(file),
            load_region(file)};
}

template <Real T>
SavedModel<T> load_document(const Field& document, const ModelLoaders<T>& own) {
    const FieldReader file(document);
    require(file.has("format") && file["format"].is_text(format_name),
            "it is not an Ockham model file");
    const Index version = file["version"].whole();
    require(version <= format_version, "it has format version ", version,
            ", but this release reads up to version ", format_version, ": use a newer one");
    require(!file.has("checksum") ||
                file["checksum"].text() == Checksum::of(*document.get_if<Fields>()),
            "it is damaged: its content does not match its checksum");
    const std::string scalar = file["scalar"].text();
    require(scalar == scalar_name<T>, "it holds a ", scalar, " model, which only load_model<",
            scalar, "> reads");
    try {
        file["version"].expect(version >= 1, "at least 1");
        return load_content(file, own);
    } catch (const UnknownModel&) {
        throw;
    } catch (const Error& error) {
        fail("it is damaged: ", error.what());
    }
}

}  // namespace ockham::detail::json
