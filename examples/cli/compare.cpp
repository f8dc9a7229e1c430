#include "compare.hpp"

#include "destination.hpp"
#include "output.hpp"
#include "report.hpp"
#include "save.hpp"

#include <ockham/io/atomic_file.hpp>

namespace ockham::cli {
namespace {

std::vector<Candidate<>> candidates_among(const std::vector<Candidate<>>& families,
                                          const std::vector<std::string>& wanted) {
    for (const std::string& name : wanted) find_family(families, name);
    // A blend of nothing else is one of all.
    const bool all =
        wanted.empty() || (wanted.size() == 1 && find_family(families, wanted[0]).blends);
    std::vector<Candidate<>> candidates;
    for (const Candidate<>& family : families) {
        const bool baseline = candidates.empty();
        if (baseline || all || contains(wanted, family.family)) {
            candidates.push_back(family);
        }
    }
    return candidates;
}

void print_formula(const AnyModel<>& model, const Dataset<>& rows) {
    if (const OwnFit own(model, rows); own.formula() != nullptr)
        print_text("  {} = {}\n", rows.target_name(), own.formula_text(true));
}

/// Each family's description ends its line, unless the terminal is too narrow for them.
void print_ranking(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    std::size_t name_width = 10, longest = 0;
    for (const Standing& entry : result.ranking) {
        name_width = std::max(name_width, ranked_name(entry).size());
        longest = std::max(longest, analysis.description(entry.family).size());
    }
    const auto line = [&](bool chosen, const std::string& name, const RankingCells& cells) {
        return fmt::format("{:1} {:<{}} {:>10} {:>10} {:>10} {:>7}", chosen ? "*" : "", name,
                           name_width, cells[0], cells[1], cells[2], cells[3]);
    };
    const std::string headings = line(false, "model", analysis.ranking_headings());
    const bool described = headings.size() + 3 + longest <= width_of(stdout);
    fmt::print("{}\n", headings);
    for (const Standing& entry : result.ranking) {
        fmt::print(
            "{}{}\n",
            line(entry.family == result.chosen, ranked_name(entry), analysis.ranking_cells(entry)),
            described ? "   " + analysis.description(entry.family) : "");
    }
    for (const Skipped& entry : result.skipped)
        print_prose("  {:<{}} skipped: {}\n", entry.family, name_width, entry.reason);
}

void print_analysis(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    print_prose("\n{}-fold cross-validation on {}, with {} set aside for the test:\n\n",
                result.folds, counted(result.training_rows, "row"), result.test_rows);
    print_ranking(analysis);
    for (const std::string& sentence : analysis.ranking_notes()) print_prose("\n{}\n", sentence);
    for (const std::string& sentence : analysis.sampling()) print_prose("\n{}\n", sentence);
    print_prose("\n{}\n", analysis.choice());
    print_formula(result.model, result.training);
    print_prose("{}\n", analysis.test());
}

Json analysis_fields(const Analysis& analysis) {
    const Comparison<double>& result = analysis.result;
    const std::string metric = metric_key(result.metric);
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
             {"sampled_rows", entry.sampled_rows ? Json(*entry.sampled_rows) : Json()},
             {"scale", entry.log_scale ? "log" : "linear"},
             {"dropped", entry.dropped},
             {"cv_score", entry.score},
             {"cv_score_standard_error", entry.score_standard_error},
             {"score_limit", entry.score_limit}});
        candidates.back()["cv_" + metric] = entry.score;
        if (find_family(analysis.families, entry.family).blends)
            candidates.back()["scale"] = nullptr;
    }
    for (const Skipped& entry : result.skipped) {
        skipped.push_back({{"family", entry.family}, {"reason", entry.reason}});
    }
    Json fields = table_facts(analysis.table);
    fields.update(Json{{"training_rows", result.training_rows},
                       {"test_rows", result.test_rows},
                       {"scored_rows", result.residuals.size()},
                       {"folds", result.folds},
                       {"metric", metric},
                       {"tried_log_scale", result.tried_log_scale},
                       {"candidates", candidates},
                       {"skipped", skipped},
                       {"chosen", result.chosen},
                       {"settings", analysis.settings()},
                       {"scale", scale_of(result.model)},
                       {"test_score", result.test.score},
                       {"test_rmse", result.test.rmse},
                       {"test_rmse_interval", {result.test.rmse_low, result.test.rmse_high}},
                       {"test_mae", result.test.mae},
                       {"test_r2", result.test.r2}});
    fields["test_" + metric] = result.test.score;
    if (!result.test.why_no_interval.empty())
        fields["why_no_interval"] = result.test.why_no_interval;
    const OwnFit shown(analysis.saved.value_or(result.model), result.training);
    if (shown.formula() != nullptr) fields["formula"] = shown.formula_text(false);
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
    save_fit(path,
             {*analysis.saved, analysis.target(), description, Conformal(result.held_out),
              analysis.table.data},
             analysis.table.format);
    if (analysis.input.json) return;
    print_prose("Refitted it on all {} rows, and saved it to {}.\n", analysis.table.data.rows(),
                path);
    print_formula(*analysis.saved, analysis.table.data);
}

}  // namespace

void CompareCommand::run() const {
    const std::vector<Candidate<>> families = every_family(input.seed);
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
