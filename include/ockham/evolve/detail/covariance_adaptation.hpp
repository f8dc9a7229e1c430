#pragma once

// CMA-ES, in the letters of Hansen's "The CMA Evolution Strategy: A Tutorial" (2016). A Cholesky
// factor takes the place of the symmetric root of C (Krause, Arbonès and Igel, 2016), so no
// eigenvectors are needed.

#include <ockham/evolve/cmaes.hpp>
#include <ockham/evolve/detail/restart_rule.hpp>
#include <ockham/evolve/detail/sampling.hpp>
#include <ockham/evolve/detail/scaled_box.hpp>

namespace ockham {

namespace detail {

/// The weights of the ranks, and the learning rates, for n coordinates and λ points.
struct CmaesRates {
    CmaesRates(Index dimensions, Index lambda) : weights(lambda) {
        const auto n = static_cast<double>(dimensions);
        double sums[2] = {}, squares[2] = {};  // of the positive weights, and of the negative
        for (Index i = 0; i < lambda; ++i) {
            weights[i] = std::log(static_cast<double>(lambda + 1) / static_cast<double>(2 * i + 2));
            sums[weights[i] < 0 ? 1 : 0] += std::abs(weights[i]);
            squares[weights[i] < 0 ? 1 : 0] += weights[i] * weights[i];
        }
        mu_eff = sums[0] * sums[0] / squares[0];
        c_sigma = (mu_eff + 2) / (n + mu_eff + 5);
        d_sigma = 1 + 2 * std::max(std::sqrt((mu_eff - 1) / (n + 1)) - 1, 0.0) + c_sigma;
        c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n);
        c_1 = 2 / ((n + 1.3) * (n + 1.3) + mu_eff);
        c_mu = std::min(1 - c_1, 2 * (mu_eff + 1 / mu_eff - 1.75) / ((n + 2) * (n + 2) + mu_eff));
        // The last of these bounds keeps C positive definite.
        const double negative =
            std::min({1 + c_1 / c_mu, 1 + 2 * sums[1] * sums[1] / squares[1] / (mu_eff + 2),
                      (1 - c_1 - c_mu) / (n * c_mu)});
        for (double& weight : weights) weight *= weight < 0 ? negative / sums[1] : 1 / sums[0];
        weight_sum = 1 - negative;
        normal_length = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    }

    List<double> weights;
    double weight_sum, mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu;
    /// E‖N(0, I)‖.
    double normal_length;
};

/// The distribution N(m, σ² C) of one run. Points are m + σ y, with y = Uᵀz, z ~ N(0, I), C = UᵀU.
class CmaesDistribution {
public:
    CmaesDistribution(List<double> mean, double sigma, Index lambda)
        : n_(mean.size()),
          lambda_(lambda),
          rates_(n_, lambda),
          mean_(std::move(mean)),
          sigma_(sigma),
          c_(n_ * n_),
          p_sigma_(n_),
          p_c_(n_),
          z_(lambda * n_),
          y_(lambda * n_),
          point_(n_) {
        for (Index j = 0; j < n_; ++j) c_[j * n_ + j] = 1;
        u_ = c_;
    }

    /// Draws a generation. If `with_mean`, its first point is m itself.
    void draw(const ScaledBox& box, bool with_mean, Random& generator,
              List<RealVector::Genome>& genomes) {
        fill_normal(z_, generator);
        if (with_mean) std::fill_n(z_.begin(), n_, 0.0);
        std::fill(y_.begin(), y_.end(), 0.0);
        genomes.resize(lambda_);
        for (Index k = 0; k < lambda_; ++k) {
            double* y = &y_[k * n_];
            for (Index j = 0; j < n_; ++j)
                add_multiple(y + j, z_[k * n_ + j], &u_[j * n_ + j], n_ - j);
            for (Index j = 0; j < n_; ++j) point_[j] = mean_[j] + sigma_ * y[j];
            box.fold(point_.data(), genomes[k]);
        }
    }

    /// Moves towards the better points. Returns false once the distribution has collapsed.
    bool update(const List<Index>& order) {
        ++generation_;
        const bool path_fed = move_mean_and_paths(order);
        update_covariance(order, path_fed);
        // ln σ += c_σ / d_σ (‖p_σ‖ / E‖N(0, I)‖ − 1): steps that keep one direction are too short.
        const double excess =
            std::sqrt(sum_of_squares_of(p_sigma_.data(), n_)) / rates_.normal_length - 1;
        sigma_ *= std::exp(std::min(rates_.c_sigma / rates_.d_sigma * excess, 1.0));
        double largest = 0;
        for (Index j = 0; j < n_; ++j) largest = std::max(largest, c_[j * n_ + j]);
        sigma_ = std::min(sigma_, widest_step / std::sqrt(largest));
        if (!(sigma_ * std::sqrt(largest) > narrowest_step)) return false;
        // C changes slowly, so it is factored only as often as costs less than the rest.
        return generation_ % (1 + n_ / (2 * lambda_)) != 0 || factor();
    }

private:
    /// m += σ Σ wᵢ yᵢ over the better half, and the paths, which are fading sums of those steps.
    /// Returns h_σ: p_c is not fed while p_σ is long, or C would grow in the place of σ.
    bool move_mean_and_paths(const List<Index>& order) {
        const auto feed = [&](List<double>& sum, double factor, const List<double>& steps) {
            for (Index i = 0; i < lambda_ / 2; ++i) {
                add_multiple(sum.data(), factor * rates_.weights[i], &steps[order[i] * n_], n_);
            }
        };
        const auto gain = [&](double c) { return std::sqrt(c * (2 - c) * rates_.mu_eff); };
        feed(mean_, sigma_, y_);
        for (double& value : p_sigma_) value *= 1 - rates_.c_sigma;
        feed(p_sigma_, gain(rates_.c_sigma), z_);
        unfilled_ *= (1 - rates_.c_sigma) * (1 - rates_.c_sigma);
        const bool fed = std::sqrt(sum_of_squares_of(p_sigma_.data(), n_) / (1 - unfilled_)) <
                         (1.4 + 2 / static_cast<double>(n_ + 1)) * rates_.normal_length;
        for (double& value : p_c_) value *= 1 - rates_.c_c;
        if (fed) feed(p_c_, gain(rates_.c_c), y_);
        return fed;
    }

    /// C ← (1 − c₁ − c_μ Σ wᵢ) C + c₁ p_c p_cᵀ + c_μ Σ wᵢ yᵢ yᵢᵀ. The worse half have negative
    /// weights, times n / ‖zᵢ‖², and so shrink C in their directions: the active update.
    void update_covariance(const List<Index>& order, bool path_fed) {
        const double unfed = path_fed ? 0 : rates_.c_c * (2 - rates_.c_c);
        const double kept = 1 - rates_.c_1 * (1 - unfed) - rates_.c_mu * rates_.weight_sum;
        for (double& value : c_) value *= kept;
        const auto add_outer = [&](double weight, const double* y) {
            for (Index j = 0; j < n_; ++j)
                add_multiple(&c_[j * n_ + j], weight * y[j], y + j, n_ - j);
        };
        add_outer(rates_.c_1, p_c_.data());
        for (Index i = 0; i < lambda_; ++i) {
            double weight = rates_.c_mu * rates_.weights[i];
            if (weight < 0) {
                const double square = sum_of_squares_of(&z_[order[i] * n_], n_);
                weight *= square > 0 ? static_cast<double>(n_) / square : 0;
            }
            add_outer(weight, &y_[order[i] * n_]);
        }
    }

    /// Cholesky's factor. Returns false if C is singular to rounding.
    bool factor() {
        u_ = c_;
        for (Index j = 0; j < n_; ++j) {
            double* row = &u_[j * n_];
            if (!(row[j] > 1e-15 * c_[j * n_ + j])) return false;
            const double scale = 1 / std::sqrt(row[j]);
            for (Index k = j; k < n_; ++k) row[k] *= scale;
            for (Index k = j + 1; k < n_; ++k)
                add_multiple(&u_[k * n_ + k], -row[k], row + k, n_ - k);
        }
        return true;
    }

    Index n_, lambda_, generation_ = 0;
    CmaesRates rates_;
    List<double> mean_;
    double sigma_;
    /// The share of its variance that p_σ still lacks, having begun at 0.
    double unfilled_ = 1;
    /// Upper triangles, by rows.
    List<double> c_, u_;
    List<double> p_sigma_, p_c_;
    /// A row for each point.
    List<double> z_, y_;
    List<double> point_;
};

/// Runs from new places, each with twice the population of the last, which smooths over ever larger
/// ripples. Where minima follow no trend that does not help, so a quarter of the evaluations go to
/// local runs, with the first population and a shorter step (after Hansen's BIPOP, 2009).
class CmaesRuns final : public SearchSteps<RealVector::Genome> {
public:
    CmaesRuns(const RealVector& box, const Cmaes& options)
        : box_(box), options_(options), starts_(options.starts), generator_(options.seed) {
        require(box_.size() <= 2000, "Cmaes has ", box_.size(),
                " coordinates to search, but takes at most 2000: use EvolutionStrategy");
        begin_run();
    }

    void propose(List<RealVector::Genome>& genomes) override {
        const bool at_start = std::exchange(fresh_, false) && run_ < starts_.size();
        distribution_->draw(box_, at_start, generator_, genomes);
        if (at_start) genomes[0] = starts_[run_];
    }

    bool learn(ScoredBatch<RealVector::Genome>& batch) override {
        (local_ ? local_evaluations_ : wide_evaluations_) +=
            static_cast<double>(batch.scores.size());
        rank_exactly(batch.scores, order_);
        if (distribution_->update(order_) && !rule_.ends_with(batch.scores[order_[0]])) return true;
        if (run_++ == options_.restarts) return false;
        begin_run();
        return true;
    }

private:
    void begin_run() {
        const Index n = box_.size();
        const Index first = options_.population.value_or(4 + static_cast<Index>(3 * std::log(n)));
        Index lambda = first;
        double step = options_.step;
        local_ = 3 * local_evaluations_ < wide_evaluations_ && run_ >= starts_.size();
        if (local_) {
            step *= std::pow(0.01, generator_.uniform());
        } else {
            lambda =
                std::min(first << std::min<Index>(doublings_++, 9), std::max<Index>(first, 8192));
        }
        distribution_.emplace(box_.beginning(run_, starts_, generator_), step, lambda);
        rule_.begin(10 + 30 * n / lambda,
                    100 + static_cast<Index>(100 * std::pow(n, 1.5)) / lambda);
        fresh_ = true;
    }

    ScaledBox box_;
    Cmaes options_;
    List<RealVector::Genome> starts_;
    Random generator_;
    std::optional<CmaesDistribution> distribution_;
    RestartRule rule_;
    List<Index> order_;
    Index run_ = 0, doublings_ = 0;
    double local_evaluations_ = 0, wide_evaluations_ = 0;
    bool local_ = false;
    bool fresh_ = true;
};

}  // namespace detail

OCKHAM_INLINE detail::StartedSearch<RealVector::Genome> Cmaes::start(const RealVector& box) const {
    detail::require_count("Cmaes.population", population, 4);
    detail::require_count("Cmaes.restarts", restarts, 0);
    detail::require_step("Cmaes.step", step);
    return detail::start_in_box<detail::CmaesRuns>(box, *this);
}

}  // namespace ockham
