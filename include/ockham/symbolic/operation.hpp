#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace ockham {

/// What a node of a formula does. None is protected: each is the C function of its name, or
/// `fabs`, `fmin` or `fmax`.
enum class Operation : std::uint8_t {
    number,
    variable,
    add,
    subtract,
    multiply,
    divide,
    power,
    min,
    max,
    custom_binary,
    negate,
    square,
    sqrt,
    exp,
    log,
    sin,
    cos,
    tanh,
    asin,
    abs,
    tan,
    atan,
    acos,
    sinh,
    cosh,
    log10,
    erf,
    custom_unary
};

/// One step of a formula in postfix order.
struct FormulaNode {
    Operation operation = Operation::number;
    /// Whether a number is a parameter, fitted to the data, rather than exact.
    bool fitted = false;
    /// The nodes in the subtree that ends here. `Formula` works it out.
    std::uint16_t size = 1;
    /// Which variable or custom function. Fitted numbers with one index of 0 or more are one
    /// parameter.
    std::int32_t index = -1;
    double value = 0;

    bool operator==(const FormulaNode&) const = default;
};

/// A user's function of one or of two arguments: set one of the two. It is called from several
/// threads, and should return NaN where it is undefined.
struct CustomFunction {
    std::string name = {};
    std::function<double(double)> unary = {};
    std::function<double(double, double)> binary = {};
};

/// The number of operands.
constexpr int arity(Operation operation) {
    return operation <= Operation::variable ? 0 : operation <= Operation::custom_binary ? 2 : 1;
}

/// The enumerator's name. For a function, that is also its name in a formula.
constexpr std::string_view name_of(Operation operation) {
    constexpr std::string_view names[] = {
        "number", "variable", "add",           "subtract", "multiply", "divide", "power",
        "min",    "max",      "custom_binary", "negate",   "square",   "sqrt",   "exp",
        "log",    "sin",      "cos",           "tanh",     "asin",     "abs",    "tan",
        "atan",   "acos",     "sinh",          "cosh",     "log10",    "erf",    "custom_unary"};
    return names[static_cast<std::size_t>(operation)];
}

/// The operations that a search uses unless told otherwise.
inline std::vector<Operation> default_functions() {
    using enum Operation;
    return {add, subtract, multiply, divide, power, square, sqrt,
            exp, log,      sin,      cos,    tanh,  asin,   abs};
}

/// Every operation that a formula may name.
inline std::vector<Operation> built_in_functions() {
    using enum Operation;
    std::vector<Operation> all = default_functions();
    for (const Operation further : {tan, atan, acos, sinh, cosh, log10, erf, min, max})
        all.push_back(further);
    return all;
}

namespace detail::symbolic {

inline constexpr std::pair<std::string_view, Operation> other_names[] = {
    {"+", Operation::add},     {"-", Operation::subtract},  {"*", Operation::multiply},
    {"/", Operation::divide},  {"**", Operation::power},    {"^", Operation::power},
    {"pow", Operation::power}, {"arcsin", Operation::asin}, {"ln", Operation::log},
    {"Abs", Operation::abs},   {"arctan", Operation::atan}, {"arccos", Operation::acos},
    {"Min", Operation::min},   {"Max", Operation::max}};

/// The built-in operation called `name`, or `number` if there is none.
inline Operation find_operation(std::string_view name) {
    for (const Operation operation : built_in_functions()) {
        if (name_of(operation) == name) return operation;
    }
    for (const auto& [other, operation] : other_names) {
        if (other == name) return operation;
    }
    return Operation::number;
}

}  // namespace detail::symbolic

/// The operation with a name or a sign, such as "sqrt" or "*".
inline Operation operation_named(std::string_view name) {
    const Operation operation = detail::symbolic::find_operation(name);
    detail::require(operation != Operation::number, "there is no function '", name,
                    "': choose from + - * / ** square sqrt exp log sin cos tanh asin abs "
                    "tan atan acos sinh cosh log10 erf min max");
    return operation;
}

}  // namespace ockham
