#pragma once

// The text of a model file: its layout, its limits and its checksum.

#include <ockham/io/json/field.hpp>

#include <bit>

namespace ockham::detail::json {

inline constexpr std::uintmax_t max_bytes = std::uintmax_t{1} << 32;
inline constexpr int max_depth = 16;

inline void require_within_size(std::uintmax_t bytes) {
    require(bytes <= max_bytes, "it has ", bytes, " bytes, but a model file may have at most ",
            max_bytes);
}

/// Looks at the start of a file, so that a long one of another kind is not read to its end.
inline void require_object_start(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    require(first != std::string_view::npos, "it is empty");
    require(text[first] == '{', "it is not an Ockham model file");
}

/// Bounds the nesting before anything is built, and with it every recursion over the values.
inline void require_shallow(std::string_view text) {
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '"') quoted = !quoted;
        if (c == '\\') ++i;
        if (quoted) continue;
        if ((c == ']' || c == '}') && depth > 0) --depth;
        if (c == '[' || c == '{') {
            require(++depth <= max_depth, "it is damaged: values are nested more than ", max_depth,
                    " deep");
        }
    }
}

inline Value parse(std::string_view text) {
    require_within_size(text.size());
    require_object_start(text);
    require_shallow(text);
    try {
        return Value::parse(text);
    } catch (const Value::exception& error) {
        // Its message starts with a code, and may end with a token of any length.
        const std::string_view cause = error.what();
        const std::size_t start = cause.find("] ") + 2;
        fail("it is damaged or cut short: ",
             cause.substr(start, std::min<std::size_t>(cause.find("; last read") - start, 200)));
    }
}

/// 64-bit FNV-1a over the values and not their spelling, so that a file may be reformatted.
class Checksum {
public:
    /// Of everything in a document but its own checksum, in hexadecimal.
    static std::string of(const Value& document) {
        Checksum sum;
        sum.add(document);
        std::string digits;
        for (int shift = 60; shift >= 0; shift -= 4)
            digits += "0123456789abcdef"[sum.state_ >> shift & 15];
        return digits;
    }

private:
    void add_byte(std::uint64_t byte) { state_ = (state_ ^ (byte & 255)) * 0x100000001b3; }

    void add_word(char tag, std::uint64_t word) {
        add_byte(static_cast<unsigned char>(tag));
        for (int shift = 0; shift < 64; shift += 8) add_byte(word >> shift);
    }

    void add_text(const std::string& text) {
        add_word('s', text.size());
        for (const char c : text) add_byte(static_cast<unsigned char>(c));
    }

    void add(const Value& value) {
        if (value.is_number()) {
            const auto real = value.get<double>();
            add_word('n', real == 0 ? 0 : std::bit_cast<std::uint64_t>(real));
        } else if (value.is_string()) {
            add_text(value.get_ref<const std::string&>());
        } else if (value.is_array()) {
            add_word('a', value.size());
            for (const Value& entry : value) add(entry);
        } else if (value.is_object()) {
            for (const auto& [key, entry] : value.get_ref<const Value::object_t&>()) {
                if (key == "checksum") continue;
                add_text(key);
                add(entry);
            }
            add_word('o', 0);
        } else {
            add_word('b', value.is_null() ? 2 : std::uint64_t{value.get<bool>()});
        }
    }

    std::uint64_t state_ = 0xcbf29ce484222325;
};

/// Puts the document's and each stage's fields on lines of their own, the short ones first.
inline void lay_out(const Value& value, std::size_t depth, std::string& text) {
    const bool object = value.is_object();
    const bool records = value.is_array() && !value.empty() && value[0].is_object();
    if (!records && !(object && (depth == 0 || value.contains("kind")))) {
        text += value.dump();
        return;
    }
    char separator = object ? '{' : '[';
    for (const bool structured : {false, true}) {
        for (auto entry = value.begin(); entry != value.end(); ++entry) {
            if (entry->is_structured() != structured) continue;
            text.append(1, std::exchange(separator, ',')).append("\n").append(2 * depth + 2, ' ');
            if (object) text.append("\"").append(entry.key()).append("\": ");
            lay_out(*entry, depth + 1, text);
        }
    }
    text.append("\n").append(2 * depth, ' ').append(object ? "}" : "]");
}

inline std::string print(const Value& document) {
    std::string text;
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
