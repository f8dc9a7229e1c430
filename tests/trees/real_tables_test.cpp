#include "tables.hpp"

#include <ockham/io/csv.hpp>
#include <ockham/validate/cross_validate.hpp>

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("the better default ensemble matches the peers on real tables", "[.slow]") {
    // The better shuffled 5-fold R² of scikit-learn's forest and LightGBM, with their defaults.
    struct Table {
        std::string file;
        CsvOptions options;
        double peers;
    };
    const std::vector<Table> tables = {
        {"concrete", {"Concrete compressive strength"}, 0.927},
        {"airfoil", {"sound_pressure_level"}, 0.934},
        {"energy", {"heatload", {"coolload"}}, 0.998},
        {"yacht", {"Residuary resistance per unit weight of displacement"}, 0.996},
        {"winequality-red", {"quality"}, 0.475},
        {"abalone", {"rings"}, 0.541},
        {"power_plant", {"PE"}, 0.961},
        {"california_housing", {"median_house_value"}, 0.832},
        {"bike_day", {"cnt", {"casual", "registered", "dteday"}}, 0.880},
        {"kin8nm", {"y"}, 0.774}};
    for (const auto& [file, options, peers] : tables) {
        const auto path = reference_file("real/" + file + ".csv");
        if (!path) return;
        const Dataset<> data = read_csv(*path, options);
        INFO(file);
        CHECK((cross_validate(Boosting{}, data).score(r2) > peers - 0.01 ||
               cross_validate(Forest{}, data).score(r2) > peers - 0.01));
    }
}
