#pragma once

#include <ockham/linear/detail/c_leverage.hpp>
#include <ockham/linear/detail/stored_solution.hpp>
#include <ockham/linear/traits.hpp>
#include <ockham/prepare/traits.hpp>

namespace ockham {

template <Real T>
Index StageTraits<LinearModel<T>>::size(const M& model) {
    return 1 + (model.coefficients().array() != 0).count();
}

template <Real T>
Fields StageTraits<LinearModel<T>>::save(const M& model) {
    const auto& [slopes, intercept, centre, level] = model.parts();
    return EncodingTraits<T>::save(model.encoding()) +
           Fields{
               {"intercept", intercept}, {"slopes", slopes}, {"level", level}, {"centre", centre}};
}

template <Real T>
LinearModel<T> StageTraits<LinearModel<T>>::load(const FieldReader& stage, const Schema& columns) {
    return {EncodingTraits<T>::load(stage, columns),
            {stage["slopes"].vector(), stage["intercept"].number(), stage["centre"].vector(),
             stage["level"].number()}};
}

template <Real T>
void StageTraits<LinearModel<T>>::show(const M& model, ModelView& view) {
    view.add_coefficients(model.intercept(), model.term_names(), model.coefficients(),
                          model.digits());
    view.shows_effects = true;
}

template <Real T>
c99::Expr StageTraits<LinearModel<T>>::to_c(c99::Program& code, const M& model,
                                            const c99::Cells& cells) {
    return detail::c::translate(code, model, cells);
}

template <Real T>
Fields StageTraits<PenalizedModel<T>>::save(const PenalizedModel<T>& model) {
    return LinearTraits<T>::save(model) +
           Fields{{"penalty", model.penalty()},
                  {"parameters", model.parameter_count()},
                  {"stop_reason", name_in(stop_reason_names, model.stop_reason())}};
}

template <Real T>
PenalizedModel<T> StageTraits<PenalizedModel<T>>::load(const FieldReader& stage,
                                                       const Schema& columns) {
    return {LinearTraits<T>::load(stage, columns), stage["penalty"].number(),
            stage["parameters"].number(),
            stage["stop_reason"].named<StopReason>(stop_reason_names)};
}

template <Real T>
Fields StageTraits<RobustModel<T>>::save(const RobustModel<T>& model) {
    return LinearTraits<T>::save(model) +
           Fields{{"parameters", model.parameter_count()},
                  {"scale", model.scale()},
                  {"stop_reason", name_in(stop_reason_names, model.stop_reason())}};
}

template <Real T>
RobustModel<T> StageTraits<RobustModel<T>>::load(const FieldReader& stage, const Schema& columns) {
    return {LinearTraits<T>::load(stage, columns), stage["parameters"].whole(),
            stage["scale"].number(), stage["stop_reason"].named<StopReason>(stop_reason_names)};
}

template <Real T>
Fields StageTraits<SgdModel<T>>::save(const SgdModel<T>& model) {
    return LinearTraits<T>::save(model) +
           Fields{{"losses", model.losses()},
                  {"stop_reason", name_in(stop_reason_names, model.stop_reason())}};
}

template <Real T>
SgdModel<T> StageTraits<SgdModel<T>>::load(const FieldReader& stage, const Schema& columns) {
    return {LinearTraits<T>::load(stage, columns), stage["losses"].list(),
            stage["stop_reason"].named<StopReason>(stop_reason_names)};
}

namespace detail {

template <class M>
void InferenceTraits<M>::show(const M& model, ModelView& view) {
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

template <class M>
c99::Expr InferenceTraits<M>::to_c(c99::Program& code, const M& model, const c99::Cells& cells) {
    return c::translate(code, model, cells);
}

template <class M>
Intervals InferenceTraits<M>::intervals(const M& model, const Dataset<typename M::Scalar>& data,
                                        double level, bool with_noise) {
    return with_noise ? model.prediction_intervals(data, level)
                      : model.confidence_intervals(data, level);
}

template <class M>
c99::Expr InferenceTraits<M>::half_width_to_c(c99::Program& code, const M& model,
                                              const c99::Cells& cells,
                                              const c99::Expr& /*prediction*/, double level) {
    const c99::Expr variance =
        c::leverage(code, model.solution(), c::fitted_terms(code, model, cells)) + 1.0;
    const auto freedom = static_cast<double>(model.residual_degrees_of_freedom());
    return code.let(call("sqrt", variance, [](auto x) { return std::sqrt(x); }) *
                    (t_critical(level, freedom) * model.residual_standard_error()));
}

}  // namespace detail

template <Real T>
Fields StageTraits<LeastSquaresModel<T>>::save(const LeastSquaresModel<T>& model) {
    return EncodingTraits<T>::save(model.encoding()) + detail::save_solution(model.solution());
}

template <Real T>
LeastSquaresModel<T> StageTraits<LeastSquaresModel<T>>::load(const FieldReader& stage,
                                                             const Schema& columns) {
    const OneHotModel<T> encoding = EncodingTraits<T>::load(stage, columns);
    return {encoding, detail::load_solution(stage, encoding.output_schema().size())};
}

template <Real T>
Fields StageTraits<PolynomialModel<T>>::save(const PolynomialModel<T>& model) {
    const auto& monomials = model.terms().basis().monomials();
    return EncodingTraits<T>::save(model.terms().encoding()) +
           Fields{{"degree", monomials.highest_degree()},
                  {"interactions", monomials.has_interactions()}} +
           detail::save_solution(model.solution());
}

template <Real T>
PolynomialModel<T> StageTraits<PolynomialModel<T>>::load(const FieldReader& stage,
                                                         const Schema& columns) {
    const detail::PolynomialTerms<T> terms(EncodingTraits<T>::load(stage, columns),
                                           stage["degree"].whole(), stage["interactions"].flag());
    return {terms, detail::load_solution(stage, terms.size())};
}

}  // namespace ockham
