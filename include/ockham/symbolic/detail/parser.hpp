#pragma once

#include <ockham/symbolic/detail/expression.hpp>
#include <ockham/symbolic/detail/names.hpp>

#include <charconv>
#include <numbers>

namespace ockham::detail::symbolic {

/// Reads infix by recursive descent, with Python's precedence: -x**2 is -(x**2).
class Parser {
public:
    /// With `parameters`, a name that is no variable is added there and becomes a fitted number.
    Parser(std::string_view text, const std::vector<std::string>& variables, const Customs& customs,
           std::vector<std::string>* parameters = nullptr)
        : text_(text), variables_(variables), customs_(customs), parameters_(parameters) {}

    Expression parse() && {
        read_sum();
        if (nodes_.size() > most_nodes) refuse("it has more than ", most_nodes, " nodes");
        if (peek() != end) refuse("expected an operator");
        return std::move(nodes_);
    }

    /// The first of some names, for a message.
    static std::string listed(const std::vector<std::string>& names) {
        std::string list;
        for (const std::string& name : names) {
            if (list.size() > 200) return list + ", ...";
            list.append(list.empty() ? "" : ", ").append(name);
        }
        return list;
    }

private:
    static constexpr int end = -1;

    template <Printable... Parts>
    [[noreturn]] void refuse(const Parts&... problem) const {
        constexpr std::size_t shown = 20;
        if (at_ >= text_.size()) fail("at the end of the formula: ", problem...);
        fail("at character ", at_ + 1, " of the formula, '", text_.substr(at_, shown),
             "': ", problem...);
    }

    int peek() {
        at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
        return at_ < text_.size() ? static_cast<unsigned char>(text_[at_]) : end;
    }

    bool take(std::string_view sign) {
        if (peek() == end || !text_.substr(at_).starts_with(sign)) return false;
        at_ += sign.size();
        return true;
    }

    void expect(std::string_view sign) {
        if (!take(sign)) refuse("expected '", sign, "'");
    }

    /// Arithmetic on exact numbers is done now, so that 1/(4*pi) reads back as one number.
    void close(Operation operation, std::int32_t index = -1) {
        nodes_.close(operation, index);
        const Nodes tree = nodes_.at(nodes_.size() - 1);
        const bool arithmetic = operation == Operation::multiply ||
                                operation == Operation::divide || operation == Operation::negate ||
                                operation == Operation::square;
        if (!arithmetic || tree.size() > 3 || has_variables(tree) || count_fitted(tree) > 0) return;
        if (!is_number(right(tree))) return;
        const double value = apply(operation, tree.front().value, right(tree).back().value);
        if (!std::isfinite(value)) return;
        nodes_.resize(nodes_.size() - std::ssize(tree));
        nodes_.push_back(literal(value));
    }

    void read_sum() {
        read_product();
        for (bool add = false; (add = take("+")) || take("-");) {
            read_product();
            close(add ? Operation::add : Operation::subtract);
        }
    }

    void read_product() {
        read_signed();
        for (bool multiply = false; (multiply = take("*")) || take("/");) {
            read_signed();
            close(multiply ? Operation::multiply : Operation::divide);
        }
    }

    void read_signed() {
        // Any formula's own text is within these: a node takes two levels, and a fraction a few
        // more.
        constexpr Index spare = 8;
        if (++nesting_ > 2 * most_nodes + spare)
            refuse("it is nested more than ", 2 * most_nodes, " deep");
        if (nodes_.size() > most_nodes + spare) refuse("it has more than ", most_nodes, " nodes");
        if (take("-")) {
            read_signed();
            close(Operation::negate);
        } else if (take("+")) {
            read_signed();
        } else if (take_base_e("**") || take_base_e("^")) {
            read_signed();
            close(Operation::exp);
        } else {
            read_atom();
            if (take("**") || take("^")) {
                read_signed();
                close_power();
            }
        }
        --nesting_;
    }

    /// Takes `e` and then `sign`, or nothing. As a base, `e` is Euler's number unless it is a
    /// column.
    bool take_base_e(std::string_view sign) {
        const std::size_t start = at_;
        if (take("e") && take(sign) && !contains(variables_, "e")) return true;
        at_ = start;
        return false;
    }

    void close_power() {
        if (nodes_.back() != literal(2)) return close(Operation::power);
        nodes_.pop_back();
        close(Operation::square);
    }

    void read_atom() {
        if (take("(")) {
            read_sum();
            return expect(")");
        }
        const int first = peek();
        if (first == '.' || is_digit(static_cast<char>(first))) return read_number();
        const std::string_view rest = text_.substr(at_);
        const Index length = find_if(rest, [](char c) { return !in_identifier(c); });
        const std::string_view name = rest.substr(0, static_cast<std::size_t>(length));
        if (name.empty()) refuse("expected a number, a name or '('");
        const std::size_t start = std::exchange(at_, at_ + name.size());
        if (take("(")) return read_call(name, start);
        at_ = start;
        nodes_.push_back(leaf_named(name));
        at_ += name.size();
    }

    void read_number() {
        double value = 0;
        const auto [past, problem] =
            std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        if (problem != std::errc()) refuse("this is not a number that a double can hold");
        at_ = static_cast<std::size_t>(past - text_.data());
        nodes_.push_back(literal(value));
    }

    Node leaf_named(std::string_view name) {
        if (contains(variables_, name)) return variable(position_of(variables_, name));
        if (name == "pi") return literal(std::numbers::pi);
        // A parameter's name is never printed in a formula, so it may be a keyword such as lambda.
        if (parameters_ == nullptr ||
            (is_reserved(name) && find_operation(name) != Operation::number)) {
            refuse("'", name, "' is not one of the variables ", listed(variables_));
        }
        const Index position = position_of(*parameters_, name);
        if (position == std::ssize(*parameters_)) parameters_->emplace_back(name);
        return {.fitted = true, .index = static_cast<std::int32_t>(position), .value = 1};
    }

    void read_call(std::string_view name, std::size_t start) {
        const Index custom =
            find_if(customs_, [&](const CustomFunction& one) { return one.name == name; });
        Operation operation = find_operation(name);
        std::int32_t index = -1;
        if (custom < customs_.size()) {
            operation = customs_[custom].unary ? Operation::custom_unary : Operation::custom_binary;
            index = static_cast<std::int32_t>(custom);
        } else if (arity(operation) != 1 && operation < Operation::power) {
            at_ = start;
            refuse("there is no function '", name, "'");
        }
        if (operation == Operation::power && take_base_e(",")) operation = Operation::exp;
        read_sum();
        if (arity(operation) == 2) {
            expect(",");
            read_sum();
        }
        expect(")");
        operation == Operation::power ? close_power() : close(operation, index);
    }

    std::string_view text_;
    const std::vector<std::string>& variables_;
    const Customs& customs_;
    std::vector<std::string>* parameters_;
    std::size_t at_ = 0;
    Index nesting_ = 0;
    Expression nodes_;
};

}  // namespace ockham::detail::symbolic
