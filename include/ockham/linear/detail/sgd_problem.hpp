#pragma once

#include <ockham/linear/detail/sgd_kernels.hpp>
#include <ockham/linear/detail/sgd_order.hpp>
#include <ockham/linear/detail/sgd_population.hpp>
#include <ockham/numeric/descent.hpp>

#include <bit>
#include <numeric>

namespace ockham::detail {

struct SgdSettings {
    Loss loss;
    double threshold;  // in the target's units
    double penalty;
    std::optional<Index> batch;
    std::optional<double> step;
};

/// A linear fit in standardised units. Its parameters are the slopes, then
/// the level at the centre; its losses are in the user's units.
template <Real T>
class SgdProblem final : public DescentProblem {
public:
    /// `data` is numeric and complete, and outlives the problem.
    SgdProblem(const Dataset<T>& data, const SgdSettings& settings,
               const SgdPopulation* whole = nullptr)
        : data_(data),
          whole_(whole != nullptr ? *whole : SgdPopulation::of(data)),
          loss_kind_(settings.loss),
          width_(round_up(data.cols(), padding)),
          arrays_(width_ * 3) {
        const Index cols = data.cols();
        std::fill_n(arrays_.data(), width_ * 3, 0);
        for (Index j = 0; j < cols; ++j) {
            array(0)[j] = static_cast<T>(whole_.columns[j].mean);
            array(1)[j] = inverse(whole_.columns[j].deviation, data.schema().column(j).name);
        }
        const Index copied = std::min(data.rows(), divide_up(padding, std::max<Index>(cols, 1)));
        last_rows_.setZero(copied * cols + padding);
        std::copy_n(data.features().data() + (data.rows() - copied) * cols, copied * cols,
                    last_rows_.data());
        const ColumnSummary& y = whole_.target;
        rows_ = {.values = data.features().data(),
                 .last_rows = last_rows_.data(),
                 .first_copied = data.rows() - copied,
                 .cols = cols,
                 .centre = array(0).data(),
                 .scale = array(1).data(),
                 .targets = data.target().data(),
                 .target_centre = static_cast<T>(y.mean),
                 .target_scale = y.deviation > 0 ? inverse(y.deviation, data.target_name()) : 1,
                 .weights = data.has_weights() ? data.weights().data() : nullptr,
                 .weight_scale = static_cast<T>(1 / whole_.mean_weight)};

        const bool absolute = loss_kind_ == Loss::absolute;
        loss_ = SgdLoss<T>::of(loss_kind_, settings.threshold / unit());
        loss_unit_ = absolute ? unit() : unit() * unit();
        shrinkage_ = settings.penalty * (absolute ? 2 * unit() : 1) / whole_.rows;

        const double steepest = settings.step ? 0 : row_curvature();
        const double curvature = std::max(steepest, whole_.rows / most_travel);
        // Rows in a batch do not wait for each other, but take a smaller step. Take batches if an
        // epoch still goes far, unless rows are so long that memory sets the pace anyway.
        const bool room =
            !settings.step && cols * Index{sizeof(T)} <= 1024 &&
            whole_.rows * stable_step(curvature, usual_batch) / usual_batch >= far_enough;
        batch_ = std::min(settings.batch.value_or(room ? usual_batch : 1), data.rows());
        step_ = settings.step ? *settings.step : stable_step(curvature, batch_);
        // Only under squared loss does the noise of a larger step leave the mean of ψ unbiased.
        if (room && !settings.batch && whole == nullptr && loss_kind_ == Loss::squared)
            parts_ = affordable_parts(steepest);
        step_ *= static_cast<double>(parts_);
    }

    /// The first step, for a batch's mean gradient.
    double first_step() const { return step_; }
    /// The target's deviation.
    double unit() const { return 1 / double{rows_.target_scale}; }
    double usual_loss() const { return loss_unit_; }
    double last_cost() const { return whole_.last_cost; }
    double target_centre() const { return rows_.target_centre; }
    Eigen::VectorXd centre() const { return as_double(rows_.centre); }
    Eigen::VectorXd scale() const { return as_double(rows_.scale); }

    double epoch(Random& generator, double step, Eigen::VectorXd& parameters,
                 Eigen::VectorXd& mean) override {
        if (!order_) order_ = row_order(data_);
        order_->shuffle(generator);
        const RowOrder& order = *order_;
        // The absolute loss has ψ = ±1 at any scale, so the step shrinks with the residuals.
        if (loss_kind_ == Loss::absolute) step *= std::min(whole_.last_cost, 1.0);
        step /= static_cast<double>(batch_);
        List<Walk> walks(parts_);
        parallel_for(parts_, [&](Index p) {
            walks[p] = walk(order, order.size() * p / parts_, order.size() * (p + 1) / parts_, step,
                            parameters);
        });
        double cost = 0;
        parameters.setZero();
        mean.setZero();
        for (const Walk& part : walks) {
            parameters += part.last / static_cast<double>(parts_);
            mean += part.mean / static_cast<double>(parts_);
            cost += part.cost;
        }
        whole_.last_cost = cost / count();
        return objective(cost, mean);
    }

    double loss(const Eigen::VectorXd& parameters) override {
        array(2).head(rows_.cols) = parameters.head(rows_.cols).template cast<T>();
        const SgdLoss<double> exact{loss_.gain, loss_.limit, loss_.knee, loss_.cost_scale};
        const double level = parameters[rows_.cols];
        const List<double> costs =
            over_rows(array(2).data(), [&](double& sum, Index row, T product) {
                exact.add_cost<double>(sum, rows_.target(row) - level - product, rows_.weight(row));
            });
        return objective(std::accumulate(costs.begin(), costs.end(), 0.0), parameters);
    }

private:
    static constexpr Index padding = 16;  // the most lanes in a vector
    static constexpr Index usual_batch = 16;
    static constexpr double far_enough = 8;  // rows × step at which one epoch makes real progress
    static constexpr double most_travel = 400;  // rows × step beyond which a step only adds noise
    static constexpr T huge = std::numeric_limits<T>::max();

    static T inverse(double deviation, const std::string& name) {
        require(deviation == 0 || 1 / deviation < huge, "the deviation of '", name, "' is ",
                deviation, ", which is too small to divide by");
        return deviation > 0 ? static_cast<T>(1 / deviation) : 0;
    }

    /// 0: centre, 1: scale, 2: the slopes whose loss is measured.
    Eigen::Map<Eigen::VectorX<T>> array(Index which) {
        return {arrays_.data() + which * width_, width_};
    }
    Eigen::VectorXd as_double(const T* values) const {
        return Eigen::Map<const Eigen::VectorX<T>>(values, rows_.cols).template cast<double>();
    }
    double count() const { return static_cast<double>(data_.rows()); }

    /// A curvature L for which a step of 1 / L is stable. A step s on one row scales the error
    /// along z by 1 - s w (‖z‖² + 1). With s ≤ 1 / L that stays between -1 and 1 for every row, so
    /// no error can grow, whatever their order.
    double row_curvature() const {
        const double heaviest =
            data_.has_weights() ? data_.weights().maxCoeff() * rows_.weight_scale : 1;
        double bound = 1;
        for (Index j = 0; j < rows_.cols; ++j) {
            const ColumnSummary& column = whole_.columns[j];
            const double reach =
                std::max(column.high - column.mean, column.mean - column.low) * rows_.scale[j];
            bound += reach * reach;
        }
        // The columns' ranges give a loose bound for free. It will do if an epoch still goes far.
        double curvature = std::max(heaviest * bound / 2, 2 * static_cast<double>(rows_.cols + 1));
        if (whole_.rows / curvature < far_enough) {
            const List<double> largest = over_rows(nullptr, [&](double& most, Index row, T length) {
                most = std::max<double>(most, rows_.weight(row) * (length + 1));
            });
            curvature = std::ranges::max(largest);
        }
        return curvature;
    }

    /// An epoch over a very long table is cut into parts, which threads descend from the same
    /// start, and whose results are averaged (Jain et al., 2018). With m parts the step must be m
    /// times as large to make the same progress. This is the most parts for which that is stable
    /// and adds negligible noise.
    Index affordable_parts(double steepest) const {
        const double most = std::min(stable_step(steepest, batch_) / step_,
                                     count() / (1e5 * static_cast<double>(rows_.cols + 1)));
        return static_cast<Index>(
            std::bit_floor(static_cast<unsigned>(std::clamp(most, 1.0, 8.0))));
    }

    /// Where a walk ends, the mean of its iterates, and the cost that it met.
    struct Walk {
        Eigen::VectorXd last = {};
        Eigen::VectorXd mean = {};
        double cost = 0;
    };

    /// Steps through the positions [first, past) of the order.
    Walk walk(const RowOrder& order, Index first, Index past, double step,
              const Eigen::VectorXd& start) const {
        const Index cols = rows_.cols;
        AlignedArray<T> room(7 * width_);
        T* const slopes = room.data();
        std::fill_n(slopes, 7 * width_, 0);
        for (Index j = 0; j < cols; ++j) slopes[j] = static_cast<T>(start[j]);
        SgdState<T> state{.slopes = slopes,
                          .slope_sums = slopes + width_,
                          .slope_moves = slopes + 2 * width_,
                          .scratch = slopes + 3 * width_,
                          .level = static_cast<T>(start[cols]),
                          .step = static_cast<T>(step),
                          .decay = static_cast<T>(1 - step * shrinkage_)};
        const Index in_batches = batch_ > 1 ? past : order.head();
        SgdVisits<T> visits;
        Walk done{start, Eigen::VectorXd::Zero(cols + 1)};
        for (Index begin = first, end = 0; begin < past; begin = end) {
            end = std::min(begin + visits.most, begin < in_batches ? in_batches : past);
            visits.look_up(rows_, order, begin, end);
            if (begin < in_batches) {
                dispatch<SgdBatchKernel>(rows_, loss_, visits, batch_, end == in_batches, state);
            } else if (loss_kind_ == Loss::squared && shrinkage_ == 0 && !data_.has_weights()) {
                dispatch<SgdStepKernel<false>>(rows_, loss_, visits, state);
            } else {
                dispatch<SgdStepKernel<true>, 32>(rows_, loss_, visits, state);
            }
            // Sums move to double after each stretch, before float would lose digits.
            for (Index j = 0; j < cols; ++j)
                done.mean[j] += std::exchange(state.slope_sums[j], T{0});
            done.mean[cols] += std::exchange(state.level_sum, T{0});
            done.cost += std::exchange(state.cost, T{0});
        }
        done.mean /= static_cast<double>(state.summed);
        std::copy_n(slopes, cols, done.last.data());
        done.last[cols] = state.level;
        return done;
    }

    /// 1 / the expected smoothness of a batch (Gower et al., 2019). As the batch grows, that falls
    /// from the curvature of one row to the curvature of the mean loss, which is at most cols + 1.
    double stable_step(double curvature, Index batch) const {
        const double share = 1 / static_cast<double>(batch);
        return 1 /
               (curvature * share + static_cast<double>(rows_.cols + 1) * (1 - share) + shrinkage_);
    }

    double objective(double cost, const Eigen::VectorXd& parameters) const {
        const double penalty = shrinkage_ / (loss_kind_ == Loss::absolute ? 2 : 1);
        return loss_unit_ * (cost / count() + penalty * parameters.head(rows_.cols).squaredNorm());
    }

    /// Folds each row's `SgdProductKernel` result into one number a chunk, on threads.
    template <class Visit>
    List<double> over_rows(const T* slopes, const Visit& visit) const {
        const Index chunk = rows_per_chunk(rows_.cols);
        List<double> results(divide_up(data_.rows(), chunk));
        parallel_chunks(data_.rows(), chunk, [&](Index begin, Index end) {
            T products[256];
            double result = 0;
            for (Index first = begin; first < end; first += 256) {
                const Index last = std::min(end, first + 256);
                dispatch<SgdProductKernel, 32>(rows_, slopes, first, last, &products[0]);
                for (Index row = first; row < last; ++row)
                    visit(result, row, products[row - first]);
            }
            results[begin / chunk] = result;
        });
        return results;
    }

    const Dataset<T>& data_;
    SgdPopulation whole_;
    std::optional<RowOrder> order_;  // made by the first epoch
    Loss loss_kind_;
    Index batch_ = 1;
    Index parts_ = 1;
    double step_ = 0;
    Index width_;
    AlignedArray<T> arrays_;
    Eigen::VectorX<T> last_rows_;
    SgdRows<T> rows_ = {};
    SgdLoss<T> loss_ = {};
    double loss_unit_ = 1;
    double shrinkage_ = 0;  // the penalty for each row, in standardised units
};

}  // namespace ockham::detail
