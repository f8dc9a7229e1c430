#pragma once

#include <ockham/compare/detail/visit_stages.hpp>
#include <ockham/io/model_view.hpp>

namespace ockham::detail {

template <Real T>
ModelView view_of_stages(const AnyModel<T>& model, bool brief) {
    ModelView view{.brief = brief};
    std::vector<AnyModel<T>> wrapped;
    visit_stages(
        model, "shown", [&]<class Part>(const Part& part) { StageTraits<Part>::show(part, view); },
        [&](const auto& last) {
            last.show(view);
            wrapped = last.wrapped();
        });
    std::vector<Field> parts;
    for (const AnyModel<T>& inner : wrapped) {
        const ModelView part = view_of_stages(inner, brief);
        parts.emplace_back(Fields{{"steps", part.steps}} + part.fields);
        view.add_line();
        if (wrapped.size() > 1)
            view.add_line("Model ", parts.size(), " of ", wrapped.size(), " within it:");
        for (const std::string& step : part.steps) view.add_line("  - ", step);
        view.text += part.text;
    }
    if (!parts.empty()) view.fields.push_back({"wrapped", std::move(parts)});
    return view;
}

}  // namespace ockham::detail
