#pragma once

#include <ockham/symbolic/detail/fitter.hpp>
#include <ockham/symbolic/detail/global_search.hpp>
#include <ockham/symbolic/detail/problem.hpp>

namespace ockham::detail::symbolic {

/// `shape` with its fitted numbers, parameters 0 to `count` − 1, estimated by the global curve fit
/// on the rows of a search. This gives values to a start such as "a*exp(-b*t)".
inline Expression estimated(const Expression& shape, Index count, const Problem& problem,
                            Random generator) {
    using curve::Vector;
    const Sample<double>& sample = problem.rows;
    const auto cell = [&](Index i, Index j) { return sample.at(i, j); };
    const curve::Observations rows{
        std::make_shared<Sample<double>>(sample.rows(), sample.cols(), cell),
        Vector::Map(sample.target().data(), sample.rows()),
        Vector::Map(sample.root_weight().data(), sample.rows())};
    const auto law = curve::Curve::unbounded(shape, problem.primitives.customs, count);
    const curve::Solution found =
        curve::search_globally(law, curve::sorted(rows), Vector::Constant(count, not_a_number),
                               {.effort = 0.25}, generator);
    return found.finite() ? law.at(found.values, first_indices(count)) : shape;
}

}  // namespace ockham::detail::symbolic
