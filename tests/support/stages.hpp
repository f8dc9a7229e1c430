#pragma once

// Asks a stage's traits directly, which compiles far less than saving and exporting whole models.

#include "support/scratch.hpp"
#include "support/testing.hpp"

#include <ockham/family/traits.hpp>

namespace ockham::testing {

/// The stage that its own saved fields load as.
template <class Part>
Part reloaded(const Part& part) {
    const Field saved = StageTraits<Part>::save(part);
    return StageTraits<Part>::load(FieldReader(saved), part.schema());
}

/// The inputs of an exported function, with their values at each row.
inline c99::Cells cells_of(const Dataset<>& rows, bool single = false) {
    c99::Cells cells;
    for (Index j = 0; j < rows.cols(); ++j) {
        cells.push_back({std::string("x[").append(std::to_string(j)).append("]"), {}, single});
        for (const double value : rows.features().col(j))
            cells.back().values.push_back(c99::rounded(value, single));
    }
    return cells;
}

inline Eigen::VectorXd values_of(const c99::Expr& expression) {
    return Eigen::VectorXd::Map(expression.values.data(), expression.values.size());
}

/// What a model's C gives at each row when it is compiled, which must be what its `Expr` foretold.
template <class M>
Eigen::VectorXd compiled_predictions(const M& model, const Dataset<>& rows, bool single) {
    c99::Program code("model", single, rows.rows());
    const c99::Expr result = StageTraits<M>::to_c(code, model, cells_of(rows, single));
    const c99::Program::Finished done = code.finish(result, "");
    const ScratchFolder folder;
    folder.write("model.c", "#include <math.h>\n" + done.globals +
                                code.spell("static @ model(const @ x[]) {\n") + done.body + "}\n");
    std::string calls;
    for (Index i = 0; i < rows.rows(); ++i) {
        calls += code.spell("{ const @ x[] = {");
        for (const double cell : rows.features().row(i)) calls += c99::literal(cell, single) + ",";
        calls += "}; printf(\"%a\\n\", (double)model(x)); }\n";
    }
    const std::vector<double> printed = folder.run_exported(calls);
    CHECK(printed == done.results);
    return Eigen::VectorXd::Map(printed.data(), std::ssize(printed));
}

}  // namespace ockham::testing
