#pragma once

// How fitted steps are saved, loaded, shown and exported.

#include <ockham/family/traits.hpp>
#include <ockham/prepare/detail/c_source.hpp>

namespace ockham {
namespace detail {

/// A step's C is in detail/c_source.hpp.
template <class Part>
struct StepInC {
    static c99::Cells to_c(c99::Program& code, const Part& step, const c99::Cells& cells) {
        return c::translate(code, step, cells);
    }
};

inline void show_outputs(const char* maker, const Schema& outputs, ModelView& view) {
    view.steps.push_back(concatenated(maker, " ", counted(outputs.size(), "column"), "."));
}

}  // namespace detail

template <Real T>
struct StageTraits<ImputeModel<T>> : detail::StepInC<ImputeModel<T>> {
    static constexpr const char* kind = "impute";
    static constexpr bool fills_gaps = true;

    static Index source_of(const ImputeModel<T>& step, Index output) {
        return output < step.schema().size() ? output : step.source_of(output);
    }

    static Fields save(const ImputeModel<T>& step) {
        Fields stage = {{"fills", step.fills()}};
        if (!step.indicated().empty()) stage.push_back({"indicated", step.indicated()});
        return stage;
    }

    static ImputeModel<T> load(const FieldReader& stage, const Schema& columns) {
        return {columns, stage["fills"].vector<T>(),
                stage.has("indicated") ? stage["indicated"].wholes() : std::vector<Index>()};
    }

    static void show(const ImputeModel<T>& step, ModelView& view) {
        std::vector<std::string> fills;
        for (Index j = 0; j < step.schema().size(); ++j) {
            const Column& column = step.schema().column(j);
            if (column.categorical() || step.schema().summary(j).missing == 0) continue;
            fills.push_back(detail::concatenated("'", column.name, "' with ", step.fills()[j]));
        }
        view.fills = detail::concatenated("Missing values are filled in", fills.empty() ? "" : ": ",
                                          detail::comma_separated(fills), ".");
        view.steps.push_back(view.fills);
    }
};

template <Real T>
struct StageTraits<ScaleModel<T>> : detail::StepInC<ScaleModel<T>> {
    static constexpr const char* kind = "scale";
    static constexpr std::string_view scalings[] = {"standard", "min_max", "none"};

    static Index source_of(const ScaleModel<T>& /*step*/, Index output) { return output; }

    static Fields save(const ScaleModel<T>& step) {
        return {{"scaling", name_in(scalings, step.scaling())}};
    }

    static ScaleModel<T> load(const FieldReader& stage, const Schema& columns) {
        return {columns, stage["scaling"].named<Scaling>(scalings)};
    }

    static void show(const ScaleModel<T>& step, ModelView& view) {
        if (step.scaling() == Scaling::none) return;
        view.steps.emplace_back(step.scaling() == Scaling::standard
                                    ? "Numbers are standardised."
                                    : "Numbers are scaled to span 0 to 1.");
    }
};

template <Real T>
struct StageTraits<OneHotModel<T>> : detail::StepInC<OneHotModel<T>> {
    static constexpr const char* kind = "one_hot";

    static Fields save(const OneHotModel<T>& step) { return {{"drop_first", step.drops_first()}}; }

    static OneHotModel<T> load(const FieldReader& stage, const Schema& columns) {
        return {columns, stage["drop_first"].flag()};
    }

    static void show(const OneHotModel<T>& step, ModelView& view) {
        detail::show_outputs("One-hot encoding makes", step.output_schema(), view);
    }
};

/// For the stages that encode labels themselves, whose fields and C begin with that.
template <Real T>
using EncodingTraits = StageTraits<OneHotModel<T>>;

template <Real T>
struct StageTraits<PcaModel<T>> : detail::StepInC<PcaModel<T>> {
    static constexpr const char* kind = "pca";

    static Fields save(const PcaModel<T>& step) {
        return EncodingTraits<T>::save(step.encoding()) +
               Fields{{"means", step.parts().means},
                      {"axes", list_of_rows<double>(step.axes().transpose())},
                      {"variances", step.parts().variances},
                      {"total_variance", step.parts().total_variance}};
    }

    static PcaModel<T> load(const FieldReader& stage, const Schema& columns) {
        const OneHotModel<T> encoding = EncodingTraits<T>::load(stage, columns);
        const Index terms = encoding.output_schema().size();
        return {encoding,
                {stage["means"].finite(terms), stage["axes"].matrix(terms).transpose(),
                 stage["variances"].vector(), stage["total_variance"].number()}};
    }

    static void show(const PcaModel<T>& step, ModelView& view) {
        detail::show_outputs("Principal components make", step.output_schema(), view);
    }
};

template <Real T>
struct StageTraits<PowersModel<T>> : detail::StepInC<PowersModel<T>> {
    static constexpr const char* kind = "powers";

    static Fields save(const PowersModel<T>& step) {
        return {{"degree", step.monomials().highest_degree()},
                {"interactions", step.monomials().has_interactions()}};
    }

    static PowersModel<T> load(const FieldReader& stage, const Schema& columns) {
        return {columns, {columns, stage["degree"].whole(), stage["interactions"].flag(), 0}};
    }

    static void show(const PowersModel<T>& step, ModelView& view) {
        detail::show_outputs("Powers make", step.output_schema(), view);
    }
};

template <Real T>
struct StageTraits<SplinesModel<T>> : detail::StepInC<SplinesModel<T>> {
    static constexpr const char* kind = "splines";

    static Fields save(const SplinesModel<T>& step) {
        const auto knots = [&](Index j) { return step.basis(j).knots(); };
        return {{"knots", list_of(detail::first_indices(step.schema().size()), knots)}};
    }

    static SplinesModel<T> load(const FieldReader& stage, const Schema& columns) {
        const std::vector<std::vector<double>> knots = stage["knots"].each(&FieldReader::list);
        double terms = 0;
        for (const std::vector<double>& at : knots)
            terms += at.empty() ? 1 : static_cast<double>(at.size() - 1);
        detail::require_basis_fits(terms, 0);
        return {columns, knots};
    }

    static void show(const SplinesModel<T>& step, ModelView& view) {
        detail::show_outputs("Natural splines make", step.output_schema(), view);
    }
};

template <Real T>
struct StageTraits<BasisModel<T>> {
    static constexpr const char* kind = "basis";

    static Fields save(const BasisModel<T>& step) {
        require_known_forms(step, "saved");
        return {{"terms", list_of(step.terms(), save_term)}};
    }

    static BasisModel<T> load(const FieldReader& stage, const Schema& columns) {
        return {columns, stage["terms"].each(load_term)};
    }

    static void show(const BasisModel<T>& step, ModelView& view) {
        detail::show_outputs("Basis functions make", step.output_schema(), view);
    }

    static c99::Cells to_c(c99::Program& code, const BasisModel<T>& step, const c99::Cells& cells) {
        require_known_forms(step, "exported");
        return detail::c::translate(code, step, cells);
    }

private:
    /// A term of no known form that can be saved has no function, and so is a column.
    static constexpr std::string_view forms[] = {"column", "log",     "root", "reciprocal",
                                                 "power",  "product", "ratio"};

    static void require_known_forms(const BasisModel<T>& step, const char* fate) {
        for (const Term& term : step.terms()) {
            detail::require(!term.function || term.form != Term::Form::custom, "the term '",
                            term.name, "' is a function of your own, so it cannot be ", fate,
                            ": make it a column of the data, or use Term::log and its kin");
        }
    }

    static Fields save_term(const Term& term) {
        Fields entry = {{"name", term.name},
                        {"of", term.columns},
                        {"form", name_in(forms, term.function ? term.form : Term::Form::custom)}};
        if (term.form == Term::Form::power) entry.push_back({"exponent", term.exponent});
        return entry;
    }

    static Term load_term(const FieldReader& entry) {
        using enum Term::Form;
        const auto form = entry["form"].named<Term::Form>(forms);
        entry["of"].require_size(form == product || form == ratio ? 2 : 1);
        const std::vector<std::string> of = entry["of"].each(&FieldReader::text);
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
};

}  // namespace ockham
