#pragma once

#include <ockham/compare/candidate.hpp>

namespace ockham {

/// The numbers in a model, with any that it wraps and without its steps: coefficients that are not
/// 0, nodes of trees and formulas, or stored cells. NaN for a model that does not say.
template <Real T>
double model_size(const AnyModel<T>& model);

namespace detail {

template <class Family, Real T>
Candidate<T> bare_candidate(AnyLearner<T> learner) {
    const Missing gaps = Family::Models::First::gaps;
    Candidate<T> made(Family::name, std::move(learner), gaps == Missing::allow);
    made.description = Family::description;
    made.affordable_rows = Family::cost;
    made.size = model_size<T>;
    return made;
}

}  // namespace detail

/// A family as a candidate in a comparison; docs/architecture.md lists a family's members.
template <class Family, Real T = typename Family::Models::First::Scalar>
Candidate<T> candidate_of(std::uint64_t seed = 0) {
    using M = Fitted<decltype(Family::learner(seed)), T>;
    Candidate<T> made = detail::bare_candidate<Family, T>(Family::learner(seed));
    if constexpr (requires { Family::learner(seed, rmse); }) {
        static_assert(std::same_as<M, Fitted<decltype(Family::learner(seed, rmse)), T>>,
                      "a family fits the same type of model for every metric");
        made.tuned_for = [seed](const Metric& metric) -> AnyLearner<T> {
            return Family::learner(seed, metric);
        };
    }
    if constexpr (requires { Family::settings; }) {
        made.settings = [](const AnyModel<T>& model) {
            const M* own = model.template get_if<M>();
            return own != nullptr ? Family::settings(*own) : std::string();
        };
    }
    if constexpr (requires { Family::settled; }) {
        made.settled = [](const AnyModel<T>& model) -> AnyLearner<T> {
            return Family::settled(*model.template get_if<M>());
        };
    }
    return made;
}

/// A candidate of every family, from the simplest to the most flexible, and last their blend. Each
/// chooses its settings from the rows that it is fitted on, and so inside the folds of a
/// comparison.
template <Real T = double>
std::vector<Candidate<T>> every_family(std::uint64_t seed = 0);

/// The same without the blend, and with default settings wherever tuning is slow, for use inside a
/// search.
template <Real T = double>
std::vector<Candidate<T>> every_family_untuned(std::uint64_t seed = 0);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/compare/detail/listed_families.hpp>
#endif
