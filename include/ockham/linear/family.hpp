#pragma once

#include <ockham/family/fit_cost.hpp>
#include <ockham/linear/budgeted_sgd.hpp>
#include <ockham/linear/detail/linear_cost.hpp>
#include <ockham/linear/lasso.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/linear/traits.hpp>
#include <ockham/linear/tuned_penalty.hpp>
#include <ockham/linear/tuned_polynomial.hpp>
#include <ockham/validate/detail/tried.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {

template <Real T>
struct MeanFamily {
    static constexpr const char* name = "mean";
    static constexpr const char* description = "the mean, as a baseline";
    static constexpr FitCost cost{};
    using Models = TypeList<ConstantModel<T>>;

    static Mean learner(std::uint64_t /*seed*/) { return {}; }
};

template <Real T>
struct LinearFamily {
    static constexpr const char* name = "linear";
    static constexpr const char* description = "least squares";
    static constexpr detail::LinearCost cost{.per_cell = 4, .per_pair = 0.06, .per_triple = 0.15};
    using Models = TypeList<LeastSquaresModel<T>, LinearModel<T>>;

    static LeastSquares learner(std::uint64_t /*seed*/) { return {}; }
};

/// What lasso and ridge share.
template <Real T, Penalized L>
struct PenalizedFamily {
    using Models = TypeList<PenalizedModel<T>>;

    static TunedPenalty<L, ScoredBy<DealtKFold>> learner(std::uint64_t seed,
                                                         const Metric& metric = mse) {
        return {{}, {{.seed = seed}, metric}};
    }
    static auto settled(const TunedModel<T, L>& model) { return detail::FixedSettings(model); }

    static std::string settings(const TunedModel<T, L>& model) {
        return "penalty " + detail::with_digits(model.learner().penalty, 3);
    }
};

template <Real T>
struct LassoFamily : PenalizedFamily<T, Lasso> {
    static constexpr const char* name = "lasso";
    static constexpr const char* description = "a linear model that shrinks weak terms to 0";
    static constexpr detail::LinearCost cost{
        .per_row = 300, .per_cell = 15, .per_pair = 0.3, .per_triple = 1.5, .if_timed = 3};
};

template <Real T>
struct RidgeFamily : PenalizedFamily<T, Ridge> {
    static constexpr const char* name = "ridge";
    static constexpr const char* description = "a linear model that shrinks all terms";
    static constexpr detail::LinearCost cost{
        .per_row = 300, .per_cell = 15, .per_pair = 0.3, .per_triple = 1, .if_timed = 3};
};

template <Real T>
struct RobustFamily {
    static constexpr const char* name = "robust";
    static constexpr const char* description = "a linear model that resists outliers (Huber)";
    static constexpr detail::LinearCost cost{
        .per_row = 400, .per_cell = 30, .per_pair = 0.5, .per_triple = 1};
    using Models = TypeList<RobustModel<T>>;

    static Huber learner(std::uint64_t /*seed*/) { return {.limits = {.iterations = 30}}; }
};

template <Real T>
struct SgdFamily {
    static constexpr const char* name = "sgd";
    static constexpr const char* description = "a linear model by stochastic gradient descent";
    static constexpr FitCost cost{.per_row = 1000, .per_term = 100};
    using Models = TypeList<SgdModel<T>>;

    static BudgetedSgd learner(std::uint64_t seed) { return {seed}; }

    static std::string settings(const SgdModel<T>& model) {
        return detail::concatenated(describe(model.stop_reason()), " after ",
                                    detail::counted(model.epochs(), "epoch"));
    }
};

template <Real T>
struct PolynomialFamily {
    static constexpr const char* name = "polynomial";
    static constexpr const char* description = "least squares on powers and products";
    static constexpr detail::LinearCost cost{
        .per_row = 15'000, .per_pair = 0.4, .per_triple = 1.5, .if_timed = 3};
    using Models = TypeList<PolynomialModel<T>>;

    static TunedPolynomial learner(std::uint64_t seed, const Metric& metric = mse) {
        return {.seed = seed, .metric = metric};
    }
    static Polynomial untuned(std::uint64_t /*seed*/) { return {}; }
    static auto settled(const TunedModel<T, Polynomial>& model) {
        return detail::FixedSettings(model);
    }

    static std::string settings(const TunedModel<T, Polynomial>& model) {
        const auto [degree, interactions] = model.learner();
        return detail::concatenated("degree ", degree,
                                    degree > 1 && interactions ? ", with products of columns" : "");
    }
};

}  // namespace ockham
