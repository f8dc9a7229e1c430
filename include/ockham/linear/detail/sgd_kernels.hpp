#pragma once

// The inner loops of linear SGD. They standardise each row as they read it, z = (x - centre) scale,
// so that the table is neither copied nor changed. Each of a kernel's two loops prefetches half of
// the coming rows, which keeps memory busy throughout.

#include <ockham/linear/detail/sgd_loss.hpp>
#include <ockham/numeric/detail/row_order.hpp>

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

    [[OCKHAM_ALWAYS_INLINE]] const T* row(Index i) const {
        return i < first_copied ? values + i * cols : last_rows + (i - first_copied) * cols;
    }
    [[OCKHAM_ALWAYS_INLINE]] T target(Index i) const {
        return (targets[i] - target_centre) * target_scale;
    }
    [[OCKHAM_ALWAYS_INLINE]] T weight(Index i) const {
        return weights != nullptr ? weights[i] * weight_scale : 1;
    }

    /// Columns j onward of a row, standardised.
    template <class V>
    [[OCKHAM_ALWAYS_INLINE]] void standardize(V& z, const T* x, Index j) const {
        V shift, factor;
        load(z, x + j);
        load(shift, centre + j);
        load(factor, scale + j);
        z = (z - shift) * factor;
    }
};

/// The parameters as they move, and what is summed along the way.
template <Real T>
struct SgdState {
    T* slopes;
    T* slope_sums;
    T* slope_moves;  // of the batch so far
    T* scratch;      // room for four rows
    T level;
    T step;
    T decay;  // what the penalty multiplies the slopes by at each step
    T level_sum = 0;
    T level_move = 0;
    T cost = 0;
    Index pending = 0;  // rows in the batch so far
    Index summed = 0;   // iterates in the sums
};

/// A stretch of the row order, looked up beforehand so that the kernels' loops stay short. It runs
/// on past its end, as far as they prefetch and as a group of four rows may reach.
template <Real T>
struct SgdVisits {
    static constexpr Index most = 1024;
    static constexpr Index most_lead = 64;

    void look_up(const SgdRows<T>& table, const RowOrder& order, Index begin, Index end) {
        const SgdRows<T> from = table;
        count = end - begin;
        lead = std::clamp<Index>(4096 / (from.cols * Index{sizeof(T)} + 1), 4, most_lead);
        const Index known = std::min(end + lead + 3, order.size()) - begin;
        order.for_each(begin, begin + known, [&](Index i, Index row) {
            rows[i] = from.row(row);
            targets[i] = from.targets[row];
        });
        std::fill(rows + known, rows + count + lead + 3, from.row(0));
        std::fill(targets + known, targets + count + lead + 3, from.target_centre);
        if (from.weights == nullptr) return;
        order.for_each(begin, end, [&](Index i, Index row) { weights[i] = from.weight(row); });
        std::fill_n(weights + count, 3, 0);
    }

    Index count = 0;
    Index lead = 0;
    const T* rows[most + most_lead + 3];
    T targets[most + most_lead + 3];  // in the user's units
    T weights[most + 3];              // only if the table has them
};

/// Takes one step for each row, four rows at a time.
///
/// Each step needs the dot product of its row with the slopes after the last step, and that latency
/// limits the speed. But if row j moves the slopes by g_j z_j and the level by g_j, the prediction
/// for a later row i moves by g_j (z_j·z_i + 1). So four dot products with the old slopes and six
/// between the rows are taken at once, and only a scalar recurrence for the g_j is serial. Unless
/// `General`, there are no weights and no penalty, and the loss is squared.
template <bool General>
struct SgdStepKernel {
    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const SgdRows<T>& table, const SgdLoss<T>& given_loss,
                                             const SgdVisits<T>& visits, SgdState<T>& state) {
        constexpr int lanes = std::max(lanes_in<T, Bytes>, 4);
        using V = Pack<T, lanes>;
        using Four = Pack<T, 4>;
        const SgdRows<T> rows = table;  // copies, which stores to the slopes cannot alias
        const SgdLoss<T> loss = given_loss;
        T* const slopes = state.slopes;
        T* const sums = state.slope_sums;
        T* const kept = state.scratch;
        const Index count = visits.count, lead = visits.lead;
        const T step = state.step, d1 = General ? state.decay : 1, d2 = d1 * d1, d3 = d2 * d1;
        Four level = Four{} + state.level, level_sum = {}, costs = {};

        for (Index first = 0; first < count; first += 4) {
            const T *x[4], *ahead[4];
            OCKHAM_UNROLL
            for (int i = 0; i < 4; ++i) {
                x[i] = visits.rows[first + i];
                ahead[i] = visits.rows[first + i + lead];
            }
            V with_slopes[4] = {}, pairs[6] = {}, z[4], w;
            for (Index j = 0; j < rows.cols; j += lanes) {
                load(w, slopes + j);
                OCKHAM_UNROLL
                for (int i = 0; i < 4; ++i) {
                    if (i < 2) prefetch(ahead[i] + j);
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
            // z_j·z_i goes to lane i, for j < i: `early` has j = 0 and `late` has j = 1. The one
            // for j = 2 takes the free lane 0 of `early`.
            Four predicted, early, late, y, weight = Four{} + 1;
            sum_each(predicted, with_slopes[0], with_slopes[1], with_slopes[2], with_slopes[3]);
            sum_each(early, pairs[5], pairs[0], pairs[1], pairs[2]);
            sum_each(late, pairs[3], pairs[4], pairs[3], pairs[4]);
            load(y, visits.targets + first);
            if (General && rows.weights != nullptr) load(weight, visits.weights + first);
            const Four rate = step * weight;
            const Four effects[3] = {(early * Four{0, 1, d1, d2} + Four{0, 1, 1, 1}) * rate[0],
                                     (late * Four{0, 0, 1, d1} + Four{0, 0, 1, 1}) * rate[1],
                                     (early[0] + 1) * rate[2] * Four{0, 0, 0, 1}};

            Four residuals = (y - rows.target_centre) * rows.target_scale - level -
                             predicted * Four{1, d1, d2, d3};
            Four influences;
            OCKHAM_UNROLL
            for (int i = 0; i < 4; ++i) {
                influences = residuals;
                if constexpr (General) loss.to_influence(influences);
                if (i < 3) residuals -= influences[i] * effects[i];
            }
            Four moves = influences * rate;
            const Four halves = moves + OCKHAM_SHUFFLE(moves, moves, 1, 0, 3, 2);
            level += halves + OCKHAM_SHUFFLE(halves, halves, 2, 3, 0, 1);
            level_sum += level;
            if constexpr (General) {
                loss.add_cost(costs, residuals, weight);
                moves *= Four{d3, d2, d1, 1};
            } else {
                costs += residuals * residuals;
            }

            for (Index j = 0; j < rows.cols; j += lanes) {
                V sum;
                prefetch(ahead[2] + j);
                prefetch(ahead[3] + j);
                load(w, slopes + j);
                load(sum, sums + j);
                OCKHAM_UNROLL
                for (int i = 0; i < 4; ++i) load(z[i], kept + 4 * j + i * lanes);
                w = (w * (d2 * d2) + z[0] * moves[0] + z[1] * moves[1]) +
                    (z[2] * moves[2] + z[3] * moves[3]);
                store(slopes + j, w);
                store(sums + j, sum + w);
            }
        }
        state.level = level[0];
        state.level_sum += level_sum[0];
        state.cost += fold_lanes<Fold::sum>(costs);
        state.summed += count / 4;
    }
};

/// Takes one step for each batch of rows, reading them four at a time. A batch may span several
/// stretches of visits. The columns' scales are applied once a batch, to the slopes and the moves.
struct SgdBatchKernel {
    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const SgdRows<T>& table, const SgdLoss<T>& given_loss,
                                             const SgdVisits<T>& visits, Index batch,
                                             bool last_stretch, SgdState<T>& given) {
        constexpr int lanes = std::max(lanes_in<T, Bytes>, 4);
        using Four = Pack<T, 4>;
        const SgdRows<T> rows = table;
        const SgdLoss<T> loss = given_loss;
        SgdState<T> state = given;
        T* const raw_slopes = state.scratch;
        const Index count = visits.count, lead = visits.lead;
        Pack<T, lanes> x, centre, scale, w, sum;
        Four costs = {}, level_moves = {state.level_move};
        for (Index j = 0; j < round_up(rows.cols, lanes); ++j)
            raw_slopes[j] = state.slopes[j] * rows.scale[j];

        for (Index first = 0, taken = 0; first < count; first += taken) {
            taken = std::min({Index{4}, batch - state.pending, count - first});
            const T *row[4], *ahead[4];
            OCKHAM_UNROLL
            for (int i = 0; i < 4; ++i) {
                row[i] = visits.rows[first + i];
                ahead[i] = visits.rows[first + i + lead];
            }
            Pack<T, lanes> sums[4] = {};
            for (Index j = 0; j < rows.cols; j += lanes) {
                load(w, raw_slopes + j);
                load(centre, rows.centre + j);
                OCKHAM_UNROLL
                for (int i = 0; i < 4; ++i) {
                    if (i < 2) prefetch(ahead[i] + j);
                    load(x, row[i] + j);
                    sums[i] += (x - centre) * w;
                }
            }
            Four moves, y, weight = Four{} + 1;
            sum_each(moves, sums[0], sums[1], sums[2], sums[3]);
            load(y, visits.targets + first);
            if (rows.weights != nullptr) load(weight, visits.weights + first);
            if (taken < 4)
                weight = OCKHAM_SELECT((Four{0, 1, 2, 3}) < static_cast<T>(taken), weight, 0);
            moves = (y - rows.target_centre) * rows.target_scale - state.level - moves;
            loss.add_cost(costs, moves, weight);
            loss.to_influence(moves);
            moves *= state.step * weight;
            level_moves += moves;
            for (Index j = 0; j < rows.cols; j += lanes) {
                Pack<T, lanes> part = {};
                prefetch(ahead[2] + j);
                prefetch(ahead[3] + j);
                load(centre, rows.centre + j);
                OCKHAM_UNROLL
                for (int i = 0; i < 4; ++i) {
                    load(x, row[i] + j);
                    part += (x - centre) * moves[i];
                }
                load(sum, state.slope_moves + j);
                store(state.slope_moves + j, sum + part);
            }
            state.pending += taken;
            if (state.pending < batch && !(last_stretch && first + taken == count)) continue;

            // A short last batch counts for its share, so that every row counts alike.
            const T decay = 1 - (1 - state.decay) * static_cast<T>(std::exchange(state.pending, 0));
            for (Index j = 0; j < rows.cols; j += lanes) {
                load(w, state.slopes + j);
                load(x, state.slope_moves + j);
                load(sum, state.slope_sums + j);
                load(scale, rows.scale + j);
                w = w * decay + x * scale;
                store(raw_slopes + j, w * scale);
                store(state.slopes + j, w);
                store(state.slope_sums + j, sum + w);
                store(state.slope_moves + j, Pack<T, lanes>{});
            }
            state.level += fold_lanes<Fold::sum>(level_moves);
            state.level_sum += state.level;
            level_moves = Four{};
            ++state.summed;
        }
        state.level_move = fold_lanes<Fold::sum>(level_moves);
        state.cost += fold_lanes<Fold::sum>(costs);
        given = state;
    }
};

/// Writes, for each of the rows [begin, end), z·slopes or, without slopes, z·z.
struct SgdProductKernel {
    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const SgdRows<T>& table, const T* slopes, Index begin,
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
