#pragma once

#include <ockham/evolve/bee_colony.hpp>
#include <ockham/evolve/detail/scaled_box.hpp>

namespace ockham {

namespace detail {

/// Karaboga's (2005) colony. Generations alternate between employed bees, one for each source, and
/// onlookers, which prefer good sources. They choose by tournament, so only ranks matter.
class Foraging final : public SearchSteps<RealVector::Genome> {
public:
    Foraging(RealVector box, const BeeColony& options)
        : box_(std::move(box)),
          free_(free_coordinates(box_, {})),
          generator_(options.seed),
          sources_(std::max<Index>(options.sources, std::ssize(options.starts))),
          visited_(sources_.size()),
          trials_(options.trials.value_or(sources_.size() * free_.size())) {
        for (Index i = 0; i < sources_.size(); ++i) {
            const auto at = static_cast<std::size_t>(i);
            sources_[i].x = at < options.starts.size() ? options.starts[at] : box_.draw(generator_);
        }
    }

    void propose(List<RealVector::Genome>& genomes) override {
        const Index count = sources_.size();
        genomes.resize(count);
        for (Index bee = 0; bee < count; ++bee) {
            Index i = bee;
            if (onlookers_) {
                const Index rival = generator_.below(count);
                if (outranks(sources_[rival].score, sources_[i].score)) i = rival;
            }
            visited_[bee] = i;
            genomes[bee] = sources_[i].x;
            if (sources_[i].score.valid()) vary(genomes[bee], i);
        }
    }

    bool learn(ScoredBatch<RealVector::Genome>& batch) override {
        for (Index bee = 0; bee < sources_.size(); ++bee) {
            Source& source = sources_[visited_[bee]];
            const Fitness& score = batch.scores[bee];
            source.failures = outranks(score, source.score) ? 0 : source.failures + 1;
            if (outranks(source.score, score)) continue;
            source.x = batch.genomes[bee];
            source.score = score;
        }
        for (Index i = 0; i < sources_.size(); ++i) {
            if (outranks(sources_[i].score, sources_[best_].score)) best_ = i;
        }
        // Scouts replace the sources that are spent or have no score. The best one stays.
        for (Index i = 0; i < sources_.size(); ++i) {
            const bool spent = sources_[i].failures >= trials_ && i != best_;
            if (spent || !sources_[i].score.valid()) sources_[i] = {box_.draw(generator_)};
        }
        onlookers_ = !onlookers_;
        return true;
    }

private:
    struct Source {
        RealVector::Genome x = {};
        Fitness score = {};
        Index failures = 0;
    };

    /// xⱼ += φ (xⱼ − kⱼ) + ψ (bⱼ − xⱼ) for one coordinate j, where k is another source, b is the
    /// best, φ ~ U(−1, 1) and ψ ~ U(0, 1.5) (Zhu and Kwong, 2010).
    void vary(RealVector::Genome& x, Index source) {
        Index other = generator_.below(sources_.size() - 1);
        if (other >= source) ++other;
        const auto j = static_cast<std::size_t>(free_[generator_.below(free_.size())]);
        const double phi = generator_.uniform(-1, 1), psi = generator_.uniform(0, 1.5);
        const double step =
            phi * (x[j] - sources_[other].x[j]) + psi * (sources_[best_].x[j] - x[j]);
        x[j] = std::min(std::max(x[j] + step, box_.low[j]), box_.high[j]);
    }

    RealVector box_;
    List<Index> free_;
    Random generator_;
    List<Source> sources_;
    /// The source of each bee of this generation.
    List<Index> visited_;
    Index trials_, best_ = 0;
    bool onlookers_ = false;
};

}  // namespace detail

OCKHAM_INLINE detail::StartedSearch<RealVector::Genome> BeeColony::start(
    const RealVector& box) const {
    detail::require_count("BeeColony.sources", sources, 2);
    detail::require_count("BeeColony.trials", trials, 1);
    return detail::start_in_box<detail::Foraging>(box, *this);
}

}  // namespace ockham
