#pragma once

// How an additive model is saved, loaded, shown and exported.

#include <ockham/family/traits.hpp>
#include <ockham/smooth/additive_model.hpp>

namespace ockham {
namespace detail::additive {

Fields save_parts(const AdditiveParts& parts);
AdditiveParts load_parts(const FieldReader& stage, const Schema& columns);
void show(const AdditiveParts& parts, const Schema& columns, ModelView& view);
c99::Expr to_c(c99::Program& code, const AdditiveParts& parts, const Schema& columns,
               const c99::Cells& cells);

}  // namespace detail::additive

template <Real T>
struct StageTraits<AdditiveModel<T>> {
    using M = AdditiveModel<T>;
    static constexpr const char* kind = "additive";

    /// The intercept, one slope for a line, and all coefficients of any other term.
    static Index size(const M& model) {
        Index count = 1;
        for (const AdditiveTerm& term : model.terms()) {
            Index coefficients = 1;
            for (const TermAxis& axis : term.axes)
                coefficients *= axis.levels > 0 ? axis.levels : axis.size() - 1;
            count += term.is_line() ? 1 : coefficients;
        }
        return count;
    }

    static std::vector<Index> columns_read(const M& model) {
        detail::List<int> read(model.schema().size(), 0);
        for (const AdditiveTerm& term : model.terms()) {
            for (const TermAxis& axis : term.axes) read[axis.column] = 1;
        }
        std::vector<Index> columns;
        for (Index j = 0; j < read.size(); ++j) {
            if (read[j] != 0) columns.push_back(j);
        }
        return columns;
    }

    static Fields save(const M& model) { return detail::additive::save_parts(model.parts()); }

    static M load(const FieldReader& stage, const Schema& columns) {
        return {columns, detail::additive::load_parts(stage, columns)};
    }

    static void show(const M& model, ModelView& view) {
        detail::additive::show(model.parts(), model.schema(), view);
    }

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells) {
        return detail::additive::to_c(code, model.parts(), model.schema(), cells);
    }
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/smooth/detail/additive_c_source.hpp>
#include <ockham/smooth/detail/additive_fields.hpp>
#endif
