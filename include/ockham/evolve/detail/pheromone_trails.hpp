#pragma once

#include <ockham/evolve/ant_colony.hpp>

namespace ockham {

namespace detail {

/// The MAX-MIN ant system (Stützle and Hoos, 2000). After each generation τ ← (1 − ρ) τ, plus ρ
/// along one good order, and never below τ_min. So τ ≤ 1, whatever the units of the loss.
class PheromoneTrails final : public SearchSteps<Permutation::Genome> {
public:
    PheromoneTrails(const Permutation& orders, AntColony options)
        : orders_(orders),
          options_(std::move(options)),
          n_(orders.length),
          seeds_(options_.seed),
          pheromone_((n_ + 1) * n_, 1.0) {
        if (options_.tours && !options_.local_search) {
            options_.local_search = [this](Permutation::Genome& order, Random& /*generator*/) {
                options_.tours->two_opt(order);
            };
        }
        if (options_.tours) find_near_cities(*options_.tours);
        // Ants that choose among all items, and not a few near ones, stray more for the same τ_min.
        const auto n = static_cast<double>(n_);
        floor_ = options_.tours ? 0.5 / n : std::min(0.5 / n, 6 / (n * n));
    }

    void propose(List<Permutation::Genome>& genomes) override {
        const List<Permutation::Genome> starts = std::exchange(options_.starts, {});
        genomes.resize(std::max(options_.ants, starts.size()));
        const std::uint64_t seed = seeds_.bits();
        parallel_for(genomes.size(), [&](Index ant) {
            Random generator(seed, static_cast<std::uint64_t>(ant));
            if (ant < starts.size()) {
                genomes[ant] = starts[ant];
            } else if (options_.local_search || !best_score_.valid() || ant % 5 == 0) {
                genomes[ant] = walk(generator);
            } else {
                orders_.mutate(genomes[ant] = best_, generator);
            }
            if (options_.local_search) options_.local_search(genomes[ant], generator);
        });
    }

    bool learn(ScoredBatch<Permutation::Genome>& batch) override {
        const Index leader = ranking(batch.scores).front();
        const Fitness& score = batch.scores[leader];
        if (!score.valid()) return true;
        ++age_;
        idle_ = score.beats(best_score_) ? 0 : idle_ + 1;
        if (!best_score_.beats(score)) {
            best_ = batch.genomes[leader];
            best_score_ = score;
        }
        // At first each generation's best lays the trail, and then ever more often the run's best.
        const Index every = age_ < 25 ? 25 : age_ < 75 ? 5 : age_ < 125 ? 3 : age_ < 250 ? 2 : 1;
        lay_trail(age_ % every == 0 ? best_ : batch.genomes[leader]);
        // Without a local search, a run lasts until the changes to its best order have been tried.
        if (idle_ > (options_.local_search ? 250 : 20 + 4 * n_ * n_ / options_.ants)) {
            std::fill(pheromone_.begin(), pheromone_.end(), 1.0);
            best_score_ = {};
            age_ = idle_ = 0;
        }
        return true;
    }

private:
    struct Choice {
        Index item;
        double weight;
    };

    /// The 20 nearest to each city, with the weight 1 / d².
    void find_near_cities(const Tours& tours) {
        near_.resize(n_);
        for (Index city = 0; city < n_; ++city) {
            const List<Index> nearest = tours.nearest(city);
            const Index count = std::min<Index>(nearest.size(), 20);
            for (Index k = 0; k < count; ++k) {
                const double share =
                    tours.distance(city, nearest[k]) / tours.distance(city, nearest[count - 1]);
                // Cities may coincide, and then the share is 0 or NaN.
                near_[city].push_back({nearest[k], share > 1e-3 ? 1 / (share * share) : 1e6});
            }
        }
    }

    /// Where the pheromone begins for the item that follows the first `place` of `order`. The last
    /// row is for the first item.
    Index row_after(const Permutation::Genome& order, Index place) const {
        if (options_.trail == Trail::positions) return place * n_;
        return (place == 0 ? n_ : order[static_cast<std::size_t>(place - 1)]) * n_;
    }

    void lay_trail(const Permutation::Genome& order) {
        const double rho = options_.evaporation;
        for (double& tau : pheromone_) tau = std::max((1 - rho) * tau, floor_);
        for (Index place = 0, last = order.back(); const Index item : order) {
            if (options_.trail == Trail::edges) {
                pheromone_[last * n_ + item] += rho;
                pheromone_[item * n_ + last] += rho;
            } else {
                pheromone_[row_after(order, place++) + item] += rho;
            }
            last = item;
        }
    }

    Permutation::Genome walk(Random& generator) const {
        // The items before `place` are chosen, and the rest are still open.
        List<Index> order = first_indices(n_), places = order;
        List<Choice> choices;
        for (Index place = 0; place < n_; ++place) {
            const double* tau = &pheromone_[row_after(order, place)];
            choices.clear();
            if (place > 0 && options_.tours) {
                for (const auto& [city, weight] : near_[order[place - 1]]) {
                    if (places[city] >= place) choices.push_back({city, tau[city] * weight});
                }
                if (choices.empty()) choices.push_back({likeliest(order, place, tau), 1});
            } else {
                choices.resize(n_ - place);
                for (Index k = place; k < n_; ++k) choices[k - place] = {order[k], tau[order[k]]};
            }
            const Index item = draw(choices, generator);
            std::swap(order[place], order[places[item]]);
            places[order[places[item]]] = places[item];
            places[item] = place;
        }
        return order;
    }

    /// The open city with the greatest τ / d².
    Index likeliest(const List<Index>& order, Index place, const double* tau) const {
        const auto cost = [&](Index city) {
            const double distance = options_.tours->distance(order[place - 1], city);
            return distance * distance / tau[city];
        };
        return *std::min_element(order.begin() + place, order.end(),
                                 [&](Index a, Index b) { return cost(a) < cost(b); });
    }

    static Index draw(const List<Choice>& choices, Random& generator) {
        double total = 0;
        for (const Choice& choice : choices) total += choice.weight;
        double left = total * generator.uniform();
        for (const Choice& choice : choices) {
            left -= choice.weight;
            if (left < 0) return choice.item;
        }
        return choices.back().item;
    }

    Permutation orders_;
    AntColony options_;
    Index n_;
    Random seeds_;
    List<double> pheromone_;
    double floor_ = 0;
    List<List<Choice>> near_;
    /// Since the trails were last reset.
    Permutation::Genome best_;
    Fitness best_score_;
    Index age_ = 0, idle_ = 0;
};

}  // namespace detail

OCKHAM_INLINE detail::StartedSearch<Permutation::Genome> AntColony::start(
    const Permutation& orders) const {
    orders.check();
    for (const Permutation::Genome& order : starts) orders.check(order);
    detail::require(orders.length <= 10'000, "AntColony has ", orders.length,
                    " items, but takes at most 10000, since it keeps a number for each pair");
    detail::require_count("AntColony.ants", ants, 1);
    detail::require(evaporation > 0 && evaporation <= 1, "AntColony.evaporation is ", evaporation,
                    ", but must be above 0 and at most 1");
    detail::require(!tours || tours->cities() == orders.length, "AntColony.tours has ",
                    tours ? tours->cities() : 0, " cities, but Permutation.length is ",
                    orders.length);
    return {.method = std::make_unique<detail::PheromoneTrails>(orders, *this),
            .default_evaluations = 1000 * orders.length,
            .has_ties = true};
}

}  // namespace ockham
