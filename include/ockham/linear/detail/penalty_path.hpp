#pragma once

#include <ockham/detail/linalg/standardized.hpp>
#include <ockham/linear/detail/terms.hpp>
#include <ockham/linear/penalized.hpp>

namespace ockham::detail {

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

/// Finds the path of the penalties from the cross products of some rows and of all, or nothing if
/// those have too few digits. `Widest` is the highest precision that it works in, and `name` the
/// learner's, for messages.
template <class S>
concept PathSolver = requires(const S& solve, const CrossProducts<typename S::Widest>& products,
                              const Frame& frame, const List<double>& penalties) {
    { solve(products, frame, products, penalties) } -> std::same_as<std::optional<PenaltyPath>>;
    { S::name } -> std::convertible_to<const char*>;
};

/// A table, the penalties to fit it under, and the solver.
template <Real T, PathSolver Solver>
class PathProblem {
    using Widest = typename Solver::Widest;

public:
    PathProblem(Solver solver, List<double> penalties, const Dataset<T>& data)
        : solver_(std::move(solver)),
          penalties_(checked_penalties(Solver::name, std::move(penalties))),
          terms_(data, Levels::all),
          design_(terms_.data) {}

    /// The models of all rows.
    std::vector<PenalizedModel<T>> fit() const {
        return with_enough_digits<Widest>(
            [&]<class Number>(Number) -> std::optional<std::vector<PenalizedModel<T>>> {
                const auto products = cross_products<Number>(design_, design_.all());
                const std::optional<PenaltyPath> path = solve(products, products);
                if (!path) return std::nullopt;
                return path_models(terms_.encoding, design_.frame, products, *path, penalties_);
            });
    }

    /// The out-of-fold predictions. If most folds lack digits, a pass in `DoubleDouble` beats
    /// refitting.
    PartialPredictions<T> predict(const Folds& folds) const {
        return with_enough_digits<Widest>(
            [&]<class Number>(Number) -> std::optional<PartialPredictions<T>> {
                PartialPredictions<T> found = predict_in<Number>(folds);
                if (!std::same_as<Number, Widest> && 2 * found.refits.size() > folds.size())
                    return std::nullopt;
                return found;
            });
    }

    /// Each penalty's errors in each fold, from the cross products alone; nothing unless the folds
    /// are long and those keep enough digits.
    FoldErrorSums errors(const Folds& folds) const {
        const Index y = design_.terms;
        if (!folds.tests_each_row_once() ||
            design_.rows < 4 * folds.size() * round_up(y + 2, Block::strip))
            return std::nullopt;
        const FoldProducts<double, T> products(design_, folds);
        const double unit = 1 / design_.frame.scale[y];
        List<List<ErrorSums>> found(penalties_.size(), List<ErrorSums>(folds.size()));
        std::atomic<bool> accurate = true;
        parallel_for(folds.size(), [&](Index fold) {
            const CrossProducts<double> training = products.training(fold),
                                        tested = products.tested(fold);
            const std::optional<PenaltyPath> path = solve(training, products.whole());
            for (Index c = 0; c < penalties_.size() && accurate; ++c) {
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

private:
    template <class Number>
    std::optional<PenaltyPath> solve(const CrossProducts<Number>& training,
                                     const CrossProducts<Number>& whole) const {
        return solver_(training, design_.frame, whole, penalties_);
    }

    template <class Number>
    PartialPredictions<T> predict_in(const Folds& folds) const {
        const FoldProducts<Number, T> products(design_, folds);
        const auto fit_fold = [&](Index fold) -> std::optional<Projection> {
            const CrossProducts<Number> training = products.training(fold);
            const std::optional<PenaltyPath> path = solve(training, products.whole());
            if (!path) return std::nullopt;
            return through_means(training, design_.frame, path->slopes);
        };
        return predict_folds(design_, folds, penalties_.size(), fit_fold);
    }

    Solver solver_;
    List<double> penalties_;
    Terms<T> terms_;
    Design<T> design_;
};

/// `out_of_fold_all` for candidates that differ only in their penalty.
template <PathSolver Solver, Real T, class L>
std::optional<Eigen::MatrixX<T>> path_out_of_fold(std::span<const L> candidates,
                                                  const Dataset<T>& data, const Folds& folds) {
    if (!can_subtract(data, folds)) return std::nullopt;
    return complete(PathProblem(Solver{}, penalties_of(candidates), data).predict(folds),
                    candidates, data, folds);
}

/// `fold_errors_all` for the same.
template <PathSolver Solver, Real T, class L>
FoldErrorSums path_fold_errors(std::span<const L> candidates, const Dataset<T>& data,
                               const Folds& folds) {
    if (!can_subtract(data, folds)) return std::nullopt;
    return PathProblem(Solver{}, penalties_of(candidates), data).errors(folds);
}

}  // namespace ockham::detail
