#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/detail/linalg/double_double.hpp>
#include <ockham/detail/linalg/row_set.hpp>

#include <bit>
#include <functional>
#include <span>

namespace ockham::detail {

/// The most terms that a linear fit takes. Their cross products fill 512 MB.
inline constexpr Index max_terms = 8192;

/// The centring and scaling that the solvers work in: z = (value - centre) × scale, for each term
/// and then the target. "In the frame" means in terms of z. Scales are powers of two, so that
/// multiplying by them is exact.
struct Frame {
    Eigen::VectorXd centre = {};
    Eigen::VectorXd scale = {};
    /// The rounding error of each z that comes from storing the data as float or double.
    Eigen::VectorXd rounding = {};
    /// Without an intercept, every centre is 0.
    bool intercept = true;

    Index terms() const { return centre.size() - 1; }
};

/// The power of two that brings `width` between 1 and 2, as far as the exponent's range allows.
inline double unit_scale(double width) {
    if (!(width > 0)) return 1;
    const auto exponent =
        std::clamp<std::uint64_t>(std::bit_cast<std::uint64_t>(width) >> 52, 1, 2045);
    return std::bit_cast<double>((2046 - exponent) << 52);
}

/// The frame of terms and a target with these summaries, which are stored as `T`.
template <Real T>
Frame frame_of(const std::vector<ColumnSummary>& terms, const ColumnSummary& target,
               bool intercept) {
    const Index size = std::ssize(terms) + 1;
    Frame frame{Eigen::VectorXd(size), Eigen::VectorXd(size), Eigen::VectorXd(size), intercept};
    for (Index j = 0; j < size; ++j) {
        const ColumnSummary& seen = j + 1 < size ? terms[static_cast<std::size_t>(j)] : target;
        const double largest = std::max(-seen.low, seen.high);
        frame.centre[j] = intercept ? seen.mean : 0;
        frame.scale[j] = unit_scale(intercept ? seen.high - seen.low : largest);
        frame.rounding[j] = std::numeric_limits<T>::epsilon() * frame.scale[j] *
                            std::min(largest, std::abs(seen.mean) + seen.deviation);
    }
    return frame;
}

/// A view of a weighted regression problem: the row-major design matrix, whose columns are called
/// terms, with the target and their frame.
template <Real T>
struct Design {
    /// Views `data`, whose columns are numeric and complete and whose weights are above 0.
    explicit Design(const Dataset<T>& data, bool intercept = true)
        : x(data.features().data()),
          y(data.target().data()),
          weights(data.has_weights() ? data.weights().data() : nullptr),
          rows(data.rows()),
          terms(data.cols()) {
        require(terms <= max_terms, "there are ", terms, " terms, but a linear fit takes at most ",
                max_terms);
        frame = frame_of<T>(data.schema().summaries(), data.target_summary(), intercept);
    }

    /// Views unweighted rows of terms in a given frame.
    Design(const T* cells, const List<T>& target, Frame given)
        : x(cells),
          y(target.data()),
          weights(nullptr),
          rows(target.size()),
          terms(given.terms()),
          frame(std::move(given)) {}

    RowSet all() const { return {0, rows}; }
    double weight(Index row) const { return weights != nullptr ? weights[row] : 1; }

    const T* x;
    const T* y;
    const T* weights;  ///< Null if the rows are unweighted.
    Index rows;
    Index terms;
    Frame frame;
    /// Optional, where `x` holds rounded results: writes a row's terms to full precision.
    std::function<void(Index row, DoubleDouble* terms)> exact_terms;
};

}  // namespace ockham::detail
