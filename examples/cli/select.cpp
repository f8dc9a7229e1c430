#include "select.hpp"

#include "families.hpp"
#include "output.hpp"

#include <ockham/prepare/impute.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/subset.hpp>

#include <variant>

namespace ockham::cli {
namespace {

// Strategies and criteria are chosen at run time, so each kind is held behind one type.

struct Strategy {
    template <SubsetStrategy S>
    Strategy(const S& strategy) : run([strategy](SubsetSearch& search) { strategy.run(search); }) {}
    std::function<void(SubsetSearch&)> run;
};

struct Resampling {
    template <Resampler R>
    Resampling(const R& resampler)
        : partition([resampler](const Dataset<>& data) { return resampler.partition(data); }) {}
    std::function<Folds(const Dataset<>&)> partition;
};

using Information = std::function<double(double, double, Index)>;

struct Judge {
    std::string heading;
    std::variant<Information, ScoredBy<Resampling>> criterion;
};

template <class Value>
using Named = std::vector<std::pair<std::string, Value>>;

Named<Strategy> all_searches(std::uint64_t seed) {
    return {{"forward", Forward{}},
            {"backward", Backward{}},
            {"floating", Floating{}},
            {"climb", HillClimb{}},
            {"beam", Beam{}},
            {"annealing", Annealing{.start = Start::random(seed), .seed = seed}},
            {"genetic", Genetic{.seed = seed}},
            {"exhaustive", Exhaustive{}}};
}

Named<Judge> all_criteria(Index folds, std::uint64_t seed) {
    const auto by_rmse = [](Resampling resampling) {
        return ScoredBy{std::move(resampling), rmse};
    };
    return {{"aic", {"AIC", Aic{}}},
            {"aicc", {"AICc", Aicc{}}},
            {"bic", {"BIC", Bic{}}},
            {"mdl", {"MDL", Mdl{}}},
            {"kfold", {"k-fold RMSE", by_rmse(UpToKFold{folds, seed})}},
            {"holdout", {"hold-out RMSE", by_rmse(HoldOut{.seed = seed})}},
            {"loo", {"leave-one-out RMSE", by_rmse(LeaveOneOut{})}}};
}

template <class Value>
std::string names_of(const Named<Value>& all) {
    std::string names;
    for (const auto& [name, value] : all) names.append(names.empty() ? "" : ", ").append(name);
    return names;
}

template <class Value>
Value find_named(const Named<Value>& all, const std::string& wanted, const char* kind) {
    for (const auto& [name, value] : all) {
        if (name == wanted) return value;
    }
    fail("there is no ", kind, " called '", wanted, "': choose from ", names_of(all));
}

/// Fills gaps from the training rows alone, unless the model takes them as they are.
struct FillGaps {
    std::optional<Impute> step;

    struct Fitted {
        std::optional<ImputeModel<double>> filler;
        Dataset<> transform(const Dataset<>& data) const {
            return filler ? filler->transform(data) : data;
        }
    };
    Fitted fit(const Dataset<>& data) const { return step ? Fitted{step->fit(data)} : Fitted{}; }
};

struct Findings {
    SelectedModel<double> choice;
    SelectionValidation<double> validation;

    std::vector<std::string> names(const Subset& subset) const {
        std::vector<std::string> result;
        for (const Index column : subset) result.push_back(choice.schema().column(column).name);
        return result;
    }
};

std::string listed(const std::vector<std::string>& names) {
    return names.empty() ? "no columns" : fmt::format("{}", fmt::join(names, ", "));
}

void print_sizes(const Findings& found, const std::string& heading) {
    const std::size_t width = std::max<std::size_t>(heading.size(), 10);
    print_text("\n  size  {:>{}}   columns\n", heading, width);
    const double scale = found.choice.best_of_size(std::ssize(found.choice.columns())).score;
    for (const ScoredSubset& best : found.choice.best_by_size()) {
        print_text("{:1} {:>4}  {:>{}}   {}\n", best.columns == found.choice.columns() ? "*" : "",
                   best.columns.size(), figure(best.score, scale / 10), width,
                   listed(found.names(best.columns)));
    }
    print_prose("\nChosen: {}, after scoring {}.\n", listed(found.choice.names()),
                counted(found.choice.evaluations(), "subset"));
    if (found.choice.stop_reason() == StopReason::seconds)
        print_text("The search reached the time limit.\n");
}

void print_validation(const SelectionValidation<double>& validation, const std::string& target) {
    const double error = validation.score(rmse);
    print_prose(
        "The scores above guided the search, and so flatter it. Repeated in each of {} folds, "
        "it misses {} on new rows by an RMSE of {} (standard error {}); R² is {}.\n",
        validation.fold_scores(rmse).size(), target, figure(error),
        figure(validation.standard_error(rmse), error), share(validation.score(r2)));
    if (validation.frequencies.isZero()) return;
    print_text("\nThe share of those folds that chose each column:\n");
    for (Index j = 0; const std::string& name : validation.names) {
        const double frequency = validation.frequencies[j++];
        if (frequency > 0) print_text("{:>6.0f}%  {}\n", 100 * frequency, name);
    }
}

Json selection_fields(const Findings& found) {
    Json sizes = Json::array(), frequencies = Json::object();
    for (const ScoredSubset& best : found.choice.best_by_size()) {
        sizes.push_back({{"size", best.columns.size()},
                         {"score", best.score},
                         {"columns", found.names(best.columns)}});
    }
    for (Index j = 0; const std::string& name : found.validation.names)
        frequencies[name] = found.validation.frequencies[j++];
    return {{"best_by_size", sizes},
            {"chosen", found.choice.names()},
            {"evaluations", found.choice.evaluations()},
            {"stop_reason", describe(found.choice.stop_reason())},
            {"cv_rmse", found.validation.score(rmse)},
            {"cv_rmse_standard_error", found.validation.standard_error(rmse)},
            {"cv_r2", found.validation.score(r2)},
            {"frequencies", frequencies}};
}

}  // namespace

std::string SelectCommand::search_names() { return names_of(all_searches(0)); }
std::string SelectCommand::criterion_names() { return names_of(all_criteria(2, 0)); }

void SelectCommand::run() const {
    const Candidate<> candidate = find_family(every_family_untuned(input.seed), model);
    const Strategy strategy = find_named(all_searches(input.seed), search, "search");
    const std::string judged_by = !criterion.empty()  ? criterion
                                  : model == "linear" ? "bic"
                                                      : "kfold";
    const Judge judge = find_named(all_criteria(folds, input.seed), judged_by, "criterion");
    require(model == "linear" || model == "ridge" ||
                !std::holds_alternative<Information>(judge.criterion),
            "--criterion ", judged_by,
            " counts the parameters of a linear or ridge model: use kfold, holdout or loo for ",
            model);

    Table table = load_table(input);
    if (!candidate.takes_missing) note_gaps(table, "are filled in within each fold");
    if (!input.json) print_table_facts(table);

    const std::vector<std::string> names = as_spelled(forced, table.data, "--force");
    const SubsetOptions options{.forced = {names.begin(), names.end()},
                                .max_size = max_size,
                                .limits = {.seconds = seconds}};
    const auto search_by = [&](const auto& by) -> Findings {
        const Pipeline learner{
            FillGaps{candidate.takes_missing
                         ? std::nullopt
                         : std::optional(Impute::indicating(table.data.schema()))},
            Selected{candidate.learner, strategy, by, options}};
        const StatusLine status;
        status.show("Searching all rows ...");
        SelectedModel<double> choice = learner.fit(table.data).model();
        status.show("Searching again in each fold ...");
        return {std::move(choice),
                cross_validate_selection(learner, table.data, UpToKFold{folds, input.seed})};
    };
    const Findings found = std::visit(search_by, judge.criterion);

    if (input.json) {
        Json fields = table_facts(table);
        fields.update(Json{{"model", model}, {"search", search}, {"criterion", judged_by}});
        fields.update(selection_fields(found));
        print_json(fields);
    } else {
        print_sizes(found, judge.heading);
        print_validation(found.validation, table.data.target_name());
    }
}

}  // namespace ockham::cli
