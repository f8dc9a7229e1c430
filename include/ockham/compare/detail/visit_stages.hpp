#pragma once

// A model's stages as their own types, which the list of families supplies.

#include <ockham/compare/detail/knows_columns.hpp>
#include <ockham/families.hpp>

namespace ockham::detail {

/// A fitted step, as opposed to the record of a choice.
template <class Part>
concept Transforms = requires(const Part& part) { part.output_schema(); };

/// Calls `test<M>()` for each model of each family, until it returns true.
template <Real T, class Test>
bool any_listed_model(const Test& test) {
    return Families<T>::any([&]<class Family>() { return Family::Models::any(test); }) ||
           Wrappers<T>::any(test);
}

/// Calls `on_step` with each step or record, and then `on_model` with the model's `ModelStage`.
/// Returns the number, from 1, of the first stage that has no traits; or 0 if all have.
template <Real T, class OnStep, class OnModel>
Index try_stages(const AnyModel<T>& model, const OnStep& on_step, const OnModel& on_model) {
    const List<Stage> chain = stages_of(model);
    for (Index k = 0; k + 1 < chain.size(); ++k) {
        const bool known = StepsAndRecords<T>::any([&]<class Part>() {
            const Part* part = chain[k].as<Part>();
            if (part != nullptr) on_step(*part);
            return part != nullptr;
        });
        if (!known) return k + 1;
    }
    if (const auto* own = dynamic_cast<const OwnModelStage<T>*>(chain.back().own_traits())) {
        on_model(*own);
        return 0;
    }
    const bool known = any_listed_model<T>([&]<class M>() {
        const M* last = chain.back().as<M>();
        if (last != nullptr) on_model(ModelStage<M>(*last));
        return last != nullptr;
    });
    return known ? 0 : chain.size();
}

/// The same, but refuses a stage without traits. `fate` is what the model then cannot be.
template <Real T, class OnStep, class OnModel>
void visit_stages(const AnyModel<T>& model, const char* fate, const OnStep& on_step,
                  const OnModel& on_model) {
    const Index unknown = try_stages(model, on_step, on_model);
    require(unknown == 0, "stage ", unknown, " of the model is neither one of the library's types ",
            "nor a model with Traits, so it cannot be ", fate);
}

}  // namespace ockham::detail
