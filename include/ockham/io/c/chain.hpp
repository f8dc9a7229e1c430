#pragma once

// A whole model in C: its inputs, and each stage on the outputs of the one before.

#include <ockham/io/c/linear.hpp>
#include <ockham/io/c/neighbors.hpp>
#include <ockham/io/c/symbolic.hpp>
#include <ockham/io/c/trees.hpp>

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
        {name + "(" + given.text + ", " + levels.text + ")", given.values, given.single},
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
    return code.let(value.with("(double)(float)" + value.within(Binding::atom),
                               [&](Index i) { return rounded(value.values[i], true); }));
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

/// Writes the model's steps, and calls `finish` with its last stage and that stage's cells.
template <Real T, class Finish>
void through_steps(Program& code, const AnyModel<T>& model, Cells cells, const Finish& finish) {
    const Schema* columns = &model.schema();
    visit_stages(model, "exported", [&](const auto& part) {
        if constexpr (requires { part.output_schema(); }) {
            cells = translate(code, part, matched(part.schema(), *columns, std::move(cells)));
            columns = &part.output_schema();
            for (Expr& cell : cells) {
                if (std::same_as<T, float> && !code.single()) cell = narrowed(code, cell);
            }
        } else if constexpr (requires { part.schema(); }) {
            finish(part, matched(part.schema(), *columns, std::move(cells)));
        }
    });
}

/// Writes the body of the prediction function, following it at `rows`, and returns its result.
template <Real T>
Expr translate_model(Program& code, const AnyModel<T>& model, const RowMatrix<T>& rows) {
    Expr result = code.constant(0);
    through_steps(
        code, model, input_cells(code, model.schema(), rows),
        [&](const auto& last, const Cells& cells) { result = translate(code, last, cells); });
    return result;
}

}  // namespace ockham::detail::c
