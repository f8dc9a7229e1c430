#pragma once

#include <ockham/linear/detail/l1_credit.hpp>
#include <ockham/linear/detail/scaled_rows.hpp>
#include <ockham/linear/detail/sgd_loss.hpp>

#include <numeric>

namespace ockham::detail {

/// A linear fit to scaled sparse rows. Its parameters are their slopes, then the level; its losses
/// are in the user's units. A step touches only its row's slopes, by two devices.
///
/// The mean of an epoch's n iterates is the last one, less Σ (t / n) Δ_t over the steps t = 0, 1,
/// ... So each slope needs one more sum, which changes only when the slope does.
///
/// A column's penalty is divided among the rows in which it occurs, by their weights (Niu, Recht,
/// Ré and Wright, 2011). An epoch then applies all of it, and it is never out of date.
template <Real T>
class SparseProblem final : public DescentProblem {
    using Row = typename ScaledRows<T>::Row;
    using Column = typename ScaledRows<T>::Column;

public:
    /// `table` outlives the problem. The options are those of `Sgd`.
    SparseProblem(const ScaledRows<T>& table, Loss loss, double threshold, double l2, double l1,
                  bool standardize)
        : table_(table),
          order_(table.order()),
          visits_(order_.size()),
          size_of_(standardize ? &Column::deviation : &Column::scale),
          absolute_(loss == Loss::absolute),
          loss_(SgdLoss<double>::of(loss, threshold / table.unit())),
          loss_unit_(absolute_ ? table.unit() : table.unit() * table.unit()),
          l2_(absolute_ ? l2 * table.unit() : l2),
          l1_(2 * count() * (absolute_ ? l1 : l1 / table.unit())),
          slopes_(2 * width()) {
        if (l2 == 0 && l1 == 0) return;
        // The steps follow the absolute loss's derivative, and half of the others'.
        const double gain = absolute_ ? 1 : 0.5;
        penalties_.reserve(width());
        for (const Column& column : table.columns()) {
            const double share = gain * column.*size_of_ / column.weight;
            penalties_.push_back({2 * l2_ * column.*size_of_ * share, l1_ * share, {}});
        }
    }

    double usual_loss() const { return loss_unit_; }

    /// 1, or less if over a hundredth of the rows would overshoot by more than their residual.
    double first_step() const {
        List<double> limits;
        for (Index i = 0; i < order_.size(); i += 1 + order_.size() / 4096)
            limits.push_back(2.0 * table_.rows()[i].full_step / table_.rows()[i].weight);
        const auto percentile = limits.begin() + limits.size() / 100;
        std::nth_element(limits.begin(), percentile, limits.end());
        return std::min(*percentile, 1.0);
    }

    double epoch(Random& generator, double step, Eigen::VectorXd& parameters,
                 Eigen::VectorXd& mean) override {
        // The absolute loss has ψ = ±1 at any scale, so the step shrinks with the residuals.
        if (absolute_) step *= std::min(last_cost_, 1.0);
        order_.shuffle(generator);
        order_.for_each(0, order_.size(),
                        [&](Index t, Index row) { visits_[t] = static_cast<std::int32_t>(row); });
        load_slopes(parameters);
        double& level = parameters[width()];
        const double cost = penalties_.empty() ? walk<false>(step, level, mean[width()])
                                               : walk<true>(step, level, mean[width()]);
        const T* slope = slopes_.data();
        for (Index j = 0; j < width(); ++j, slope += 2) {
            parameters[j] = slope[0];
            mean[j] = slope[0] - slope[1];
        }
        last_cost_ = cost / count();
        return objective(cost, mean);
    }

    double loss(const Eigen::VectorXd& parameters) override {
        const Index rows = order_.size(), chunk = rows_per_chunk(table_.entries() / rows);
        List<double> costs(divide_up(rows, chunk));
        parallel_chunks(rows, chunk, [&](Index begin, Index end) {
            double cost = 0;
            for (Index i = begin; i < end; ++i) {
                const Row& row = table_.rows()[i];
                loss_.add_cost<double>(cost, residual(row, parameters), row.weight);
            }
            costs[begin / chunk] = cost;
        });
        return objective(std::accumulate(costs.begin(), costs.end(), 0.0), parameters);
    }

    /// In standardised units.
    double residual(const Row& row, const Eigen::VectorXd& parameters) const {
        return row.target - parameters[width()] - product<1>(row, parameters.data());
    }

private:
    /// A column's penalties for a step of 1 on a row of weight 1.
    struct Penalty {
        double l2;
        double l1;
        L1Credit credit;
    };

    Index width() const { return table_.columns().size(); }
    double count() const { return static_cast<double>(order_.size()); }

    void load_slopes(const Eigen::VectorXd& parameters) {
        T* slope = slopes_.data();
        for (Index j = 0; j < width(); ++j, slope += 2) {
            slope[0] = static_cast<T>(parameters[j]);
            slope[1] = 0;
        }
    }

    /// The row's product with slopes that lie `Stride` apart.
    template <Index Stride, Real S>
    [[OCKHAM_ALWAYS_INLINE]] S product(const Row& row, const S* slopes) const {
        const std::int32_t* const j = table_.indices() + row.begin;
        const T* const z = table_.values() + row.begin;
        S even = 0, odd = 0;
        Index k = 0;
        for (; k + 1 < row.count; k += 2) {
            even += z[k] * slopes[Stride * j[k]];
            odd += z[k + 1] * slopes[Stride * j[k + 1]];
        }
        return even + odd + (k < row.count ? z[k] * slopes[Stride * j[k]] : 0);
    }

    /// Takes a step for each row, and returns the cost that it met.
    template <bool Penalized>
    double walk(double step, double& last_level, double& mean_level) {
        constexpr Index lead = 8;  // rows that are being fetched
        const SgdLoss<double> loss = loss_;
        const std::int32_t* const indices = table_.indices();
        const T* const values = table_.values();
        const Index size = order_.size();
        const auto row_at = [rows = table_.rows().data(), visits = visits_.data(),
                             size](Index t) -> const Row& {
            return rows[visits[std::min(t, size - 1)]];
        };
        const double level_step = table_.level_step(), tick = 1 / count();
        T* const slopes = slopes_.data();
        const bool scattered = width() > 1 << 14;  // the slopes are too many for the cache
        double cost = 0, level = last_level, level_sum = 0;

        for (Index t = 0; t < size; ++t) {
            prefetch(&row_at(t + 2 * lead));
            const Row coming = row_at(t + lead);
            for (Index k = 0; k < coming.count + 15; k += 16) {
                const Index at = coming.begin + std::min<Index>(k, coming.count);
                prefetch(indices + at);
                prefetch(values + at);
                if constexpr (sizeof(T) == 8)
                    prefetch(values + std::min(at + 8, coming.begin + coming.count));
            }
            const Row row = row_at(t), next = row_at(t + 1);
            if (scattered) {
                OCKHAM_UNROLL_BY(4)
                for (Index k = next.begin; k < next.begin + next.count; ++k) {
                    prefetch(slopes + 2 * Index{indices[k]});
                    if constexpr (Penalized) prefetch(&penalties_[indices[k]]);
                }
            }
            const double error = row.target - level - product<2>(row, slopes);
            loss.add_cost<double>(cost, error, row.weight);
            double influence = error;
            loss.to_influence(influence);
            // No step carries a residual past 0, so no row and no step can make the descent
            // diverge.
            const double pace = step * row.weight, reach = std::abs(error) * row.full_step;
            const double move = std::max(-reach, std::min(pace * influence, reach));
            level += move * level_step;
            level_sum += level;

            const double elapsed = static_cast<double>(t) * tick;
            const Pack<T, 2> moves = {static_cast<T>(move), static_cast<T>(move * elapsed)};
            OCKHAM_UNROLL_BY(2)
            for (Index k = row.begin; k < row.begin + row.count; ++k) {
                T* const slope = slopes + 2 * Index{indices[k]};
                if constexpr (Penalized) {
                    Penalty& penalty = penalties_[indices[k]];
                    const double shrunk =
                        penalty.credit.shrink(slope[0] + move * values[k], pace * penalty.l1);
                    // The implicit form of the L2 step, which is stable for any penalty.
                    const auto after = static_cast<T>(shrunk / (1 + pace * penalty.l2));
                    slope[1] += static_cast<T>(elapsed) * (after - slope[0]);
                    slope[0] = after;
                } else {
                    Pack<T, 2> both;
                    load(both, slope);
                    store(slope, both + moves * values[k]);
                }
            }
        }
        last_level = level;
        mean_level = level_sum * tick;
        return cost;
    }

    double objective(double cost, const Eigen::VectorXd& parameters) const {
        for (Index j = 0; j < penalties_.size(); ++j) {
            const double size = std::abs(parameters[j]) * table_.columns()[j].*size_of_;
            cost += size * (l2_ * size + l1_);
        }
        return loss_unit_ * cost / count();
    }

    const ScaledRows<T>& table_;
    RowOrder order_;
    List<std::int32_t> visits_;  // that order, written out
    double Column::* size_of_;   // turns a slope into the b that is penalised
    bool absolute_;
    SgdLoss<double> loss_;
    double loss_unit_;
    /// What Σ b² and Σ |b| are multiplied by in the summed standardised loss.
    double l2_;
    double l1_;
    double last_cost_ = 1;
    AlignedArray<T> slopes_;   // each is followed by its Σ (t / n) Δ_t
    List<Penalty> penalties_;  // empty without any
};

}  // namespace ockham::detail
