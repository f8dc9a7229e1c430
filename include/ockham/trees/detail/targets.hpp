#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/core/ties.hpp>
#include <ockham/trees/detail/sorted_columns.hpp>

namespace ockham::detail {

/// A power of two near `size`. Dividing by it is exact, and keeps squares within range.
inline double unit_near(double size) {
    return size > 0 ? std::ldexp(1.0, std::clamp(std::ilogb(size), -1000, 1000)) : 1;
}

/// The weight, mean and SSE of some rows. The mean is an offset from one of their targets, so a
/// common offset costs no digits, and equal targets have an SSE of exactly 0.
struct RowSums {
    double weight = 0, origin = 0, offset = 0, sse = 0;

    double mean() const { return origin + offset; }
    /// The gain below which a cut of these rows is only rounding.
    double noise() const { return tie_tolerance * tie_tolerance * sse; }
};

/// The rows' targets and weights as the growers read them: in double, interleaved, and each divided
/// by a power of two so that the targets' range and the largest weight are near 1.
class Targets {
public:
    /// With room for weights if the data has them or `reweighable` is set.
    template <Real T>
    explicit Targets(const Dataset<T>& data, bool reweighable = false)
        : stride_(data.has_weights() || reweighable ? 2 : 1),
          values_(data.rows() * stride_),
          unit_(unit_near(data.target_summary().high / 2 - data.target_summary().low / 2)),
          weight_unit_(data.has_weights() ? unit_near(data.weights().maxCoeff()) : 1) {
        require(data.rows() < 1 << 30 && data.cols() < 1 << 29, "the data is ", data.rows(), " by ",
                data.cols(), ", but trees take under 2^30 rows and 2^29 columns");
        prefer_huge_pages(values_.data(), values_.size());
        const double target_scale = 1 / unit_, weight_scale = 1 / weight_unit_;
        for (Index i = 0; i < data.rows(); ++i) {
            values_[i * stride_] = data.target()[i] * target_scale;
            if (weighted()) set_weight(i, std::max(data.weight(i) * weight_scale, 1e-100));
        }
    }

    Index rows() const { return values_.size() / stride_; }
    bool weighted() const { return stride_ == 2; }
    const double* data() const { return values_.data(); }
    double target(Index row) const { return values_[row * stride_]; }
    double weight(Index row) const { return weighted() ? values_[2 * row + 1] : 1; }
    void set_weight(Index row, double weight) { values_[2 * row + 1] = weight; }

    /// What a target, a weight and an SSE of 1 are in the user's units.
    double unit() const { return unit_; }
    double weight_unit() const { return weight_unit_; }
    double to_user_sse(double sse) const { return sse * unit_ * weight_unit_ * unit_; }
    double from_user_sse(double sse) const { return sse / unit_ / weight_unit_ / unit_; }

    RowSums sum(const Entry* entries, Index count) const {
        return sum(entries, count, [](Index /*row*/) {});
    }

    /// The same, and calls `visit(row)` for each. That saves the caller a second short loop, whose
    /// exit would be mispredicted.
    template <std::invocable<Index> Visit>
    [[OCKHAM_ALWAYS_INLINE]] RowSums sum(const Entry* entries, Index count,
                                         const Visit& visit) const {
        const double* const values = values_.data();
        const Index stride = stride_;
        const double origin = target(row_of(entries[0]));
        double total = 0, sum = 0, squares = 0;
        for (Index i = 0; i < count; ++i) {
            const Index row = row_of(entries[i]);
            const double w = stride == 2 ? values[2 * row + 1] : 1,
                         shifted = values[row * stride] - origin;
            visit(row);
            total += w;
            sum += w * shifted;
            squares += w * shifted * shifted;
        }
        const double offset = sum / total;
        return {total, origin, offset, std::max(squares - sum * offset, 1e-16 * squares)};
    }

private:
    Index stride_;
    Buffer<double> values_;
    double unit_, weight_unit_;
};

}  // namespace ockham::detail
