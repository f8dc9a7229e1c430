#pragma once

#include <ockham/io/json/packed.hpp>

#include <bit>

namespace ockham::detail::json {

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
    static constexpr std::uint64_t prime = 0x100000001b3;

    void add_byte(std::uint64_t byte) { state_ = (state_ ^ (byte & 255)) * prime; }

    void add_word(char tag, std::uint64_t word) {
        add_byte(static_cast<unsigned char>(tag));
        for (int shift = 0; shift < 64; shift += 8) add_byte(word >> shift);
    }

    void add_text(const std::string& text) {
        add_word('s', text.size());
        for (const char c : text) add_byte(static_cast<unsigned char>(c));
    }

    /// Eight bytes a step. A product moves no bit down, so its halves are swapped.
    void add_packed(const Bytes& bytes) {
        add_text(std::string(packings[bytes.subtype()]));
        add_word('p', bytes.size());
        std::uint64_t state = state_, word = 0;
        std::size_t at = 0;
        for (; at + 8 <= bytes.size(); at += 8) {
            std::memcpy(&word, bytes.data() + at, 8);
            state = std::rotl((state ^ word) * prime, 32);
        }
        for (state_ = state; at < bytes.size(); ++at) add_byte(bytes[at]);
    }

    void add(const Value& value) {
        if (value.is_number()) {
            const auto real = value.get<double>();
            add_word('n', real == 0 ? 0 : std::bit_cast<std::uint64_t>(real));
        } else if (value.is_string()) {
            add_text(value.get_ref<const std::string&>());
        } else if (value.is_binary()) {
            add_packed(value.get_binary());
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

}  // namespace ockham::detail::json
