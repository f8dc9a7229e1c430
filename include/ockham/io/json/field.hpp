#pragma once

// Numbers, lists and names in a model file, both ways.

#include <ockham/io/json/packed.hpp>

#include <span>

namespace ockham::detail::json {

/// The names of an enumeration's values, in its order.
using Names = std::span<const std::string_view>;

/// JSON has no NaN or infinity, so those are text.
inline Value number(double value) {
    if (std::isfinite(value)) return value;
    if (std::isnan(value)) return "nan";
    return value > 0 ? "inf" : "-inf";
}

template <Real T>
Value numbers(const T* values, Index count) {
    Value::array_t list;
    list.reserve(static_cast<std::size_t>(count));
    for (Index i = 0; i < count; ++i) list.push_back(number(values[i]));
    return list;
}

template <class Contiguous>
Value numbers(const Contiguous& values) {
    return numbers(values.data(), static_cast<Index>(values.size()));
}

/// A list that can grow long, and is then packed. Entries are asked for in order.
template <Packable Number, std::invocable<Index> Entry>
Value bulk(Index count, const Entry& entry) {
    if (count >= fewest_packed) return pack<Number>(count, entry);
    Value::array_t list;
    for (Index i = 0; i < count; ++i) {
        const auto value = static_cast<Number>(entry(i));
        list.push_back(Real<Number> ? number(value) : Value(static_cast<std::uint64_t>(value)));
    }
    return list;
}

template <class Contiguous>
Value bulk(const Contiguous& values) {
    using Number = typename Contiguous::value_type;
    return bulk<Number>(static_cast<Index>(values.size()),
                        [at = values.data()](Index i) { return at[i]; });
}

/// An array with a part for each item.
template <class Items, class Write>
Value list_of(const Items& items, const Write& write) {
    Value list = Value::array();
    for (const auto& item : items) list.push_back(write(item));
    return list;
}

/// `count` arrays of `width` consecutive values each.
template <Real T>
Value rows_of(const T* values, Index count, Index width) {
    return list_of(first_indices(count),
                   [&](Index i) { return numbers(values + i * width, width); });
}

template <class Enum>
Value name_of(Enum value, Names names) {
    return names[static_cast<std::size_t>(value)];
}

/// A place in a parsed file. Each reading checks the type, and an error gives the path.
class Field {
public:
    explicit Field(const Value& value, std::string path = {})
        : value_(&value), path_(std::move(path)) {}

    bool has(const char* key) const { return value_->contains(key); }

    Field operator[](const char* key) const {
        expect(value_->is_object(), "an object");
        std::string path = path_.empty() ? key : path_ + "." + key;
        const auto found = value_->find(key);
        require(found != value_->end(), path, " is absent");
        return Field(*found, std::move(path));
    }

    /// The length of an array or a packed list.
    Index size() const {
        if (value_->is_binary()) return packed_size(value_->get_binary());
        expect(value_->is_array(), "an array");
        return static_cast<Index>(value_->size());
    }

    void require_size(Index wanted) const {
        require(size() == wanted, path_, " has ", size(), " entries, but must have ", wanted);
    }

    Field at(Index i) const {
        expect(value_->is_array(), "an array");
        return Field(entry(i), path_ + "[" + std::to_string(i) + "]");
    }

    /// What `read` makes of each entry of an array.
    template <class Read>
    auto each(const Read& read) const {
        std::vector<std::invoke_result_t<Read, const Field&>> items;
        expect(value_->is_array(), "an array");
        items.reserve(value_->size());
        for (Index i = 0; i < size(); ++i) items.push_back(std::invoke(read, at(i)));
        return items;
    }

    double number() const {
        if (value_->is_number()) return value_->get<double>();
        const std::string word = value_->is_string() ? text() : "";
        expect(word == "nan" || word == "inf" || word == "-inf", "a number");
        if (word == "nan") return not_a_number;
        return word == "inf" ? infinity : -infinity;
    }

    /// A count or a position.
    Index whole() const {
        expect(is_whole(*value_), "a whole number from 0 to 2^53");
        return value_->get<Index>();
    }

    bool flag() const {
        expect(value_->is_boolean(), "true or false");
        return value_->get<bool>();
    }

    std::string text() const {
        expect(value_->is_string(), "text");
        return value_->get<std::string>();
    }

    template <class Enum>
    Enum named(Names names) const {
        const auto found = std::ranges::find(names, text());
        require(found != names.end(), path_, " is '", text(),
                "', which this release does not know");
        return static_cast<Enum>(found - names.begin());
    }

    /// Copies an array of exactly `count` numbers.
    template <Real T>
    void copy_numbers(T* out, Index count) const {
        require_size(count);
        if (value_->is_binary()) return unpack(value_->get_binary(), out);
        for (Index i = 0; i < count; ++i)
            out[i] = static_cast<T>(entry(i).is_number() ? entry(i).get<double>() : at(i).number());
    }

    template <Real T = double>
    Eigen::VectorX<T> vector() const {
        auto values = allocate<Eigen::VectorX<T>>(size());
        copy_numbers(values.data(), values.size());
        return values;
    }

    /// An array of finite numbers, which must have `count`.
    Eigen::VectorXd finite(Index count) const {
        require_size(count);
        Eigen::VectorXd values = vector();
        expect(values.allFinite(), "finite");
        return values;
    }

    std::vector<double> list() const {
        List<double> values;
        values.resize(size());
        copy_numbers(values.data(), values.size());
        return values;
    }

    List<Index> wholes() const {
        List<Index> values;
        values.resize(size());
        if (value_->is_binary()) {
            expect(value_->get_binary().subtype() < packing_of<float>, "whole numbers");
            unpack(value_->get_binary(), values.data());
            return values;
        }
        for (Index i = 0; i < values.size(); ++i)
            values[i] = is_whole(entry(i)) ? entry(i).get<Index>() : at(i).whole();
        return values;
    }

    /// Arrays as the rows of a matrix, or one packed list of them all. With `triangular`, row i has
    /// only i + 1 entries.
    template <Real T = double>
    RowMatrix<T> matrix(Index width, bool triangular = false) const {
        if (value_->is_binary() && !triangular && width > 0) {
            auto values = allocate<RowMatrix<T>>(size() / width, width);
            copy_numbers(values.data(), values.size());
            return values;
        }
        if (value_->is_binary() && triangular) {
            require_size(width * (width + 1) / 2);
            const std::vector<double> entries = list();
            RowMatrix<T> values = RowMatrix<T>::Zero(width, width);
            for (Index i = 0; i < width; ++i)
                std::copy_n(entries.begin() + i * (i + 1) / 2, i + 1, &values(i, 0));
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

    void expect(bool holds, const char* what) const { require(holds, path_, " must be ", what); }

private:
    /// Libraries that hold every number as a double write 3 as 3.0.
    static bool is_whole(const Value& value) {
        if (value.is_number_float()) {
            const auto real = value.get<double>();
            return real >= 0 && real <= 0x1p53 && real == std::floor(real);
        }
        return value.is_number_unsigned() && value.get<std::uint64_t>() <= std::uint64_t{1} << 53;
    }

    const Value& entry(Index i) const { return (*value_)[static_cast<std::size_t>(i)]; }

    const Value* value_;
    std::string path_;
};

}  // namespace ockham::detail::json
