#pragma once

// Long lists of numbers in a model file, as their bytes in base64. Printing and parsing decimals
// takes ten times as long as all else in saving and loading a forest.

#include <ockham/core/error.hpp>
#include <ockham/core/parallel.hpp>

#include <nlohmann/json.hpp>

#include <bit>
#include <cstring>

namespace ockham::detail::json {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

using Value = nlohmann::json;
using Bytes = Value::binary_t;

/// In memory a packed list is a binary value, whose subtype is a position among these.
inline constexpr std::string_view packings[] = {"uint8", "uint32", "float32", "float64"};

template <class Number>
concept Packable =
    std::same_as<Number, std::uint8_t> || std::same_as<Number, std::uint32_t> || Real<Number>;

template <Packable Number>
inline constexpr std::uint8_t packing_of =
    (Real<Number> ? 2 : 0) + (sizeof(Number) > (Real<Number> ? 4 : 1));

/// Shorter lists are left for people to read.
inline constexpr Index fewest_packed = 32;

inline Bytes allocate_bytes(std::size_t size, std::uint8_t packing) {
    List<std::uint8_t> bytes;
    bytes.resize(static_cast<Index>(size));
    return {std::move(bytes), packing};
}

/// The list of `entry(0)` to `entry(count - 1)`, which are asked for in that order.
template <Packable Number, std::invocable<Index> Entry>
Value pack(Index count, const Entry& entry) {
    Bytes bytes =
        allocate_bytes(static_cast<std::size_t>(count) * sizeof(Number), packing_of<Number>);
    std::uint8_t* to = bytes.data();
    for (Index i = 0; i < count; ++i, to += sizeof(Number)) {
        const auto number = static_cast<Number>(entry(i));
        std::memcpy(to, &number, sizeof number);
    }
    return Value(std::move(bytes));
}

inline Index packed_size(const Bytes& bytes) {
    constexpr Index widths[] = {1, 4, 4, 8};
    return std::ssize(bytes) / widths[bytes.subtype()];
}

template <class Out>
void unpack(const Bytes& bytes, Out* out) {
    const auto copy_if_holds = [&]<Packable Number>(Number number) {
        if (bytes.subtype() != packing_of<Number>) return;
        const std::uint8_t* from = bytes.data();
        for (Index i = 0, count = packed_size(bytes); i < count; ++i, from += sizeof number) {
            std::memcpy(&number, from, sizeof number);
            out[i] = static_cast<Out>(number);
        }
    };
    copy_if_holds(std::uint8_t{});
    copy_if_holds(std::uint32_t{});
    copy_if_holds(float{});
    copy_if_holds(double{});
}

/// The alphabet of RFC 4648, section 5. It has no '/', which some JSON writers would escape.
inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

inline void append_base64(const Bytes& bytes, std::string& text) {
    const std::size_t start = text.size(), size = bytes.size(), rest = size % 3;
    text.resize(start + (size + 2) / 3 * 4);
    static constexpr auto pairs = [] {  // the two digits of each 12 bits
        std::array<std::array<char, 2>, 4096> table = {};
        for (std::size_t bits = 0; bits < table.size(); ++bits)
            table[bits] = {base64_digits[bits >> 6], base64_digits[bits & 63]};
        return table;
    }();
    const auto encode = [](const std::uint8_t* from, char* to) {
        const unsigned bits = unsigned{from[0]} << 16 | unsigned{from[1]} << 8 | from[2];
        std::memcpy(to, &pairs[bits >> 12], 2);
        std::memcpy(to + 2, &pairs[bits & 4095], 2);
    };
    const std::uint8_t* const from = bytes.data();
    char* const to = text.data() + start;
    parallel_chunks(static_cast<Index>(size / 3), 1 << 16, [=](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) encode(from + 3 * i, to + 4 * i);
    });
    if (rest == 0) return;
    std::uint8_t last[3] = {};
    std::copy_n(from + size - rest, rest, last);
    encode(last, to + size / 3 * 4);
    std::fill_n(text.rbegin(), 3 - rest, '=');
}

inline Bytes from_base64(std::string_view text, std::uint8_t packing) {
    static constexpr auto values = [] {
        std::array<std::int8_t, 256> table = {};
        table.fill(-1);
        for (std::int8_t value = 0; const char digit : base64_digits)
            table[static_cast<unsigned char>(digit)] = value++;
        return table;
    }();
    const auto decode = [](const char* from, Index groups, std::uint8_t* to) {
        int faults = 0;  // negative after any character that is no digit
        for (Index i = 0; i < groups; ++i, from += 4, to += 3) {
            const auto digit = [from](int k) {
                return int{values[static_cast<unsigned char>(from[k])]};
            };
            const int bits = digit(0) << 18 | digit(1) << 12 | digit(2) << 6 | digit(3);
            faults |= bits;
            to[0] = static_cast<std::uint8_t>(bits >> 16);
            to[1] = static_cast<std::uint8_t>(bits >> 8);
            to[2] = static_cast<std::uint8_t>(bits);
        }
        require(faults >= 0, "it is damaged: a packed list is not base64");
    };
    for (int k = 0; k < 2 && text.ends_with('='); ++k) text.remove_suffix(1);
    const Index whole = std::ssize(text) / 4;
    Bytes bytes = allocate_bytes(text.size() / 4 * 3 + 3, packing);
    parallel_chunks(whole, 1 << 16, [&](Index begin, Index end) {
        decode(text.data() + 4 * begin, end - begin, bytes.data() + 3 * begin);
    });
    char last[] = "AAAA";
    text.copy(last, 3, text.size() / 4 * 4);
    decode(last, 1, bytes.data() + 3 * whole);
    bytes.resize(text.size() * 3 / 4);
    return bytes;
}

}  // namespace ockham::detail::json
