#include "show.hpp"

#include "parameters.hpp"
#include "save.hpp"

#include <ockham/io/forecaster.hpp>

namespace ockham::cli {
namespace {

/// Has an `add` for each kind of stage.
struct Viewer {
    bool brief = false;
    /// Standard errors after a search or tuning are too small, so they are not shown.
    bool chosen_by_target = false;
    ModelView view = {};

    void add(const Tuning& tuning) {
        chosen_by_target = true;
        view.steps.push_back(fmt::format("Its settings were chosen among {}.",
                                         detail::counted(std::ssize(tuning.scores), "candidate")));
    }
    void add(const ColumnChoice& choice) {
        chosen_by_target = true;
        view.steps.push_back(fmt::format("A search chose {} of {}.", choice.columns.size(),
                                         detail::counted(choice.offered.size(), "column")));
    }
    void add(const ImputeModel<double>& step) {
        view.fills = describe_fills(step);
        view.steps.push_back(view.fills);
    }
    void add(const ScaleModel<double>& step) {
        if (step.scaling() == Scaling::none) return;
        view.steps.emplace_back(step.scaling() == Scaling::standard
                                    ? "Numbers are standardised."
                                    : "Numbers are scaled to span 0 to 1.");
    }
    void add(const OneHotModel<double>& step) {
        add_outputs("One-hot encoding makes", step.output_schema());
    }
    void add(const PcaModel<double>& step) {
        add_outputs("Principal components make", step.output_schema());
    }
    void add(const PowersModel<double>& step) { add_outputs("Powers make", step.output_schema()); }
    void add(const SplinesModel<double>& step) {
        add_outputs("Natural splines make", step.output_schema());
    }
    void add(const BasisModel<double>& step) {
        add_outputs("Basis functions make", step.output_schema());
    }

    void add(const ConstantModel<double>& model) { add_coefficients(model.value(), {}, {}, 10); }
    void add(const LinearModel<double>& model) {
        add_coefficients(model.intercept(), model.term_names(), model.coefficients(),
                         model.digits());
    }
    void add(const LeastSquaresModel<double>& model) { add_least_squares(model); }
    void add(const PolynomialModel<double>& model) { add_least_squares(model); }

    void add(const KnnModel<double>& model) {
        const bool uniform = model.weighting() == Weighting::uniform;
        view.text = fmt::format("It averages the nearest {} of {}{}.\n", model.k(),
                                detail::counted(model.index().rows(), "row"),
                                uniform ? "" : ", weighted by distance");
        view.fields.update(
            Json{{"k", model.k()}, {"weighting", uniform ? "uniform" : "inverse_distance"}});
    }

    void add(const TreeModel<double>& model) {
        view.fields.update(Json{{"leaves", model.leaf_count()}, {"depth", model.depth()}});
        if (!brief || model.leaf_count() <= 32) view.text = model.rules() + '\n';
        add_importance(model.schema(), model.importance());
    }

    void add(const EnsembleModel<double>& model) {
        Index leaves = 0;
        for (const DecisionTree& tree : model.trees()) leaves += tree.leaf_count();
        view.fields.update(Json{{"trees", model.trees().size()}, {"leaves", leaves}});
        view.text = fmt::format("It has {}, with {} leaves in all.\n\n",
                                detail::counted(std::ssize(model.trees()), "tree"), leaves);
        add_importance(model.schema(), model.importance());
    }

    void add(const SymbolicModel<double>& model) {
        view.fields["formula"] = model.formula();
        view.text = format_text("  {}\n\n{:>6} {:>14}  formula\n", model.formula(), "size",
                                "training RMSE");
        for (Index k = 0; const ScoredFormula& member : model.front()) {
            view.text += format_text("{:1}{:>5} {:>14}  {}\n", k++ == model.chosen() ? "*" : "",
                                     member.formula.size(), figure(std::sqrt(member.error)),
                                     member.formula.text());
        }
        view.text += parameter_lines(model.statistics());
        if (!model.parameters().empty())
            view.fields["parameters"] = parameter_fields(model.statistics());
    }

private:
    void add_outputs(std::string_view maker, const Schema& outputs) {
        view.steps.push_back(
            fmt::format("{} {}.", maker, detail::counted(outputs.size(), "column")));
    }

    void add_coefficients(double intercept, const std::vector<std::string>& names,
                          const Eigen::VectorXd& slopes, int digits) {
        view.fields.update(Json{{"intercept", intercept}, {"coefficients", Json::object()}});
        view.text = fmt::format("{:>{}.{}g}  (Intercept)\n", intercept, digits + 8, digits);
        for (Index j = 0; const std::string& name : names) {
            view.fields["coefficients"][name] = slopes[j];
            view.text += format_text("{:>{}.{}g}  {}\n", slopes[j++], digits + 8, digits, name);
        }
    }

    void add_least_squares(const auto& model) {
        const Summary summary = model.summary();
        add_coefficients(model.intercept(), model.term_names(), model.coefficients(),
                         summary.digits);
        if (chosen_by_target) return;
        view.text = (std::ostringstream() << summary).str();
        view.fields["aliased"] = model.aliased();
        for (const TermSummary& term : summary.terms)
            view.fields["standard_errors"][term.name] = term.standard_error;
    }

    void add_importance(const Schema& columns, const Eigen::VectorXd& shares) {
        detail::List<Index> order = detail::first_indices(columns.size());
        detail::sort_by(order, [&](Index j) { return -shares[j]; });
        view.text += "Each column's share of what the splits gain:\n";
        for (const Index j : order) {
            view.fields["importance"][columns.column(j).name] = shares[j];
            view.text += format_text("{:>8.1f}%  {}\n", 100 * shares[j], columns.column(j).name);
        }
    }
};

/// The labels that training saw.
std::vector<std::string> seen_levels(const Schema& columns, Index j) {
    std::vector<std::string> labels;
    for (double code = 0; const std::string& label : columns.column(j).levels) {
        if (columns.covers(j, code++)) labels.push_back(label);
    }
    return labels;
}

Json column_fields(const Schema& columns) {
    Json list = Json::array();
    for (Index j = 0; j < columns.size(); ++j) {
        const ColumnSummary& seen = columns.summary(j);
        list.push_back({{"name", columns.column(j).name}, {"missing", seen.missing}});
        list.back().update(columns.column(j).categorical()
                               ? Json{{"levels", seen_levels(columns, j)}}
                               : Json{{"low", seen.low}, {"high", seen.high}});
    }
    return list;
}

void print_inputs(const Schema& columns) {
    fmt::print("\nIt needs {}{}\n", detail::counted(columns.size(), "column"),
               columns.size() > 0 ? ":" : ".");
    for (Index j = 0; j < columns.size(); ++j) {
        const ColumnSummary& seen = columns.summary(j);
        std::vector<std::string> labels = seen_levels(columns, j);
        for (std::string& label : labels) label = detail::printable(label);
        if (const std::size_t count = labels.size(); count > 10) {
            labels.resize(9);
            labels.push_back(fmt::format("and {} more", count - 9));
        }
        fmt::print("  {:<24} {}{}\n", detail::printable(columns.column(j).name),
                   labels.empty() ? fmt::format("{:.10g} to {:.10g}", seen.low, seen.high)
                                  : fmt::format("{}", fmt::join(labels, ", ")),
                   seen.missing > 0 ? fmt::format(" ({} missing)", seen.missing) : "");
    }
}

std::string interval_sentence(IntervalMethod method, const Conformal& held_out) {
    if (method == IntervalMethod::exact)
        return "Its prediction intervals are exact for normal errors.";
    if (method == IntervalMethod::band)
        return "Its prediction intervals are the band of the fitted curve.";
    if (method == IntervalMethod::none)
        return "It has no held-out errors, and so no prediction intervals.";
    const double margin = held_out.margin(0.95);
    const std::string source = fmt::format("Its prediction intervals are conformal, from {}",
                                           detail::counted(held_out.count(), "held-out row"));
    if (std::isinf(margin)) return source + ": too few at 95%.";
    const IntervalShape& shape = held_out.shape();
    if (!shape.signed_errors) return fmt::format("{}: ± {} at 95%.", source, figure(margin));
    std::vector<std::string> inputs;
    if (!shape.bands.empty() || std::ranges::count(shape.size.factors, -1, &SizeFactor::column) > 0)
        inputs.emplace_back("the prediction");
    for (const std::string& name : shape.size.columns.names()) inputs.push_back("'" + name + "'");
    if (!inputs.empty())
        return format_text("{}. Their width follows {}.", source, fmt::join(inputs, ", "));
    const auto [below, above] = held_out.reach(0.95);
    return fmt::format("{}: from {} below to {} above at 95%.", source, figure(below.at(0)),
                       figure(above.at(0)));
}

}  // namespace

std::string describe_fills(const ImputeModel<double>& step) {
    std::vector<std::string> fills;
    for (Index j = 0; j < step.schema().size(); ++j) {
        const Column& column = step.schema().column(j);
        if (column.categorical() || step.schema().summary(j).missing == 0) continue;
        fills.push_back(fmt::format("'{}' with {:.10g}", column.name, step.fills()[j]));
    }
    return fills.empty() ? "Gaps are filled in."
                         : fmt::format("Gaps are filled in: {}.", fmt::join(fills, ", "));
}

ModelView view_of(const AnyModel<>& model, bool brief) {
    Viewer viewer{brief};
    detail::visit_stages(model, "shown", [&](const auto& part) { viewer.add(part); });
    return viewer.view;
}

void ShowCommand::run() const {
    const SavedModel<> saved = load_fit(model);
    if (dot) {
        const auto* tree = saved.model.find<TreeModel<double>>();
        detail::require(tree != nullptr, "--dot draws a single tree, but '", model,
                        "' holds another kind of model");
        return fmt::print("{}", tree->graphviz());
    }
    const Forecaster<> forecaster(saved.model, saved.held_out);
    const ModelView view = view_of(saved.model, false);
    if (json) {
        constexpr const char* methods[] = {"none", "exact", "conformal", "band"};
        Json fields = {{"target", saved.target},
                       {"description", saved.description},
                       {"columns", column_fields(forecaster.columns())},
                       {"steps", view.steps},
                       {"intervals", methods[static_cast<int>(forecaster.interval_method())]},
                       {"held_out_rows", saved.held_out.count()}};
        fields.update(view.fields);
        return print_json(fields);
    }
    if (!saved.target.empty()) print_text("Predicts: {}\n", saved.target);
    if (!saved.description.empty()) print_text("Model: {}\n", saved.description);
    for (const std::string& step : view.steps) print_text("  - {}\n", step);
    print_inputs(forecaster.columns());
    fmt::print("\n{}\n{}\n", view.text,
               interval_sentence(forecaster.interval_method(), saved.held_out));
}

}  // namespace ockham::cli
