#pragma once

// What ridge regression and the lasso share. Every level of a categorical column gets an indicator,
// since a dropped one would escape the penalty and make the fit depend on the order of the levels.

#include <ockham/linear/terms.hpp>
#include <ockham/numeric/standardized.hpp>

namespace ockham {

/// A linear model that was fitted under a penalty.
template <Real T>
class PenalizedModel : public LinearModel<T> {
public:
    PenalizedModel(LinearModel<T> function, double strength, double parameters, StopReason reason)
        : LinearModel<T>(std::move(function)),
          penalty_(strength),
          parameters_(parameters),
          reason_(reason) {}

    double penalty() const { return penalty_; }
    /// The intercept and the effective slopes: the hat matrix's trace, or the lasso's nonzeros.
    double parameter_count() const { return parameters_; }
    StopReason stop_reason() const { return reason_; }

private:
    double penalty_;
    double parameters_;
    StopReason reason_;
};

namespace detail {

inline List<double> checked_penalties(const char* learner, List<double> penalties) {
    for (const double penalty : penalties) {
        require(penalty >= 0 && std::isfinite(penalty), learner, ".penalty is ", penalty,
                ", but must be finite and at least 0");
    }
    return penalties;
}

template <class L>
List<double> penalties_of(std::span<const L> candidates) {
    List<double> penalties;
    for (const L& candidate : candidates) penalties.push_back(candidate.penalty);
    return penalties;
}

/// `count` values from `largest` down to `largest` × `ratio`, in equal ratios.
inline std::vector<double> falling_penalties(double largest, double ratio, Index count) {
    require(count >= 2 && count <= 10000, "the count of penalties is ", count,
            ", but must be from 2 to 10000");
    List<double> penalties(count);
    for (Index c = 0; c < count; ++c) {
        penalties[c] =
            largest * std::pow(ratio, static_cast<double>(c) / static_cast<double>(count - 1));
    }
    return penalties;
}

template <Real T, class Number>
std::vector<PenalizedModel<T>> path_models(const OneHotModel<T>& encoding, const Frame& frame,
                                           const CrossProducts<Number>& products, const Path& path,
                                           const List<double>& penalties) {
    Eigen::VectorXd means(products.terms + 1);
    for (Index j = 0; j < means.size(); ++j) means[j] = static_cast<double>(products.mean(j));
    List<PenalizedModel<T>> models;
    models.reserve(penalties.size());
    for (Index c = 0; c < penalties.size(); ++c) {
        models.emplace_back(
            LinearModel<T>(encoding, linear_parts<T>(frame, path.slopes.col(c), means)),
            penalties[c], path.freedoms[c] + 1, path.reasons[c]);
    }
    return models;
}

/// The out-of-fold predictions along the paths that `solve(training products)` gives.
template <Real T, class Number, class Solve>
Shortcut<T> predict_paths(const Design<T>& design, const Folds& folds,
                          const FoldProducts<Number, T>& products, Index count,
                          const Solve& solve) {
    return predict_folds(design, folds, count, [&](Index fold) -> std::optional<Projection> {
        const CrossProducts<Number> training = products.training(fold);
        const std::optional<Path> path = solve(training);
        if (!path) return std::nullopt;
        return through_means(training, design.frame, path->slopes);
    });
}

}  // namespace detail
}  // namespace ockham
