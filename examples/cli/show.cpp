#include "show.hpp"

#include "output.hpp"
#include "save.hpp"

#include <ockham/io/forecaster.hpp>
#include <ockham/io/model_view.hpp>
#include <ockham/trees/tree_model.hpp>

namespace ockham::cli {
namespace {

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
    fmt::print("\nIt needs {}{}\n", counted(columns.size(), "column"),
               columns.size() > 0 ? ":" : ".");
    for (Index j = 0; j < columns.size(); ++j) {
        const ColumnSummary& seen = columns.summary(j);
        std::vector<std::string> labels = seen_levels(columns, j);
        for (std::string& label : labels) label = printable(label);
        if (const std::size_t count = labels.size(); count > 10) {
            labels.resize(9);
            labels.push_back(fmt::format("and {} more", count - 9));
        }
        fmt::print("  {:<24} {}{}\n", printable(columns.column(j).name),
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
    if (method == IntervalMethod::posterior)
        return "Its prediction intervals are a calibrated multiple of its own deviations.";
    if (method == IntervalMethod::none)
        return "It has no held-out errors, and so no prediction intervals.";
    const double margin = held_out.margin(0.95);
    const std::string source = fmt::format("Its prediction intervals are conformal, from {}",
                                           counted(held_out.count(), "held-out row"));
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

void ShowCommand::run() const {
    const SavedModel<> saved = load_fit(model);
    if (dot) {
        const auto* tree = saved.model.find<TreeModel<double>>();
        require(tree != nullptr, "--dot draws a single tree, but '", model,
                "' holds another kind of model");
        return fmt::print("{}", tree->graphviz());
    }
    const Forecaster<> forecaster(saved.model, saved.held_out);
    const ModelView view = view_of(saved.model);
    if (json) {
        constexpr const char* methods[] = {"none", "exact", "conformal", "band", "posterior"};
        Json fields = {{"target", saved.target},
                       {"description", saved.description},
                       {"columns", column_fields(forecaster.columns())},
                       {"steps", view.steps},
                       {"intervals", methods[static_cast<int>(forecaster.interval_method())]},
                       {"held_out_rows", saved.held_out.count()}};
        fields.update(as_json(view.fields));
        return print_json(fields);
    }
    if (!saved.target.empty()) print_prose("Predicts: {}\n", saved.target);
    if (!saved.description.empty()) print_prose("Model: {}\n", saved.description);
    for (const std::string& step : view.steps) print_prose("  - {}\n", step);
    print_inputs(forecaster.columns());
    fmt::print("\n{}\n", view.text);
    print_prose("{}\n", interval_sentence(forecaster.interval_method(), saved.held_out));
}

}  // namespace ockham::cli
