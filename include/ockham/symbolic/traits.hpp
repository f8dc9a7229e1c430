#pragma once

// How formulas are saved, loaded, shown and exported.

#include <ockham/family/traits.hpp>
#include <ockham/symbolic/curve_bands.hpp>

namespace ockham {

template <Real T>
struct StageTraits<SymbolicModel<T>> {
    using M = SymbolicModel<T>;
    static constexpr const char* kind = "symbolic";

    static Index size(const M& model) { return model.expression().size(); }
    static bool has_poles(const M& model) { return !model.poles().empty(); }

    static std::vector<Index> columns_read(const M& model);

    static Fields save(const M& model);

    static M load(const FieldReader& stage, const Schema& columns);

    static void show(const M& model, ModelView& view);

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells);

    static IntervalMethod interval_method(const M& model) {
        return has_bands(model) ? IntervalMethod::band : IntervalMethod::none;
    }

    static Intervals intervals(const M& model, const Dataset<T>& data, double level,
                               bool with_noise) {
        return with_noise ? prediction_band(model, data, level)
                          : confidence_band(model, data, level);
    }

    static c99::Expr half_width_to_c(c99::Program& code, const M& model, const c99::Cells& cells,
                                     const c99::Expr& prediction, double level);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/stored_model.hpp>
#endif
