#include "fit.hpp"

#include "families.hpp"
#include "save.hpp"
#include "show.hpp"
#include "stream.hpp"

#include <ockham/io/forecaster.hpp>
#include <ockham/stats/metrics.hpp>
#include <ockham/validate/cross_validate.hpp>

namespace ockham::cli {
namespace {

/// Errors on rows that a fit did not see, unless the model has exact intervals or nothing can be
/// held out. A long table has enough of them from one further fit.
Eigen::VectorXd residuals_for_intervals(const AnyLearner<>& learner, const AnyModel<>& fitted,
                                        Screened<double>& table, std::uint64_t seed) {
    if (Forecaster<>(fitted).interval_method() == IntervalMethod::exact) return {};
    const StatusLine status;
    status.show("Measuring the error on held-out rows ...");
    const Dataset<>& data = table.data;
    try {
        const CrossValidation<double> held_out =
            data.rows() >= 20'000 ? cross_validate(learner, data, HoldOut{0.2, seed})
                                  : cross_validate(learner, data, UpToKFold{.seed = seed});
        return held_out.truth() - held_out.predictions();
    } catch (const Error& error) {
        table.notes.push_back(fmt::format("The saved model has no intervals: {}.", error.what()));
        return {};
    }
}

FitOutcome fit_in_memory(const FitCommand& command, const Candidate<>& candidate) {
    Screened<double> table = load_table(command.input, {.idle_columns = false});
    if (!candidate.takes_missing) note_gaps(table, filled_in);
    const Dataset<>& data = table.data;
    const AnyLearner<> learner = candidate.learner_for(data);
    const AnyModel<> fitted = learner.fit(data);
    Eigen::VectorXd residuals;
    if (command.save)
        residuals = residuals_for_intervals(learner, fitted, table, command.input.seed);
    const Eigen::VectorXd predictions = fitted.predict(data);
    return {table, fitted, rmse(data.target(), predictions), r2(data.target(), predictions),
            std::move(residuals)};
}

}  // namespace

void FitCommand::run() const {
    const std::vector<Candidate<>> families = all_families(input.seed);
    const Candidate<>& family = find_family(families, model);
    if (save) require_output_path(*save, input.file);
    const FitOutcome fit = fit_within_memory(*this, [&] { return fit_in_memory(*this, family); });
    const TableFacts& table = fit.table;
    const std::string settings = family_details(fit.model).settings;
    const std::string description = family.description + (settings.empty() ? "" : ", " + settings);
    if (save)
        save_fit(*save, {fit.model, table.target, description, fit.held_out_residuals}, input);
    const ModelView view = view_of(fit.model, true);
    const double error = fit.training_rmse, explained = fit.training_r2;

    if (input.json) {
        Json fields = table_facts(table);
        fields.update(Json{{"model", model}, {"training_rmse", error}, {"training_r2", explained}});
        fields["settings"] = settings;
        fields["streamed"] = fit.streamed;
        if (fit.cv_rmse) fields["cv_rmse"] = *fit.cv_rmse;
        fields.update(view.fields);
        print_json(fields);
        return;
    }
    print_table_facts(table);
    if (fit.streamed) fmt::print("  - The table was read a chunk at a time.\n");
    fmt::print("\nModel: {}\n\n{}", description, view.text);
    fmt::print(
        "\nOn its own rows the RMSE is {} and R² is {}; `ockham compare` tests on new ones.\n",
        figure(error), share(explained));
    if (fit.cv_rmse) fmt::print("On held-out folds the RMSE is {}.\n", figure(*fit.cv_rmse));
    if (save) fmt::print("Saved it to {}.\n", *save);
}

}  // namespace ockham::cli
