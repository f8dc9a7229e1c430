#pragma once

#include <ockham/detail/linalg/rotations.hpp>
#include <ockham/linear/recursive_least_squares.hpp>

namespace ockham {

template <Real T>
RecursiveLeastSquares<T>::RecursiveLeastSquares(Index features, const RecursiveOptions& options)
    : features_(features),
      first_(options.intercept ? 1 : 0),
      decay_(std::sqrt(options.forgetting)) {
    detail::require(features >= 0 && features <= max_features, "there are ", features,
                    " features, but must be from 0 to ", max_features);
    detail::require(options.forgetting > 0 && options.forgetting <= 1, "forgetting is ",
                    options.forgetting, ", but must be above 0 and at most 1");
    vector_path();  // which may throw here, but not in `update`
    now_ = next_ = detail::RotatedFit(detail::round_up(first_ + features, 4));
    origin_ = cells_ = now_.slopes;
    if (options.intercept) cells_[0] = 1;
    scratch_.resize(2 * cells_.size());
}

template <Real T>
double RecursiveLeastSquares<T>::intercept() const {
    return level() - origin_.dot(now_.slopes);
}

template <Real T>
LinearModel<T> RecursiveLeastSquares<T>::model() const {
    return {OneHotModel<T>(Schema::unnamed(features()), false),
            {coefficients(), intercept(), origin_.segment(first_, features()), level()}};
}

template <Real T>
bool RecursiveLeastSquares<T>::learn(double y, double root_weight) {
    if (updates_ == 0 && first_ > 0) std::copy_n(&cells_[0] + 1, features_, &origin_[0] + 1);
    const detail::IncomingRow row{cells_.data(), origin_.data(), y,
                                  root_weight,   decay_,         std::numeric_limits<T>::epsilon()};
    if (!detail::dispatch<detail::RotationKernel, 32>(now_, row, scratch_.data(), next_))
        return false;
    std::swap(now_, next_);
    // Entries that only decay would stay subnormal for ever, which is slow on many processors.
    if (++updates_ % 64 == 0 && decay_ < 1) {
        for (double& entry : std::span(now_.above.data(), now_.above.data() + now_.above.size()))
            entry = std::abs(entry) < std::numeric_limits<double>::min() ? 0 : entry;
    }
    return true;
}

}  // namespace ockham
