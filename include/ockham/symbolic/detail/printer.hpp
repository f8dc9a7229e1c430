#pragma once

#include <ockham/symbolic/detail/expression.hpp>
#include <ockham/symbolic/detail/numbers.hpp>

namespace ockham::detail::symbolic {

enum class Notation { python, latex };

/// Writes an expression with the brackets that keep its order of evaluation, and no others.
class Printer {
public:
    Printer(Notation notation, const std::vector<std::string>& variables, const Customs& customs)
        : notation_(notation), variables_(variables), customs_(customs) {}

    std::string operator()(Nodes tree) const { return print(tree).text; }

private:
    enum class Binding { sum, product, power, atom };

    struct Piece {
        std::string text;
        Binding binding = Binding::atom;
    };

    bool latex() const { return notation_ == Notation::latex; }

    template <class... Parts>
    static std::string concatenate(const Parts&... parts) {
        std::string text;
        ((text += parts), ...);
        return text;
    }

    std::string bracketed(const std::string& text) const {
        return latex() ? concatenate("\\left(", text, "\\right)") : concatenate("(", text, ")");
    }

    /// An operand that must bind at least as tightly as `least`. Only a first one may have a sign.
    std::string operand(Nodes tree, Binding least, bool first = false) const {
        const Piece piece = print(tree);
        const bool plain = piece.binding >= least && (first || !piece.text.starts_with('-'));
        return plain ? piece.text : bracketed(piece.text);
    }

    Piece print(Nodes tree) const {
        const Node& node = tree.back();
        switch (node.operation) {
            case Operation::number: return print_number(node);
            case Operation::variable:
                return {print_name(variables_[static_cast<std::size_t>(node.index)])};
            case Operation::add:
            case Operation::subtract:
                return {concatenate(print(left(tree)).text,
                                    node.operation == Operation::add ? " + " : " - ",
                                    operand(right(tree), Binding::product)),
                        Binding::sum};
            case Operation::multiply:
            case Operation::divide: return print_product(tree);
            case Operation::negate:
                return {concatenate("-", operand(right(tree), Binding::power)), Binding::product};
            case Operation::square: return print_power(right(tree), Expression(literal(2)));
            case Operation::power: return print_power(left(tree), right(tree));
            default: return print_call(tree);
        }
    }

    Piece print_product(Nodes tree) const {
        const bool divide = top(tree) == Operation::divide;
        if (latex() && divide) return print_ratio((*this)(left(tree)), (*this)(right(tree)));
        const char* sign = latex() ? " \\cdot " : divide ? "/" : "*";
        return {concatenate(operand(left(tree), Binding::product, true), sign,
                            operand(right(tree), Binding::power)),
                Binding::product};
    }

    static Piece print_ratio(const std::string& above, const std::string& below) {
        return {concatenate("\\frac{", above, "}{", below, "}"), Binding::power};
    }

    Piece print_power(Nodes base, Nodes exponent) const {
        const std::string raised = latex() ? concatenate("^{", (*this)(exponent), "}")
                                           : concatenate("**", operand(exponent, Binding::atom));
        return {operand(base, Binding::atom) + raised, Binding::power};
    }

    Piece print_call(Nodes tree) const {
        const Operation operation = top(tree);
        std::string inside = (*this)(right(tree));
        if (arity(operation) == 2) inside = concatenate((*this)(left(tree)), ", ", inside);
        if (is_custom(operation)) {
            return {print_name(customs_[tree.back().index].name) + bracketed(inside)};
        }
        if (!latex()) return {concatenate(name_of(operation), bracketed(inside))};
        if (operation == Operation::sqrt) return {concatenate("\\sqrt{", inside, "}")};
        if (operation == Operation::abs) return {concatenate("\\left|", inside, "\\right|")};
        return {latex_name(operation) + bracketed(inside), Binding::power};
    }

    static std::string latex_name(Operation operation) {
        switch (operation) {
            case Operation::asin:
            case Operation::acos:
            case Operation::atan: return concatenate("\\arc", name_of(operation).substr(1));
            case Operation::log10: return "\\log_{10}";
            case Operation::erf: return "\\operatorname{erf}";
            default: return concatenate("\\", name_of(operation));
        }
    }

    std::string print_name(const std::string& name) const {
        if (!latex() || name.size() == 1) return name;
        std::string text = "\\mathrm{";
        for (const char c : name) text.append(c == '_' ? "\\" : "").push_back(c);
        return text + '}';
    }

    Piece print_number(const Node& node) const {
        Piece decimal{shortest(node.value)};
        constexpr std::size_t short_enough = 10;
        if (decimal.text.size() > short_enough) {
            if (const auto fraction = fraction_near(std::abs(node.value), 0)) {
                Piece exact = print_fraction(*fraction);
                if (node.value < 0) exact.text.insert(exact.text.begin(), '-');
                return exact;
            }
        }
        const std::size_t mark = decimal.text.find('e');
        if (!latex() || mark == std::string::npos) return decimal;
        return {concatenate(decimal.text.substr(0, mark), " \\cdot 10^{",
                            std::to_string(std::stoi(decimal.text.substr(mark + 1))), "}"),
                Binding::product};
    }

    Piece print_fraction(const Fraction& fraction) const {
        const auto side = [&](double count, int power) -> Piece {
            if (power <= 0) return {shortest(count)};
            const char* pi =
                latex() ? (power == 1 ? "\\pi" : "\\pi^{2}") : (power == 1 ? "pi" : "pi**2");
            if (count == 1) return {pi, power == 1 ? Binding::atom : Binding::power};
            return {concatenate(shortest(count), latex() ? "" : "*", pi), Binding::product};
        };
        Piece above = side(fraction.numerator, fraction.pi_power);
        const Piece below = side(fraction.denominator, -fraction.pi_power);
        if (below.text == "1") return above;
        if (latex()) return print_ratio(above.text, below.text);
        return {concatenate(above.text, "/",
                            below.binding == Binding::product ? bracketed(below.text) : below.text),
                Binding::product};
    }

    Notation notation_;
    const std::vector<std::string>& variables_;
    const Customs& customs_;
};

}  // namespace ockham::detail::symbolic
