#pragma once

// How the record of a search for columns is saved, loaded and shown.

#include <ockham/family/traits.hpp>
#include <ockham/subset/selected.hpp>

namespace ockham {

template <>
struct StageTraits<ColumnChoice> {
    static constexpr const char* kind = "selected";

    static const Schema& columns(const ColumnChoice& choice) { return choice.offered; }

    static Fields save(const ColumnChoice& choice) {
        const auto scored = [](const ScoredSubset& entry) -> Fields {
            return {{"chosen", entry.columns}, {"score", entry.score}, {"loss", entry.loss}};
        };
        return {{"chosen", choice.columns},
                {"best_by_size", list_of(choice.report.best_by_size, scored)},
                {"path", list_of(choice.report.path, scored)},
                {"evaluations", choice.report.evaluations},
                {"stop_reason", name_in(stop_reason_names, choice.report.stop_reason)}};
    }

    template <Real T>
    static AnyModel<T> load(const FieldReader& stage, const Schema& offered,
                            const AnyModel<T>& rest) {
        const auto scored = [&](const FieldReader& entry) {
            ScoredSubset subset{entry["chosen"].wholes(), entry["score"].number(),
                                entry["loss"].number()};
            detail::require_subset(subset.columns, offered.size());
            return subset;
        };
        return SelectedModel<T>(offered, stage["chosen"].wholes(), rest,
                                {stage["best_by_size"].each(scored), stage["path"].each(scored),
                                 stage["evaluations"].whole(),
                                 stage["stop_reason"].named<StopReason>(stop_reason_names)});
    }

    static void show(const ColumnChoice& choice, ModelView& view) {
        view.chosen_by_target = true;
        view.steps.push_back(detail::concatenated("A search chose ", choice.columns.size(), " of ",
                                                  detail::counted(choice.offered.size(), "column"),
                                                  "."));
    }
};

}  // namespace ockham
