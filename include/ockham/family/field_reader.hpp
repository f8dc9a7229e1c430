#pragma once

#include <ockham/core/error.hpp>
#include <ockham/family/fields.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace ockham {

/// A place in a model file, which may be damaged. Each reading checks the type, and an `Error`
/// gives the path, as in `stages[0].k must be a whole number`.
class FieldReader {
public:
    explicit FieldReader(const Field& field, std::string path = {})
        : field_(&field), path_(std::move(path)) {}

    /// Whether it has a field of this name.
    bool has(std::string_view name) const { return find(name) != nullptr; }

    /// The field of this name, which it must have.
    FieldReader operator[](const char* name) const {
        held<Fields>("an object");
        std::string path = path_.empty() ? name : path_ + "." + name;
        const Field* found = find(name);
        detail::require(found != nullptr, path, " is absent");
        return FieldReader(*found, std::move(path));
    }

    /// The length of a list.
    Index size() const { return packed() != nullptr ? packed()->size() : std::ssize(entries()); }

    /// Entry i of a list.
    FieldReader at(Index i) const {
        expect(i >= 0 && i < std::ssize(entries()), "longer");
        return FieldReader(entries().data()[i], path_ + "[" + std::to_string(i) + "]");
    }

    /// What `read` makes of each entry of a list.
    template <std::invocable<const FieldReader&> Read>
    auto each(const Read& read) const {
        std::vector<std::invoke_result_t<Read, const FieldReader&>> items;
        items.reserve(entries().size());
        for (Index i = 0; i < size(); ++i) items.push_back(std::invoke(read, at(i)));
        return items;
    }

    /// Any number, NaN and the infinities too.
    double number() const {
        if (const auto* real = field_->get_if<double>()) return *real;
        if (const auto* count = field_->get_if<Index>()) return static_cast<double>(*count);
        const std::string& word = held<std::string>("a number");
        expect(word == "nan" || word == "inf" || word == "-inf", "a number");
        if (word == "nan") return detail::not_a_number;
        return word == "inf" ? detail::infinity : -detail::infinity;
    }

    /// A count or a position. Libraries that hold every number as a double write 3 as 3.0.
    Index whole() const {
        constexpr const char* rule = "a whole number from 0 to 2^53";
        const double real = field_->get_if<Index>() != nullptr ? number() : held<double>(rule);
        expect(real >= 0 && real <= 0x1p53 && real == std::floor(real), rule);
        return static_cast<Index>(real);
    }

    bool flag() const { return held<bool>("true or false"); }
    std::string text() const { return held<std::string>("text"); }

    /// Whether it is this text. It may be anything.
    bool is_text(std::string_view wanted) const {
        const auto* found = field_->get_if<std::string>();
        return found != nullptr && *found == wanted;
    }

    /// The value that `name_in(names, value)` was stored for.
    template <class Enum>
    Enum named(EnumNames names) const {
        const auto found = std::ranges::find(names, text());
        detail::require(found != names.end(), path_, " is '", text(),
                        "', which this release does not know");
        return static_cast<Enum>(found - names.begin());
    }

    /// A list of numbers, as either kind of vector.
    template <Real T = double>
    Eigen::VectorX<T> vector() const {
        Eigen::VectorX<T> values(size());
        copy_numbers(values.data(), values.size());
        return values;
    }
    std::vector<double> list() const {
        detail::List<double> values(size());
        copy_numbers(values.data(), values.size());
        return values;
    }

    /// A list of exactly `count` numbers, all finite.
    Eigen::VectorXd finite(Index count) const {
        require_size(count);
        Eigen::VectorXd values = vector();
        expect(values.allFinite(), "finite");
        return values;
    }

    /// A list of counts or positions.
    std::vector<Index> wholes() const {
        if (packed() == nullptr) return each(&FieldReader::whole);
        expect(packed()->type < detail::PackedList::Type::float32, "whole numbers");
        detail::List<Index> values(size());
        packed()->unpack(values.data());
        return values;
    }

    /// Lists as the rows of a matrix, or one packed list of them all. With `triangular`, row i has
    /// only i + 1 entries.
    template <Real T = double>
    RowMatrix<T> matrix(Index width, bool triangular = false) const {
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

    /// Refuses the file unless a rule `holds`: the field must be `what`.
    void expect(bool holds, const char* what) const {
        detail::require(holds, path_, " must be ", what);
    }

    /// Refuses a list of another length.
    void require_size(Index wanted) const {
        detail::require(size() == wanted, path_, " has ", size(), " entries, but must have ",
                        wanted);
    }

private:
    template <class Held>
    const Held& held(const char* what) const {
        const Held* value = field_->get_if<Held>();
        expect(value != nullptr, what);
        return *value;
    }

    const detail::PackedList* packed() const { return field_->get_if<detail::PackedList>(); }
    const std::vector<Field>& entries() const { return held<std::vector<Field>>("an array"); }

    /// Of fields with one name the last counts, as in most JSON libraries.
    const Field* find(std::string_view name) const {
        const Field* found = nullptr;
        if (const auto* fields = field_->get_if<Fields>()) {
            for (const NamedField& field : *fields) {
                if (field.name == name) found = &field.value;
            }
        }
        return found;
    }

    template <Real T>
    void copy_numbers(T* out, Index count) const {
        require_size(count);
        if (packed() != nullptr) return packed()->unpack(out);
        for (Index i = 0; const Field& entry : entries()) {
            const auto* real = entry.get_if<double>();
            out[i] = static_cast<T>(real != nullptr ? *real : at(i).number());
            ++i;
        }
    }

    const Field* field_;
    std::string path_;
};

}  // namespace ockham
