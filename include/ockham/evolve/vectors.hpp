#pragma once

// Encodings of fixed length whose genes are independent: bits, reals and integers.

#include <ockham/core/error.hpp>
#include <ockham/core/random.hpp>

#include <algorithm>

namespace ockham {
namespace detail {

/// Each gene from either parent, with equal chance.
template <class Genome>
Genome uniform_crossover(Genome mother, const Genome& father, Random& generator) {
    for (std::size_t i = 0; i < mother.size(); ++i) {
        if (generator.chance(0.5)) mother[i] = father[i];
    }
    return mother;
}

/// Calls `change(i)` for each gene with chance `expected` / `length`, and at most one half.
template <std::invocable<std::size_t> Change>
void mutate_genes(std::size_t length, double expected, Random& generator, const Change& change) {
    const double rate = std::min(expected / static_cast<double>(length), 0.5);
    for (std::size_t i = 0; i < length; ++i) {
        if (generator.chance(rate)) change(i);
    }
}

inline void require_mutations(const char* encoding, double mutations) {
    require(mutations >= 0, encoding, ".mutations is ", mutations, ", but must be at least 0");
}

inline void require_genes(std::size_t given, std::size_t length) {
    require(given == length, "a starting genome has ", given, " genes, but needs ", length);
}

template <class Gene>
void require_bounds(const char* encoding, const std::vector<Gene>& low,
                    const std::vector<Gene>& high, double widest) {
    require(low.size() == high.size() && !low.empty(), encoding, " has ", low.size(), " lower and ",
            high.size(), " upper bounds, but needs one of each for every gene");
    for (std::size_t i = 0; i < low.size(); ++i) {
        const double width = static_cast<double>(high[i]) - static_cast<double>(low[i]);
        require(low[i] <= high[i] && width <= widest, "gene ", i, " of ", encoding, " runs from ",
                low[i], " to ", high[i], ", but needs finite bounds with low <= high, at most ",
                widest, " apart");
    }
}

template <class Gene>
void require_within(const std::vector<Gene>& genome, const std::vector<Gene>& low,
                    const std::vector<Gene>& high) {
    require_genes(genome.size(), low.size());
    for (std::size_t i = 0; i < low.size(); ++i) {
        require(genome[i] >= low[i] && genome[i] <= high[i], "gene ", i,
                " of a starting genome is ", genome[i], ", but must be from ", low[i], " to ",
                high[i]);
    }
}

}  // namespace detail

/// Bits, with uniform crossover and bit flips.
struct BitString {
    using Genome = std::vector<bool>;

    Index length = 0;
    /// The mean number of genes that a mutation changes.
    double mutations = 1;

    /// Refuses options that are out of range.
    void check() const {
        detail::require(length >= 1, "BitString.length is ", length, ", but must be at least 1");
        detail::require_mutations("BitString", mutations);
    }
    void check(const Genome& genome) const {
        detail::require_genes(genome.size(), static_cast<std::size_t>(length));
    }

    /// A uniformly random genome.
    Genome draw(Random& generator) const {
        Genome genome;
        for (Index i = 0; i < length; ++i) genome.push_back(generator.chance(0.5));
        return genome;
    }

    /// Takes each gene from either parent.
    Genome cross(const Genome& mother, const Genome& father, Random& generator) const {
        return detail::uniform_crossover(mother, father, generator);
    }

    /// Flips random bits.
    void mutate(Genome& genome, Random& generator) const {
        detail::mutate_genes(genome.size(), mutations, generator,
                             [&](std::size_t i) { genome[i].flip(); });
    }
};

/// Reals within bounds, with simulated binary crossover (Deb and Agrawal, 1995) and polynomial
/// mutation (Deb and Goyal, 1996).
struct RealVector {
    using Genome = std::vector<double>;

    Genome low = {};
    Genome high = {};
    /// The mean number of genes that a mutation changes.
    double mutations = 1;
    /// The distribution indices η. The larger they are, the nearer a child stays to its parents.
    double crossover_index = 2;
    double mutation_index = 20;

    /// Refuses options that are out of range.
    void check() const {
        detail::require_bounds("RealVector", low, high, 1e300);
        detail::require_mutations("RealVector", mutations);
        detail::require(crossover_index >= 0 && mutation_index >= 0,
                        "RealVector.crossover_index is ", crossover_index, " and mutation_index ",
                        mutation_index, ", but both must be at least 0");
    }
    void check(const Genome& genome) const { detail::require_within(genome, low, high); }

    /// A uniformly random genome.
    Genome draw(Random& generator) const {
        Genome genome(low.size());
        for (std::size_t i = 0; i < low.size(); ++i) genome[i] = generator.uniform(low[i], high[i]);
        return genome;
    }

    /// Half of the children spread every gene alike. They lie on the line through their parents,
    /// and so can follow a valley or a constraint that runs across the axes.
    Genome cross(const Genome& mother, const Genome& father, Random& generator) const {
        const bool on_line = generator.chance(0.5);
        const double shared = spread(generator);
        Genome child(low.size());
        for (std::size_t i = 0; i < low.size(); ++i) {
            double factor = shared;
            if (!on_line) factor = generator.chance(0.5) ? 1 : -1;
            if (!on_line) factor *= spread(generator);
            const double half = (mother[i] - father[i]) / 2;
            child[i] = std::clamp(father[i] + half + factor * half, low[i], high[i]);
        }
        return child;
    }

    /// Moves random genes, within their bounds.
    void mutate(Genome& genome, Random& generator) const {
        detail::mutate_genes(low.size(), mutations, generator, [&](std::size_t i) {
            const double size = 1 - std::pow(generator.uniform(), 1 / (mutation_index + 1));
            const double step = (generator.chance(0.5) ? size : -size) * (high[i] - low[i]);
            genome[i] = std::clamp(genome[i] + step, low[i], high[i]);
        });
    }

private:
    /// The child's distance from the parents' midpoint, in units of theirs.
    double spread(Random& generator) const {
        const double u = generator.uniform();
        return std::pow(u <= 0.5 ? 2 * u : 0.5 / (1 - u), 1 / (crossover_index + 1));
    }
};

/// Integers within inclusive bounds, with uniform crossover. A mutated gene steps by one or is
/// drawn afresh, with equal chance.
struct IntegerVector {
    using Genome = std::vector<Index>;

    Genome low = {};
    Genome high = {};
    /// The mean number of genes that a mutation changes.
    double mutations = 1;

    /// Refuses options that are out of range.
    void check() const {
        detail::require_bounds("IntegerVector", low, high, 1e18);
        detail::require_mutations("IntegerVector", mutations);
    }
    void check(const Genome& genome) const { detail::require_within(genome, low, high); }

    /// A uniformly random genome.
    Genome draw(Random& generator) const {
        Genome genome(low.size());
        for (std::size_t i = 0; i < low.size(); ++i) genome[i] = draw_gene(i, generator);
        return genome;
    }

    /// Takes each gene from either parent.
    Genome cross(const Genome& mother, const Genome& father, Random& generator) const {
        return detail::uniform_crossover(mother, father, generator);
    }

    /// Moves random genes, or draws them afresh.
    void mutate(Genome& genome, Random& generator) const {
        detail::mutate_genes(low.size(), mutations, generator, [&](std::size_t i) {
            if (low[i] == high[i] || generator.chance(0.5)) {
                genome[i] = draw_gene(i, generator);
            } else {
                const bool up =
                    genome[i] == low[i] || (genome[i] < high[i] && generator.chance(0.5));
                genome[i] += up ? 1 : -1;
            }
        });
    }

private:
    Index draw_gene(std::size_t i, Random& generator) const {
        return low[i] + generator.below(high[i] - low[i] + 1);
    }
};

}  // namespace ockham
