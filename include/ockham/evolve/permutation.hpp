#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/random.hpp>

#include <algorithm>

namespace ockham {
namespace detail {

/// Where each item stands in `order`, which must hold each of 0, ..., length - 1 once.
inline List<Index> positions_in(const std::vector<Index>& order, Index length) {
    require(std::ssize(order) == length, "a permutation has ", order.size(), " items, but needs ",
            length);
    List<Index> positions(length, -1);
    for (Index position = 0; const Index item : order) {
        require(item >= 0 && item < length && positions[item] < 0, "a permutation holds ", item,
                " at position ", position, ", but must hold each of 0 to ", length - 1, " once");
        positions[item] = position++;
    }
    return positions;
}

}  // namespace detail

/// Orders of 0, ..., length - 1, with order crossover (Davis, 1985). A mutation reverses a
/// stretch, moves its first item to its end, or swaps its ends.
struct Permutation {
    using Genome = std::vector<Index>;

    Index length = 0;

    /// Refuses options that are out of range.
    void check() const {
        detail::require(length >= 1, "Permutation.length is ", length, ", but must be at least 1");
    }
    void check(const Genome& genome) const { detail::positions_in(genome, length); }

    /// A uniformly random genome.
    Genome draw(Random& generator) const {
        Genome genome = detail::first_indices(length);
        generator.shuffle(genome);
        return genome;
    }

    /// Keeps a stretch of the mother in place, and fills on from its end in the father's order.
    Genome cross(const Genome& mother, const Genome& father, Random& generator) const {
        const auto [first, last] = stretch(generator);
        detail::List<Index> child = mother;
        detail::List<char> kept(length, 0);
        for (Index i = first; i <= last; ++i) kept[child[i]] = 1;
        for (Index i = 1, filled = last; i <= length; ++i) {
            const Index item = father.begin()[(last + i) % length];
            if (kept[item] == 0) child[++filled % length] = item;
        }
        return child;
    }

    /// Rearranges a random stretch.
    void mutate(Genome& genome, Random& generator) const {
        const auto [first, last] = stretch(generator);
        const auto begin = genome.begin() + first, end = genome.begin() + last + 1;
        switch (generator.below(3)) {
            case 0: std::reverse(begin, end); break;
            case 1: std::rotate(begin, begin + 1, end); break;
            default: std::iter_swap(begin, end - 1);
        }
    }

private:
    std::pair<Index, Index> stretch(Random& generator) const {
        const Index one = generator.below(length), other = generator.below(length);
        return {std::min(one, other), std::max(one, other)};
    }
};

}  // namespace ockham
