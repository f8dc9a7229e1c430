#pragma once

// A model's chain of stages in a model file. Each stage's own fields come from its traits.

#include <ockham/compare/detail/visit_stages.hpp>
#include <ockham/io/json/columns.hpp>
#include <ockham/io/json/loaders.hpp>

namespace ockham::detail::json {

inline constexpr Index max_stages = 64;

/// A file that is sound may hold a user's model.
struct UnknownModel : Error {
    explicit UnknownModel(const std::string& kind)
        : Error("its last stage is a " + shown(kind) + ", which is no model that this release " +
                "knows; if it is your own, name its type to load_model") {}
};

inline void require_stage_count(Index count) {
    require(count >= 1 && count <= max_stages, "the model has ", count,
            " stages, but a file holds from 1 to ", max_stages);
}

/// A stage lists its columns only if they differ from the `latest` above it.
template <Real T>
Field save_stages(const AnyModel<T>& model, Schema latest) {
    List<Fields> stages;
    const auto add = [&](Fields stage, const Schema& columns) {
        for (const auto& [name, value] : std::span(stage).subspan(1)) {
            require(name != "kind" && name != "columns" && name != "wrapped",
                    "a model has a field '", name,
                    "', but the file needs that name: give it another");
        }
        if (!same_schema(columns, latest)) stage.push_back({"columns", save_schema(columns)});
        latest = columns;
        stages.push_back(std::move(stage));
    };
    const auto save_step = [&]<class Part>(const Part& part) {
        using Traits = StageTraits<Part>;
        Fields stage = Fields{{"kind", Traits::kind}} + Traits::save(part);
        if constexpr (requires { Traits::columns; }) {
            add(std::move(stage), Traits::columns(part));
        } else if constexpr (Transforms<Part>) {
            add(std::move(stage), part.schema());
        } else {
            add(std::move(stage), latest);
        }
    };
    std::vector<AnyModel<T>> wrapped;
    visit_stages(model, "saved", save_step, [&](const auto& last) {
        add(last.save(), last.schema());
        wrapped = last.wrapped();
    });
    const auto save_inner = [&](const AnyModel<T>& inner) { return save_stages(inner, latest); };
    if (!wrapped.empty()) stages.back().push_back({"wrapped", list_of(wrapped, save_inner)});
    require_stage_count(stages.size());
    return stages;
}

/// Loads the library's stages, and a user's own models.
template <Real T>
class StageLoader {
public:
    /// A user's kinds come first, so that a later release may take the same name.
    explicit StageLoader(ModelLoaders<T> own) : loaders_(std::move(own)) {
        any_listed_model<T>([&]<class M>() {
            loaders_.push_back(loader_of<T, M>());
            return false;
        });
    }

    /// The model of a list of stages, which will be given `columns`.
    AnyModel<T> load(const FieldReader& stages, const Schema& columns) const {
        require_stage_count(stages.size());
        AnyModel<T> model = load_from(stages, 0, columns);
        require_supplied(model.schema(), columns);
        return model;
    }

private:
    AnyModel<T> load_from(const FieldReader& stages, Index first, const Schema& latest) const {
        const FieldReader stage = stages.at(first);
        const Schema columns = stage.has("columns") ? load_schema(stage["columns"]) : latest;
        if (first + 1 == stages.size()) return load_last(stage, columns);
        return load_before(stage, columns, load_from(stages, first + 1, columns));
    }

    AnyModel<T> load_last(const FieldReader& stage, const Schema& columns) const {
        const std::string kind = stage["kind"].text();
        std::vector<AnyModel<T>> wrapped;
        if (stage.has("wrapped"))
            wrapped = stage["wrapped"].each(
                [&](const FieldReader& inner) { return load(inner, columns); });
        for (const ModelLoader<T>& loader : loaders_) {
            if (loader.kind == kind) return loader.load(stage, columns, wrapped);
        }
        throw UnknownModel(kind);
    }

    /// `rest` behind a step, or with the record of a choice.
    static AnyModel<T> load_before(const FieldReader& stage, const Schema& columns,
                                   const AnyModel<T>& rest) {
        const std::string kind = stage["kind"].text();
        std::optional<AnyModel<T>> model;
        const bool known = StepsAndRecords<T>::any([&]<class Part>() {
            if (kind != StageTraits<Part>::kind) return false;
            if constexpr (Transforms<Part>) {
                const Part step = StageTraits<Part>::load(stage, columns);
                require_supplied(rest.schema(), step.output_schema());
                model.emplace(PipelineModel<T, Part, AnyModel<T>>(columns, {step, rest}));
            } else {
                model.emplace(StageTraits<Part>::load(stage, columns, rest));
            }
            return true;
        });
        require(known, "it has a '", kind, "' before its last stage, which is no step that this ",
                "release knows");
        return *std::move(model);
    }

    ModelLoaders<T> loaders_;
};

}  // namespace ockham::detail::json
