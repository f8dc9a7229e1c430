#pragma once

#include <ockham/evolve/detail/restart_rule.hpp>
#include <ockham/evolve/detail/scaled_box.hpp>
#include <ockham/evolve/particle_swarm.hpp>

namespace ockham {

namespace detail {

/// v ← χ (v + φ r₁ (p − x) + φ r₂ (l − x)) and x ← x + v, where p is the particle's best point, l
/// its neighbours' best, and r₁, r₂ ~ U(0, 1). χ and φ are those of Clerc and Kennedy (2002).
class SwarmFlight final : public SearchSteps<RealVector::Genome> {
public:
    SwarmFlight(RealVector box, const ParticleSwarm& options)
        : box_(std::move(box)),
          starts_(options.starts),
          generator_(options.seed),
          particles_(std::max(options.particles, starts_.size())),
          neighbors_(std::min(options.neighbors, particles_.size() / 2)) {}

    void propose(List<RealVector::Genome>& genomes) override {
        if (std::exchange(settled_, false)) {
            scatter();
        } else {
            for (Index i = 0; i < particles_.size(); ++i) fly(particles_[i], best_neighbor(i).best);
        }
        genomes.resize(particles_.size());
        for (Index i = 0; i < particles_.size(); ++i) genomes[i] = particles_[i].x;
    }

    bool learn(ScoredBatch<RealVector::Genome>& batch) override {
        Fitness leader;
        for (Index i = 0; i < particles_.size(); ++i) {
            Particle& particle = particles_[i];
            if (!outranks(particle.score, batch.scores[i])) {
                particle.best = particle.x;
                particle.score = batch.scores[i];
            }
            if (outranks(particle.score, leader)) leader = particle.score;
        }
        settled_ = rule_.ends_with(leader) || !leader.valid();
        return true;
    }

private:
    struct Particle {
        RealVector::Genome x = {}, velocity = {}, best = {};
        Fitness score = {};
    };

    void scatter() {
        for (Index i = 0; i < particles_.size(); ++i) {
            Particle& particle = particles_[i];
            particle = {i < starts_.size() ? starts_[i] : box_.draw(generator_),
                        box_.draw(generator_)};
            for (std::size_t j = 0; j < particle.x.size(); ++j) {
                particle.velocity[j] = (particle.velocity[j] - particle.x[j]) / 2;
            }
        }
        starts_.clear();
        const Index window = 50 + 10 * std::ssize(box_.low);
        rule_.begin(window, window);
    }

    const Particle& best_neighbor(Index i) const {
        const Index count = particles_.size();
        const Particle* best = &particles_[i];
        for (Index k = i - neighbors_; k <= i + neighbors_; ++k) {
            const Particle& other = particles_[k < 0 ? k + count : k < count ? k : k - count];
            if (outranks(other.score, best->score)) best = &other;
        }
        return *best;
    }

    /// Half of the flights use the same r₁ and r₂ for every coordinate. They do not depend on the
    /// axes, and so can follow a valley that runs across them. The others keep the swarm from
    /// collapsing into a plane.
    void fly(Particle& particle, const RealVector::Genome& leader) {
        constexpr double chi = 0.7298, phi = 2.05 * 0x1p-32;
        const bool straight = generator_.chance(0.5);
        std::uint64_t bits = generator_.bits();
        for (std::size_t j = 0; j < leader.size(); ++j) {
            if (!straight) bits = generator_.bits();
            const double x = particle.x[j];
            const double velocity =
                chi * (particle.velocity[j] +
                       phi * static_cast<std::uint32_t>(bits) * (particle.best[j] - x) +
                       phi * static_cast<std::uint32_t>(bits >> 32) * (leader[j] - x));
            particle.x[j] = std::min(std::max(x + velocity, box_.low[j]), box_.high[j]);
            // It bounces off a bound, or a swarm that reached one together could never leave.
            particle.velocity[j] = particle.x[j] == x + velocity ? velocity : -velocity / 2;
        }
    }

    RealVector box_;
    List<RealVector::Genome> starts_;
    Random generator_;
    List<Particle> particles_;
    Index neighbors_;
    RestartRule rule_;
    bool settled_ = true;
};

}  // namespace detail

OCKHAM_INLINE detail::StartedSearch<RealVector::Genome> ParticleSwarm::start(
    const RealVector& box) const {
    detail::require_count("ParticleSwarm.particles", particles, 2);
    detail::require_count("ParticleSwarm.neighbors", neighbors, 1);
    return detail::start_in_box<detail::SwarmFlight>(box, *this);
}

}  // namespace ockham
