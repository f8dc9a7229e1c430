#pragma once

#include <ockham/evolve/detail/restart_rule.hpp>
#include <ockham/evolve/detail/sampling.hpp>
#include <ockham/evolve/detail/scaled_box.hpp>
#include <ockham/evolve/evolution_strategy.hpp>

namespace ockham {

namespace detail {

/// Each child first mutates the step, σ' = σ exp(τ N(0, 1)) with τ = 1 / √(2n), and then takes it:
/// x' = x + σ' d ∘ z, with z ~ N(0, I). Steps of the right size survive with the points that they
/// made (Beyer and Schwefel, 2002).
class SelfAdaptation final : public SearchSteps<RealVector::Genome> {
public:
    SelfAdaptation(const RealVector& box, const EvolutionStrategy& options)
        : box_(box),
          options_(options),
          starts_(options.starts),
          generator_(options.seed),
          n_(box_.size()),
          lambda_(options.children.value_or(
              std::max(8 + static_cast<Index>(3 * std::log(n_)), 4 * options.parents.value_or(0)))),
          mu_(options.parents.value_or(std::max<Index>(lambda_ / 4, 1))),
          z_(lambda_ * n_) {
        require(options.keep_parents || mu_ < lambda_, "EvolutionStrategy has ", mu_,
                " parents and ", lambda_,
                " children, but needs more children than parents, or keep_parents");
        begin_run();
    }

    void propose(List<RealVector::Genome>& genomes) override {
        const bool at_start = std::exchange(fresh_, false) && run_ < starts_.size();
        const double tau = 1 / std::sqrt(2 * static_cast<double>(n_));
        fill_normal(z_, generator_);
        if (at_start) std::fill_n(z_.begin(), n_, 0.0);
        genomes.resize(lambda_);
        children_.resize(lambda_);
        for (Index k = 0; k < lambda_; ++k) {
            Member& child = children_[k];
            child = parents_[generator_.below(parents_.size())];
            child.sigma = std::min(child.sigma * std::exp(tau * generator_.normal()), widest_step);
            for (Index j = 0; j < n_; ++j) child.x[j] += child.sigma * scales_[j] * z_[k * n_ + j];
            box_.fold(child.x.data(), genomes[k]);
        }
        if (at_start) genomes[0] = starts_[run_];
    }

    bool learn(ScoredBatch<RealVector::Genome>& batch) override {
        const Fitness leader =
            options_.keep_parents ? keep_best(batch.scores) : recombine(batch.scores);
        if (!rule_.ends_with(leader) && parents_[0].sigma > narrowest_step) return true;
        if (run_++ == options_.restarts) return false;
        begin_run();
        return true;
    }

private:
    struct Member {
        List<double> x = {};
        double sigma = 0;
        Fitness score = {};
    };

    void begin_run() {
        parents_ = {1, {box_.beginning(run_, starts_, generator_), options_.step}};
        scales_ = {n_, 1.0};
        // A parent that is kept may lead for long while the steps adapt.
        const Index window = (10 + 30 * n_ / lambda_) * (options_.keep_parents ? 5 : 1);
        rule_.begin(window, 100 + 5 * window);
        fresh_ = true;
    }

    /// (μ + λ). A child wins a tie with a parent, so that plateaus are crossed.
    Fitness keep_best(List<Fitness> scores) {
        for (Member& parent : parents_) {
            scores.push_back(parent.score);
            children_.push_back(std::move(parent));
        }
        rank_exactly(scores, order_);
        parents_.resize(std::min(mu_, order_.size()));
        for (Index i = 0; i < parents_.size(); ++i) {
            parents_[i] = std::move(children_[order_[i]]);
            parents_[i].score = scores[order_[i]];
        }
        return parents_[0].score;
    }

    /// (μ/μ, λ). The one parent is the mean of the best children's points and steps.
    Fitness recombine(const List<Fitness>& scores) {
        rank_exactly(scores, order_);
        const double share = 1 / static_cast<double>(mu_);
        Member& mean = parents_[0];
        std::fill(mean.x.begin(), mean.x.end(), 0.0);
        mean.sigma = 0;
        for (Index i = 0; i < mu_; ++i) {
            add_multiple(mean.x.data(), share, children_[order_[i]].x.data(), n_);
            mean.sigma += share * children_[order_[i]].sigma;
        }
        if (options_.learn_scales) learn_scales();
        return scores[order_[0]];
    }

    /// ln dⱼ += η / 2 × (the best children's mean zⱼ², less that of all): a coordinate's steps grow
    /// if long ones did well (after Schaul, Glasmachers and Schmidhuber, 2011). Mutating each dⱼ
    /// as σ is would need a population of the order of n.
    void learn_scales() {
        const double eta = 0.5 / std::sqrt(static_cast<double>(n_));
        List<double> gains(n_);
        for (Index i = 0; i < lambda_; ++i) {
            const double weight =
                (i < mu_ ? 1 / static_cast<double>(mu_) : 0) - 1 / static_cast<double>(lambda_);
            const double* z = &z_[order_[i] * n_];
            for (Index j = 0; j < n_; ++j) gains[j] += weight * z[j] * z[j];
        }
        double largest = 0;
        for (Index j = 0; j < n_; ++j) {
            scales_[j] *= std::exp(eta / 2 * gains[j]);
            largest = std::max(largest, scales_[j]);
        }
        // The largest scale stays 1, so that the limits on σ are limits on the widest step.
        for (double& scale : scales_) scale /= largest;
        parents_[0].sigma *= largest;
    }

    ScaledBox box_;
    EvolutionStrategy options_;
    List<RealVector::Genome> starts_;
    Random generator_;
    Index n_, lambda_, mu_, run_ = 0;
    List<double> z_, scales_;
    List<Member> parents_, children_;
    RestartRule rule_;
    List<Index> order_;
    bool fresh_ = true;
};

}  // namespace detail

OCKHAM_INLINE detail::StartedSearch<RealVector::Genome> EvolutionStrategy::start(
    const RealVector& box) const {
    detail::require_count("EvolutionStrategy.children", children, 1);
    detail::require_count("EvolutionStrategy.parents", parents, 1);
    detail::require_count("EvolutionStrategy.restarts", restarts, 0);
    detail::require_step("EvolutionStrategy.step", step);
    return detail::start_in_box<detail::SelfAdaptation>(box, *this);
}

}  // namespace ockham
