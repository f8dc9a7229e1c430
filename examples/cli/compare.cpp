#include "compare.hpp"

#include "families.hpp"
#include "output.hpp"

namespace ockham::cli {
namespace {

using Families = std::vector<Family>;

std::vector<Candidate<>> candidates_among(const Families& families,
                                          const std::vector<std::string>& wanted) {
    for (const std::string& name : wanted) find_family(families, name);
    std::vector<Candidate<>> candidates;
    for (const Family& family : families) {
        const bool baseline = candidates.empty();
        if (baseline || wanted.empty() || std::ranges::count(wanted, family.candidate.family) > 0) {
            candidates.push_back(family.candidate);
        }
    }
    return candidates;
}

void print_ranking(const Comparison<double>& result, const Families& families) {
    fmt::print("\n{}-fold cross-validation on {}, with {} set aside for the test:\n\n",
               result.folds, detail::counted(result.training_rows, "row"), result.test_rows);
    constexpr std::string_view row = "{:1} {:<9} {:>10} {:>10} {:>10} {:>7}{}{}\n";
    fmt::print(row, "", "model", "RMSE", "std. err.", "MAE", "R²", "", "");
    const double scale = std::max(result.ranking.front().rmse, result.ranking.back().rmse / 1000);
    for (const Standing& entry : result.ranking) {
        fmt::print(row, entry.family == result.chosen ? "*" : "", entry.family,
                   figure(entry.rmse, scale), figure(entry.rmse_standard_error, scale),
                   figure(entry.mae, scale), share(entry.r2), "   ",
                   find_family(families, entry.family).description);
    }
    for (const Skipped& entry : result.skipped) {
        fmt::print("  {:<9} skipped: {}\n", entry.family, entry.reason);
    }
}

void print_verdict(const Comparison<double>& result, const std::string& settings,
                   const std::string& target, double tolerance) {
    const std::string& best = result.ranking.front().family;
    const std::string margin = tolerance > 0
                                   ? fmt::format("one standard error or {:g}%", 100 * tolerance)
                                   : "one standard error";
    fmt::print("\nChosen: {}{}, {}.\n", result.chosen,
               settings.empty() ? "" : " (" + settings + ")",
               result.chosen == best ? "which has the lowest error"
                                     : fmt::format("the simplest within {} of {}", margin, best));
    const TestScores& test = result.test;
    const std::string interval =
        std::isnan(test.rmse_low)
            ? ""
            : fmt::format(" (95% interval {} to {})", figure(test.rmse_low, test.rmse),
                          figure(test.rmse_high, test.rmse));
    fmt::print("On the {} it misses {} by an RMSE of {}{}; R² is {}.\n",
               detail::counted(result.test_rows, "test row"), target, figure(test.rmse), interval,
               share(test.r2));
    if (interval.empty())
        fmt::print("So few test rows or groups give only a rough idea of the error.\n");
}

Json comparison_fields(const Comparison<double>& result, const std::string& settings) {
    Json candidates = Json::array(), skipped = Json::array();
    for (const Standing& entry : result.ranking) {
        candidates.push_back({{"family", entry.family},
                              {"cv_rmse", entry.rmse},
                              {"cv_rmse_standard_error", entry.rmse_standard_error},
                              {"cv_mae", entry.mae},
                              {"cv_r2", entry.r2},
                              {"near_best", entry.near_best}});
    }
    for (const Skipped& entry : result.skipped) {
        skipped.push_back({{"family", entry.family}, {"reason", entry.reason}});
    }
    return {{"training_rows", result.training_rows},
            {"test_rows", result.test_rows},
            {"folds", result.folds},
            {"candidates", candidates},
            {"skipped", skipped},
            {"chosen", result.chosen},
            {"settings", settings},
            {"test_rmse", result.test.rmse},
            {"test_rmse_interval", {result.test.rmse_low, result.test.rmse_high}},
            {"test_mae", result.test.mae},
            {"test_r2", result.test.r2}};
}

Comparison<double> run_with_status(Compare procedure, const std::vector<Candidate<>>& candidates,
                                   const Dataset<>& data) {
    const StatusLine status;
    procedure.on_candidate = [&](const std::string& name) {
        status.show("Trying " + name + " ...");
    };
    return procedure.run(candidates, data);
}

}  // namespace

void CompareCommand::run() const {
    const Families families = all_families(input.seed);
    const std::vector<Candidate<>> candidates = candidates_among(families, models);
    Screened<double> table = load_table(input);
    note_gaps(table, "are filled in within each fold, where a model needs it");
    if (!input.json) print_table_facts(table);

    Compare seeded = procedure;
    seeded.seed = input.seed;
    const Comparison<double> result = run_with_status(seeded, candidates, table.data);
    const std::string settings =
        find_family(families, result.chosen).details(result.model).settings;
    if (input.json) {
        Json fields = table_facts(table);
        fields.update(comparison_fields(result, settings));
        print_json(fields);
    } else {
        print_ranking(result, families);
        print_verdict(result, settings, table.data.target_name(), procedure.tolerance);
    }
}

}  // namespace ockham::cli
