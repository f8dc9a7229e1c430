#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/detail/linalg/double_double.hpp>
#include <ockham/detail/linalg/max_terms.hpp>
#include <ockham/detail/linalg/row_set.hpp>

#include <bit>
#include <functional>
#include <span>

namespace ockham::detail {

/// The terms from `first` up to `end`.
struct TermRange {
    Index first;
    Index end;
};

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
    /// The indicators of each categorical column. Model files do not hold these.
    List<TermRange> categories = {};

    Index terms() const { return centre.size() - 1; }

    /// The frame of some terms, and the target.
    [[OCKHAM_COLD]] Frame select(const List<Index>& chosen) const {
        const auto pick = [&](const Eigen::VectorXd& all) {
            Eigen::VectorXd some(chosen.size() + 1);
            for (Index k = 0; k < chosen.size(); ++k) some[k] = all[chosen[k]];
            some[chosen.size()] = all[terms()];
            return some;
        };
        return {pick(centre), pick(scale), pick(rounding), intercept};
    }
};

/// The power of two that brings `width` between 1 and 2, as far as the exponent's range allows.
inline double unit_scale(double width) {
    if (!(width > 0)) return 1;
    const auto exponent =
        std::clamp<std::uint64_t>(std::bit_cast<std::uint64_t>(width) >> 52, 1, 2045);
    return std::bit_cast<double>((2046 - exponent) << 52);
}

/// A number times a power of two.
inline double scaled_exactly(double value, double power) { return value * power; }
inline DoubleDouble scaled_exactly(DoubleDouble value, double power) {
    value.high *= power;
    value.low *= power;
    return value;
}

/// The frame of terms and a target with these summaries, which are stored as `T`.
template <Real T>
[[OCKHAM_COLD]] Frame frame_of(const std::vector<ColumnSummary>& terms, const ColumnSummary& target,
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

/// The indicator terms of a design, as a sparse matrix. Their scale is 1. Their centre is 1 for a
/// level that has most of the weight, and otherwise 0. So in the frame they are 0 in most rows, and
/// yet centring them exactly would not halve their sums of squares.
struct Indicators {
    /// The other terms, ascending.
    List<Index> numeric;
    /// Row i has `nonzeros` from `starts[i]` up to `starts[i + 1]`.
    List<Index> starts;
    List<std::int32_t> nonzeros;
    /// For each term, its value in the frame where that is not 0: 1, or -1 if its centre is 1.
    List<double> values;

    /// The indicators that are not 0 in a row, ascending.
    std::span<const std::int32_t> of(Index row) const {
        return {nonzeros.data() + starts[row], nonzeros.data() + starts[row + 1]};
    }
};

/// A view of a weighted regression problem: the design matrix, whose columns are called terms, with
/// the target and their frame.
template <Real T>
struct Design {
    /// Views `data`, whose columns are numeric and complete and whose weights are above 0.
    explicit Design(const Dataset<T>& data, bool intercept = true)
        : x(data.features().data()),
          y(data.target().data()),
          weights(data.has_weights() ? data.weights().data() : nullptr),
          rows(data.rows()),
          terms(data.cols()),
          frame(frame_of<T>(data.schema().summaries(), data.target_summary(), intercept)) {
        require_few_terms(terms);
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

    /// The same without the indicators.
    [[OCKHAM_COLD]] Design numeric_part() const {
        Design part = *this;
        if (indicators == nullptr) return part;
        part.terms = indicators->numeric.size();
        part.frame = frame.select(indicators->numeric);
        part.indicators = nullptr;
        return part;
    }

    /// Writes all of a row's terms, indicators too, in the user's units.
    template <class Number>
    void read_terms(Index row, Number* out) const {
        Index numeric = indicators != nullptr ? indicators->numeric.size() : terms;
        if (!compute) {
            std::copy_n(x + row * numeric, numeric, out);
        } else if constexpr (std::same_as<Number, DoubleDouble>) {
            compute_exactly(row, out);
        } else {
            compute(row, out);
        }
        if (indicators == nullptr) return;
        for (Index k = terms - 1; k >= 0; --k)
            out[k] = numeric > 0 && indicators->numeric[numeric - 1] == k ? out[--numeric]
                                                                          : frame.centre[k];
        for (const Index k : indicators->of(row)) out[k] = 1 - frame.centre[k];
    }

    /// Writes a row's z = [terms, target, 1] in the frame.
    template <class Number>
    void read_framed(Index row, Number* z) const {
        read_terms(row, z);
        z[terms] = y[row];
        z[terms + 1] = 1;
        for (Index j = 0; j <= terms; ++j)
            z[j] = scaled_exactly(z[j] - frame.centre[j], frame.scale[j]);
    }

    /// The numeric terms, row after row, unless they are computed as they are needed.
    const T* x;
    const T* y;
    const T* weights;  ///< Null if the rows are unweighted.
    Index rows;
    Index terms;
    Frame frame;
    /// Null if every term is numeric.
    std::shared_ptr<const Indicators> indicators;
    /// If set, these take the place of `x`. They write a row's numeric terms, rounded and to full
    /// precision.
    std::function<void(Index row, double* terms)> compute;
    std::function<void(Index row, DoubleDouble* terms)> compute_exactly;
};

}  // namespace ockham::detail
