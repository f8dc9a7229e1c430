#include "analysis.hpp"

#include "output.hpp"

#include <ockham/compare/dominant_rows.hpp>
#include <ockham/compare/structure.hpp>
#include <ockham/validate/conformal.hpp>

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
        "Data row {} alone makes {:.2g}% of a linear model's squared error: '{}' is {}{}. It is "
        "kept; check it.",
        found.row + 1, std::min(100 * found.share, 99.0), found.column, cell_text(found.value),
        outside ? fmt::format(", where the others have {} to {}", cell_text(found.others_low),
                              cell_text(found.others_high))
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

/// The score whose digits all scores of a ranking are shown with. An exact fit would ask for too
/// many.
double ranking_scale(const Comparison<double>& result, const Metric& metric, double best) {
    const bool relative = metric == mape || metric == rmsle;
    return std::max(best, (relative ? 1 : result.training.target_summary().deviation) / 1000);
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

    std::erase_if(dates,
                  [&](const std::string& name) { return contains(table.columns_left_out, name); });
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
    const std::string scale =
        result.standing_of(result.chosen)->log_scale ? " on the log scale" : "";
    const std::string opening = fmt::format(
        "Chosen: {}{}{}", result.chosen, settings().empty() ? "" : " (" + settings() + ")", scale);
    const std::string lowest = fmt::format("{}, which has the lowest {}", opening,
                                           result.metric == rmse ? "error" : result.metric.name);
    if (procedure.best) {
        const Standing *baseline = result.standing_of("mean"),
                       *chosen = result.standing_of(result.chosen);
        const bool doubtful = baseline != nullptr && baseline != chosen &&
                              baseline->score - chosen->score < chosen->score_standard_error;
        return lowest + (doubtful ? ". It is not clearly better than the mean." : ".");
    }

    const std::string margin = procedure.tolerance > 0 ? fmt::format("one standard error or {:g}%",
                                                                     100 * procedure.tolerance)
                                                       : "one standard error";
    // A blend is far larger than any family, and so must win clearly.
    const std::string& first = result.ranking.front().family;
    const bool passed_over = first != result.chosen && find_family(families, first).blends;
    const std::string& best = passed_over ? result.ranking[1].family : first;
    const char* const aside =
        passed_over ? " The blend gains too little for its size; --best takes it." : "";
    if (result.chosen != best)
        return fmt::format("{}, the simplest within {} of the best{}, {}.{}", opening, margin,
                           passed_over ? " family" : "", best, aside);
    return fmt::format("{}{}{}.{}", lowest, passed_over ? " of any family" : "",
                       result.chosen == "mean" ? "" : "; nothing simpler is within " + margin,
                       aside);
}

std::string Analysis::test() const {
    const TestScores& scores = result.test;
    const bool rough = !scores.why_no_interval.empty();
    const std::string own = result.metric == rmse
                                ? ""
                                : fmt::format("the {} is {}, and ", result.metric.name,
                                              score_text(result.metric, scores.score));
    return fmt::format(
        "On the {} {}it misses {} by an RMSE of {}{}; R² is {}.{}",
        counted(result.test_rows, "test row"), own, target(), amount(scores.rmse),
        rough ? ""
              : fmt::format(" (95% interval {} to {})", amount(scores.rmse_low, scores.rmse),
                            amount(scores.rmse_high, scores.rmse)),
        share(scores.r2),
        rough ? " That RMSE is only a rough idea, with no interval: " + scores.why_no_interval + "."
              : "");
}

std::string Analysis::coverage() const {
    HeldOut<> folds = result.held_out;
    folds.rows.resize(folds.rows.size() - static_cast<std::size_t>(result.test_rows));
    folds.predictions.conservativeResize(std::ssize(folds.rows));
    const Conformal errors(folds);
    if (!std::isfinite(errors.margin(0.95))) return "";
    const Intervals bounds = errors.around(result.testing, result.test.predicted, 0.95);
    const Eigen::VectorXd& actual = result.test.actual;
    Index inside = 0;
    for (Index i = 0; i < actual.size(); ++i)
        inside += bounds.lower[i] <= actual[i] && actual[i] <= bounds.upper[i] ? 1 : 0;
    return fmt::format(
        "Its 95% prediction intervals, made without the test rows, hold {} of those {} ({:.0f}%).",
        inside, actual.size(),
        100 * static_cast<double>(inside) / static_cast<double>(actual.size()));
}

RankingCells Analysis::ranking_headings() const {
    return {std::string(result.metric.name), "std. err.", result.metric == rmse ? "MAE" : "RMSE",
            "R²"};
}

RankingCells Analysis::ranking_cells(const Standing& entry) const {
    const Standing& best = result.ranking.front();
    const double like = ranking_scale(result, result.metric, best.score);
    return {score_text(result.metric, entry.score, like),
            entry.dropped ? "dropped" : score_text(result.metric, entry.score_standard_error, like),
            amount(result.metric == rmse ? entry.mae : entry.rmse,
                   ranking_scale(result, rmse, best.rmse)),
            share(entry.r2)};
}

std::vector<std::string> Analysis::ranking_notes() const {
    std::vector<std::string> dropped, sentences;
    if (result.tried_log_scale) {
        sentences.push_back(
            fmt::format("Each family was fitted to the logarithm of {0}{1}. All errors are those "
                        "of {0} itself.",
                        target(),
                        procedure.scale == TargetScale::log
                            ? ""
                            : " too, and (log) marks those that did better so"));
    }
    for (const Standing& entry : result.ranking) {
        if (entry.dropped) dropped.push_back(entry.family);
    }
    if (!dropped.empty()) {
        sentences.push_back(
            fmt::format("Dropped early, as far behind in two folds: {}. Those lines have the "
                        "errors of the two folds alone.",
                        fmt::join(dropped, ", ")));
    }
    return sentences;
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
