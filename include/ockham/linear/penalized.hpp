#pragma once

// What ridge regression and the lasso share. Every level of a categorical column gets an indicator,
// since a dropped one would escape the penalty and make the fit depend on the order of the levels.

#include <ockham/linear/terms.hpp>
#include <ockham/numeric/standardized.hpp>
#include <ockham/stats/metrics.hpp>

namespace ockham {

/// A linear model that was fitted under a penalty.
template <Real T>
class PenalizedModel : public LinearModel<T> {
public:
    /// A linear function, with the record of its fit.
    PenalizedModel(LinearModel<T> function, double strength, double parameters, StopReason reason)
        : LinearModel<T>(std::move(function)),
          penalty_(strength),
          parameters_(parameters),
          reason_(reason) {}

    /// The penalty that it was fitted under.
    double penalty() const { return penalty_; }
    /// The intercept and the effective slopes: the hat matrix's trace, or the lasso's nonzeros.
    double parameter_count() const { return parameters_; }
    /// Why the fit stopped.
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
inline std::vector<double> geometric_penalties(double largest, double ratio, Index count) {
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
                                           const CrossProducts<Number>& products,
                                           const PenaltyPath& path, const List<double>& penalties) {
    Eigen::VectorXd means(products.terms + 1);
    for (Index j = 0; j < means.size(); ++j) means[j] = static_cast<double>(products.mean(j));
    List<PenalizedModel<T>> models;
    models.reserve(penalties.size());
    for (Index c = 0; c < penalties.size(); ++c) {
        models.emplace_back(
            LinearModel<T>(encoding, linear_parts<T>(frame, path.slopes.col(c), means)),
            penalties[c], path.degrees_of_freedom[c] + 1, path.reasons[c]);
    }
    return models;
}

/// A table, and the penalties to fit it under. `solve(training, whole)` gives their path for the
/// cross products of some rows and of all, or nothing if those have too few digits.
template <Real T>
struct PathProblem {
    PathProblem(const char* learner, List<double> given, const Dataset<T>& data)
        : penalties(checked_penalties(learner, std::move(given))),
          terms(data, Levels::all),
          design(terms.data) {}

    /// The models of all rows.
    template <class Number, class Solve>
    std::optional<std::vector<PenalizedModel<T>>> fit(const Solve& solve) const {
        const auto products = cross_products<Number>(design, design.all());
        const std::optional<PenaltyPath> path = solve(products, products);
        if (!path) return std::nullopt;
        return path_models(terms.encoding, design.frame, products, *path, penalties);
    }

    /// The out-of-fold predictions.
    template <class Number, class Solve>
    PartialPredictions<T> predict(const Folds& folds, const Solve& solve) const {
        const FoldProducts<Number, T> products(design, folds);
        return predict_folds(
            design, folds, penalties.size(), [&](Index fold) -> std::optional<Projection> {
                const CrossProducts<Number> training = products.training(fold);
                const std::optional<PenaltyPath> path = solve(training, products.whole());
                if (!path) return std::nullopt;
                return through_means(training, design.frame, path->slopes);
            });
    }

    /// Each penalty's errors in each fold, from the cross products alone; nothing unless the folds
    /// are long and those keep enough digits.
    template <class Solve>
    FoldErrorSums errors(const Folds& folds, const Solve& solve) const {
        const Index y = design.terms;
        if (!folds.tests_each_row_once() ||
            design.rows < 4 * folds.size() * round_up(y + 2, Block::strip))
            return std::nullopt;
        const FoldProducts<double, T> products(design, folds);
        const double unit = 1 / design.frame.scale[y];
        List<List<ErrorSums>> found(penalties.size(), List<ErrorSums>(folds.size()));
        std::atomic<bool> accurate = true;
        parallel_for(folds.size(), [&](Index fold) {
            const CrossProducts<double> training = products.training(fold),
                                        tested = products.tested(fold);
            const std::optional<PenaltyPath> path = solve(training, products.whole());
            for (Index c = 0; c < penalties.size() && accurate; ++c) {
                const double squares =
                    path ? squared_error(tested, training, path->slopes.col(c).data())
                         : not_a_number;
                if (std::isnan(squares)) accurate = false;
                found[c][fold] = {tested.weight(), not_a_number, squares * unit * unit,
                                  tested.sums[y + 1][y] * unit, tested.sums[y][y] * unit * unit};
            }
        });
        if (!accurate) return std::nullopt;
        return found;
    }

    List<double> penalties;
    Terms<T> terms;
    Design<T> design;
};

}  // namespace detail
}  // namespace ockham
