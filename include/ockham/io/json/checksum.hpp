#pragma once

#include <ockham/io/json/text.hpp>

#include <bit>
#include <map>

namespace ockham::detail::json {

/// 64-bit FNV-1a over the values and not their spelling, so that a file may be reformatted.
class Checksum {
public:
    /// Of everything in a document but its own checksum, in hexadecimal.
    static std::string of(const Fields& document) {
        Checksum sum;
        sum.add_object(document);
        std::string digits;
        for (int shift = 60; shift >= 0; shift -= 4)
            digits += "0123456789abcdef"[sum.state_ >> shift & 15];
        return digits;
    }

private:
    static constexpr std::uint64_t prime = 0x100000001b3;

    void add_byte(std::uint64_t byte) { state_ = (state_ ^ (byte & 255)) * prime; }

    void add_word(char tag, std::uint64_t word) {
        add_byte(static_cast<unsigned char>(tag));
        for (int shift = 0; shift < 64; shift += 8) add_byte(word >> shift);
    }

    void add_text(std::string_view text) {
        add_word('s', text.size());
        for (const char c : text) add_byte(static_cast<unsigned char>(c));
    }

    /// Eight bytes a step. A product moves no bit down, so its halves are swapped.
    void add_packed(const PackedList& list) {
        const std::string& bytes = *list.bytes;
        add_text(name_in(packings, list.type));
        add_word('p', bytes.size());
        std::uint64_t state = state_, word = 0;
        std::size_t at = 0;
        for (; at + 8 <= bytes.size(); at += 8) {
            std::memcpy(&word, bytes.data() + at, 8);
            state = std::rotl((state ^ word) * prime, 32);
        }
        for (state_ = state; at < bytes.size(); ++at)
            add_byte(static_cast<unsigned char>(bytes[at]));
    }

    void add_number(double number) {
        if (!std::isfinite(number)) return add_text(word_for(number));
        add_word('n', number == 0 ? 0 : std::bit_cast<std::uint64_t>(number));
    }

    void add_object(const Fields& fields) {
        std::map<std::string_view, const Field*> sorted;
        for (const auto& [name, value] : fields) sorted[name] = &value;
        sorted.erase("checksum");
        for (const auto& [name, value] : sorted) {
            add_text(name);
            add(*value);
        }
        add_word('o', 0);
    }

    void add(const Field& value) {
        if (const auto* number = value.get_if<double>()) return add_number(*number);
        if (const auto* whole = value.get_if<Index>())
            return add_number(static_cast<double>(*whole));
        if (const auto* text = value.get_if<std::string>()) return add_text(*text);
        if (const auto* packed = value.get_if<PackedList>()) return add_packed(*packed);
        if (const auto* fields = value.get_if<Fields>()) return add_object(*fields);
        if (const auto* list = value.get_if<std::vector<Field>>()) {
            add_word('a', list->size());
            for (const Field& entry : *list) add(entry);
            return;
        }
        const auto* flag = value.get_if<bool>();
        add_word('b', flag == nullptr ? 2 : std::uint64_t{*flag});
    }

    std::uint64_t state_ = 0xcbf29ce484222325;
};

}  // namespace ockham::detail::json
