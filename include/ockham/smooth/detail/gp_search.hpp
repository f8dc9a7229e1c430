#pragma once

// Learns a prior by marginal likelihood: the scales and the noise, then the kernel, and then shears
// and warps if the evidence is for them.

#include <ockham/smooth/detail/gp_newton.hpp>
#include <ockham/smooth/gp_learners.hpp>

namespace ockham::detail::kriging {

class Search {
public:
    /// `prior` has its axes. The monitor hears of each evaluation of the likelihood.
    Search(const GaussianProcess& options, Monitor& monitor, const Rows& rows, const Sample& sample,
           const Prior& prior)
        : options_(options),
          monitor_(monitor),
          likelihood_(sample, standardized(rows, sample, prior)) {
        best_.setting.prior = prior;
        start(sample);
    }

    Prior run() {
        const double rough = std::max(0.1, 1e-3 * likelihood_.observations());
        const auto block_points = Index{252};
        likelihood_.partition(prior(), Index{252}, false);
        evaluate(best_);
        descend(best_, Index{5}, rough);
        regroup(block_points);
        descend(best_, Index{3}, rough);
        if (!options_.kernel) choose_kernel(rough);
        descend(best_, Index{6}, rough);
        if (extend()) {
            descend(best_, Index{8}, rough);
        }
        if (likelihood_.points() <= options_.exact_likelihood_rows) {
            regroup(likelihood_.points());
            descend(best_, Index{10}, 0.1);
        }
        try_without_noise();
        return prior();
    }

    StopReason stop_reason() const { return stopped_.value_or(StopReason::converged); }

private:
    /// These bound the size of Newton's equations.
    static constexpr Index most_scales = 256;

    struct Trial {
        Setting setting = {};
        Expansion at = {};
    };

    const Prior& prior() const { return best_.setting.prior; }

    static RowMatrix<double> standardized(const Rows& rows, const Sample& sample,
                                          const Prior& prior) {
        RowMatrix<double> t(sample.size(), prior.size());
        for (Index i = 0; i < t.rows(); ++i)
            standardize(prior, rows, sample.rows[i], t.data() + i * t.cols());
        return t;
    }

    /// Starts with points about one length scale apart. In a very wide table, the columns that are
    /// least correlated with the target keep the common scale.
    void start(const Sample& sample) {
        Setting& setting = best_.setting;
        setting.prior.kernel = options_.kernel.value_or(GpKernel::matern32);
        const double noise = std::log(options_.noiseless ? least_noise_ratio : 0.05);
        const double common = -std::log(4 * static_cast<double>(prior().size() + 1)) / 2;
        setting.parameters.push_back({.role = Role::noise, .value = noise, .centre = noise});
        setting.parameters.push_back({.role = Role::common, .value = common, .centre = common});
        List<Index> axes = first_indices(prior().size());
        if (axes.size() > most_scales) {
            sort_by(axes, [&](Index j) {
                double sum = 0;
                for (Index i = 0; i < sample.size(); ++i)
                    sum += sample.weights[i] * sample.targets[i] * likelihood_.standardized()(i, j);
                return j < prior().numeric ? -std::abs(sum) : -infinity;
            });
            axes.resize(most_scales);
        }
        for (const Index j : axes) setting.parameters.push_back({Role::scale, j});
        setting.apply();
    }

    void evaluate(Trial& trial) {
        trial.setting.apply();
        trial.at = likelihood_(trial.setting);
        stopped_ = monitor_.record(trial.at.value / likelihood_.observations());
    }

    /// The negative log posterior, with the deviations of `judge`.
    static double objective(const Trial& trial, const Trial& judge) {
        return trial.at.value + judge.setting.penalty(trial.setting);
    }

    void regroup(Index most) {
        if (stopped_ || likelihood_.exact()) return;
        likelihood_.partition(prior(), most);
        evaluate(best_);
    }

    /// Takes Newton's steps until one promises less than `tolerance`. One that has a `rival` keeps
    /// its deviations, and gives up once it cannot hope to pass that.
    void descend(Trial& trial, Index most_steps, double tolerance, const Trial* rival = nullptr) {
        double trust = 1;
        for (Index left = most_steps; left > 0 && !stopped_ && std::isfinite(trial.at.value);) {
            for (int round = 0; round < 2 && rival == nullptr; ++round)
                learn_deviations(trial.setting, trial.at, options_.noiseless);
            const NewtonStep step = newton_step(trial.setting, trial.at, trust, options_.noiseless);
            const double before = objective(trial, trial);
            if (rival != nullptr && before - 3 * step.gain > objective(*rival, trial)) return;
            for (double share = 1;;) {
                if (!(std::max(step.gain, -step.slope / 2) * share > tolerance)) return;
                Trial next{trial.setting};
                for (Index p = 0; p < step.change.size(); ++p)
                    next.setting.parameters[p].value += share * step.change[p];
                evaluate(next);
                --left;
                const double rise = objective(next, trial) - before;
                if (rise < 0) {
                    trial = std::move(next);
                    trust = std::min(1.0, trust * (share < 1 ? share : 2));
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
    void choose_kernel(double tolerance) {
        const GpKernel first = prior().kernel;
        for (const int direction : {-1, 1}) {
            while (!stopped_) {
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
                descend(trial, Index{4}, tolerance, &best_);
                if (!(objective(trial, best_) < objective(best_, best_))) break;
                best_ = std::move(trial);
            }
            if (prior().kernel != first) return;
        }
    }

    /// Offers a shear for the pairs of axes that matter most, the lesser added to the greater.
    static void add_shears(Setting& setting, const List<Index>& ranked) {
        const List<Axis>& axes = setting.prior.axes;
        const auto most_shears = Index{120};
        List<Shear>& shears = setting.prior.shears;
        for (Index a = 0; a < std::min(ranked.size(), most_shears); ++a) {
            for (Index b = a + 1; b < std::min(ranked.size(), most_shears + 1); ++b)
                shears.push_back({ranked[a], ranked[b]});
        }
        const double top = 2;
        sort_by(shears, [&](const Shear& one) {
            return -std::pow(axes[one.to].scale, top) * axes[one.from].scale;
        });
        shears.resize(std::min(shears.size(), most_shears));
        for (Index k = 0; k < shears.size(); ++k) {
            const double ratio = axes[shears[k].from].scale / axes[shears[k].to].scale;
            setting.parameters.push_back(
                {.role = Role::shear, .owner = k, .unit = std::pow(ratio, 0.5)});
        }
    }

    /// Offers steps between the quantiles of the axes that matter most.
    void add_warps(Setting& setting, const List<Index>& ranked) const {
        const auto steps = Index{5}, most = Index{60};
        List<double> values(likelihood_.points());
        Index added = 0;
        for (const Index j : ranked) {
            if (added >= most) break;
            for (Index i = 0; i < values.size(); ++i) values[i] = likelihood_.standardized()(i, j);
            std::sort(values.begin(), values.end());
            const auto inner = std::upper_bound(values.begin(), values.end(), values.front());
            if (*inner == values.back()) continue;  // two values have no shape
            List<WarpStep>& warp = setting.prior.axes[j].warp;
            for (Index k = 0; k < steps; ++k) {
                const double low = values[(values.size() - 1) * k / steps];
                const double high = values[(values.size() - 1) * (k + 1) / steps];
                if (high == low) continue;
                setting.parameters.push_back({Role::warp, j, warp.size()});
                warp.push_back({(low + high) / 2, (high - low) * 0.5});
                ++added;
            }
        }
    }

    /// Adds shears and warps, all 0, and keeps each kind if it raises the evidence clearly.
    bool extend() {
        if (stopped_) return false;
        List<Index> ranked = first_indices(prior().numeric);
        sort_by(ranked, [&](Index j) { return -prior().axes[j].scale; });
        Trial trial{best_.setting};
        if (options_.learn_metric) add_shears(trial.setting, ranked);
        if (options_.learn_warps) add_warps(trial.setting, ranked);
        if (trial.setting.parameters.size() == best_.setting.parameters.size()) return false;
        evaluate(trial);
        if (!std::isfinite(trial.at.value)) return false;
        for (int round = 0; round < 4; ++round)
            learn_deviations(trial.setting, trial.at, options_.noiseless);
        const auto evidence = [&](const Trial& one) {
            return Laplace(one.setting, one.at, free_parameters(one.setting, options_.noiseless))
                .evidence;
        };
        for (const Role role : {Role::shear, Role::warp}) {
            Trial fewer = without(trial, role);
            const double gain = evidence(trial) - evidence(fewer);
            if (!(gain > 3)) trial = std::move(fewer);
        }
        if (trial.setting.parameters.size() == best_.setting.parameters.size()) return false;
        best_ = std::move(trial);
        return true;
    }

    /// The same point without the parameters of a role, which are all 0.
    static Trial without(const Trial& trial, Role role) {
        List<Index> kept = first_indices(trial.setting.parameters.size());
        std::erase_if(kept, [&](Index p) { return trial.setting.parameters[p].role == role; });
        Trial fewer{trial.setting,
                    {trial.at.value, {}, RowMatrix<double>(kept.size(), kept.size())}};
        fewer.setting.remove(role);
        for (Index p = 0; p < kept.size(); ++p) {
            fewer.at.gradient.push_back(trial.at.gradient[kept[p]]);
            for (Index q = 0; q < kept.size(); ++q)
                fewer.at.curvature(p, q) = trial.at.curvature(kept[p], kept[q]);
        }
        return fewer;
    }

    /// The likelihood flattens as the noise vanishes, so steps stop short of that. Noise that is
    /// slight, and that the rows do not ask for, is dropped, and they are then interpolated.
    void try_without_noise() {
        const double ratio = prior().noise_ratio;
        if (stopped_ || ratio > 1e-3 || ratio < 2 * least_noise_ratio) return;
        if (!std::isfinite(best_.at.value) || best_.at.gradient[noise_parameter] < -1) return;
        Trial trial{best_.setting};
        trial.setting.parameters[noise_parameter].value = std::log(least_noise_ratio);
        evaluate(trial);
        if (trial.at.value < best_.at.value + 0.5) best_ = std::move(trial);
    }

    const GaussianProcess& options_;
    Monitor& monitor_;
    Likelihood likelihood_;
    Trial best_;
    std::optional<StopReason> stopped_;
};

}  // namespace ockham::detail::kriging
