#pragma once

#include <ockham/compare/compare.hpp>
#include <ockham/compare/detail/visit_stages.hpp>
#include <ockham/compare/families.hpp>

namespace ockham {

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

template <Real T>
std::vector<Candidate<T>> every_family(std::uint64_t seed) {
    std::vector<Candidate<T>> all;
    Families<T>::each([&]<class Family>() { all.push_back(candidate_of<Family>(seed)); });
    all.push_back(blend_of(all, seed));
    return all;
}

template <Real T>
std::vector<Candidate<T>> every_family_untuned(std::uint64_t seed) {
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
