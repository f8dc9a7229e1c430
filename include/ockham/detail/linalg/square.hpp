#pragma once

#include <ockham/core/types.hpp>

namespace ockham::detail {

/// A row-major square matrix of `double` or `DoubleDouble`, which starts as zeros.
template <class Number>
class Square {
public:
    explicit Square(Index size = 0) : size_(size), cells_(size * size) {}

    Index size() const { return size_; }
    Number* operator[](Index row) { return cells_.data() + row * size_; }
    const Number* operator[](Index row) const { return cells_.data() + row * size_; }

private:
    Index size_;
    List<Number> cells_;
};

}  // namespace ockham::detail
