// Packs the most useful gear that fits a weight limit, with one bit for each item.

#include <ockham/evolve.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    struct Item {
        const char* name;
        double kilograms;
        double worth;
    };
    const std::vector<Item> items = {
        {"tent", 2.4, 90}, {"sleeping bag", 1.3, 85}, {"mat", 0.6, 40},    {"stove", 0.9, 45},
        {"food", 2.8, 95}, {"water", 2.0, 100},       {"jacket", 0.7, 60}, {"camera", 1.1, 30},
        {"book", 0.4, 10}, {"map", 0.1, 50},          {"lamp", 0.2, 35},   {"chair", 1.2, 15}};
    const double limit = 9.25;

    const auto fitness = [&](const std::vector<bool>& packed) {
        double kilograms = 0, worth = 0;
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (!packed[i]) continue;
            kilograms += items[i].kilograms;
            worth += items[i].worth;
        }
        return Fitness(-worth, kilograms - limit);  // the loss, and any excess over the limit
    };
    const auto run = evolve(BitString{std::ssize(items)}, fitness);

    std::cout << "Worth " << -run.fitness.loss << ":\n";
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (run.best[i]) std::cout << "  " << items[i].name << '\n';
    }
}
