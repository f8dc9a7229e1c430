#include "symbolic/random_trees.hpp"

#include <ockham/symbolic/detail/register_encoding.hpp>

namespace ockham::testing {
namespace {

using namespace detail::symbolic;

/// The register machine itself, which runs dead code too.
double executed(const RegisterProgram& program, const Sample<double>& rows, Index row) {
    double registers[register_count];
    for (std::size_t r = 0; r < register_count; ++r)
        registers[r] = rows.at(row, static_cast<Index>(r) % rows.cols());
    const auto read = [&](const Operand& operand) {
        return operand.leaf ? rows.value_of(Expression(*operand.leaf), row, {})
                            : registers[operand.source];
    };
    for (const Instruction& step : program.code)
        registers[step.target] =
            apply(step.operation.operation, read(step.operands[0]), read(step.operands[1]));
    return registers[0];
}

TEST_CASE("A register program's formula computes what the program does, within the limits") {
    RandomTrees trees;
    trees.problem.max_size = 40;
    trees.problem.max_depth = 9;
    const RegisterEncoding encoding(trees.problem);
    Random generator(1);
    RegisterProgram program = encoding.draw(generator);
    Index with_dead_code = 0, with_reuse = 0;
    for (Index trial = 0; trial < 3000; ++trial) {
        program = encoding.cross(trial % 50 == 0 ? encoding.draw(generator) : program, program,
                                 generator);
        encoding.mutate(program, generator);
        REQUIRE(program.formula.size() <= 40);
        REQUIRE(depth(program.formula) <= 9);
        const Index row = trial % trees.data.rows();
        const double value = executed(program, trees.problem.rows, row);
        const double decoded = trees.at(program.formula, row);
        REQUIRE((value == decoded || (std::isnan(value) && std::isnan(decoded))));
        const Index steps =
            count_if(program.formula, [](const Node& node) { return node.size > 1; });
        with_dead_code += steps < program.code.size() ? 1 : 0;
        with_reuse += steps > program.code.size() ? 1 : 0;
    }
    CHECK(with_dead_code > 100);
    CHECK(with_reuse > 10);
}

TEST_CASE("A formula to start from becomes a register program that gives it back") {
    RandomTrees trees;
    const RegisterEncoding encoding(trees.problem);
    Expression balanced = variable(1);  // which takes the most registers for its size
    while (balanced.size() < 255) balanced = balanced - balanced;
    CHECK(encoding.genome_of(balanced).formula == balanced);
    for (int trial = 0; trial < 300; ++trial) {
        const Expression tree = trees.next();
        if (tree.size() > 1) REQUIRE(encoding.genome_of(tree).formula == tree);
    }
}

}  // namespace
}  // namespace ockham::testing
