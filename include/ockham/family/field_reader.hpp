#pragma once

#include <ockham/core/error.hpp>
#include <ockham/family/fields.hpp>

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
    FieldReader operator[](const char* name) const;

    /// The length of a list.
    Index size() const;

    /// Entry i of a list.
    FieldReader at(Index i) const;

    /// What `read` makes of each entry of a list.
    template <std::invocable<const FieldReader&> Read>
    auto each(const Read& read) const {
        std::vector<std::invoke_result_t<Read, const FieldReader&>> items;
        items.reserve(entries().size());
        for (Index i = 0; i < size(); ++i) items.push_back(std::invoke(read, at(i)));
        return items;
    }

    /// Any number, NaN and the infinities too.
    double number() const;

    /// A count or a position. Libraries that hold every number as a double write 3 as 3.0.
    Index whole() const;

    bool flag() const;
    std::string text() const;

    /// Whether it is this text. It may be anything.
    bool is_text(std::string_view wanted) const;

    /// The value that `name_in(names, value)` was stored for.
    template <class Enum>
    Enum named(EnumNames names) const {
        return static_cast<Enum>(place_among(names));
    }

    /// A list of numbers, as either kind of vector.
    template <Real T = double>
    Eigen::VectorX<T> vector() const;
    std::vector<double> list() const;

    /// A list of exactly `count` numbers, all finite.
    Eigen::VectorXd finite(Index count) const;

    /// A list of counts or positions.
    std::vector<Index> wholes() const;

    /// Lists as the rows of a matrix, or one packed list of them all. With `triangular`, row i has
    /// only i + 1 entries.
    template <Real T = double>
    RowMatrix<T> matrix(Index width, bool triangular = false) const;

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
    Index place_among(EnumNames names) const;

    template <class Held>
    const Held& held(const char* what) const {
        const Held* value = field_->get_if<Held>();
        expect(value != nullptr, what);
        return *value;
    }

    const detail::PackedList* packed() const;
    const std::vector<Field>& entries() const;

    /// Of fields with one name the last counts, as in most JSON libraries.
    const Field* find(std::string_view name) const;

    template <Real T>
    void copy_numbers(T* out, Index count) const;

    const Field* field_;
    std::string path_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/family/detail/field_checks.hpp>
#endif
