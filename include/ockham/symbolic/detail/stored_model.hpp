#pragma once

// A `SymbolicModel` in a file, in print and in C.

#include <ockham/prepare/traits.hpp>
#include <ockham/symbolic/detail/c_band.hpp>
#include <ockham/symbolic/detail/stored_formula.hpp>
#include <ockham/symbolic/detail/stored_statistics.hpp>
#include <ockham/symbolic/parameter_text.hpp>
#include <ockham/symbolic/traits.hpp>

namespace ockham {

template <Real T>
std::vector<Index> StageTraits<SymbolicModel<T>>::columns_read(const M& model) {
    std::vector<Index> read;
    for (const FormulaNode& node : model.expression().nodes()) {
        if (node.operation == Operation::variable)
            read.push_back(detail::symbolic::column_of(node.index, model.encoding()));
    }
    return read;
}

template <Real T>
Fields StageTraits<SymbolicModel<T>>::save(const M& model) {
    return EncodingTraits<T>::save(model.encoding()) +
           Fields{{"variables", model.expression().vocabulary().variables()},
                  {"chosen", model.chosen()},
                  {"stop_reason", name_in(stop_reason_names, model.stop_reason())},
                  {"error_scale", name_in(error_scale_names, model.error_scale())},
                  {"front", list_of(model.front(), detail::save_scored_formula)}} +
           detail::save_statistics(model.statistics());
}

template <Real T>
SymbolicModel<T> StageTraits<SymbolicModel<T>>::load(const FieldReader& stage,
                                                     const Schema& columns) {
    const Vocabulary words(stage["variables"].each(&FieldReader::text));
    const auto member = [&](const FieldReader& entry) {
        return detail::load_scored_formula(entry, words);
    };
    return {EncodingTraits<T>::load(stage, columns),
            stage["front"].each(member),
            stage["chosen"].whole(),
            stage["stop_reason"].named<StopReason>(stop_reason_names),
            detail::load_statistics(stage),
            stage.has("error_scale") ? stage["error_scale"].named<ErrorScale>(error_scale_names)
                                     : ErrorScale::absolute};
}

template <Real T>
void StageTraits<SymbolicModel<T>>::show(const M& model, ModelView& view) {
    using detail::right_aligned;
    view.add_line("  ", model.formula());
    view.add_line();
    view.add_line("  size  training RMSE  formula");
    for (Index k = 0; const ScoredFormula& member : model.front()) {
        const double error = std::sqrt(member.error);
        view.add_line(k++ == model.chosen() ? "*" : " ",
                      right_aligned(std::to_string(member.formula.size()), 5), " ",
                      right_aligned(detail::four_digits(error, error), 14), "  ",
                      member.formula.text());
    }
    view.text += parameter_lines(model.statistics());
    view.fields.push_back({"formula", model.formula()});
    if (!model.parameters().empty())
        view.fields.push_back({"parameters", parameter_fields(model.statistics())});
}

template <Real T>
c99::Expr StageTraits<SymbolicModel<T>>::to_c(c99::Program& code, const M& model,
                                              const c99::Cells& cells) {
    detail::require_known_functions(model.expression(), "exported");
    return detail::c::translate(code, model, cells);
}

template <Real T>
c99::Expr StageTraits<SymbolicModel<T>>::half_width_to_c(c99::Program& code, const M& model,
                                                         const c99::Cells& cells,
                                                         const c99::Expr& prediction,
                                                         double level) {
    return detail::c::band_half_width(code, model, cells, prediction, level);
}

}  // namespace ockham
