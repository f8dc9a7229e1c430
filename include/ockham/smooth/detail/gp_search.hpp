#pragma once

// Learns a prior by marginal likelihood: the scales and the noise, then the kernel, and then shears
// and warps if the evidence is for them.

#include <ockham/smooth/detail/gp_extensions.hpp>
#include <ockham/smooth/gp_learners.hpp>

namespace ockham::detail::kriging {

class Search {
public:
    /// `prior` has its axes. The monitor hears of each evaluation of the likelihood.
    Search(const GaussianProcess& options, Monitor& monitor, const Rows& rows, const Sample& sample,
           const Prior& prior)
        : options_(options), monitor_(monitor), likelihood_(rows, sample, prior) {
        best_.setting.prior = prior;
        start();
    }

    Prior run() {
        // Which points are near each other is not known until there are scales.
        likelihood_.deal(block_points);
        evaluate(best_);
        descend(best_, 5);
        regroup(block_points);
        descend(best_, 3);
        // Errors below a tenth of the target's deviation cannot mislead by much.
        if (active() && !options_.noiseless && best_.at.left_out > 0.01) {
            choose_kernel_despite_errors();
        } else {
            choose_kernel();
        }
        if (extend()) {
            descend(best_, 6);
            regroup(block_points);
            descend(best_, 8);
        }
        if (likelihood_.points() <= options_.exact_likelihood_rows) finish_exactly();
        try_without_noise();

        best_.setting.prior.freedom *= likelihood_.dispersion();
        return levelled(best_.setting).prior;
    }

    StopReason stop_reason() const { return stopped_.value_or(StopReason::converged); }

private:
    /// Larger blocks cost more, and predict no better.
    static constexpr Index block_points = 168;
    /// This bounds the size of Newton's equations.
    static constexpr Index most_scales = 256;

    const Prior& prior() const { return best_.setting.prior; }

    /// Starts with points about one length scale apart. In a very wide table, the columns that are
    /// least correlated with the target keep the common scale.
    void start() {
        Setting& setting = best_.setting;
        setting.prior.kernel = options_.kernel.value_or(GpKernel::matern32);
        setting.noiseless = options_.noiseless;
        const double noise = std::log(options_.noiseless ? least_noise_ratio : 0.05);
        const double common = -std::log(4 * static_cast<double>(prior().size() + 1)) / 2;
        setting.parameters.push_back({.role = Role::noise, .value = noise, .centre = noise});
        setting.parameters.push_back({.role = Role::tilt});
        setting.parameters.push_back({.role = Role::common, .value = common, .centre = common});
        List<Index> axes = first_indices(prior().size());
        if (axes.size() > most_scales) {
            const Points& all = likelihood_.all();
            sort_by(axes, [&](Index j) {
                double sum = 0;
                for (Index i = 0; i < all.sample.size(); ++i)
                    sum += all.sample.weights[i] * all.sample.targets[i] * all.standardized(i, j);
                return j < prior().numeric ? -std::abs(sum) : -infinity;
            });
            axes.resize(most_scales);
        }
        for (const Index j : axes) setting.parameters.push_back({Role::scale, j});
    }

    bool active() const { return !stopped_ && std::isfinite(best_.at.value); }

    void evaluate(Trial& trial, bool with_curvature = true) {
        trial.setting.apply();
        trial.at = likelihood_(trial.setting, with_curvature);
        stopped_ =
            monitor_.record(trial.at.value * likelihood_.dispersion() / likelihood_.observations());
    }

    /// The negative log posterior, with the deviations of `judge`.
    static double objective(const Trial& trial, const Trial& judge) {
        return trial.at.value + judge.setting.penalty(trial.setting);
    }

    /// What a share of the error is worth in the objective.
    double worth(double share) const {
        return share * likelihood_.observations() / likelihood_.dispersion();
    }

    /// Larger blocks may need more noise to be factored.
    void regroup(Index most) {
        if (stopped_ || likelihood_.exact()) return;
        likelihood_.partition(prior(), most);
        double& noise = best_.setting.parameters[noise_parameter].value;
        for (evaluate(best_); !stopped_ && !active() && noise < 0; evaluate(best_)) noise += 2;
    }

    /// The same with one noise for all rows, as the posterior has: the mean of the tilted one.
    Setting levelled(Setting setting) const {
        const double tilt = std::exchange(setting.parameters[tilt_parameter].value, 0);
        double sum = 0;
        for (const double level : likelihood_.all().levels) sum += std::exp(tilt * level);
        setting.parameters[noise_parameter].value +=
            std::log(sum / static_cast<double>(likelihood_.points()));
        setting.apply();
        return setting;
    }

    /// Real errors are seldom normal and of one size, and the likelihood would bend length scales
    /// and warps to explain that. So the noise may tilt, and heavy tails weaken the evidence. But a
    /// tilt can also pass off a function's peaks as noise, which shows in the leave-one-out error.
    void choose_kernel_despite_errors() {
        Trial untilted = best_;
        // With few rows for each scale, the predictions have seen too much of their own targets.
        if (likelihood_.points() >= 5 * prior().size()) {
            likelihood_.rank_predictions();
            evaluate(best_);
        }
        descend(best_, 3);
        if (!active()) return;
        likelihood_.estimate_dispersion();
        best_.at.divide(likelihood_.dispersion());
        untilted.at.divide(likelihood_.dispersion());
        choose_kernel();
        if (!active() || std::abs(best_.setting.parameters[tilt_parameter].value) < 0.5) return;
        Trial check{levelled(best_.setting)};
        evaluate(check, false);
        if (check.at.left_out < 1.15 * untilted.at.left_out) return;
        likelihood_.forget_levels();
        best_ = std::move(untilted);
        choose_kernel();
    }

    /// Takes Newton's steps until one promises too little. One that has a `rival` keeps its
    /// deviations, and may give up once it cannot hope to pass that.
    void descend(Trial& trial, Index most_steps, const Trial* rival = nullptr,
                 bool may_give_up = false) {
        const double tolerance = std::max(0.1, worth(share_tolerated_));
        double trust = 1;
        for (Index steps = 0; steps < most_steps && !stopped_ && std::isfinite(trial.at.value);) {
            for (int round = 0; round < 2 && rival == nullptr; ++round) learn_deviations(trial);
            const NewtonStep step = newton_step(trial, trust);
            const double before = objective(trial, trial);
            if (may_give_up && before - 3 * step.gain > objective(*rival, trial)) return;
            for (double share = 1;;) {
                if (!(std::max(step.gain, -step.slope / 2) * share > tolerance)) return;
                Trial next{trial.setting};
                for (Index p = 0; p < step.change.size(); ++p)
                    next.setting.parameters[p].value += share * step.change[p];
                // With many parameters the curvature is most of the work, so it is often updated.
                const bool fresh = step.change.size() < 40 || steps % 3 == 1;
                evaluate(next, fresh);
                ++steps;
                const double rise = objective(next, trial) - before;
                if (rise < 0) {
                    if (!fresh)
                        next.at.curvature =
                            updated_curvature(trial.at, next.at, step.change, share);
                    trial = std::move(next);
                    trust = std::min(1.0, trust * (share < 1 ? share : 1.5));
                    if (-rise < tolerance && share == 1 && -rise > step.gain / 4) return;
                    break;
                }
                if (stopped_) return;
                // To the lowest point of the parabola through what is known.
                share *= std::max(0.1, -step.slope * share / (2 * (rise - step.slope * share)));
            }
        }
    }

    /// Moves to ever rougher kernels while they are better, or else to ever smoother ones.
    void choose_kernel() {
        const GpKernel first = prior().kernel;
        very_smooth_ = false;
        // Where errors have heavy tails, the leave-one-out error gets up to half the say. And since
        // smooth kernels overshoot at outliers, they must then be clearly better.
        const double doubt = std::min(likelihood_.dispersion() - 1, 1.0) / 2;
        for (const int direction : {-1, 1}) {
            while (active() && !options_.kernel) {
                const int from = static_cast<int>(prior().kernel), to = from + direction;
                if (to < 0 || to > static_cast<int>(GpKernel::squared_exponential)) break;
                // A smoother kernel fits the same rows with shorter length scales and more noise.
                constexpr double common[] = {0, 0.9, 1.3, 1.7}, noise[] = {0, 0.7, 0.8, 0.9};
                Trial trial{best_.setting};
                trial.setting.prior.kernel = static_cast<GpKernel>(to);
                trial.setting.parameters[common_parameter].value += common[to] - common[from];
                double& level = trial.setting.parameters[noise_parameter].value;
                if (!options_.noiseless)
                    level = std::max(level + noise[to] - noise[from], std::log(least_noise_ratio));
                evaluate(trial);
                if (very_smooth_) shorten(trial);
                descend(trial, very_smooth_ ? 8 : 4, &best_, !very_smooth_);
                const double gain = (objective(best_, best_) - objective(trial, best_)) / worth(1);
                const double seen = std::log(best_.at.left_out / trial.at.left_out) / 2;
                if (!((1 - doubt) * gain + doubt * (seen - 0.01 * direction) > 0)) break;
                // A function that gains much from smoothness may gain more, from very other scales.
                very_smooth_ = very_smooth_ || gain > 0.1;
                best_ = std::move(trial);
            }
            if (prior().kernel != first) break;
        }
        descend(best_, 6);
        if (very_smooth_) revive();
    }

    /// A scale that has collapsed has too little gradient to come back, though a smoother kernel
    /// may want it. So each such scale is tried again from higher up.
    void revive() {
        if (!active()) return;
        double top = -infinity;
        for (const Parameter& one : best_.setting.parameters) {
            if (one.role == Role::scale) top = std::max(top, one.value);
        }
        Trial trial{best_.setting};
        bool any = false;
        for (Parameter& one : trial.setting.parameters) {
            if (one.role != Role::scale || one.value > top - 2 - 1) continue;
            one.value = top - 2;
            any = true;
        }
        if (!any) return;
        evaluate(trial);
        descend(trial, 6, &best_);
        if (objective(trial, best_) < objective(best_, best_)) best_ = std::move(trial);
    }

    /// Far too long a scale is a plateau on which Newton's steps creep, so this strides across it.
    void shorten(Trial& trial) {
        while (!stopped_) {
            Trial next{trial.setting};
            next.setting.parameters[common_parameter].value += 0.8;
            evaluate(next);
            if (!(next.at.value < trial.at.value) && std::isfinite(trial.at.value)) return;
            trial = std::move(next);
            if (trial.setting.parameters[common_parameter].value > 0) return;
        }
    }

    /// Returns whether it added any shear or warp.
    bool extend() {
        if (!active()) return false;
        const Index before = best_.setting.parameters.size();
        Trial trial{best_.setting};
        if (options_.learn_metric) offer_shears(trial.setting, likelihood_.points());
        if (options_.learn_warps) offer_warps(trial.setting, likelihood_.all().standardized);
        if (trial.setting.parameters.size() == before) return false;
        evaluate(trial);
        if (stopped_ || !std::isfinite(trial.at.value)) return false;
        // Without noise too, a few hard rows can make up most of the evidence.
        const double dispersion = likelihood_.dispersion();
        if (dispersion == 1) likelihood_.estimate_dispersion();
        trial.at.divide(likelihood_.dispersion() / dispersion);
        keep_supported(trial);
        if (trial.setting.parameters.size() == before) {
            likelihood_.set_dispersion(dispersion);
            return false;
        }
        best_ = std::move(trial);
        return true;
    }

    void finish_exactly() {
        regroup(likelihood_.points());
        share_tolerated_ = 0;
        if (very_smooth_ && likelihood_.points() > block_points &&
            likelihood_.points() <= 3 * block_points) {
            descend(best_, 3);
            revive();
        }
        descend(best_, 10);
    }

    /// The likelihood flattens as the noise vanishes, so steps stop short of that. Noise that is
    /// slight, and that the rows do not ask for, is dropped, and they are then interpolated.
    void try_without_noise() {
        const double ratio = prior().noise_ratio;
        if (!active() || ratio > 1e-4 || ratio < 2 * least_noise_ratio) return;
        Trial trial{best_.setting};
        trial.setting.parameters[noise_parameter].value = std::log(least_noise_ratio);
        trial.setting.parameters[tilt_parameter].value = 0;
        evaluate(trial, false);
        if (trial.at.value < best_.at.value + 0.5) best_ = std::move(trial);
    }

    const GaussianProcess& options_;
    Monitor& monitor_;
    Likelihood likelihood_;
    Trial best_;
    /// A step must promise to lower the error by this share.
    double share_tolerated_ = 1e-3;
    /// Whether a smoother kernel has gained much.
    bool very_smooth_ = false;
    std::optional<StopReason> stopped_;
};

}  // namespace ockham::detail::kriging
