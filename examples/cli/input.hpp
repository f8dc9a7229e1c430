#pragma once

#include <ockham/compare/screen.hpp>
#include <ockham/io/csv_options.hpp>

namespace ockham::cli {

/// The options that every subcommand has.
struct Input {
    std::string file = {};
    CsvOptions csv = {};
    std::vector<std::string> keep = {};
    std::vector<std::string> group = {};
    std::string time = {};
    std::uint64_t seed = 0;
    bool json = false;
};

/// Reads the table, gives it its groups or time order, and screens it.
Screened<double> load_table(const Input& input, Screen screen = {});

/// If features are missing, adds a note that counts them and says what their `fate` is.
void note_gaps(Screened<double>& table, std::string_view fate);

}  // namespace ockham::cli
