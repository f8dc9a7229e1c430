#pragma once

// Fields as JSON and back, and the limits of a model file's text. Only here is nlohmann/json used.

#include <ockham/family/fields.hpp>
#include <ockham/io/json/base64.hpp>

#include <nlohmann/json.hpp>

#include <bit>

namespace ockham::detail::json {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

using Json = nlohmann::ordered_json;

inline constexpr std::uintmax_t max_bytes = std::uintmax_t{1} << 32;
inline constexpr Index max_depth = 16;

/// A packed list is an object with one of these keys, whose text is base64.
inline constexpr std::string_view packings[] = {"uint8", "uint32", "float32", "float64"};

/// What a model file has for NaN and the infinities, which JSON lacks.
inline const char* word_for(double not_finite) {
    return std::isnan(not_finite) ? "nan" : not_finite > 0 ? "inf" : "-inf";
}

inline Json to_value(const Field& field, bool for_file, Index depth = 1) {
    if (const auto* number = field.get_if<double>())
        return for_file && !std::isfinite(*number) ? Json(word_for(*number)) : Json(*number);
    if (const auto* whole = field.get_if<Index>()) return *whole;
    if (const auto* flag = field.get_if<bool>()) return *flag;
    if (const auto* text = field.get_if<std::string>()) return *text;
    require(!for_file || depth <= max_depth, "the model's values are nested more than ", max_depth,
            " deep, which is the most that a model file may have");
    Json value;
    if (const auto* packed = field.get_if<PackedList>()) {
        value[std::string(name_in(packings, packed->type))] = to_base64(*packed->bytes);
    } else if (const auto* list = field.get_if<std::vector<Field>>()) {
        value = Json::array();
        for (const Field& entry : *list) value.push_back(to_value(entry, for_file, depth + 1));
    } else if (const auto* fields = field.get_if<Fields>()) {
        // Room comes first, since an object that grows copies all that it holds.
        value = Json::object();
        value.get_ref<Json::object_t&>().reserve(fields->size());
        for (const auto& [name, entry] : *fields)
            value[name] = to_value(entry, for_file, depth + 1);
    }
    return value;
}

inline bool stored_alike(const Field& a, const Field& b) {
    return to_value(a, true) == to_value(b, true);
}

inline std::string print(const Field& document) {
    try {
        std::string text = to_value(document, true).dump(1, '\t') + '\n';
        require(text.size() <= max_bytes, "the model needs ", text.size(),
                " bytes, but a model file may have at most ", max_bytes);
        return text;
    } catch (const Json::type_error&) {
        fail("a name or a label is not UTF-8, which is all that a model file can hold");
    }
}

/// Collects what the parser finds. It refuses deep nesting at once, which bounds every recursion
/// over the result.
class FieldBuilder {
public:
    /// The document, once the parser has succeeded; and otherwise why it failed.
    Field document;
    std::string error;

    bool null() { return add({}); }
    bool boolean(bool flag) { return add(flag); }
    bool number_integer(std::int64_t number) { return add(static_cast<double>(number)); }
    bool number_unsigned(std::uint64_t number) { return add(static_cast<double>(number)); }
    bool number_float(double number, const std::string& /*spelling*/) { return add(number); }
    bool string(std::string& text) { return add(std::move(text)); }
    bool binary(const Json::binary_t& /*bytes*/) { return false; }  // not in JSON's text form

    bool start_array(std::size_t /*size*/) { return open(); }
    bool start_object(std::size_t /*size*/) { return open(); }

    bool key(const std::string& name) {
        open_.back().fields.push_back({name, {}});
        return true;
    }

    bool end_array() { return add(close().entries); }

    bool end_object() {
        Fields fields = close().fields;
        const auto* text = fields.size() == 1 ? fields[0].value.get_if<std::string>() : nullptr;
        for (int type = 0; const std::string_view packing : packings) {
            if (text != nullptr && fields[0].name == packing) {
                return add(PackedList{static_cast<PackedList::Type>(type),
                                      std::make_shared<const std::string>(from_base64(*text))});
            }
            ++type;
        }
        return add(std::move(fields));
    }

    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const Json::exception& thrown) {
        // Its message starts with a code, and may end with a token of any length.
        const std::string_view cause = thrown.what();
        const std::size_t start = cause.find("] ") + 2;
        error = cause.substr(start, std::min<std::size_t>(cause.find("; last read") - start, 200));
        return false;
    }

private:
    /// An object, which has fields from its first key on, or an array.
    struct Open {
        Fields fields;
        std::vector<Field> entries;
    };

    bool open() {
        require(open_.size() < max_depth, "it is damaged: values are nested more than ", max_depth,
                " deep");
        open_.emplace_back();
        return true;
    }

    Open close() {
        Open last = std::move(open_.back());
        open_.pop_back();
        return last;
    }

    bool add(Field value) {
        if (open_.empty()) {
            document = std::move(value);
        } else if (open_.back().fields.empty()) {
            open_.back().entries.push_back(std::move(value));
        } else {
            open_.back().fields.back().value = std::move(value);
        }
        return true;
    }

    List<Open> open_;
};

inline void require_within_size(std::uintmax_t bytes) {
    require(bytes <= max_bytes, "it has ", bytes, " bytes, but a model file may have at most ",
            max_bytes);
}

/// Reads a file's text or, unless it is `whole`, only refuses a start that no model file has.
inline Field parse(std::string_view text, bool whole = true) {
    require_within_size(text.size());
    const std::size_t first = text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    require(first != std::string_view::npos, "it is empty");
    require(text[first] == '{', "it is not an Ockham model file");
    FieldBuilder builder;
    const bool parsed = Json::sax_parse(text, &builder);
    require(parsed || !whole, "it is damaged or cut short: ", builder.error);
    return std::move(builder.document);
}

}  // namespace ockham::detail::json
