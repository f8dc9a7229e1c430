#include "compare.hpp"

#include "destination.hpp"
#include "output.hpp"
#include "report.hpp"
#include "save.hpp"

#include <ockham/compare/explain.hpp>
#include <ockham/io/atomic_file.hpp>

namespace ockham::cli {
namespace {

std::vector<Candidate<>> candidates_among(const std::vector<Candidate<>>& families,
                                          const std::vector<std::string>& wanted) {
    for (const std::string& name : wanted) find_family(families, name);
    std::vector<Candidate<>> candidates;
    for (const Candidate<>& family : families) {
        const bool baseline = candidates.empty();
        if (baseline || wanted.empty() || std::ranges::contains(wanted, family.family)) {
            candidates.push_back(family);
        }
    }
    return candidates;
}

void print_formula(const AnyModel<>& model, const Dataset<>& rows) {
    if (const auto* formula = model.find<SymbolicModel<double>>())
        print_text("  {} = {}\n", rows.target_name(),
                   readable_formula(*formula, rows_as_fitted(model, rows)).text());
}

void print_analysis(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    fmt::print("\n{}-fold cross-validation on {}, with {} set aside for the test:\n\n",
               result.folds, detail::counted(result.training_rows, "row"), result.test_rows);
    constexpr std::string_view row = "{:1} {:<10} {:>10} {:>10} {:>10} {:>7}{}{}\n";
    fmt::print(row, "", "model", "RMSE", "std. err.", "MAE", "R²", "", "");
    const double scale = ranking_scale(result);
    for (const Standing& entry : result.ranking) {
        fmt::print(row, entry.family == result.chosen ? "*" : "", entry.family,
                   figure(entry.rmse, scale), figure(entry.rmse_standard_error, scale),
                   figure(entry.mae, scale), share(entry.r2), "   ",
                   analysis.description(entry.family));
    }
    for (const Skipped& entry : result.skipped) {
        print_text("  {:<10} skipped: {}\n", entry.family, entry.reason);
    }
    for (const std::string& sentence : analysis.sampling()) fmt::print("\n{}\n", sentence);
    print_text("\n{}\n", analysis.choice());
    print_formula(result.model, result.training);
    print_text("{}\n", analysis.test());
}

Json analysis_fields(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    Json candidates = Json::array(), skipped = Json::array();
    for (const Standing& entry : result.ranking) {
        candidates.push_back(
            {{"family", entry.family},
             {"cv_rmse", entry.rmse},
             {"cv_rmse_standard_error", entry.rmse_standard_error},
             {"cv_mae", entry.mae},
             {"cv_r2", entry.r2},
             {"near_best", entry.near_best},
             {"rmse_limit", entry.rmse_limit},
             {"size", entry.size},
             {"sampled_rows", entry.sampled_rows ? Json(*entry.sampled_rows) : Json()}});
    }
    for (const Skipped& entry : result.skipped) {
        skipped.push_back({{"family", entry.family}, {"reason", entry.reason}});
    }
    Json fields = table_facts(analysis.table);
    fields.update(Json{{"training_rows", result.training_rows},
                       {"test_rows", result.test_rows},
                       {"scored_rows", result.residuals.size()},
                       {"folds", result.folds},
                       {"candidates", candidates},
                       {"skipped", skipped},
                       {"chosen", result.chosen},
                       {"settings", analysis.settings()},
                       {"test_rmse", result.test.rmse},
                       {"test_rmse_interval", {result.test.rmse_low, result.test.rmse_high}},
                       {"test_mae", result.test.mae},
                       {"test_r2", result.test.r2}});
    if (!result.test.why_no_interval.empty())
        fields["why_no_interval"] = result.test.why_no_interval;
    const AnyModel<> shown = analysis.saved.value_or(result.model);
    if (const auto* formula = shown.find<SymbolicModel<double>>())
        fields["formula"] = formula->formula();
    return fields;
}

Comparison<double> run_with_status(Compare procedure, const std::vector<Candidate<>>& candidates,
                                   const Dataset<>& data) {
    const StatusLine status;
    procedure.progress = [&](const FitProgress& fit) {
        const auto done = static_cast<std::size_t>(20 * fit.started / fit.total);
        status.show(fmt::format("[{:<20}] fit {} of {}: {}", std::string(done, '#'),
                                fit.started + 1, fit.total, fit.family));
    };
    return procedure.run(candidates, data);
}

void write_report(const Analysis& analysis, const std::string& path) {
    const StatusLine status;
    status.show("Drawing the report ...");
    replace_file(path, report_page(analysis));
}

AnyModel<> refit_on_all_rows(const Analysis& analysis) {
    const StatusLine status;
    status.show(fmt::format("Fitting {} on all rows ...", analysis.result.chosen));
    return analysis.result.settled.fit(analysis.table.data);
}

void save_refitted(const Analysis& analysis, const std::string& path) {
    const Comparison<double>& result = analysis.result;
    const std::string description = describe_fit(analysis.chosen_family(), *analysis.saved);
    save_fit(path, {*analysis.saved, analysis.target(), description, Conformal(result.held_out)},
             analysis.table.format);
    if (analysis.input.json) return;
    print_text("Refitted it on all {} rows, and saved it to {}.\n", analysis.table.data.rows(),
               path);
    print_formula(*analysis.saved, analysis.table.data);
}

}  // namespace

void CompareCommand::run() const {
    const std::vector<Candidate<>> families = all_families(input.seed);
    const std::vector<Candidate<>> candidates = candidates_among(families, models);
    require_output_paths(save, report, input.file);

    const Table table = load_and_review(input);
    if (!input.json) print_table_facts(table);
    std::fflush(stdout);

    Compare seeded = procedure;
    seeded.seed = input.seed;
    const Comparison<double> result = run_with_status(seeded, candidates, table.data);
    Analysis analysis{input, seeded, families, table, result};
    if (!input.json) print_analysis(analysis);
    std::fflush(stdout);

    if (save) analysis.saved = refit_on_all_rows(analysis);
    if (report) write_report(analysis, *report);
    if (report && !input.json) print_text("Wrote the report to {}.\n", *report);
    if (save) save_refitted(analysis, *save);

    if (input.json) print_json(analysis_fields(analysis));
}

}  // namespace ockham::cli
