#pragma once

#include <ockham/compare/candidate.hpp>
#include <ockham/compare/detail/visit_stages.hpp>

namespace ockham {

/// The numbers in a model, with any that it wraps and without its steps: coefficients that are not
/// 0, nodes of trees and formulas, or stored cells. NaN for a model that does not say.
template <Real T>
double model_size(const AnyModel<T>& model) {
    double size = detail::not_a_number;
    detail::try_stages(
        model, [](const auto& /*step*/) {},
        [&](const auto& last) {
            size = last.size();
            for (const AnyModel<T>& inner : last.wrapped()) size += model_size(inner);
        });
    return size;
}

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

/// A candidate of every family, from the simplest to the most flexible. Each chooses its settings
/// from the rows that it is fitted on, and so inside the folds of a comparison.
template <Real T = double>
std::vector<Candidate<T>> every_family(std::uint64_t seed = 0) {
    std::vector<Candidate<T>> all;
    Families<T>::each([&]<class Family>() { all.push_back(candidate_of<Family>(seed)); });
    return all;
}

/// The same with default settings wherever tuning is slow, for use inside a search.
template <Real T = double>
std::vector<Candidate<T>> every_family_untuned(std::uint64_t seed = 0) {
    std::vector<Candidate<T>> all;
    Families<T>::each([&]<class Family>() {
        if constexpr (requires { Family::untuned; }) {
            all.push_back(detail::bare_candidate<Family, T>(Family::untuned(seed)));
        } else {
            all.push_back(candidate_of<Family>(seed));
        }
    });
    return all;
}

}  // namespace ockham
