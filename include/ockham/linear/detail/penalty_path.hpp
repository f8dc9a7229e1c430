#pragma once

// What ridge regression and the lasso share. Every level of a categorical column gets an indicator,
// since a dropped one would escape the penalty and make the fit depend on the order of the levels.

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
List<double> penalties_of(const char* learner, std::span<const L> candidates) {
    List<double> penalties;
    for (const L& candidate : candidates) penalties.push_back(candidate.penalty);
    return checked_penalties(learner, std::move(penalties));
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

template <Real T>
std::vector<PenalizedModel<T>> path_models(const OneHotModel<T>& encoding, const Frame& frame,
                                           const PenaltyPath& path, const List<double>& penalties) {
    List<PenalizedModel<T>> models;
    models.reserve(penalties.size());
    for (Index c = 0; c < penalties.size(); ++c) {
        models.emplace_back(
            LinearModel<T>(encoding, linear_parts<T>(frame, path.slopes.col(c), path.means)),
            penalties[c], path.degrees_of_freedom[c] + 1, path.reasons[c]);
    }
    return models;
}

/// Finds the path of some penalties, or nothing if double has too few digits for it.
using PathSolver = std::optional<PenaltyPath> (*)(const StandardizedProblem&, const List<double>&);

/// The path of a fold from the cross products of its training rows and of all; nothing if it has to
/// be refitted.
inline std::optional<PenaltyPath> fold_path(PathSolver solve, const List<double>& penalties,
                                            const CrossProducts<double>& training,
                                            const Frame& frame,
                                            const CrossProducts<double>& whole) {
    const StandardizedProblem problem(training, frame, whole);
    std::optional<PenaltyPath> path = problem.accurate ? solve(problem, penalties) : std::nullopt;
    for (Index c = 0; path && c < penalties.size(); ++c)
        average_unseen_levels(training, frame, path->slopes_of(c));
    return path;
}

/// The out-of-fold predictions of each penalty, from one pass of cross products where that can be.
template <Real T>
PartialPredictions<T> predict_paths(PathSolver solve, const List<double>& penalties,
                                    const Dataset<T>& data, const Folds& folds) {
    if (!can_subtract(data, folds)) return refit_all<T>(folds, penalties.size());
    const Terms<T> terms(data, Levels::all);
    const Design<T>& design = terms.design;
    if (design.terms >= design.rows) return refit_all<T>(folds, penalties.size());
    const FoldProducts<double, T> products(design, folds);
    return predict_folds(
        design, folds, penalties.size(), [&](Index fold) -> std::optional<Projection> {
            const CrossProducts<double> training = products.training(fold);
            const auto path = fold_path(solve, penalties, training, design.frame, products.whole());
            if (!path) return std::nullopt;
            return through_means(training, design.frame, path->slopes);
        });
}

/// `out_of_fold_all` for learners that differ only in their penalty. A fold that has to be refitted
/// still gets one path for all of them.
template <class L, Real T>
Eigen::MatrixX<T> path_out_of_fold(PathSolver solve, const List<double>& penalties,
                                   const Dataset<T>& data, const Folds& folds) {
    return complete(predict_paths(solve, penalties, data, folds), data, folds,
                    [&](const Dataset<T>& rows) { return L{}.path(rows, penalties); });
}

/// `fold_errors_all`: each penalty's errors in each fold, from the cross products alone; nothing
/// unless the folds are long and those keep enough digits.
template <Real T>
FoldErrorSums path_fold_errors(PathSolver solve, const List<double>& penalties,
                               const Dataset<T>& data, const Folds& folds) {
    const auto width = round_up(static_cast<Index>(encoded_width(data.schema())) + 2, Block::strip);
    if (!can_subtract(data, folds) || !folds.tests_each_row_once() ||
        data.rows() / folds.size() < 4 * width)
        return std::nullopt;
    const Terms<T> terms(data, Levels::all);
    const Design<T>& design = terms.design;
    const FoldProducts<double, T> products(design, folds);
    const Index y = design.terms;
    const double unit = 1 / design.frame.scale[y];
    List<List<ErrorSums>> found(penalties.size(), List<ErrorSums>(folds.size()));
    std::atomic<bool> accurate = true;
    parallel_for(folds.size(), [&](Index fold) {
        if (!accurate) return;
        const CrossProducts<double> training = products.training(fold),
                                    tested = products.tested(fold);
        std::optional<PenaltyPath> path =
            fold_path(solve, penalties, training, design.frame, products.whole());
        for (Index c = 0; c < penalties.size() && accurate; ++c) {
            const double squares =
                path ? squared_error(tested, training, path->slopes_of(c)) : not_a_number;
            if (std::isnan(squares)) accurate = false;
            found[c][fold] = {tested.weight(), not_a_number, squares * unit * unit,
                              tested.sums[y + 1][y] * unit, tested.sums[y][y] * unit * unit};
        }
    });
    if (!accurate) return std::nullopt;
    return found;
}

}  // namespace ockham::detail
