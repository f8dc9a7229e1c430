#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/neighbors/detail/point_store.hpp>

#include <array>

namespace ockham::detail {

/// Rounds points to 16-bit integers, about their centre and at the finest scale that fits.
template <Real T>
class Quantizer {
public:
    /// The longest rounded point. Queries may be twice as long: every difference then fits 16
    /// bits, and every dot product 29.
    static constexpr double point_reach = 10'800;
    static constexpr double query_reach = 2 * point_reach;

    /// The centre and the scale come from a sample, and ignore its outliers, so that a few wild
    /// points do not cost all others their digits.
    explicit Quantizer(const PointStore<T>& store) : centre_(store.cols()) {
        List<const T*> sample;
        for (Index slot = 0; slot < store.size(); ++slot) {
            if (store.erased(slot)) continue;
            sample.push_back(store.point(slot));
            slot += store.size() / 1024;
        }
        List<double> values(std::min<Index>(sample.size(), 31));
        for (Index j = 0; j < store.cols(); ++j) {
            for (Index i = 0; i < values.size(); ++i)
                values[i] = sample[i * sample.size() / values.size()][j * store.stride()];
            std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
            centre_[j] = values[values.size() / 2];
        }
        values.clear();
        factors_ = store.metric().factors;
        for (const T* point : sample) {
            double squares = 0;
            for (Index j = 0; j < store.cols(); ++j) {
                add_difference<Distance::euclidean>(
                    squares, (point[j * store.stride()] - centre_[j]) * factors_[j]);
            }
            values.push_back(std::sqrt(squares));
        }
        const auto usual = values.end() - 1 - values.size() / 256;
        std::nth_element(values.begin(), usual, values.end());
        const double radius = std::min(1.25 * *std::max_element(usual, values.end()), 4 * *usual);
        scale_ = radius > 1e-150 && radius < 1e150 ? point_reach / radius : point_reach / 2;
        for (double& factor : factors_) factor *= scale_;
    }

    /// What a distance in the metric's unit is multiplied by.
    double scale() const { return scale_; }

    struct Rounded {
        bool fits;
        /// The distance, of the search's kind, between the point and its rounding.
        float error;
        std::int32_t squared_length;
    };

    /// Rounds contiguous coordinates to `out`, which gets zeros if they are beyond `reach`.
    Rounded round(const T* point, double reach, Distance kind, std::int16_t* out) const {
        const auto [length, squared_error] =
            dispatch<RoundKernel, 32>(point, centre_.data(), factors_.data(), centre_.size(), out);
        if (!(length <= reach * reach)) {
            std::fill_n(out, centre_.size(), 0);
            return {false, 0, 0};
        }
        // By Cauchy-Schwarz, a Manhattan length is at most √d times the Euclidean.
        const double spread = kind == Distance::euclidean ? 1 : static_cast<double>(centre_.size());
        return {true, static_cast<float>(std::sqrt(squared_error * spread)),
                static_cast<std::int32_t>(length)};
    }

private:
    struct RoundKernel {
        template <int Lanes>
        [[OCKHAM_ALWAYS_INLINE]] static void step(const T* point, const double* centre,
                                                  const double* factors, std::int16_t* out,
                                                  Pack<double, Lanes>& length,
                                                  Pack<double, Lanes>& error) {
            Pack<double, Lanes> x, shift, factor;
            load(x, point);
            load(shift, centre);
            load(factor, factors);
            x = (x - shift) * factor;
            x = OCKHAM_SELECT(x < 32767.0, x, 32767.0);
            x = OCKHAM_SELECT(x > -32767.0, x, -32767.0);
            // Conversion truncates, which for positive numbers is the floor.
            const Ints<Lanes> whole = OCKHAM_CONVERT(x + 32768.5, Ints<Lanes>) - 32768;
            const auto rounded = OCKHAM_CONVERT(whole, Pack<double, Lanes>);
            store(out, OCKHAM_CONVERT(whole, Pack<std::int16_t, Lanes>));
            length += rounded * rounded;
            error += (x - rounded) * (x - rounded);
        }

        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static std::array<double, 2> run(const T* point,
                                                                  const double* centre,
                                                                  const double* factors, Index cols,
                                                                  std::int16_t* out) {
            constexpr int lanes = lanes_in<double, Bytes>;
            Pack<double, lanes> lengths = {}, errors = {};
            Index j = 0;
            for (; j + lanes <= cols; j += lanes)
                step<lanes>(point + j, centre + j, factors + j, out + j, lengths, errors);
            Pack<double, 1> length = {fold_lanes<Fold::sum>(lengths)},
                            error = {fold_lanes<Fold::sum>(errors)};
            for (; j < cols; ++j)
                step<1>(point + j, centre + j, factors + j, out + j, length, error);
            return {fold_lanes<Fold::sum>(length), fold_lanes<Fold::sum>(error)};
        }
    };

    List<double> centre_;
    List<double> factors_;
    double scale_;
};

}  // namespace ockham::detail
