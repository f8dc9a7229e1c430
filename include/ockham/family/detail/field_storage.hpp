#pragma once

#include <ockham/family/fields.hpp>

namespace ockham {

OCKHAM_INLINE Field::Field(std::string text) : value_(std::move(text)) {}
OCKHAM_INLINE Field::Field(std::string_view text) : value_(std::string(text)) {}
OCKHAM_INLINE Field::Field(const char* text) : value_(std::string(text)) {}
OCKHAM_INLINE Field::Field(detail::PackedList list) : value_(std::move(list)) {}
OCKHAM_INLINE Field::Field(std::vector<Field> list) : value_(std::move(list)) {}
OCKHAM_INLINE Field::Field(Fields fields) : value_(std::move(fields)) {}

OCKHAM_INLINE Fields& operator+=(Fields& fields, Fields more) {
    for (NamedField& field : more) fields.push_back(std::move(field));
    return fields;
}

OCKHAM_INLINE Fields operator+(Fields fields, Fields more) {
    return std::move(fields += std::move(more));
}

}  // namespace ockham
