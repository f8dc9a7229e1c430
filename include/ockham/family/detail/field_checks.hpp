#pragma once

// How `FieldReader` checks and converts each kind of field.

#include <ockham/family/field_reader.hpp>

#include <algorithm>
#include <cmath>

namespace ockham {

OCKHAM_INLINE FieldReader FieldReader::operator[](const char* name) const {
    held<Fields>("an object");
    std::string path = path_.empty() ? name : path_ + "." + name;
    const Field* found = find(name);
    detail::require(found != nullptr, path, " is absent");
    return FieldReader(*found, std::move(path));
}

OCKHAM_INLINE Index FieldReader::size() const {
    return packed() != nullptr ? packed()->size() : std::ssize(entries());
}

OCKHAM_INLINE FieldReader FieldReader::at(Index i) const {
    expect(i >= 0 && i < std::ssize(entries()), "longer");
    return FieldReader(entries().data()[i], path_ + "[" + std::to_string(i) + "]");
}

OCKHAM_INLINE double FieldReader::number() const {
    if (const auto* real = field_->get_if<double>()) return *real;
    if (const auto* count = field_->get_if<Index>()) return static_cast<double>(*count);
    const std::string& word = held<std::string>("a number");
    expect(word == "nan" || word == "inf" || word == "-inf", "a number");
    if (word == "nan") return detail::not_a_number;
    return word == "inf" ? detail::infinity : -detail::infinity;
}

OCKHAM_INLINE Index FieldReader::whole() const {
    constexpr const char* rule = "a whole number from 0 to 2^53";
    const double real = field_->get_if<Index>() != nullptr ? number() : held<double>(rule);
    expect(real >= 0 && real <= 0x1p53 && real == std::floor(real), rule);
    return static_cast<Index>(real);
}

OCKHAM_INLINE bool FieldReader::flag() const { return held<bool>("true or false"); }

OCKHAM_INLINE std::string FieldReader::text() const { return held<std::string>("text"); }

OCKHAM_INLINE bool FieldReader::is_text(std::string_view wanted) const {
    const auto* found = field_->get_if<std::string>();
    return found != nullptr && *found == wanted;
}

template <Real T>
Eigen::VectorX<T> FieldReader::vector() const {
    Eigen::VectorX<T> values(size());
    copy_numbers(values.data(), values.size());
    return values;
}

OCKHAM_INLINE std::vector<double> FieldReader::list() const {
    detail::List<double> values(size());
    copy_numbers(values.data(), values.size());
    return values;
}

OCKHAM_INLINE Eigen::VectorXd FieldReader::finite(Index count) const {
    require_size(count);
    Eigen::VectorXd values = vector();
    for (Index i = 0; i < count; ++i) expect(std::isfinite(values[i]), "finite");
    return values;
}

OCKHAM_INLINE std::vector<Index> FieldReader::wholes() const {
    if (packed() == nullptr) return each(&FieldReader::whole);
    expect(packed()->type < detail::PackedList::Type::float32, "whole numbers");
    detail::List<Index> values(size());
    packed()->unpack(values.data());
    return values;
}

template <Real T>
RowMatrix<T> FieldReader::matrix(Index width, bool triangular) const {
    if (packed() != nullptr && !triangular && width > 0) {
        RowMatrix<T> values(size() / width, width);
        copy_numbers(values.data(), values.size());
        return values;
    }
    if (packed() != nullptr && triangular) {
        require_size(width * (width + 1) / 2);
        const std::vector<double> all = list();
        RowMatrix<T> values = RowMatrix<T>::Zero(width, width);
        for (Index i = 0; i < width; ++i)
            std::copy_n(all.begin() + i * (i + 1) / 2, i + 1, &values(i, 0));
        return values;
    }
    // Lengths come first, so that no more is allocated than the file accounts for.
    if (triangular) require_size(width);
    for (Index i = 0; i < size(); ++i) at(i).require_size(triangular ? i + 1 : width);
    RowMatrix<T> values = RowMatrix<T>::Zero(size(), width);
    for (Index i = 0; i < size(); ++i)
        at(i).copy_numbers(values.data() + i * width, triangular ? i + 1 : width);
    return values;
}

OCKHAM_INLINE Index FieldReader::place_among(EnumNames names) const {
    const auto found = std::find(names.begin(), names.end(), text());
    detail::require(found != names.end(), path_, " is '", text(),
                    "', which this release does not know");
    return found - names.begin();
}

OCKHAM_INLINE const detail::PackedList* FieldReader::packed() const {
    return field_->get_if<detail::PackedList>();
}

OCKHAM_INLINE const std::vector<Field>& FieldReader::entries() const {
    return held<std::vector<Field>>("an array");
}

OCKHAM_INLINE const Field* FieldReader::find(std::string_view name) const {
    const Field* found = nullptr;
    if (const auto* fields = field_->get_if<Fields>()) {
        for (const NamedField& field : *fields) {
            if (field.name == name) found = &field.value;
        }
    }
    return found;
}

template <Real T>
void FieldReader::copy_numbers(T* out, Index count) const {
    require_size(count);
    if (packed() != nullptr) return packed()->unpack(out);
    for (Index i = 0; const Field& entry : entries()) {
        const auto* real = entry.get_if<double>();
        out[i] = static_cast<T>(real != nullptr ? *real : at(i).number());
        ++i;
    }
}

}  // namespace ockham
