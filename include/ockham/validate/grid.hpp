#pragma once

#include <ockham/core/concepts.hpp>

#include <functional>
#include <initializer_list>
#include <type_traits>

namespace ockham {

/// Each of `bases` with an option set to each of `values`: nest calls for a grid of several
/// options.
template <detail::AnyScalarLearner L, class Option>
std::vector<L> grid(const std::vector<L>& bases, Option L::* option,
                    const std::type_identity_t<std::vector<Option>>& values) {
    std::vector<L> candidates;
    for (const L& base : bases) {
        for (const Option& value : values) candidates.emplace_back(base).*option = value;
    }
    return candidates;
}

/// Copies of `base` with an option set to each of `values`: `grid(Knn{}, &Knn::k, {1, 3, 5})`.
template <detail::AnyScalarLearner L, class Option>
std::vector<L> grid(const L& base, Option L::* option,
                    const std::type_identity_t<std::vector<Option>>& values) {
    return grid(std::vector<L>(1, base), option, values);
}

/// The learner that `make` returns for each of `values`, such as a pipeline around an option.
template <class Make, std::ranges::input_range Values>
    requires std::invocable<const Make&, std::ranges::range_value_t<Values>>
auto grid(const Make& make, const Values& values)
    -> std::vector<std::invoke_result_t<const Make&, std::ranges::range_value_t<Values>>> {
    std::vector<std::invoke_result_t<const Make&, std::ranges::range_value_t<Values>>> candidates;
    std::ranges::transform(values, std::back_inserter(candidates), std::cref(make));
    return candidates;
}

template <class Make, class Value>
    requires std::invocable<const Make&, Value>
std::vector<std::invoke_result_t<const Make&, Value>> grid(const Make& make,
                                                           std::initializer_list<Value> values) {
    return grid(make, std::vector<Value>(values));
}

}  // namespace ockham
