// Reads a table as a German spreadsheet saves it, and shows what became of each column.

#include <ockham/io/csv.hpp>

#include <iostream>
#include <sstream>

int main() {
    using namespace ockham;
    std::istringstream file(
        "Flats sold in spring\n"
        "\n"
        "sold;area;district;price\n"
        "2024-03-04;54,5;Nord;189.000\n"
        "2024-03-18;#N/A;Mitte;240.500\n"
        "2024-04-02;81,0;Nord;265.000\n");
    const auto show = [](const std::string& note) { std::cout << note << '\n'; };
    const Dataset flats = read_csv(file, {.target = "price", .on_note = show});

    for (Index j = 0; j < flats.cols(); ++j) {
        const Column& column = flats.schema().column(j);
        const ColumnSummary& summary = flats.schema().summary(j);
        std::cout << column.name << ": ";
        if (column.categorical()) {
            std::cout << column.level_count() << " labels";
        } else {
            std::cout << summary.low << " to " << summary.high;
        }
        std::cout << ", " << summary.missing << " missing\n";
    }
    std::cout << "Prices of the complete rows: " << flats.drop_missing().target().transpose()
              << '\n';
}
