#pragma once

// Columns, fitted steps and records of choices in a model file. Each `write` stands beside the
// function that reads what it wrote.

#include <ockham/io/json/field.hpp>
#include <ockham/io/known_stages.hpp>

namespace ockham::detail::json {

inline constexpr std::string_view stop_names[] = {"converged",    "iterations", "seconds",
                                                  "target_error", "patience",   "callback"};
inline constexpr std::string_view scaling_names[] = {"standard", "min_max", "none"};
/// A term of no known form that can be saved has no function, and so is a column.
inline constexpr std::string_view form_names[] = {"column", "log",     "root", "reciprocal",
                                                  "power",  "product", "ratio"};

inline StopReason read_stop(const Field& stage) {
    return stage["stop_reason"].named<StopReason>(stop_names);
}

inline Value write(const Schema& schema) {
    return list_of(first_indices(schema.size()), [&](Index j) {
        const ColumnSummary& seen = schema.summary(j);
        Value column;  // a braced list would build each pair as an array, and copy it
        column["name"] = schema.column(j).name;
        column["low"] = number(seen.low);
        column["high"] = number(seen.high);
        column["mean"] = number(seen.mean);
        column["deviation"] = number(seen.deviation);
        column["missing"] = seen.missing;
        if (!schema.column(j).categorical()) return column;
        column["levels"] = schema.column(j).levels;
        column["shares"] = numbers(seen.shares);
        return column;
    });
}

inline Schema read_schema(const Field& list) {
    std::vector<Column> columns;
    std::vector<ColumnSummary> summaries = list.each([&](const Field& column) {
        columns.push_back({column["name"].text()});
        ColumnSummary seen{column["low"].number(), column["high"].number(), column["mean"].number(),
                           column["deviation"].number(), column["missing"].whole()};
        column["low"].expect(!(seen.low > seen.high), "at most high");
        if (!column.has("levels")) return seen;
        columns.back().levels = column["levels"].each(&Field::text);
        seen.shares = column["shares"].list();
        for (const double share : seen.shares)
            column["shares"].expect(share >= 0 && std::isfinite(share), "finite and at least 0");
        return seen;
    });
    return Schema(std::move(columns), std::move(summaries));
}

inline Value write(const Score& score) {
    return {{"value", number(score.value)}, {"standard_error", number(score.standard_error)}};
}

inline Score read_score(const Field& score) {
    return {score["value"].number(), score["standard_error"].number()};
}

inline Value write(const Tuning& tuning) {
    return {{"kind", "tuned"},
            {"chosen", tuning.chosen},
            {"scores", list_of(tuning.scores, [](const Score& score) { return write(score); })}};
}

inline Tuning read_tuning(const Field& stage) {
    return {stage["chosen"].whole(), stage["scores"].each(read_score)};
}

inline Value write(const ColumnChoice& choice) {
    const auto scored = [](const ScoredSubset& entry) -> Value {
        return {{"chosen", entry.columns},
                {"score", number(entry.score)},
                {"loss", number(entry.loss)}};
    };
    return {{"kind", "selected"},
            {"chosen", choice.columns},
            {"best_by_size", list_of(choice.report.best_by_size, scored)},
            {"path", list_of(choice.report.path, scored)},
            {"evaluations", choice.report.evaluations},
            {"stop_reason", name_of(choice.report.stop_reason, stop_names)}};
}

inline SubsetReport read_report(const Field& stage, const Schema& columns) {
    const auto scored = [&](const Field& entry) {
        ScoredSubset subset{entry["chosen"].wholes(), entry["score"].number(),
                            entry["loss"].number()};
        require_subset(subset.columns, columns.size());
        return subset;
    };
    return {stage["best_by_size"].each(scored), stage["path"].each(scored),
            stage["evaluations"].whole(), read_stop(stage)};
}

template <Real T>
Value write(const ImputeModel<T>& step) {
    Value stage = {{"kind", "impute"}, {"fills", numbers(step.fills())}};
    if (!step.indicated().empty()) stage["indicated"] = step.indicated();
    return stage;
}

template <Real T>
ImputeModel<T> read_impute(const Field& stage, const Schema& columns) {
    return {columns, stage["fills"].vector<T>(),
            stage.has("indicated") ? stage["indicated"].wholes() : List<Index>()};
}

template <Real T>
Value write(const ScaleModel<T>& step) {
    return {{"kind", "scale"}, {"scaling", name_of(step.scaling(), scaling_names)}};
}

template <Real T>
ScaleModel<T> read_scale(const Field& stage, const Schema& columns) {
    return {columns, stage["scaling"].named<Scaling>(scaling_names)};
}

/// Also the first fields of each stage that encodes levels for itself.
template <Real T>
Value write(const OneHotModel<T>& step, const char* kind = "one_hot") {
    return {{"kind", kind}, {"drop_first", step.drops_first()}};
}

template <Real T>
OneHotModel<T> read_encoding(const Field& stage, const Schema& columns) {
    return {columns, stage["drop_first"].flag()};
}

template <Real T>
Value write(const PcaModel<T>& step) {
    Value stage = write(step.encoding(), "pca");
    stage["means"] = numbers(step.parts().means);
    stage["axes"] = rows_of(step.axes().data(), step.axes().cols(), step.axes().rows());
    stage["variances"] = numbers(step.parts().variances);
    stage["total_variance"] = number(step.parts().total_variance);
    return stage;
}

template <Real T>
PcaModel<T> read_pca(const Field& stage, const Schema& columns) {
    const OneHotModel<T> encoding = read_encoding<T>(stage, columns);
    const Index terms = encoding.output_schema().size();
    return {encoding,
            {stage["means"].finite(terms), stage["axes"].matrix(terms).transpose(),
             stage["variances"].vector(), stage["total_variance"].number()}};
}

inline Value write(const Monomials& terms) {
    return {{"degree", terms.highest_degree()}, {"interactions", terms.has_interactions()}};
}

template <Real T>
Value write(const PowersModel<T>& step) {
    Value stage = write(step.monomials());
    stage["kind"] = "powers";
    return stage;
}

template <Real T>
PowersModel<T> read_powers(const Field& stage, const Schema& columns) {
    return {columns, {columns, stage["degree"].whole(), stage["interactions"].flag(), 0}};
}

template <Real T>
Value write(const SplinesModel<T>& step) {
    const auto knots = [&](Index j) { return numbers(step.basis(j).knots()); };
    return {{"kind", "splines"}, {"knots", list_of(first_indices(step.schema().size()), knots)}};
}

template <Real T>
SplinesModel<T> read_splines(const Field& stage, const Schema& columns) {
    const std::vector<std::vector<double>> knots = stage["knots"].each(&Field::list);
    double terms = 0;
    for (const std::vector<double>& at : knots)
        terms += at.empty() ? 1 : static_cast<double>(at.size() - 1);
    require_basis_fits(terms, 0);
    return {columns, knots};
}

template <Real T>
Value write(const BasisModel<T>& step) {
    const auto one = [](const Term& term) {
        require_known_form(term, "saved");
        Value entry = {
            {"name", term.name},
            {"of", term.columns},
            {"form", name_of(term.function ? term.form : Term::Form::custom, form_names)}};
        if (term.form == Term::Form::power) entry["exponent"] = number(term.exponent);
        return entry;
    };
    return {{"kind", "basis"}, {"terms", list_of(step.terms(), one)}};
}

inline Term read_term(const Field& entry) {
    using enum Term::Form;
    const auto form = entry["form"].named<Term::Form>(form_names);
    entry["of"].require_size(form == product || form == ratio ? 2 : 1);
    const std::vector<std::string> of = entry["of"].each(&Field::text);
    Term term;
    switch (form) {
        case custom: term = Term::column(of[0]); break;
        case log: term = Term::log(of[0]); break;
        case root: term = Term::root(of[0]); break;
        case reciprocal: term = Term::reciprocal(of[0]); break;
        case power: term = Term::power(of[0], entry["exponent"].number()); break;
        case product: term = Term::product(of[0], of[1]); break;
        case ratio: term = Term::ratio(of[0], of[1]); break;
    }
    term.name = entry["name"].text();
    return term;
}

template <Real T>
BasisModel<T> read_basis(const Field& stage, const Schema& columns) {
    return {columns, stage["terms"].each(read_term)};
}

}  // namespace ockham::detail::json
