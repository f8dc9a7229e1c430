#pragma once

// From rows to a posterior, and the leave-one-out predictions that calibrate it.

#include <ockham/smooth/detail/gp_calibration.hpp>
#include <ockham/smooth/detail/gp_inducing.hpp>
#include <ockham/smooth/detail/gp_search.hpp>

#include <numbers>
#include <numeric>

namespace ockham::detail::kriging {

/// Leaves one row out of a point whose rows have the mean target `y`, and whose entry on the
/// diagonal of A⁻¹ is `inverse`. Without the whole point, the prediction is y − α / inverse, with
/// the variance 1 / inverse (Rasmussen and Williams, 2006, 5.4.2). Its other rows then update that.
inline LeftOut leave_row_out(const Process& process, Index point, double y, double inverse,
                             double own_target, double own_weight) {
    const double ratio = process.prior.noise_ratio, weight = process.weights[point];
    const double mean = y - process.coefficients[point] / inverse;
    const double variance = std::max(1 / inverse - ratio / weight, 0.0);
    const double others = weight - own_weight;
    if (!(others > tie_tolerance * weight)) return {mean, variance};
    const double gain = variance / (variance + ratio / others);
    const double their_target = y + (y - own_target) * own_weight / others;
    return {mean + gain * (their_target - mean), gain * ratio / others};
}

/// For `count` rows with the covariance variance × A, given yᵀ A⁻¹ y and log det A.
inline double log_likelihood(const Process& process, Index count, double squares,
                             double determinant) {
    if (process.variance == 0) return infinity;
    const double one =
        std::log(2 * std::numbers::pi * process.variance) + 2 * std::log(process.prior.unit);
    return -(static_cast<double>(count) * one + squares / process.variance + determinant) / 2;
}

inline void fit_exactly(Process& process, const Rows& rows, const Sample& sample) {
    // The sample's first points go last, where their part of A⁻¹ is cheap.
    const Index size = sample.size(), last = size - 1;
    Prior& prior = process.prior;
    place_rows(prior, rows, size, [&](Index i) { return sample.rows[last - i]; }, process.points);
    process.weights = {sample.weights.rbegin(), sample.weights.rend()};
    PanelMatrix upper;
    upper.reshape_upper(size);
    prior.noise_ratio = process.factor_into(upper);

    List<double>& alpha = process.coefficients = {sample.targets.rbegin(), sample.targets.rend()};
    solve_transposed(upper, alpha);
    const double squares = std::inner_product(alpha.begin(), alpha.end(), alpha.begin(),
                                              sample.scatter / prior.noise_ratio);
    solve_upper(upper, alpha);
    process.variance = squares / static_cast<double>(size + sample.replicates);
    double determinant = log_determinant(upper);
    for (const double weight : process.weights) determinant -= std::log(prior.noise_ratio / weight);
    for (Index i = 0; i < rows.count; ++i)
        determinant += std::log(prior.noise_ratio / rows.weight(i, prior.weight_unit));
    process.log_likelihood = log_likelihood(process, rows.count, squares, determinant);

    const Index needed = std::ranges::max(sample.first_points) + 1;
    const List<double> inverse = inverse_diagonal(upper, needed);
    const ScatteredOrder order(rows.count);
    List<Index> batch;
    List<LeftOut> left_out;
    for (const Index point : sample.first_points) {
        const Index row = batch.emplace_back(order[batch.size()]);
        left_out.push_back(leave_row_out(process, last - point, sample.targets[point],
                                         inverse[needed - 1 - point], target_of(prior, rows, row),
                                         rows.weight(row, prior.weight_unit)));
    }
    process.scores = left_out_scores(process, rows, batch, left_out, size + sample.replicates);
}

inline void fit_inducing(Process& process, const Rows& rows, const Sample& sample, Index size,
                         const Monitor* monitor) {
    process.exact = false;
    process.prior.noise_ratio = std::max(process.prior.noise_ratio, InducingFit::least_noise(rows));
    place_rows(process.prior, rows, size, [&](Index i) { return sample.rows[i]; }, process.points);
    InducingFit found(process.prior, process.points, rows, monitor);
    if (found.count() < rows.count) process.stop_reason = StopReason::seconds;
    process.coefficients = found.coefficients();
    process.weights = found.weights();
    for (Index i = 0; i < size; ++i)  // a point whose rows all went to one that coincides with it
        process.weights[i] = std::max(process.weights[i], sample.weights[i]);
    process.variance = found.squares() / static_cast<double>(found.count());
    process.log_likelihood =
        log_likelihood(process, found.count(), found.squares(), found.determinant());

    // The rows that were read last, since the first are the inducing points themselves.
    const ScatteredOrder order(rows.count);
    List<Index> batch(std::min(found.count(), calibration_rows));
    for (Index i = 0; i < batch.size(); ++i) batch[i] = order[found.count() - 1 - i];
    process.scores = left_out_scores(process, rows, batch, found.leave_out(batch), sample.size());
}

/// The points that a sample may have: fewer in a table so wide that they would fill the memory.
inline Index sample_size(Index inducing_points, Index width) {
    return std::max(inducing_points, std::clamp<Index>(8'000'000 / (width + 1), 200, 5000));
}

/// Gives a process that has its prior all the rest.
inline void condition(Process& process, const Rows& rows, const Sample& sample,
                      const Monitor* monitor) {
    const Index asked = process.inducing_points;
    process.independent = rows.independent();
    if (sample.complete && (asked == 0 || sample.size() <= asked)) {
        fit_exactly(process, rows, sample);
    } else {
        const Index usual = process.prior.kernel == GpKernel::matern12 ? 2500 : 1500;
        fit_inducing(process, rows, sample, std::min(asked > 0 ? asked : usual, sample.size()),
                     monitor);
    }
    process.coefficients.resize(round_up(process.size(), panel_width));
}

/// A prior with the target's weighted mean and deviation. The unit of weight is the geometric mean,
/// which one heavy row does not sway.
inline Prior units_of(const Rows& rows) {
    Prior prior{.mean = rows.targets[0]};
    double widest = 0, logs = 0;
    for (Index i = 0; i < rows.count; ++i) {
        widest = std::max(widest, std::abs(rows.targets[i] - prior.mean));
        logs += std::log(rows.weight(i, 1));
    }
    require(std::isfinite(widest), "the target's range is too large for a double");
    prior.weight_unit = std::exp(logs / static_cast<double>(rows.count));
    if (widest == 0) return prior;

    prior.unit = widest;
    const auto moment = [&](int power) {
        double sum = 0, total = 0;
        for (Index i = 0; i < rows.count; ++i) {
            sum += rows.weight(i, prior.weight_unit) * std::pow(target_of(prior, rows, i), power);
            total += rows.weight(i, prior.weight_unit);
        }
        return sum / total;
    };
    prior.mean += widest * moment(1);
    if (const double variance = moment(2); variance > 0) prior.unit *= std::sqrt(variance);
    return prior;
}

inline std::shared_ptr<Process> learn(const GaussianProcess& options, const Schema& schema,
                                      const Rows& rows, Monitor& monitor) {
    auto process = std::make_shared<Process>();
    process->inducing_points = options.inducing_points.value_or(0);
    Prior& prior = process->prior = units_of(rows);
    prior.kernel = options.kernel.value_or(prior.kernel);
    Sample sample = distinct_rows(rows, prior, sample_size(process->inducing_points, rows.width));
    if (options.noiseless) {  // rows that contradict each other are met at their mean
        sample.scatter = 0;
        sample.replicates = 0;
    }
    if (sample.scatter > 0 ||
        std::ranges::any_of(sample.targets, [](double y) { return y != 0; })) {
        choose_axes(schema, rows, sample, prior);
        Search search(options, monitor, rows, sample, prior);
        prior = search.run();
        process->stop_reason = search.stop_reason();
    }
    condition(*process, rows, sample, &monitor);
    return process;
}

/// Where rows have groups or times, takes the scores from folds that respect them.
inline void respect_dependence(Process& process, const Rows& rows) {
    if (!rows.independent())
        recalibrate(process, rows, [&](const Rows& part) { return refit(process, part); });
}

OCKHAM_INLINE SharedProcess fit(const GaussianProcess& options, const Schema& schema,
                                const Rows& rows) {
    const Index asked = options.inducing_points.value_or(1);
    require(asked >= 1 && asked <= 3000, "inducing_points is ", asked,
            ", but must be from 1 to 3000");
    require(options.exact_likelihood_rows >= 0 && options.exact_likelihood_rows <= 3000,
            "exact_likelihood_rows is ", options.exact_likelihood_rows,
            ", but must be from 0 to 3000");
    Monitor monitor(options.limits, {}, options.progress);
    const std::shared_ptr<Process> process = learn(options, schema, rows, monitor);
    // Hyperparameters can overfit a few rows or groups by far, so folds then repeat the search.
    constexpr Index few_rows = 100;
    if ((rows.count > few_rows && rows.groups == nullptr) ||
        process->stop_reason != StopReason::converged) {
        respect_dependence(*process, rows);
    } else {
        GaussianProcess quick = options;
        quick.exact_likelihood_rows = std::min(options.exact_likelihood_rows, few_rows);
        recalibrate(*process, rows, [&](const Rows& part) {
            Monitor unheard({}, {});
            return learn(quick, schema, part, unheard);
        });
    }
    return process;
}

OCKHAM_INLINE SharedProcess refit(const Process& like, const Rows& rows) {
    auto process = std::make_shared<Process>();
    process->prior = like.prior;
    if (rows.weights.empty()) process->prior.weight_unit = 1;
    process->inducing_points = like.inducing_points;
    const Index most = sample_size(like.inducing_points, rows.width);
    condition(*process, rows, distinct_rows(rows, process->prior, most), nullptr);
    respect_dependence(*process, rows);
    return process;
}

OCKHAM_INLINE Eigen::VectorXd leave_one_out(const Process& process, const Rows& rows) {
    const Prior& prior = process.prior;
    Eigen::VectorXd predictions(rows.count);
    if (!process.exact) {
        InducingFit found(prior, process.points, rows);
        for (Index i = 0; i < rows.count;) {
            List<Index> batch(std::min(InducingFit::batch_rows, rows.count - i));
            std::iota(batch.begin(), batch.end(), i);
            for (const LeftOut& one : found.leave_out(batch))
                predictions[i++] = prior.mean + prior.unit * one.mean;
        }
        return predictions;
    }

    constexpr const char* rule = "leave_one_out needs the very rows that the model was fitted on";
    List<Index> points(rows.count);
    List<double> sums(process.size(), 0.0), weights = sums;
    for (Index i = 0; i < rows.count; ++i) {
        const auto [point, square] =
            nearest_point(prior, Placed(prior, rows, i).data(), process.points);
        require(square < 1e-8, rule);
        points[i] = point;
        weights[point] += rows.weight(i, prior.weight_unit);
        sums[point] += rows.weight(i, prior.weight_unit) * target_of(prior, rows, i);
    }
    for (Index point = 0; point < process.size(); ++point)
        require(std::abs(weights[point] / process.weights[point] - 1) < 1e-6, rule);
    const List<double> inverse = inverse_diagonal(process.factor(), process.size());
    for (Index i = 0; i < rows.count; ++i) {
        const Index point = points[i];
        const LeftOut found =
            leave_row_out(process, point, sums[point] / weights[point], inverse[point],
                          target_of(prior, rows, i), rows.weight(i, prior.weight_unit));
        predictions[i] = prior.mean + prior.unit * found.mean;
    }
    return predictions;
}

}  // namespace ockham::detail::kriging
