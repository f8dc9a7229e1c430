#pragma once

// The text of a model file: its layout and its limits.

#include <ockham/io/json/field.hpp>

#include <deque>

namespace ockham::detail::json {

inline constexpr std::uintmax_t max_bytes = std::uintmax_t{1} << 32;
inline constexpr std::size_t max_depth = 16;

inline void require_within_size(std::uintmax_t bytes) {
    require(bytes <= max_bytes, "it has ", bytes, " bytes, but a model file may have at most ",
            max_bytes);
}

/// Makes room for `bytes`, which is quick to fill.
inline void reserve_text(std::string& text, std::size_t bytes) {
    text.reserve(bytes);
    prefer_huge_pages(text.data(), static_cast<Index>(bytes));
}

/// Looks at the start of a file, so that a long one of another kind is not read to its end.
inline void require_object_start(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    require(first != std::string_view::npos, "it is empty");
    require(text[first] == '{', "it is not an Ockham model file");
}

/// The end of the string that starts at `text[open]`: its closing quote, or the end of the text.
inline std::size_t closing_quote(std::string_view text, std::size_t open) {
    for (std::size_t at = open; (at = text.find('"', at + 1)) != text.npos;) {
        if ((at - text.find_last_not_of('\\', at - 1)) % 2 == 1) return at;
    }
    return text.size();
}

/// A file's text with each packed list's base64 replaced by its number, since the JSON parser
/// would take it a character at a time. Making one also bounds the nesting before anything is
/// built, and with it every recursion over the values.
struct Outline {
    std::string text;
    std::vector<std::string_view> lists;
    std::deque<std::string> decoded;  // strings that had escapes; it never moves them

    explicit Outline(std::string_view file) {
        std::size_t copied = 0;
        bool packed = false;  // nothing but a colon has followed a packing's name
        for (std::size_t i = 0, depth = 0; i < file.size(); ++i) {
            const char c = file[i];
            if (c == '"') {
                const std::size_t open = std::exchange(i, closing_quote(file, i));
                const std::string_view string = unescaped(file.substr(open + 1, i - open - 1));
                if (packed && i < file.size()) {
                    text.append(file.substr(copied, open - copied))
                        .append(std::to_string(lists.size()));
                    lists.push_back(string);
                    copied = i + 1;
                }
                packed = std::ranges::count(packings, string) > 0;
            } else if (c > ' ' && c != ':') {
                packed = false;
                if ((c == ']' || c == '}') && depth > 0) --depth;
                if (c == '[' || c == '{') {
                    require(++depth <= max_depth, "it is damaged: values are nested more than ",
                            max_depth, " deep");
                }
            }
        }
        text.append(file.substr(copied));
    }

    /// Other JSON libraries may escape any character, and some do that to base64's `=`.
    std::string_view unescaped(std::string_view string) {
        if (string.find('\\') == string.npos) return string;
        const Value value = Value::parse('"' + std::string(string) + '"', nullptr, false);
        return value.is_string() ? decoded.emplace_back(value.get<std::string>()) : string;
    }

    /// Puts the lists back in a value parsed from `text`.
    void restore(Value& value) {
        if (value.is_object() && value.size() == 1 && value.front().is_number_unsigned()) {
            const auto* packing = std::ranges::find(packings, value.begin().key());
            const auto number = value.front().get<std::size_t>();
            if (packing == std::end(packings) || number >= lists.size()) return;
            value = Value(from_base64(std::exchange(lists[number], {}),
                                      static_cast<std::uint8_t>(packing - packings)));
        } else if (value.is_structured()) {
            for (Value& entry : value) restore(entry);
        }
    }
};

inline Value parse(std::string_view text) {
    require_within_size(text.size());
    require_object_start(text);
    Outline outline(text);
    try {
        Value document = Value::parse(outline.text);
        outline.restore(document);
        return document;
    } catch (const Value::exception& error) {
        // Its message starts with a code, and may end with a token of any length.
        const std::string_view cause = error.what();
        const std::size_t start = cause.find("] ") + 2;
        fail("it is damaged or cut short: ",
             cause.substr(start, std::min<std::size_t>(cause.find("; last read") - start, 200)));
    }
}

/// The bytes of the packed lists in a value.
inline std::size_t packed_bytes(const Value& value) {
    if (!value.is_structured()) return value.is_binary() ? value.get_binary().size() : 0;
    std::size_t sum = 0;
    for (const Value& entry : value) sum += packed_bytes(entry);
    return sum;
}

/// Puts the document's and each stage's fields on lines of their own, the short ones first.
inline void lay_out(const Value& value, std::size_t depth, std::string& text) {
    if (value.is_binary()) {
        text.append("{\"").append(packings[value.get_binary().subtype()]).append("\":\"");
        append_base64(value.get_binary(), text);
        text += "\"}";
        return;
    }
    const bool object = value.is_object();
    const bool records = value.is_array() && !value.empty() && value[0].is_object();
    if (!records &&
        !(object && (depth == 0 || value.contains("kind") || packed_bytes(value) > 0))) {
        text += value.dump();
        return;
    }
    char separator = object ? '{' : '[';
    for (const bool structured : {false, true}) {
        for (auto entry = value.begin(); entry != value.end(); ++entry) {
            if ((entry->is_structured() || entry->is_binary()) != structured) continue;
            text.append(1, std::exchange(separator, ',')).append("\n").append(2 * depth + 2, ' ');
            if (object) text.append("\"").append(entry.key()).append("\": ");
            lay_out(*entry, depth + 1, text);
        }
    }
    text.append("\n").append(2 * depth, ' ').append(object ? "}" : "]");
}

inline std::string print(const Value& document) {
    std::string text;
    reserve_text(text, packed_bytes(document) / 2 * 3);
    try {
        lay_out(document, 0, text);
    } catch (const Value::type_error&) {
        fail("a name or a label is not UTF-8, which is all that a model file can hold");
    }
    text += '\n';
    require(text.size() <= max_bytes, "the model needs ", text.size(),
            " bytes, but a model file may have at most ", max_bytes);
    return text;
}

}  // namespace ockham::detail::json
