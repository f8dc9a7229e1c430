#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>

#include <array>
#include <cmath>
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

namespace detail::gp {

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

/// The one definition of each built-in operation. A unary one ignores `b`.
template <std::floating_point S = double>
[[OCKHAM_ALWAYS_INLINE]] inline S apply(Operation operation, std::type_identity_t<S> a,
                                        std::type_identity_t<S> b) {
    switch (operation) {
        case Operation::add: return a + b;
        case Operation::subtract: return a - b;
        case Operation::multiply: return a * b;
        case Operation::divide: return a / b;
        case Operation::power: return std::pow(a, b);
        case Operation::negate: return -a;
        case Operation::square: return a * a;
        case Operation::sqrt: return std::sqrt(a);
        case Operation::exp: return std::exp(a);
        case Operation::log: return std::log(a);
        case Operation::sin: return std::sin(a);
        case Operation::cos: return std::cos(a);
        case Operation::tanh: return std::tanh(a);
        case Operation::asin: return std::asin(a);
        case Operation::abs: return std::abs(a);
        case Operation::tan: return std::tan(a);
        case Operation::atan: return std::atan(a);
        case Operation::acos: return std::acos(a);
        case Operation::sinh: return std::sinh(a);
        case Operation::cosh: return std::cosh(a);
        case Operation::log10: return std::log10(a);
        case Operation::erf: return std::erf(a);
        case Operation::min: return std::fmin(a, b);
        case Operation::max: return std::fmax(a, b);
        default: return not_a_number;
    }
}

}  // namespace detail::gp

/// The operation with a name or a sign, such as "sqrt" or "*".
inline Operation operation_named(std::string_view name) {
    const Operation operation = detail::gp::find_operation(name);
    detail::require(operation != Operation::number, "there is no function '", name,
                    "': choose from + - * / ** square sqrt exp log sin cos tanh asin abs "
                    "tan atan acos sinh cosh log10 erf min max");
    return operation;
}

}  // namespace ockham
