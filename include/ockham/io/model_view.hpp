#pragma once

#include <ockham/compare/detail/visit_stages.hpp>

namespace ockham {

/// What `ockham show` prints of a model and its steps. With `brief`, what is long is left out.
template <detail::KnowsColumns M>
ModelView view_of(const M& model, bool brief = false) {
    using Any = AnyModel<typename M::Scalar>;
    ModelView view{.brief = brief};
    std::vector<Any> wrapped;
    detail::visit_stages(
        Any(model), "shown",
        [&]<class Part>(const Part& part) { StageTraits<Part>::show(part, view); },
        [&](const auto& last) {
            last.show(view);
            wrapped = last.wrapped();
        });
    std::vector<Field> parts;
    for (const Any& inner : wrapped) {
        const ModelView part = view_of(inner, brief);
        parts.emplace_back(Fields{{"steps", part.steps}} + part.fields);
        view.add_line();
        view.add_line("Model ", parts.size(), " of ", wrapped.size(), " within it:");
        for (const std::string& step : part.steps) view.add_line("  - ", step);
        view.text += part.text;
    }
    if (!parts.empty()) view.fields.push_back({"wrapped", std::move(parts)});
    return view;
}

}  // namespace ockham
