#pragma once

#include <ockham/detail/platform/compiler.hpp>

#include <Eigen/Core>

#include <concepts>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace ockham {

using Index = Eigen::Index;

/// The scalar types that datasets and models hold.
template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

/// The layout of features: one observation a row, each row contiguous.
template <class T>
using RowMatrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A read-only view of a `RowMatrix`.
template <class T>
using RowsView = Eigen::Map<const RowMatrix<T>>;

namespace detail {

#ifdef OCKHAM_COMPILED
/// Eigen aligns its memory by the instruction set, so a matrix from a file with another `-march`,
/// or another Eigen, would be freed wrongly. The library defines this for its own settings only,
/// and every file calls it for its own, so that a mismatch fails to link.
template <int AlignmentBytes, int UsesPlainMalloc, int EigenMajor, int EigenMinor>
bool compiled_with_the_same_march_and_eigen();

#define OCKHAM_EIGEN_SETTINGS \
    EIGEN_MAX_ALIGN_BYTES, EIGEN_MALLOC_ALREADY_ALIGNED, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION
[[maybe_unused]] static const bool settings_match =
    compiled_with_the_same_march_and_eigen<OCKHAM_EIGEN_SETTINGS>();
#endif

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
using ColumnsView = Eigen::Map<const Eigen::MatrixX<T>, 0, Eigen::OuterStride<>>;

/// The scalar that stores an Eigen expression's values: float stays float, all else is double.
template <class Expression>
using RealOf = std::conditional_t<std::same_as<typename Expression::Scalar, float>, float, double>;

/// A `std::vector` with Eigen's signed index, so that loops over both need no casts.
template <class T>
class List : public std::vector<T> {
    using Base = std::vector<T>;

public:
    List() = default;
    List(Base items) : Base(std::move(items)) {}
    explicit List(Index count) : Base(static_cast<std::size_t>(count)) {}
    List(Index count, const T& value) : Base(static_cast<std::size_t>(count), value) {}
    template <std::input_iterator Iterator>
    List(const Iterator& first, const Iterator& last) : Base(first, last) {}

    Index size() const { return static_cast<Index>(Base::size()); }
    void resize(Index count) { Base::resize(static_cast<std::size_t>(count)); }
    void reserve(Index count) { Base::reserve(static_cast<std::size_t>(count)); }
    decltype(auto) operator[](Index i) { return Base::operator[](static_cast<std::size_t>(i)); }
    decltype(auto) operator[](Index i) const {
        return Base::operator[](static_cast<std::size_t>(i));
    }
};

/// 0, 1, ..., count - 1.
inline List<Index> first_indices(Index count) {
    List<Index> indices(count);
    for (Index i = 0; i < count; ++i) indices[i] = i;
    return indices;
}

/// Whether an expression is a row or a column of `size` values.
template <class X>
bool is_vector_of(const Eigen::DenseBase<X>& values, Index size) {
    return values.size() == size && (values.rows() <= 1 || values.cols() <= 1);
}

/// Entry j of a row or a column, which need not be known as one at compile time.
template <Real T, class X>
T vector_entry(const Eigen::DenseBase<X>& values, Index j) {
    return static_cast<T>(values.rows() == 1 ? values.coeff(0, j) : values.coeff(j, 0));
}

template <Real T>
Eigen::Map<const Eigen::VectorX<T>> as_vector(const std::initializer_list<T>& values) {
    return {values.begin(), std::ssize(values)};
}

constexpr Index divide_up(Index count, Index divisor) { return (count + divisor - 1) / divisor; }
constexpr Index round_up(Index count, Index step) { return divide_up(count, step) * step; }

}  // namespace detail
}  // namespace ockham
