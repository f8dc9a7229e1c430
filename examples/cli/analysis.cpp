#include "analysis.hpp"

#include "output.hpp"

#include <ockham/compare/dominant_rows.hpp>
#include <ockham/compare/structure.hpp>

namespace ockham::cli {
namespace {

/// An option's value, quoted for a shell if it needs that.
std::string as_argument(const std::vector<std::string>& names) {
    std::string joined = fmt::format("{}", fmt::join(names, ","));
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == ',' || c == '.';
    };
    if (std::ranges::all_of(joined, plain)) return joined;
    std::string quoted = "'";
    for (const char c : joined) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    return quoted + "'";
}

std::string note_on(const DominantRow& found) {
    const bool outside = found.value < found.others_low || found.value > found.others_high;
    return fmt::format(
        "Data row {} alone makes {:.2g}% of a linear model's squared error: '{}' is {:g}{}. It is "
        "kept; check it.",
        found.row + 1, std::min(100 * found.share, 99.0), found.column, found.value,
        outside ? fmt::format(", where the others have {:g} to {:g}", found.others_low,
                              found.others_high)
                : "");
}

std::string note_on(const RepeatedCombinations& found, Index rows) {
    const bool one = found.columns.size() == 1;
    return fmt::format(
        "'{}' {} only {} {} in {} rows. The scores hold for those; to predict for new ones, use "
        "--group {}.",
        fmt::join(found.columns, "', '"), one ? "has" : "come in", found.count,
        one ? "values" : "combinations", rows, as_argument(found.key));
}

}  // namespace

Table load_and_review(const Input& input) {
    std::vector<std::string> dates;
    Input watched = input;
    watched.csv.on_dates = [&](const std::string& name) { dates.push_back(name); };
    Table table = load_table(watched);
    note_gaps(table, "are filled in within each fold, where a model needs it");

    const Dataset<>& data = table.data;
    for (const DominantRow& found : dominant_rows(data)) table.notes.push_back(note_on(found));
    if (!input.time.empty()) return table;

    std::erase_if(dates, [&](const std::string& name) {
        return std::ranges::contains(table.columns_left_out, name);
    });
    if (const auto time = dates.empty() ? likely_time_column(data) : dates.front()) {
        table.notes.push_back(fmt::format(
            "'{}' puts the rows in time. A random split lets a model see the future; to forecast, "
            "use --time {}.",
            *time, as_argument({*time})));
    }
    const auto found = input.group.empty() ? repeated_combinations(data) : std::nullopt;
    // Combinations that are only the copies already stay on one side of every split.
    if (found && 5 * found->count < 4 * (data.rows() - table.duplicate_rows)) {
        table.notes.push_back(note_on(*found, data.rows()));
    }
    return table;
}

std::string Analysis::choice() const {
    const std::string& best = result.ranking.front().family;
    const std::string margin = procedure.tolerance > 0 ? fmt::format("one standard error or {:g}%",
                                                                     100 * procedure.tolerance)
                                                       : "one standard error";
    return fmt::format(
        "Chosen: {}{}, {}.", result.chosen, settings().empty() ? "" : " (" + settings() + ")",
        result.chosen == best
            ? fmt::format("which has the lowest error{}",
                          result.chosen == "mean" ? "" : "; nothing simpler is within " + margin)
            : fmt::format("the simplest within {} of the best, {}", margin, best));
}

std::string Analysis::test() const {
    const TestScores& scores = result.test;
    const bool rough = !scores.why_no_interval.empty();
    return fmt::format(
        "On the {} it misses {} by an RMSE of {}{}; R² is {}.{}",
        detail::counted(result.test_rows, "test row"), target(), figure(scores.rmse),
        rough ? ""
              : fmt::format(" (95% interval {} to {})", figure(scores.rmse_low, scores.rmse),
                            figure(scores.rmse_high, scores.rmse)),
        share(scores.r2),
        rough ? " That RMSE is only a rough idea, with no interval: " + scores.why_no_interval + "."
              : "");
}

std::vector<std::string> Analysis::sampling() const {
    std::vector<std::string> sampled, sentences;
    for (const Standing& entry : result.ranking) {
        if (!entry.sampled_rows) continue;
        sampled.push_back(fmt::format("{} on {}", entry.family, *entry.sampled_rows));
    }
    if (!sampled.empty()) {
        sentences.push_back(fmt::format(
            "To save time, slow models were fitted on a random sample of the rows, and may do "
            "better on all: {}. --effort raises these limits.",
            fmt::join(sampled, ", ")));
    }
    if (result.thinned) {
        sentences.push_back(fmt::format("All models were scored on the same sample of {} rows.",
                                        result.residuals.size()));
    }
    return sentences;
}

}  // namespace ockham::cli
