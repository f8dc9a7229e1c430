#include "symbolic/random_trees.hpp"

#include <ockham/symbolic/detail/register_encoding.hpp>

namespace ockham::testing {
namespace {

namespace symbolic = detail::symbolic;

/// The register machine itself, which runs dead code too.
double executed(const symbolic::RegisterProgram& program, const symbolic::Sample<double>& rows,
                Index row) {
    double registers[symbolic::register_count];
    for (std::size_t r = 0; r < symbolic::register_count; ++r)
        registers[r] = rows.at(row, static_cast<Index>(r) % rows.cols());
    const auto read = [&](const symbolic::Operand& operand) {
        return operand.leaf ? rows.value_of(symbolic::Expression(*operand.leaf), row, {})
                            : registers[operand.source];
    };
    for (const symbolic::Instruction& step : program.code)
        registers[step.target] = symbolic::apply(step.operation.operation, read(step.operands[0]),
                                                 read(step.operands[1]));
    return registers[0];
}

TEST_CASE("A register program's formula computes what the program does, within the limits") {
    RandomTrees trees;
    trees.problem.max_size = 40;
    trees.problem.max_depth = 9;
    const symbolic::RegisterEncoding encoding(trees.problem);
    Random generator(1);
    symbolic::RegisterProgram program = encoding.draw(generator);
    Index with_dead_code = 0, with_reuse = 0;
    for (Index trial = 0; trial < 3000; ++trial) {
        program = encoding.cross(trial % 50 == 0 ? encoding.draw(generator) : program, program,
                                 generator);
        encoding.mutate(program, generator);
        REQUIRE(program.formula.size() <= 40);
        REQUIRE(symbolic::depth(program.formula) <= 9);
        const Index row = trial % trees.data.rows();
        const double value = executed(program, trees.problem.rows, row);
        const double decoded = trees.at(program.formula, row);
        REQUIRE((value == decoded || (std::isnan(value) && std::isnan(decoded))));
        const Index steps = symbolic::count_if(
            program.formula, [](const FormulaNode& node) { return node.size > 1; });
        with_dead_code += steps < program.code.size() ? 1 : 0;
        with_reuse += steps > program.code.size() ? 1 : 0;
    }
    CHECK(with_dead_code > 100);
    CHECK(with_reuse > 10);
}

TEST_CASE("A formula to start from becomes a register program that gives it back") {
    RandomTrees trees;
    const symbolic::RegisterEncoding encoding(trees.problem);
    symbolic::Expression balanced =
        symbolic::variable(1);  // which takes the most registers for its size
    while (balanced.size() < 255) balanced = balanced - balanced;
    CHECK(encoding.genome_of(balanced).formula == balanced);
    for (int trial = 0; trial < 300; ++trial) {
        const symbolic::Expression tree = trees.next();
        if (tree.size() > 1) REQUIRE(encoding.genome_of(tree).formula == tree);
    }
}

}  // namespace
}  // namespace ockham::testing
