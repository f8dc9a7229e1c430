#pragma once

#include <ockham/core/detail/text.hpp>
#include <ockham/trees/detail/weighted_tree.hpp>

#include <charconv>
#include <string>

namespace ockham::detail {

/// Writes a tree for people to read.
template <Real T>
class TreeText {
public:
    TreeText(const WeightedTree& grown, const Schema& schema) : grown_(grown), schema_(schema) {}

    std::string rules() const {
        if (grown_.size() == 1) return "always: " + outcome(0) + '\n';
        struct Branch {
            Index parent, depth;
            bool right;
        };
        std::string text;
        std::vector<Branch> waiting = {{0, 0, true}, {0, 0, false}};
        while (!waiting.empty()) {
            const auto [parent, depth, right] = waiting.back();
            waiting.pop_back();
            const Index node = grown_.tree.nodes[parent].left + right;
            // Indenting without a limit would make a chain's text quadratic in its length.
            text.append(static_cast<std::size_t>(2 * std::min(depth, deepest_indent)), ' ');
            if (depth > deepest_indent) text.append("[").append(std::to_string(depth)).append("] ");
            text += condition(grown_.tree.nodes[parent], right);
            if (grown_.tree.nodes[node].is_split) {
                waiting.push_back({node, depth + 1, true});
                waiting.push_back({node, depth + 1, false});
            } else {
                text += ": " + outcome(node);
            }
            text += '\n';
        }
        return text;
    }

    std::string graphviz() const {
        std::string text = "digraph tree {\n  node [shape=box];\n";
        for (Index i = 0; i < grown_.size(); ++i) {
            const TreeNode& node = grown_.tree.nodes[i];
            const std::string name = "  " + std::to_string(i);
            if (!node.is_split) {
                text += name + " [label=" + quoted(outcome(i)) + ", style=rounded];\n";
                continue;
            }
            text += name + " [label=" + quoted(condition(node, false)) + "];\n";
            text += name + " -> " + std::to_string(node.left) + " [label=\"yes\"];\n";
            text += name + " -> " + std::to_string(node.left + 1) + " [label=\"no\"];\n";
        }
        return text + "}\n";
    }

private:
    static constexpr Index deepest_indent = 40;

    /// With no format, the fewest digits that read back exactly.
    static std::string digits(auto value, auto... format) {
        char text[32];
        return {text, std::to_chars(text, text + sizeof text, value, format...).ptr};
    }

    static std::string quoted(std::string_view label) {
        std::string text = "\"";
        for (const char c : label) {
            if (c == '"' || c == '\\') text += '\\';
            text += c;
            if (c == '&') text += "amp;";  // Graphviz reads entities in plain labels too
        }
        return text + '"';
    }

    std::string outcome(Index leaf) const {
        return digits(static_cast<T>(grown_.tree.nodes[leaf].value)) +
               " (n = " + digits(grown_.weights[leaf], std::chars_format::general, 10) + ")";
    }

    std::string condition(const TreeNode& node, bool right) const {
        const Column& column = schema_.column(node.column);
        std::string text = printable(column.name);
        if (node.categorical) {
            text += right ? " not in {" : " in {";
            for (const char* comma = ""; const Index code : grown_.tree.levels(node).codes()) {
                text.append(std::exchange(comma, ", "))
                    .append(printable(column.levels.data()[code]));
            }
            text += '}';
        } else if (node.value == infinity && node.missing_right) {
            return text + (right ? " is missing" : " is present");
        } else {
            text.append(right ? " > " : " <= ").append(digits(node.value));
        }
        const bool had_missing = schema_.summary(node.column).missing > 0;
        return had_missing && right == (node.missing_right != 0) ? text + " or missing" : text;
    }

    const WeightedTree& grown_;
    const Schema& schema_;
};

}  // namespace ockham::detail
