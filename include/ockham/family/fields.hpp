#pragma once

// Named values, in which a model says what is stored or shown of it. Only io/ knows them as JSON.

#include <ockham/core/types.hpp>

#include <any>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace ockham {

struct NamedField;

/// Values by name, in the order given: `Fields{{"k", 5}, {"scales", model.scales()}}`.
using Fields = std::vector<NamedField>;

namespace detail {

/// A long list of numbers, as their bytes. Copies share them.
struct PackedList {
    enum class Type { uint8, uint32, float32, float64 };

    Type type;
    std::shared_ptr<const std::string> bytes;

    template <class Number>
    static constexpr Type type_of() {
        if constexpr (std::same_as<Number, std::uint8_t>) return Type::uint8;
        if constexpr (std::same_as<Number, std::uint32_t>) return Type::uint32;
        return std::same_as<Number, float> ? Type::float32 : Type::float64;
    }

    Index size() const {
        constexpr Index widths[] = {1, 4, 4, 8};
        return std::ssize(*bytes) / widths[static_cast<int>(type)];
    }

    template <class Out>
    void unpack(Out* out) const {
        const auto copy_if_holds = [&]<class Number>(Number number) {
            if (type != type_of<Number>()) return;
            const char* from = bytes->data();
            for (Index i = 0, count = size(); i < count; ++i, from += sizeof number) {
                std::memcpy(&number, from, sizeof number);
                out[i] = static_cast<Out>(number);
            }
        };
        copy_if_holds(std::uint8_t{});
        copy_if_holds(std::uint32_t{});
        copy_if_holds(float{});
        copy_if_holds(double{});
    }
};

/// Shorter lists are left for people to read.
inline constexpr Index fewest_packed = 32;

}  // namespace detail

/// A flag, a number, a text, `Fields`, or a list of any of these; by default, nothing.
class Field {
public:
    Field() = default;
    Field(std::same_as<bool> auto flag) : value_(flag) {}
    template <std::integral Whole>
        requires(!std::same_as<Whole, bool>)
    Field(Whole whole) : value_(static_cast<Index>(whole)) {}
    Field(Real auto number) : value_(static_cast<double>(number)) {}
    Field(std::string text);
    Field(std::string_view text);
    Field(const char* text);
    Field(detail::PackedList list);
    Field(std::vector<Field> list);
    Field(Fields fields);

    /// A list, from a container or an Eigen vector.
    template <class Items>
        requires requires(const Items& items) { items.begin(); }
    Field(const Items& items) : Field(std::vector<Field>(items.begin(), items.end())) {}

    /// What it holds if that is a `Held`, or else null. It holds nothing, a `bool`, an `Index`, a
    /// `double`, a `std::string`, `Fields`, a `std::vector<Field>` or a packed list.
    template <class Held>
    const Held* get_if() const {
        return std::any_cast<Held>(&value_);
    }

private:
    std::any value_;
};

struct NamedField {
    std::string name;
    Field value;
};

/// Appends fields of other names.
Fields& operator+=(Fields& fields, Fields more);

Fields operator+(Fields fields, Fields more);

/// A list of what `write` makes of each item.
template <class Items, class Write>
Field list_of(const Items& items, const Write& write) {
    std::vector<Field> list;
    list.reserve(static_cast<std::size_t>(std::size(items)));
    for (const auto& item : items) list.emplace_back(write(item));
    return list;
}

/// A list of numbers that can grow long, and is then stored as bytes and not as decimals.
template <class Contiguous, class Number = typename Contiguous::value_type>
    requires Real<Number> || std::same_as<Number, std::uint8_t> ||
             std::same_as<Number, std::uint32_t>
Field packed_list(const Contiguous& values) {
    const std::span<const Number> numbers(values.data(), static_cast<std::size_t>(values.size()));
    if (std::ssize(numbers) < detail::fewest_packed) return numbers;
    const auto* bytes = reinterpret_cast<const char*>(numbers.data());
    return detail::PackedList{detail::PackedList::type_of<Number>(),
                              std::make_shared<const std::string>(bytes, numbers.size_bytes())};
}

/// A list for each row.
template <Real T>
Field list_of_rows(const RowMatrix<T>& matrix) {
    const auto width = static_cast<std::size_t>(matrix.cols());
    return list_of(detail::first_indices(matrix.rows()),
                   [&](Index i) { return std::span(matrix.data() + i * matrix.cols(), width); });
}

/// The names of an enumeration's values, in its order.
using EnumNames = std::span<const std::string_view>;

template <class Enum>
std::string_view name_in(EnumNames names, Enum value) {
    return names[static_cast<std::size_t>(value)];
}

inline constexpr std::string_view stop_reason_names[] = {"converged",    "iterations", "seconds",
                                                         "target_error", "patience",   "callback"};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/family/detail/field_storage.hpp>
#endif
