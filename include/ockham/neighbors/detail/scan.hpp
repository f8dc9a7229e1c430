#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/neighbors/detail/quantizer.hpp>
#include <ockham/neighbors/detail/shortlist.hpp>

#include <bit>
#include <numbers>
#include <numeric>

namespace ockham::detail {

/// Brute-force search: compares queries with every point, as a matrix product that is never stored.
///
/// The product is taken on coordinates rounded to 16-bit integers, for which one instruction does
/// twice the work that it does on floats. Distances between rounded points are exact, and by the
/// triangle inequality differ from the true ones by at most the two rounding errors. They serve as
/// a filter, and the `Shortlist` measures exactly what passes it. A point x scores x·q - ‖x‖² / 2 =
/// (‖q‖² - ‖x - q‖²) / 2 for the query q, or minus the Manhattan distance: higher is nearer.
template <Real T>
class Scan {
public:
    /// Queries that share each pass over the points' registers.
    static constexpr int tile = 6;

    /// `store` outlives the scan.
    explicit Scan(const PointStore<T>& store)
        : store_(&store),
          quantizer_(store),
          pairs_(divide_up(store.cols(), 2)),
          width_(2 * static_cast<Index>(vector_path()) / 4),
          first_slots_(divide_up(store.size(), width_)),
          positions_(first_slots_.size()),
          panels_(first_slots_.size() * panel_size()) {
        // Golden-ratio steps spread the early panels over the table. In a sorted order, every panel
        // could be nearer than the last, and the bound would filter nothing.
        const Index count = first_slots_.size();
        auto step = static_cast<Index>(static_cast<double>(count) / std::numbers::phi);
        while (std::gcd(step, count) != 1) ++step;
        constexpr Index chunk = 128;
        List<List<std::int32_t>> outliers(divide_up(count, chunk));
        List<float> errors(outliers.size(), 0);
        parallel_chunks(count, chunk, [&](Index begin, Index end) {
            for (Index p = begin; p < end; ++p) {
                const auto group = static_cast<Index>(std::int64_t{p} * step % count);
                first_slots_[p] = static_cast<std::int32_t>(group * width_);
                positions_[group] = static_cast<std::int32_t>(p);
            }
            errors[begin / chunk] = pack(begin, end, outliers[begin / chunk]);
        });
        error_ = std::ranges::max(errors);
        for (const auto& some : outliers)
            outliers_.insert(outliers_.end(), some.begin(), some.end());
    }

    /// Offers `lists[i]` every point that may be wanted by the i-th of `count` contiguous queries.
    void search(const T* queries, Index count, Shortlist<T>* lists) const {
        const Distance kind = store_->metric().kind;
        const Index padded = count == 1 ? 1 : round_up(count, tile);
        Scratch<std::int16_t, 256> rounded;
        Scratch<QueryState, 1> room;
        rounded.grow(0, padded * 2 * pairs_);
        room.grow(0, padded);
        std::fill_n(rounded.get(), padded * 2 * pairs_, 0);
        QueryState* const states = room.get();
        for (Index i = 0; i < count; ++i) {
            const T* query = queries + i * store_->cols();
            const auto [fits, error, length] = quantizer_.round(
                query, Quantizer<T>::query_reach, kind, rounded.get() + i * 2 * pairs_);
            // The 1 covers the halving of |x|², which rounds down.
            const float absolute = fits ? error + error_ + 1 : 0;
            lists[i].start(query, {1e-6F, absolute, quantizer_.scale()}, lists[i].k() / 2 + 4);
            if (fits)
                states[i] = {&lists[i], kind == Distance::euclidean ? length : 0, lowest_score};
        }
        if (kind == Distance::euclidean) {
            scan_panels<Distance::euclidean>(rounded.get(), states, padded);
        } else {
            scan_panels<Distance::manhattan>(rounded.get(), states, padded);
        }
        for (Index i = 0; i < count; ++i) {
            if (states[i].list != nullptr) {
                for (const std::int32_t slot : outliers_) lists[i].offer_exactly(slot);
            } else {
                // The query is too far away to round.
                for (std::int32_t slot = 0; slot < store_->size(); ++slot)
                    lists[i].offer_exactly(slot);
            }
        }
    }

    /// Lets a slot that the store has erased pass no more.
    void erase(Index slot) {
        std::int32_t* lane =
            panels_.data() + positions_[slot / width_] * panel_size() + slot % width_;
        lane[0] = padding_score;
        for (Index j = 1; j <= pairs_; ++j) lane[j * width_] = 0;
    }

private:
    static constexpr std::int32_t lowest_score = -(1 << 29);
    static constexpr std::int32_t padding_score = -(1 << 30);  // also that of outliers

    /// One query's state. Without a list, as for padding, nothing passes.
    struct QueryState {
        Shortlist<T>* list = nullptr;
        std::int32_t squared_length = 0;
        std::int32_t threshold = INT32_MAX;
    };

    /// A panel holds two vectors of points: their starting scores, then each pair of coordinates.
    Index panel_size() const { return (1 + pairs_) * width_; }

    /// Fills panels, and returns their largest rounding error.
    float pack(Index begin, Index end, List<std::int32_t>& outliers) {
        const Distance kind = store_->metric().kind;
        List<T> gathered(store_->cols());
        List<std::int16_t> rounded(2 * pairs_, 0);
        float largest = 0;
        for (Index p = begin; p < end; ++p) {
            std::int32_t* panel = panels_.data() + p * panel_size();
            std::fill_n(panel, panel_size(), 0);
            std::fill_n(panel, width_, padding_score);
            for (std::int32_t lane = 0, slot = first_slots_[p];
                 lane < width_ && slot < store_->size(); ++lane, ++slot) {
                if (store_->erased(slot)) continue;
                const T* point = store_->point(slot);
                if (store_->stride() > 1) {
                    store_->copy_point(slot, gathered.data());
                    point = gathered.data();
                }
                const auto [fits, error, length] =
                    quantizer_.round(point, Quantizer<T>::point_reach, kind, rounded.data());
                if (!fits) outliers.push_back(slot);
                if (fits) panel[lane] = kind == Distance::euclidean ? -(length / 2) : 0;
                largest = std::max(largest, error);
                for (Index j = 0; j < pairs_; ++j)
                    std::memcpy(panel + (1 + j) * width_ + lane, &rounded[2 * j], 4);
            }
        }
        return largest;
    }

    template <Distance Kind>
    void scan_panels(const std::int16_t* rounded, QueryState* states, Index queries) const {
        const Index count = first_slots_.size();
        if (queries == 1) return dispatch<ScanKernel<Kind, 1>>(*this, 0, count, rounded, states);
        // 32 kB of panels, which stay in the cache for all tiles.
        const Index block = divide_up(8192, panel_size());
        for (Index begin = 0; begin < count; begin += block) {
            for (Index i = 0; i < queries; i += tile) {
                dispatch<ScanKernel<Kind, tile>>(*this, begin, std::min(count, begin + block),
                                                 rounded + i * 2 * pairs_, &states[i]);
            }
        }
    }

    template <Distance Kind, int Queries>
    struct ScanKernel {
        static constexpr std::int32_t per_score = Kind == Distance::euclidean ? 2 : 1;

        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(const Scan& scan, Index begin, Index end,
                                                 const std::int16_t* rounded, QueryState* states) {
            constexpr int lanes = lanes_in<std::int32_t, Bytes>;
            using Shorts = Pack<std::int16_t, 2 * lanes>;
            const Index pairs = scan.pairs_;
            const std::int32_t* at = scan.panels_.data() + begin * scan.panel_size();
            for (Index p = begin; p < end; ++p) {
                Ints<lanes> scores[Queries][2], x[2];
                OCKHAM_UNROLL
                for (int i = 0; i < 2 * Queries; ++i)
                    load(scores[i / 2][i % 2], at + i % 2 * lanes);
                at += 2 * lanes;

                OCKHAM_UNROLL_BY(2)
                for (Index j = 0; j < pairs; ++j, at += 2 * lanes) {
                    load(x[0], at);
                    load(x[1], at + lanes);
                    OCKHAM_UNROLL
                    for (int i = 0; i < 2 * Queries; ++i) {
                        std::int32_t pair;
                        std::memcpy(&pair, rounded + 2 * (i / 2 * pairs + j), 4);
                        const auto q = OCKHAM_BITS_AS(Ints<lanes>{} + pair, Shorts);
                        const auto point = OCKHAM_BITS_AS(x[i % 2], Shorts);
                        if constexpr (Kind == Distance::euclidean) {
                            add_pair_products(scores[i / 2][i % 2], point, q);
                        } else {
                            Shorts difference = {};
                            add_difference<Kind, Shorts>(difference, point - q);
                            add_pair_products(scores[i / 2][i % 2], difference, Shorts{} - 1);
                        }
                    }
                }
                unsigned passed = 0;
                Ints<lanes> kept[Queries][2];
                OCKHAM_UNROLL
                for (int i = 0; i < Queries; ++i) {
                    const Ints<lanes> best =
                        OCKHAM_SELECT(scores[i][0] > scores[i][1], scores[i][0], scores[i][1]);
                    passed |= (lane_mask(best > states[i].threshold) != 0 ? 1U : 0U) << i;
                }
                if (passed == 0) continue;
                OCKHAM_UNROLL
                for (int i = 0; i < 2 * Queries; ++i) kept[i / 2][i % 2] = scores[i / 2][i % 2];
                for (; passed != 0; passed &= passed - 1) {
                    const int i = std::countr_zero(passed);
                    admit<lanes>(kept[i], scan.first_slots_[p], states[i]);
                }
            }
        }

        template <int Lanes>
        [[OCKHAM_ALWAYS_INLINE]] static void admit(const Ints<Lanes>* scores, Index first_slot,
                                                   QueryState& state) {
            Shortlist<T>& list = *state.list;
            OCKHAM_UNROLL
            for (int v = 0; v < 2; ++v) {
                const Ints<Lanes> real = OCKHAM_SELECT(scores[v] > lowest_score, scores[v], 0);
                Ints<Lanes> keys = state.squared_length - per_score * real;
                keys = OCKHAM_SELECT(keys > 0, keys, 0);
                list.offer(OCKHAM_CONVERT(keys, Pack<float, Lanes>), first_slot + v * Lanes,
                           lane_mask(scores[v] > state.threshold));
            }
            list.shorten_if_due();
            const double least = (state.squared_length - double{list.bound()}) / per_score - 2;
            state.threshold = static_cast<std::int32_t>(std::max<double>(least, lowest_score));
        }
    };

    const PointStore<T>* store_;
    Quantizer<T> quantizer_;
    Index pairs_;
    Index width_;
    List<std::int32_t> first_slots_;  // of each panel
    List<std::int32_t> positions_;    // the inverse: the panel of each `width_` slots
    AlignedArray<std::int32_t> panels_;
    List<std::int32_t> outliers_;
    float error_ = 0;
};

}  // namespace ockham::detail
