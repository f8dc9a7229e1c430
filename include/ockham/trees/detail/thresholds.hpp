#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/detail/simd/simd.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace ockham::detail {

/// Whether a value leaves its last binary digits unused, as integers and halves do.
template <Real T>
bool looks_exact(T value) {
    if constexpr (std::same_as<T, float>) {
        return (std::bit_cast<std::uint32_t>(value) & 0x3f) == 0;
    } else {
        return (std::bit_cast<std::uint64_t>(value) & 0x3ff) == 0;
    }
}

/// The threshold midway between two values: low <= threshold < high.
///
/// A query that lies midway is a tie, and goes left. If the values have been rounded, as by a
/// change of units, so has that query, and the threshold is raised by enough to keep it left.
template <Real T>
T midway(T low, T high) {
    const double half_distance = double{high} / 2 - double{low} / 2;
    const double size = std::max(std::abs(low), std::abs(high));
    const double rounding =
        tie_tolerance / 2 * half_distance + 2 * double{std::numeric_limits<T>::epsilon()} * size;
    const double slack =
        looks_exact(low) && looks_exact(high) ? 0 : std::min(rounding, half_distance / 4);
    const auto threshold = static_cast<T>(double{low} / 2 + double{high} / 2 + slack);
    return threshold >= low && threshold < high ? threshold : low;
}

/// Up to 255 ascending bin edges, which map a number to the index of its bin.
///
/// A uniform grid of slots over their range stores how many edges lie before each slot, so only a
/// step or two of bisection is left unless the edges cluster. Rounding cannot give a wrong bin,
/// since `slot_of` never decreases.
class BinEdges {
public:
    static constexpr Index capacity = 255;

    explicit BinEdges(const List<double>& thresholds = {})
        : edges_(thresholds), size_(thresholds.size()) {
        if (size_ > 0) {
            const double top = edges_[size_ - 1 - (size_ > 1 && edges_.back() == infinity)];
            const double scale = last_slot / (top - edges_[0]);
            if (scale > 0 && std::isfinite(scale)) low_ = edges_[0], scale_ = scale;
        }
        Index most_in_slot = 0;
        for (Index slot = 0, edge = 0; slot <= last_slot; ++slot) {
            const Index first = edge;
            starts_.data()[slot] = static_cast<std::uint8_t>(first);
            while (edge < size_ && slot_of(edges_[edge]) == slot) ++edge;
            most_in_slot = std::max(most_in_slot, edge - first);
        }
        first_step_ = std::bit_floor(static_cast<unsigned>(most_in_slot));
        edges_.insert(edges_.end(), static_cast<std::size_t>(2 * first_step_ + 1), infinity);
    }

    Index size() const { return size_; }
    /// Infinite at `size()`.
    double operator[](Index i) const { return edges_[i]; }

    /// Writes how many thresholds lie below each of `count` cells, or `if_missing` for NaN.
    template <Real T>
    [[OCKHAM_FLATTEN]] void rank(const T* cells, Index stride, Index count, std::uint8_t if_missing,
                                 std::uint8_t* OCKHAM_RESTRICT ranks) const {
        Index i = 0;
        for (; i + 4 <= count; i += 4)
            rank_some<4>(cells + i * stride, stride, if_missing, ranks + i);
        for (; i < count; ++i) rank_some<1>(cells + i * stride, stride, if_missing, ranks + i);
    }

private:
    static constexpr Index last_slot = 1023;

    /// 0 for NaN.
    Index slot_of(double x) const {
        const Pack<double, 2> place = {(x - low_) * scale_}, none = {}, all = {last_slot};
        const Pack<double, 2> raised =
            OCKHAM_SELECT(place > none, place, none);  // scalars would branch
        return static_cast<Index>(OCKHAM_SELECT(raised < all, raised, all)[0]);
    }

    /// Searches without branches, several at a time to overlap their loads.
    template <int Count, Real T>
    void rank_some(const T* cells, Index stride, std::uint8_t if_missing,
                   std::uint8_t* ranks) const {
        double x[Count];
        Index below[Count];
        unrolled<Count>([&](int k) {
            x[k] = cells[k * stride];
            below[k] = starts_.data()[slot_of(x[k])];
        });
        for (Index step = first_step_; step > 1; step /= 2) {
            const double* probes = edges_.data() + step - 1;
            unrolled<Count>([&](int k) { below[k] += -Index{x[k] > probes[below[k]]} & step; });
        }
        unrolled<Count>([&](int k) {
            below[k] += x[k] > edges_[below[k]];
            ranks[k] = std::isnan(x[k]) ? if_missing : static_cast<std::uint8_t>(below[k]);
        });
    }

    List<double> edges_;
    Index size_, first_step_ = 0;
    double low_ = 0, scale_ = 1;
    std::array<std::uint8_t, last_slot + 1> starts_ = {};
};

}  // namespace ockham::detail
