#pragma once

// How constants, linear models and polynomials are saved, loaded, shown and exported.

#include <ockham/family/traits.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/linear/penalized.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/linear/robust.hpp>
#include <ockham/linear/sgd.hpp>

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

    static Index size(const M& model);

    static Fields save(const M& model);

    static M load(const FieldReader& stage, const Schema& columns);

    static void show(const M& model, ModelView& view);

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells);
};

template <Real T>
using LinearTraits = StageTraits<LinearModel<T>>;

template <Real T>
struct StageTraits<PenalizedModel<T>> : LinearTraits<T> {
    static constexpr const char* kind = "penalized";

    static Fields save(const PenalizedModel<T>& model);

    static PenalizedModel<T> load(const FieldReader& stage, const Schema& columns);
};

template <Real T>
struct StageTraits<RobustModel<T>> : LinearTraits<T> {
    static constexpr const char* kind = "robust";

    static Fields save(const RobustModel<T>& model);

    static RobustModel<T> load(const FieldReader& stage, const Schema& columns);
};

template <Real T>
struct StageTraits<SgdModel<T>> : LinearTraits<T> {
    static constexpr const char* kind = "sgd";

    static Fields save(const SgdModel<T>& model);

    static SgdModel<T> load(const FieldReader& stage, const Schema& columns);
};

namespace detail {

/// What the models with `Inference` share.
template <class M>
struct InferenceTraits {
    static void show(const M& model, ModelView& view);

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells);

    static IntervalMethod interval_method(const M& model) {
        return model.residual_degrees_of_freedom() > 0 ? IntervalMethod::exact
                                                       : IntervalMethod::none;
    }

    static Intervals intervals(const M& model, const Dataset<typename M::Scalar>& data,
                               double level, bool with_noise);

    /// t σ √(1 + leverage).
    static c99::Expr half_width_to_c(c99::Program& code, const M& model, const c99::Cells& cells,
                                     const c99::Expr& /*prediction*/, double level);
};

}  // namespace detail

template <Real T>
struct StageTraits<LeastSquaresModel<T>> : detail::InferenceTraits<LeastSquaresModel<T>> {
    static constexpr const char* kind = "least_squares";

    static Index size(const LeastSquaresModel<T>& model) { return LinearTraits<T>::size(model); }

    static Fields save(const LeastSquaresModel<T>& model);

    static LeastSquaresModel<T> load(const FieldReader& stage, const Schema& columns);
};

template <Real T>
struct StageTraits<PolynomialModel<T>> : detail::InferenceTraits<PolynomialModel<T>> {
    static constexpr const char* kind = "polynomial";

    static Index size(const PolynomialModel<T>& model) { return model.rank(); }

    static Fields save(const PolynomialModel<T>& model);

    static PolynomialModel<T> load(const FieldReader& stage, const Schema& columns);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/stored_models.hpp>
#endif
