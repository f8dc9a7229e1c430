#pragma once

// Linear genetic programming (Brameier and Banzhaf, 2007). A genome is a list of instructions such
// as r₂ = r₀ × x, and its result is what r₀ holds at the end. Unlike a subtree, a register can be
// read twice, so one change can alter every use of a subexpression. Instructions that cannot reach
// the result are dead code: they are inherited, and a later change may revive them, but they are
// never evaluated.

#include <ockham/symbolic/detail/tree_encoding.hpp>

#include <bitset>

namespace ockham::detail::symbolic {

/// Enough for any formula of 250 nodes, if the larger operand is computed first.
inline constexpr std::size_t register_count = 8;

/// A variable or a number, or if there is no `leaf`, a register.
struct Operand {
    std::optional<Node> leaf = {};
    std::size_t source = 0;
};

/// target = operation(operands). A unary operation reads only the first.
struct Instruction {
    Node operation = {};
    std::size_t target = 0;
    Operand operands[2] = {};

    std::span<const Operand> inputs() const {
        return {operands, arity(operation.operation) == 2 ? 2U : 1U};
    }
};

struct RegisterProgram {
    List<Instruction> code = {};
    /// What the live instructions compute.
    Expression formula = {};

    /// Programs that differ only in dead code count as copies.
    bool operator==(const RegisterProgram& other) const { return formula == other.formula; }
};

/// The `Encoding` of register programs. Each of them has a formula within the problem's limits.
class RegisterEncoding {
public:
    using Genome = RegisterProgram;

    /// Leaves are variables and the `given` numbers or, if there are none, random ones.
    explicit RegisterEncoding(const Problem& problem, List<double> given = {})
        : problem_(&problem), free_numbers_(given.empty()), trees_(problem, std::move(given)) {}

    static Expression& formula_of(RegisterProgram& program) { return program.formula; }

    /// A program that computes `formula`, unless that is a single leaf.
    RegisterProgram genome_of(const Expression& formula) const {
        RegisterProgram program;
        compile(formula, 0, program.code);
        decode(program);
        return program;
    }

    RegisterProgram draw(Random& generator) const {
        for (Index length = 1 + generator.below(8);; --length) {
            RegisterProgram program;
            for (Index k = 0; k < length; ++k) insert(program.code, generator);
            if (decode(program)) return program;
        }
    }

    /// Two-point crossover: a short run of the father's instructions replaces one of the mother's.
    RegisterProgram cross(const RegisterProgram& mother, const RegisterProgram& father,
                          Random& generator) const {
        const auto draw_run = [&](const List<Instruction>& code) {
            const Index first = generator.below(code.size() + 1);
            const Index length = generator.below(std::min<Index>(code.size() - first, 6) + 1);
            return std::pair(code.begin() + first, code.begin() + first + length);
        };
        const auto [cut, rest] = draw_run(mother.code);
        const auto [first, last] = draw_run(father.code);
        RegisterProgram child{{mother.code.begin(), cut}};
        child.code.insert(child.code.end(), first, last);
        child.code.insert(child.code.end(), rest, mother.code.end());
        return decode(child) ? child : mother;
    }

    /// Insertions and changes are made to live code, so that few children repeat their parent.
    void mutate(RegisterProgram& program, Random& generator) const {
        RegisterProgram child{program.code};
        List<Instruction>& code = child.code;
        do {
            const List<Index> live = liveness(code, 0).instructions;
            Alternatives kind(generator);
            if (kind.take(chance::program::insertion) || live.empty()) {
                insert(code, generator);
            } else if (kind.take(chance::program::deletion)) {
                code.erase(code.begin() + generator.below(code.size()));
            } else {
                change(code[TreeEncoding::pick(live, generator)], generator);
            }
        } while (generator.chance(chance::program::another_mutation));
        if (decode(child)) program = std::move(child);
    }

    /// Sets the formula from the code, and says whether both are within the limits.
    bool decode(RegisterProgram& program) const {
        program.formula.clear();
        Index room = problem_->max_size;
        return program.code.size() <= 2 * problem_->max_size &&
               expand({}, program.code, program.code.size(), room, program.formula) &&
               depth(program.formula) <= problem_->max_depth;
    }

private:
    struct Liveness {
        /// The registers whose values at some position can reach the result.
        std::bitset<register_count> registers = 1;
        /// The instructions from there on that do.
        List<Index> instructions = {};
    };

    /// One pass backwards from the end to `position`, as in a compiler.
    static Liveness liveness(const List<Instruction>& code, Index position) {
        Liveness live;
        for (Index i = code.size() - 1; i >= position; --i) {
            if (!live.registers[code[i].target]) continue;
            live.instructions.push_back(i);
            live.registers[code[i].target] = false;
            for (const Operand& operand : code[i].inputs()) {
                if (!operand.leaf) live.registers[operand.source] = true;
            }
        }
        return live;
    }

    /// Appends the expression for `operand` as instruction `position` would read it. It gives up
    /// after `room` nodes, since reused registers can make that exponentially long.
    bool expand(const Operand& operand, const List<Instruction>& code, Index position, Index& room,
                Expression& formula) const {
        if (--room < 0) return false;
        Index writer = operand.leaf ? -1 : position - 1;
        while (writer >= 0 && code[writer].target != operand.source) --writer;
        if (writer < 0) {
            formula.push_back(operand.leaf.value_or(initial_value(operand.source)));
            return true;
        }
        for (const Operand& input : code[writer].inputs()) {
            if (!expand(input, code, writer, room, formula)) return false;
        }
        formula.close(code[writer].operation.operation, code[writer].operation.index);
        return true;
    }

    /// The registers start with the variables, in turn.
    Node initial_value(std::size_t source) const {
        const List<Index>& variables = problem_->variables;
        return variables.empty()
                   ? literal(1)
                   : variable(variables[static_cast<Index>(source) % variables.size()]);
    }

    /// Appends code that leaves `tree` in `target`, and overwrites only later registers.
    static Operand compile(Nodes tree, std::size_t target, List<Instruction>& code) {
        if (tree.size() == 1) return {tree[0]};
        Instruction last{tree.back(), target};
        if (arity(top(tree)) == 1) {
            last.operands[0] = compile(right(tree), target, code);
        } else {
            const Nodes parts[] = {left(tree), right(tree)};
            const int larger = parts[0].size() < parts[1].size() ? 1 : 0;
            last.operands[larger] = compile(parts[larger], target, code);
            last.operands[1 - larger] = compile(parts[1 - larger], target + 1, code);
        }
        code.push_back(last);
        return {.source = target};
    }

    /// Among half of the registers, so that the runs of code that crossover joins often connect.
    static std::size_t draw_register(Random& generator) {
        return static_cast<std::size_t>(generator.below(register_count / 2));
    }

    Operand draw_operand(Random& generator) const {
        if (generator.chance(chance::program::leaf_operand)) return {trees_.draw_leaf(generator)};
        return {.source = draw_register(generator)};
    }

    /// A new instruction, which writes a register that is live at its place.
    void insert(List<Instruction>& code, Random& generator) const {
        const std::optional<Node> operation = trees_.draw_operation(generator);
        if (!operation) return;
        const Index position = generator.below(code.size() + 1);
        const auto live = liveness(code, position).registers;
        std::size_t target = draw_register(generator);
        while (live.any() && !live[target]) target = (target + 1) % register_count;
        Instruction added{*operation, target, {draw_operand(generator), draw_operand(generator)}};
        if (generator.chance(chance::program::in_place))
            added.operands[generator.below(arity(operation->operation))] = {.source = target};
        code.insert(code.begin() + position, added);
    }

    void change(Instruction& instruction, Random& generator) const {
        Alternatives kind(generator);
        Operand& operand = instruction.operands[generator.below(std::ssize(instruction.inputs()))];
        if (kind.take(chance::program::new_operation)) {
            instruction.operation =
                trees_.draw_operation(generator).value_or(instruction.operation);
        } else if (kind.take(chance::program::new_target)) {
            instruction.target = draw_register(generator);
        } else if (free_numbers_ && operand.leaf && operand.leaf->operation == Operation::number &&
                   generator.chance(chance::program::nudge_number)) {
            const double step = std::exp2(generator.uniform(-10, 0));
            operand.leaf = fitted(operand.leaf->value * (1 + step * generator.normal()));
        } else {
            operand = draw_operand(generator);
        }
    }

    const Problem* problem_;
    bool free_numbers_;
    TreeEncoding trees_;  // draws the leaves and operations
};

}  // namespace ockham::detail::symbolic
