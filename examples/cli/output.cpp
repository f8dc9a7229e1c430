#include "output.hpp"

#include <ockham/family/model_view.hpp>

#include <unistd.h>

namespace ockham::cli {

std::string figure(double value, double like) { return detail::four_digits(value, like); }

std::string share(double value) {
    if (std::abs(value) < 0.0005) value = 0;  // not "-0.000"
    return std::abs(value) < 1000 ? fmt::format("{:.3f}", value) : figure(value);
}

void print_table_facts(const TableFacts& table) {
    print_text("Predicting {} from {}, in {}.\n", table.target,
               detail::counted(std::ssize(table.columns), "column"),
               detail::counted(table.rows, "row"));
    for (const std::string& note : table.notes) print_text("  - {}\n", note);
}

Json table_facts(const TableFacts& table) {
    return {{"target", table.target},
            {"rows", table.rows},
            {"columns", table.columns},
            {"rows_without_target", table.rows_without_target},
            {"duplicate_rows", table.duplicate_rows ? Json(*table.duplicate_rows) : Json()},
            {"columns_left_out", table.columns_left_out},
            {"notes", table.notes}};
}

void print_json(const Json& result) {
    fmt::print("{}\n", result.dump(2, ' ', false, Json::error_handler_t::replace));
}

void StatusLine::show(const std::string& text) const {
    if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\r\033[K%s", text.c_str());
}

}  // namespace ockham::cli
