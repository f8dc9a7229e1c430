#pragma once

// The inner loops of linear SGD. They standardise each row as they read it, z = (x - centre) scale,
// so that the table is neither copied nor changed.

#include <ockham/core/simd.hpp>
#include <ockham/numeric/row_order.hpp>

namespace ockham::detail {

/// A table as the kernels read it. Arrays over columns are padded with zeros to whole vectors, so a
/// load may run on into the next row; the last rows are read from a copy with room for that.
template <Real T>
struct SgdRows {
    const T* values;
    const T* last_rows;
    Index first_copied;
    Index cols;
    const T* centre;
    const T* scale;
    const T* targets;
    T target_centre;
    T target_scale;
    const T* weights;  // null if unweighted
    T weight_scale;

    [[gnu::always_inline]] const T* row(Index i) const {
        return i < first_copied ? values + i * cols : last_rows + (i - first_copied) * cols;
    }
    [[gnu::always_inline]] T target(Index i) const {
        return (targets[i] - target_centre) * target_scale;
    }
    [[gnu::always_inline]] T weight(Index i) const {
        return weights != nullptr ? weights[i] * weight_scale : 1;
    }

    /// Columns j onward of a row, standardised.
    template <class V>
    [[gnu::always_inline]] void standardize(V& z, const T* x, Index j) const {
        V shift, factor;
        load(z, x + j);
        load(shift, centre + j);
        load(factor, scale + j);
        z = (z - shift) * factor;
    }
};

/// All three losses in one form: a residual r pulls with clamp(gain r, ±limit), and costs
/// c (2 r - c) cost_scale, with c = clamp(r, ±knee).
template <Real T>
struct SgdLoss {
    T gain;
    T limit;
    T knee;
    T cost_scale;

    [[gnu::always_inline]] T pull(T residual) const {
        return std::min(std::max(gain * residual, -limit), limit);
    }

    /// Adds the weighted cost of a residual, or of each in a vector.
    template <class V>
    [[gnu::always_inline]] void add_cost(V& sum, const V& residual, const V& weight) const {
        V c = residual < knee ? residual : knee;
        c = c > -knee ? c : -knee;
        sum += weight * (c * cost_scale) * (2 * residual - c);
    }
};

/// The parameters as they move, and what is summed along the way.
template <Real T>
struct SgdState {
    T* slopes;
    T* slope_sums;
    T* scratch;  // room for four rows
    T level;
    T level_sum;
    T cost;
    T step;
    T decay;  // what the penalty multiplies the slopes by at each step
};

/// Takes one step for each row, four rows at a time.
///
/// A step must wait for the last one's dot product, and that wait, not the arithmetic, sets the
/// pace. But if row j moves the slopes by g_j z_j, row i's prediction moves by g_j (z_j·z_i + 1).
/// So all ten dot products of four rows are taken at once, and only a scalar recurrence is serial.
template <bool Clamped>
struct SgdStepKernel {
    template <int Bytes, Real T>
    [[gnu::always_inline]] static void run(const SgdRows<T>& table, const SgdLoss<T>& given_loss,
                                           const RowOrder& order, Index first_turn, Index last_turn,
                                           SgdState<T>& state) {
        constexpr int lanes = std::max(lanes_in<T, Bytes>, 4);
        using V = Pack<T, lanes>;
        using Four = Pack<T, 4>;
        const SgdRows<T> rows = table;  // copies, which stores to the slopes cannot alias
        const SgdLoss<T> loss = given_loss;
        T* const slopes = state.slopes;
        T* const sums = state.slope_sums;
        T* const kept = state.scratch;
        const T step = state.step, d1 = state.decay, d2 = d1 * d1, d3 = d2 * d1, d4 = d2 * d2;
        const Index turns = (order.size() - order.head()) / 4;
        const Index lead = std::clamp<Index>(1024 / (rows.cols * Index{sizeof(T)} + 1), 1, 16);
        T level = state.level, level_sum = 0;
        Four costs = {};

        for (Index turn = first_turn; turn < last_turn; ++turn) {
            const T *x[4], *ahead[4];
            Four y, weight;
            OCKHAM_UNROLL
            for (int i = 0; i < 4; ++i) {
                const Index row = order.in_turn(turn, i),
                            later = order.in_turn(std::min(turn + lead, turns - 1), i);
                x[i] = rows.row(row);
                y[i] = rows.target(row);
                weight[i] = rows.weight(row);
                ahead[i] = rows.values + later * rows.cols;
                __builtin_prefetch(rows.targets + later);
            }

            V with_slopes[4] = {}, pairs[6] = {}, z[4], w;
            for (Index j = 0; j < rows.cols; j += lanes) {
                load(w, slopes + j);
                OCKHAM_UNROLL
                for (int i = 0; i < 4; ++i) {
                    __builtin_prefetch(ahead[i] + j);
                    rows.standardize(z[i], x[i], j);
                    store(kept + 4 * j + i * lanes, z[i]);
                    with_slopes[i] += z[i] * w;
                }
                pairs[0] += z[0] * z[1];
                pairs[1] += z[0] * z[2];
                pairs[2] += z[0] * z[3];
                pairs[3] += z[1] * z[2];
                pairs[4] += z[1] * z[3];
                pairs[5] += z[2] * z[3];
            }
            Four predicted, early, late;
            sum_each(predicted, with_slopes[0], with_slopes[1], with_slopes[2], with_slopes[3]);
            sum_each(early, pairs[0], pairs[1], pairs[2], pairs[3]);
            sum_each(late, pairs[4], pairs[5], pairs[4], pairs[5]);
            early = early * Four{1, d1, d2, 1} + 1;
            late = late * Four{d1, 1, 1, 1} + 1;

            const Four start = (y - level) - predicted * Four{1, d1, d2, d3}, rate = step * weight;
            const auto pull = [&](T residual) { return Clamped ? loss.pull(residual) : residual; };
            const T r0 = start[0], p0 = pull(r0);
            const T r1 = start[1] - p0 * (rate[0] * early[0]), p1 = pull(r1);
            const T r2 = start[2] - p0 * (rate[0] * early[1]) - p1 * (rate[1] * early[3]),
                    p2 = pull(r2);
            const T r3 = start[3] - p0 * (rate[0] * early[2]) - p1 * (rate[1] * late[0]) -
                         p2 * (rate[2] * late[1]);
            const T moves[4] = {p0 * (rate[0] * d3), p1 * (rate[1] * d2), p2 * (rate[2] * d1),
                                pull(r3) * rate[3]};
            level += p0 * rate[0] + p1 * rate[1] + p2 * rate[2] + moves[3];
            level_sum += level;
            loss.add_cost(costs, Four{r0, r1, r2, r3}, weight);

            for (Index j = 0; j < rows.cols; j += lanes) {
                V sum;
                load(w, slopes + j);
                load(sum, sums + j);
                w *= d4;
                OCKHAM_UNROLL
                for (int i = 0; i < 4; ++i) {
                    load(z[i], kept + 4 * j + i * lanes);
                    w += z[i] * moves[i];
                }
                store(slopes + j, w);
                store(sums + j, sum + w);
            }
        }
        state.level = level;
        state.level_sum += level_sum;
        state.cost += fold_lanes<Fold::sum>(costs);
    }
};

/// Takes one step for each batch of rows between two positions.
struct SgdBatchKernel {
    template <int Bytes, Real T>
    [[gnu::always_inline]] static void run(const SgdRows<T>& table, const SgdLoss<T>& loss,
                                           const RowOrder& order, Index begin, Index end,
                                           Index batch, SgdState<T>& given) {
        constexpr int lanes = lanes_in<T, Bytes>;
        const SgdRows<T> rows = table;
        SgdState<T> state = given;
        T* const kept = state.scratch;
        T* const gradient = kept + round_up(rows.cols, lanes);
        Pack<T, lanes> z, w, sum;
        std::fill_n(gradient, round_up(rows.cols, lanes), 0);
        for (Index first = begin; first < end; first += batch) {
            const Index last = std::min(end, first + batch);
            T level_move = 0;
            for (Index position = first; position < last; ++position) {
                const Index row = order[position];
                const T* x = rows.row(row);
                const T* ahead =
                    rows.values + order[std::min(position + 16, order.size() - 1)] * rows.cols;
                sum = Pack<T, lanes>{};
                for (Index j = 0; j < rows.cols; j += lanes) {
                    __builtin_prefetch(ahead + j);
                    rows.standardize(z, x, j);
                    load(w, state.slopes + j);
                    store(kept + j, z);
                    sum += z * w;
                }
                const T residual = rows.target(row) - state.level - fold_lanes<Fold::sum>(sum);
                const T move = state.step * rows.weight(row) * loss.pull(residual);
                loss.add_cost(state.cost, residual, rows.weight(row));
                level_move += move;
                for (Index j = 0; j < rows.cols; j += lanes) {
                    load(z, kept + j);
                    load(sum, gradient + j);
                    store(gradient + j, sum + z * move);
                }
            }
            // A short last batch counts for its share, so that every row counts alike.
            const T decay = 1 - (1 - state.decay) * static_cast<T>(last - first);
            for (Index j = 0; j < rows.cols; j += lanes) {
                load(w, state.slopes + j);
                load(z, gradient + j);
                load(sum, state.slope_sums + j);
                w = w * decay + z;
                store(state.slopes + j, w);
                store(state.slope_sums + j, sum + w);
                store(gradient + j, Pack<T, lanes>{});
            }
            state.level += level_move;
            state.level_sum += state.level;
        }
        given = state;
    }
};

/// Writes, for each of the rows [begin, end), z·slopes or, without slopes, z·z.
struct SgdProductKernel {
    template <int Bytes, Real T>
    [[gnu::always_inline]] static void run(const SgdRows<T>& table, const T* slopes, Index begin,
                                           Index end, T* out) {
        constexpr int lanes = std::max(lanes_in<T, Bytes>, 4);
        const SgdRows<T> rows = table;
        for (Index first = begin; first < end; first += 4, out += 4) {
            Pack<T, lanes> sums[4] = {}, z, w;
            const T* x[4];
            OCKHAM_UNROLL
            for (int i = 0; i < 4; ++i) x[i] = rows.row(std::min(first + i, end - 1));
            for (Index j = 0; j < rows.cols; j += lanes) {
                OCKHAM_UNROLL
                for (int i = 0; i < 4; ++i) {
                    rows.standardize(z, x[i], j);
                    w = z;
                    if (slopes != nullptr) load(w, slopes + j);
                    sums[i] += z * w;
                }
            }
            Pack<T, 4> products;
            sum_each(products, sums[0], sums[1], sums[2], sums[3]);
            store(out, products);
        }
    }
};

}  // namespace ockham::detail
