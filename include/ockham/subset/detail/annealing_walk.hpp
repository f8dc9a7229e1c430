#pragma once

#include <ockham/subset/annealing.hpp>

namespace ockham {

OCKHAM_INLINE void Annealing::run(SubsetSearch& search) const {
    detail::require_moves(moves);
    detail::require(last_temperature > 0 && last_temperature <= first_temperature &&
                        std::isfinite(first_temperature),
                    "Annealing.first_temperature is ", first_temperature, " and last_temperature ",
                    last_temperature, ", but they must be finite with first >= last > 0");
    const SubsetSpace& space = search.space();
    search.default_limits({.iterations = 200 * std::max<Index>(space.columns(), 1)});
    Random generator(seed, 1);
    Subset here = space.first(start);
    search.visit(here);
    double temperature = first_temperature * typical_change(search, here, generator);
    const double cooling = std::pow(last_temperature / first_temperature,
                                    1 / static_cast<double>(*search.limits().iterations));
    do {
        std::optional<Subset> next = random_move(space, here, generator);
        if (!next) return;
        const double before = search.loss(here), after = search.losses({*next}, here).front();
        const bool accepted = generator.chance(std::exp((before - after) / temperature));
        const bool towards_allowed = !space.allows(here) && next->size() != here.size();
        if (accepted || towards_allowed || !detail::clearly_lower(before, after))
            here = *std::move(next);
        temperature *= cooling;
    } while (search.step(here));
}

OCKHAM_INLINE std::optional<Subset> Annealing::random_move(const SubsetSpace& space,
                                                           const Subset& from,
                                                           Random& generator) const {
    const auto pick = [&](const auto& from_these) {
        return from_these.begin()[generator.below(std::ssize(from_these))];
    };
    // Guessing is far cheaper than listing every swap, which is left for when moves are scarce.
    for (int attempt = 0; attempt < 64 && !space.optional().empty(); ++attempt) {
        const Index column = pick(space.optional());
        Subset to = detail::toggled(from, column);
        if (!from.empty() && generator.chance(0.5)) {
            const Index out = pick(from);
            if (to.size() < from.size() || detail::holds(space.forced(), out)) continue;
            to = detail::toggled(to, out);
        }
        if (space.may_move(from, to, moves)) return to;
    }
    const std::vector<Subset> all = space.neighbors(from, moves);
    if (all.empty()) return std::nullopt;
    return pick(all);
}

OCKHAM_INLINE double Annealing::typical_change(SubsetSearch& search, const Subset& from,
                                               Random& generator) const {
    std::vector<Subset> sample;
    while (sample.size() < 32) {
        std::optional<Subset> next = random_move(search.space(), from, generator);
        if (!next) return 0;
        sample.push_back(*std::move(next));
    }
    const double before = search.loss(from);
    detail::List<double> changes;
    for (const double after : search.losses(sample, from)) {
        const bool tied =
            !detail::clearly_lower(before, after) && !detail::clearly_lower(after, before);
        if (!tied && std::isfinite(after - before)) changes.push_back(std::abs(after - before));
    }
    std::sort(changes.begin(), changes.end());
    return changes.empty() ? 0 : changes[changes.size() / 2];
}

}  // namespace ockham
