#pragma once

#include <ockham/core/detail/text.hpp>
#include <ockham/symbolic/detail/sequences.hpp>
#include <ockham/symbolic/operation.hpp>

#include <algorithm>
#include <unordered_set>

namespace ockham::detail::symbolic {

inline bool is_identifier(std::string_view name) {
    return !name.empty() && !is_digit(name[0]) && all_of(name, in_identifier);
}

/// Whether a variable of this name would be misread, by us or as Python. The functions beyond the
/// default ones are told by their brackets, as `min` and `max` are usual names of columns and
/// parameters.
inline bool is_reserved(std::string_view name) {
    constexpr std::string_view words[] = {
        "pi",    "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",
        "break", "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",
        "for",   "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal",
        "not",   "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
    const Operation operation = find_operation(name);
    const bool function = arity(operation) == 1 && contains(default_functions(), operation);
    return function || name == "pow" || contains(words, name);
}

/// Distinct identifiers for columns' names. A name that is one already is kept; in the others,
/// each run of other characters becomes `_`, and a name with no ASCII letter or digit becomes xj.
inline std::vector<std::string> identifiers_for(const List<std::string>& names,
                                                const List<CustomFunction>& customs = {}) {
    std::unordered_set<std::string> taken;
    for (const CustomFunction& custom : customs) taken.insert(custom.name);
    const auto claim = [&](const std::string& name) {
        return is_identifier(name) && !is_reserved(name) && taken.insert(name).second;
    };
    List<std::string> result(names.size());
    for (Index j = 0; j < names.size(); ++j) {
        if (claim(names[j])) result[j] = names[j];
    }
    for (Index j = 0; j < names.size(); ++j) {
        if (!result[j].empty()) continue;
        std::string name;
        for (const char c : names[j]) {
            if (in_identifier(c)) name += c;
            if (!in_identifier(c) && !name.empty() && name.back() != '_') name += '_';
        }
        if (name.ends_with('_')) name.pop_back();
        if (name.empty()) name = std::to_string(j);
        if (is_digit(name[0])) name.insert(name.begin(), 'x');
        if (is_reserved(name)) name += '_';
        result[j] = name;
        const std::string stem = name + '_';
        for (Index n = j; !claim(result[j]); ++n) result[j] = stem + std::to_string(n);
    }
    return result;
}

}  // namespace ockham::detail::symbolic
