#pragma once

// How constants, linear models and polynomials are saved, loaded, shown and exported.

#include <ockham/linear/detail/c_leverage.hpp>
#include <ockham/linear/detail/stored_solution.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/linear/penalized.hpp>
#include <ockham/linear/robust.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/prepare/traits.hpp>

namespace ockham {

template <Real T>
struct StageTraits<ConstantModel<T>> {
    using M = ConstantModel<T>;
    static constexpr const char* kind = "constant";

    static Index size(const M& /*model*/) { return 1; }
    static std::vector<Index> columns_read(const M& /*model*/) { return {}; }
    static Fields save(const M& model) { return {{"value", model.value()}}; }

    static M load(const FieldReader& stage, const Schema& columns) {
        return {columns, static_cast<T>(stage["value"].number())};
    }

    static void show(const M& model, ModelView& view) {
        view.add_coefficients(model.value(), {}, {}, 10);
    }

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& /*cells*/) {
        return code.constant(model.value());
    }
};

template <Real T>
struct StageTraits<LinearModel<T>> {
    using M = LinearModel<T>;
    static constexpr const char* kind = "linear";

    static Index size(const M& model) { return 1 + (model.coefficients().array() != 0).count(); }

    static Fields save(const M& model) {
        const auto& [slopes, intercept, centre, level] = model.parts();
        return EncodingTraits<T>::save(model.encoding()) + Fields{{"intercept", intercept},
                                                                  {"slopes", slopes},
                                                                  {"level", level},
                                                                  {"centre", centre}};
    }

    static M load(const FieldReader& stage, const Schema& columns) {
        return {EncodingTraits<T>::load(stage, columns),
                {stage["slopes"].vector(), stage["intercept"].number(), stage["centre"].vector(),
                 stage["level"].number()}};
    }

    static void show(const M& model, ModelView& view) {
        view.add_coefficients(model.intercept(), model.term_names(), model.coefficients(),
                              model.digits());
        view.shows_effects = true;
    }

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells) {
        return detail::c::translate(code, model, cells);
    }
};

template <Real T>
using LinearTraits = StageTraits<LinearModel<T>>;

template <Real T>
struct StageTraits<PenalizedModel<T>> : LinearTraits<T> {
    static constexpr const char* kind = "penalized";

    static Fields save(const PenalizedModel<T>& model) {
        return LinearTraits<T>::save(model) +
               Fields{{"penalty", model.penalty()},
                      {"parameters", model.parameter_count()},
                      {"stop_reason", name_in(stop_reason_names, model.stop_reason())}};
    }

    static PenalizedModel<T> load(const FieldReader& stage, const Schema& columns) {
        return {LinearTraits<T>::load(stage, columns), stage["penalty"].number(),
                stage["parameters"].number(),
                stage["stop_reason"].named<StopReason>(stop_reason_names)};
    }
};

template <Real T>
struct StageTraits<RobustModel<T>> : LinearTraits<T> {
    static constexpr const char* kind = "robust";

    static Fields save(const RobustModel<T>& model) {
        return LinearTraits<T>::save(model) +
               Fields{{"parameters", model.parameter_count()},
                      {"scale", model.scale()},
                      {"stop_reason", name_in(stop_reason_names, model.stop_reason())}};
    }

    static RobustModel<T> load(const FieldReader& stage, const Schema& columns) {
        return {LinearTraits<T>::load(stage, columns), stage["parameters"].whole(),
                stage["scale"].number(), stage["stop_reason"].named<StopReason>(stop_reason_names)};
    }
};

template <Real T>
struct StageTraits<SgdModel<T>> : LinearTraits<T> {
    static constexpr const char* kind = "sgd";

    static Fields save(const SgdModel<T>& model) {
        return LinearTraits<T>::save(model) +
               Fields{{"losses", model.losses()},
                      {"stop_reason", name_in(stop_reason_names, model.stop_reason())}};
    }

    static SgdModel<T> load(const FieldReader& stage, const Schema& columns) {
        return {LinearTraits<T>::load(stage, columns), stage["losses"].list(),
                stage["stop_reason"].named<StopReason>(stop_reason_names)};
    }
};

namespace detail {

/// What the models with `Inference` share.
template <class M>
struct InferenceTraits {
    static void show(const M& model, ModelView& view) {
        const Summary summary = model.summary();
        view.add_coefficients(model.intercept(), model.term_names(), model.coefficients(),
                              summary.digits);
        view.shows_effects = std::derived_from<M, LinearModel<typename M::Scalar>>;
        if (view.chosen_by_target) return;
        view.terms = summary.terms;
        view.has_standard_errors = true;
        view.text = concatenated(summary);
        Fields errors;
        for (const TermSummary& term : summary.terms)
            errors.push_back({term.name, term.standard_error});
        view.fields += {{"aliased", model.aliased()}, {"standard_errors", std::move(errors)}};
    }

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells) {
        return c::translate(code, model, cells);
    }

    static IntervalMethod interval_method(const M& model) {
        return model.residual_degrees_of_freedom() > 0 ? IntervalMethod::exact
                                                       : IntervalMethod::none;
    }

    static Intervals intervals(const M& model, const Dataset<typename M::Scalar>& data,
                               double level, bool with_noise) {
        return with_noise ? model.prediction_intervals(data, level)
                          : model.confidence_intervals(data, level);
    }

    /// t σ √(1 + leverage).
    static c99::Expr half_width_to_c(c99::Program& code, const M& model, const c99::Cells& cells,
                                     const c99::Expr& /*prediction*/, double level) {
        const c99::Expr variance =
            c::leverage(code, model.solution(), c::fitted_terms(code, model, cells)) + 1.0;
        const auto freedom = static_cast<double>(model.residual_degrees_of_freedom());
        return code.let(call("sqrt", variance, [](auto x) { return std::sqrt(x); }) *
                        (t_critical(level, freedom) * model.residual_standard_error()));
    }
};

}  // namespace detail

template <Real T>
struct StageTraits<LeastSquaresModel<T>> : detail::InferenceTraits<LeastSquaresModel<T>> {
    static constexpr const char* kind = "least_squares";

    static Index size(const LeastSquaresModel<T>& model) { return LinearTraits<T>::size(model); }

    static Fields save(const LeastSquaresModel<T>& model) {
        return EncodingTraits<T>::save(model.encoding()) + detail::save_solution(model.solution());
    }

    static LeastSquaresModel<T> load(const FieldReader& stage, const Schema& columns) {
        const OneHotModel<T> encoding = EncodingTraits<T>::load(stage, columns);
        return {encoding, detail::load_solution(stage, encoding.output_schema().size())};
    }
};

template <Real T>
struct StageTraits<PolynomialModel<T>> : detail::InferenceTraits<PolynomialModel<T>> {
    static constexpr const char* kind = "polynomial";

    static Index size(const PolynomialModel<T>& model) { return model.rank(); }

    static Fields save(const PolynomialModel<T>& model) {
        const auto& monomials = model.terms().basis().monomials();
        return EncodingTraits<T>::save(model.terms().encoding()) +
               Fields{{"degree", monomials.highest_degree()},
                      {"interactions", monomials.has_interactions()}} +
               detail::save_solution(model.solution());
    }

    static PolynomialModel<T> load(const FieldReader& stage, const Schema& columns) {
        const detail::PolynomialTerms<T> terms(EncodingTraits<T>::load(stage, columns),
                                               stage["degree"].whole(),
                                               stage["interactions"].flag());
        return {terms, detail::load_solution(stage, terms.size())};
    }
};

}  // namespace ockham
