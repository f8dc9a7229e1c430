#include "fit.hpp"

#include "families.hpp"
#include "output.hpp"

#include <ockham/stats/metrics.hpp>

namespace ockham::cli {
namespace {

Json model_fields(const Details& details) {
    Json fields = {{"settings", details.settings}};
    if (!details.line) return fields;
    fields["intercept"] = details.line->intercept();
    fields["coefficients"] = Json::object();
    for (Index j = 0; const std::string& name : details.line->term_names()) {
        fields["coefficients"][name] = details.line->coefficients()[j++];
    }
    if (!details.inference) return fields;
    fields["aliased"] = Json::array();
    for (const TermSummary& term : details.inference->terms) {
        fields["standard_errors"][term.name] = term.standard_error;
        if (term.aliased) fields["aliased"].push_back(term.name);
    }
    return fields;
}

void print_model(const Details& details) {
    if (details.inference) {
        std::ostringstream text;
        text << *details.inference;
        fmt::print("\n{}", text.str());
    } else if (details.line) {
        fmt::print("\n{:>14.6g}  (Intercept)\n", details.line->intercept());
        for (Index j = 0; const std::string& name : details.line->term_names()) {
            fmt::print("{:>14.6g}  {}\n", details.line->coefficients()[j++], name);
        }
    }
}

}  // namespace

void FitCommand::run() const {
    const std::vector<Family> families = all_families(input.seed);
    const Family& family = find_family(families, model);
    Screened<double> table = load_table(input, {.idle_columns = false});
    if (!family.candidate.takes_missing) {
        note_gaps(table, "are filled in with the column's mean or most common label");
    }
    const Dataset<>& data = table.data;
    const AnyModel<> fitted = family.candidate.learner_for(data).fit(data);
    const Details details = family.details(fitted);
    const Eigen::VectorXd predictions = fitted.predict(data);
    const double error = rmse(data.target(), predictions),
                 explained = r2(data.target(), predictions);

    if (input.json) {
        Json fields = table_facts(table);
        fields.update(Json{{"model", model}, {"training_rmse", error}, {"training_r2", explained}});
        fields.update(model_fields(details));
        print_json(fields);
        return;
    }
    print_table_facts(table);
    fmt::print("\nModel: {}{}{}\n", family.description, details.settings.empty() ? "" : ", ",
               details.settings);
    print_model(details);
    fmt::print(
        "\nOn its own rows the RMSE is {} and R² is {}; `ockham compare` tests on new ones.\n",
        figure(error), share(explained));
}

}  // namespace ockham::cli
