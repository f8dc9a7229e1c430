#pragma once

// Dimensional analysis. A formula is sound if the terms of each sum have one unit, each function is
// given a pure number, and the whole has the target's unit. Its numbers have whichever units that
// takes, as the 4.9 of 4.9 t² is in m/s².

#include <ockham/core/schema.hpp>
#include <ockham/symbolic/detail/expression.hpp>
#include <ockham/symbolic/unit.hpp>

#include <map>

namespace ockham::detail::symbolic {

/// A sound formula, and the unit of each number that is not pure, by the position of its node.
struct SoundFormula {
    Expression expression = {};
    std::map<Index, std::string> units = {};
};

class Dimensions {
public:
    /// `units` has the text of a unit for some of `columns`, and for the target. The rest are pure.
    Dimensions(const std::map<std::string, std::string>& units, const Schema& columns,
               const std::string& target)
        : variables_(columns.size()) {
        const List<std::string> names = columns.names();
        for (const auto& [name, text] : units) {
            const Index j = position_of(names, name);
            require(j < names.size() || name == target, "units names '", name,
                    "', which is neither the target nor a column of numbers");
            (j < names.size() ? variables_[j] : target_) = parse_unit(text);
        }
    }

    /// The same function, with a factor of 1 inserted wherever a unit is lacking and no number can
    /// carry it. A number with a unit is a measured quantity, so it is marked as fitted.
    SoundFormula made_sound(Nodes tree) const {
        SoundFormula sound;
        write(tree, target_, true, sound);
        return sound;
    }

private:
    /// Whether a tree has a number that could carry a missing unit. A fitted one is preferred.
    enum class Carrier { none, exact_number, fitted_number };

    struct InferredUnit {
        /// The tree's unit if its numbers are pure.
        Unit unit = {};
        Carrier carrier = Carrier::none;
    };

    static bool needs_like_operands(Operation operation) {
        using enum Operation;
        return operation == add || operation == subtract || operation == min || operation == max;
    }

    /// The base and the p of an operation whose result has the base's unit to the power p.
    static std::optional<std::pair<Nodes, double>> as_power(Nodes tree) {
        switch (top(tree)) {
            case Operation::negate:
            case Operation::abs: return {{right(tree), 1}};
            case Operation::square: return {{right(tree), 2}};
            case Operation::sqrt: return {{right(tree), 0.5}};
            case Operation::power:
                if (!is_number(right(tree)) || right(tree).back().value == 0) return std::nullopt;
                return {{left(tree), right(tree).back().value}};
            default: return std::nullopt;
        }
    }

    InferredUnit inferred(Nodes tree) const {
        const Node& node = tree.back();
        if (is_number(tree))
            return {{}, node.fitted ? Carrier::fitted_number : Carrier::exact_number};
        if (node.operation == Operation::variable) return {variables_[node.index]};
        if (const auto power = as_power(tree)) {
            const InferredUnit base = inferred(power->first);
            return {base.unit.pow(power->second), base.carrier};
        }
        const bool divides = node.operation == Operation::divide;
        const bool product = is_product(node.operation);
        if (!product && !needs_like_operands(node.operation)) return {};
        const InferredUnit a = inferred(left(tree)), b = inferred(right(tree));
        if (!product) return b.carrier < a.carrier ? b : a;
        return {divides ? a.unit / b.unit : a.unit * b.unit, std::max(a.carrier, b.carrier)};
    }

    /// Appends `tree`, in a form that has the unit `wanted`.
    void write(Nodes tree, const Unit& wanted, bool fit_scale, SoundFormula& sound) const {
        const Node& node = tree.back();
        if (is_number(tree)) return write_number(node, wanted, fit_scale, sound);
        const InferredUnit own = inferred(tree);
        if (own.carrier == Carrier::none && own.unit != wanted) {
            write_number(literal(1), wanted / own.unit, fit_scale, sound);
            write(tree, own.unit, fit_scale, sound);
            return sound.expression.close(Operation::multiply);
        }
        if (node.operation == Operation::variable) return sound.expression.push_back(node);

        if (const auto power = as_power(tree)) {
            write(power->first, wanted.pow(1 / power->second), fit_scale, sound);
            if (node.operation == Operation::power) sound.expression.append(right(tree));
        } else if (is_product(node.operation)) {
            write_factors(tree, wanted, fit_scale, sound);
        } else {
            // In a log(c x) + b, the data cannot tell c from b, so c stays 1 of its unit.
            const bool logarithm =
                node.operation == Operation::log || node.operation == Operation::log10;
            const Unit each = needs_like_operands(node.operation) ? wanted : Unit();
            if (arity(node.operation) == 2) write(left(tree), each, true, sound);
            write(right(tree), each, !logarithm, sound);
        }
        sound.expression.close(node.operation, node.index);
    }

    /// One operand keeps its own unit, and the one with the better carrier makes up the rest of
    /// `wanted`.
    void write_factors(Nodes tree, const Unit& wanted, bool fit_scale, SoundFormula& sound) const {
        const double sign = top(tree) == Operation::divide ? -1 : 1;
        const InferredUnit a = inferred(left(tree)), b = inferred(right(tree));
        const bool first = a.carrier >= b.carrier;
        write(left(tree), first ? wanted / b.unit.pow(sign) : a.unit, fit_scale, sound);
        write(right(tree), first ? b.unit : (wanted / a.unit).pow(sign), fit_scale, sound);
    }

    static void write_number(Node number, const Unit& unit, bool fit_scale, SoundFormula& sound) {
        if (unit != Unit()) {
            number.fitted = number.fitted || fit_scale;
            sound.units[sound.expression.size()] = unit.text();
        }
        sound.expression.push_back(number);
    }

    List<Unit> variables_;
    Unit target_;
};

}  // namespace ockham::detail::symbolic
