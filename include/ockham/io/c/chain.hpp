#pragma once

// A whole model in C: its inputs, and each stage on the outputs of the one before.

#include <ockham/compare/detail/visit_stages.hpp>

namespace ockham::detail::c {

/// A level code as the library has it, of whatever number the caller passed.
inline Expr checked_level(Program& code, const Expr& given, const Column& column) {
    const std::string name = code.helper(
        "code", R"(/* Any number but a level's code or NaN becomes the code of an unseen label. */
static @ $_code(@ value, @ levels) {
    return isnan(value) || (value >= 0 && value < levels && value == floor#(value)) ? value : levels;
}
)");
    const Expr levels = code.constant(static_cast<double>(column.level_count()));
    return code.let(
        c99::flat({name + "(" + given.text + ", " + levels.text + ")", given.values, given.single}),
        column.name);
}

/// The cells of `wanted`, by name, among those of `given`.
inline Cells matched(const Schema& wanted, const Schema& given, Cells cells) {
    if (wanted.same_columns(given)) return cells;
    Cells found;
    for (const Column& column : wanted.columns()) {
        const Index j = given.find(column.name);
        require(given.column(j) == column, "two stages list other levels for column '", column.name,
                "', so the model cannot be exported");
        found.push_back(cells[j]);
    }
    return found;
}

/// What a float model stores between its stages is rounded, and a tree behind must see the same.
inline Expr narrowed(Program& code, const Expr& value) {
    const Expr narrow = value.with("(double)(float)" + value.within(Binding::atom),
                                   [&](Index i) { return rounded(value.values[i], true); });
    return code.let(with_partials(narrow, {value}, {code.constant(1)}));
}

/// The function's argument, whose values are those of `rows`.
template <Real T>
Cells input_cells(Program& code, const Schema& columns, const RowMatrix<T>& rows) {
    Cells cells;
    for (Index j = 0; j < columns.size(); ++j) {
        cells.push_back(code.constant(0).with("x[" + std::to_string(j) + "]",
                                              [&](Index i) { return rows(i, j); }));
        if (columns.column(j).categorical())
            cells[j] = checked_level(code, cells[j], columns.column(j));
    }
    return cells;
}

/// Writes the model's steps, and returns what `finish` makes of its last stage and that one's
/// cells.
template <Real T, class Finish>
Expr through_steps(Program& code, const AnyModel<T>& model, Cells cells, const Finish& finish) {
    const Schema* columns = &model.schema();
    const auto write_step = [&]<class Part>(const Part& part) {
        if constexpr (Transforms<Part>) {
            cells = StageTraits<Part>::to_c(code, part, matched(part.schema(), *columns, cells));
            columns = &part.output_schema();
            for (Expr& cell : cells) {
                if (std::same_as<T, float> && !code.single()) cell = narrowed(code, cell);
            }
        }
    };
    Expr result;
    visit_stages(model, "exported", write_step, [&](const auto& last) {
        result = finish(last, matched(last.schema(), *columns, cells));
    });
    return result;
}

template <Real T>
Expr translate_model(Program& code, const AnyModel<T>& model, const Cells& inputs);

/// The predictions of wrapped models, each by a function of its own, from the cells of `given`.
template <Real T>
Cells translate_wrapped(Program& code, const std::vector<AnyModel<T>>& models, const Schema& given,
                        const Cells& cells) {
    Cells predictions;
    for (const AnyModel<T>& model : models) {
        predictions.push_back(code.call_part(
            matched(model.schema(), given, cells),
            [&](Program& part, const Cells& own) { return translate_model(part, model, own); }));
    }
    return predictions;
}

/// Writes the body of a prediction function, and returns its result.
template <Real T>
Expr translate_model(Program& code, const AnyModel<T>& model, const Cells& inputs) {
    return through_steps(code, model, inputs, [&](const auto& last, const Cells& cells) {
        return last.to_c(code, cells,
                         translate_wrapped(code, last.wrapped(), last.schema(), cells));
    });
}

}  // namespace ockham::detail::c
