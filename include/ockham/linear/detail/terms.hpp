#pragma once

// What the linear learners share: from a dataset to the solvers' design matrix, and from their
// results to a model.

#include <ockham/detail/linalg/out_of_fold.hpp>
#include <ockham/linear/linear_model.hpp>

namespace ockham::detail {

/// Which levels of a categorical column get an indicator.
enum class Levels { all_but_first, all };

/// The indicators of all levels add up to 1, so an intercept takes the place of the first.
inline Levels levels_for(bool intercept) { return intercept ? Levels::all_but_first : Levels::all; }

/// The rows to fit, with categorical columns as indicators. Numeric data is not copied.
template <Real T>
struct Terms {
    Terms(const Dataset<T>& given, Levels levels)
        : data(training_rows(given)),
          encoding(OneHot{.drop_first = levels == Levels::all_but_first}.fit(data)) {
        if (data.schema().has_categories()) data = encoding.transform(data);
    }

    Dataset<T> data;
    OneHotModel<T> encoding;
};

/// The linear function that has `slopes` and passes through `point`, both in `frame`.
template <Real T>
typename LinearModel<T>::Parts linear_parts(const Frame& frame, const Eigen::VectorXd& slopes,
                                            const Eigen::VectorXd& point) {
    const Index terms = frame.terms();
    typename LinearModel<T>::Parts parts{.slopes = slopes, .centre = slopes};
    for (Index j = 0; j < terms; ++j) {
        parts.slopes[j] *= frame.scale[j] / frame.scale[terms];
        parts.centre[j] = frame.centre[j];
    }
    parts.level = frame.centre[terms] +
                  (point[terms] - dot(slopes.data(), point.data(), terms)) / frame.scale[terms];
    parts.intercept = parts.level - dot(parts.slopes.data(), parts.centre.data(), terms);
    return parts;
}

/// The same for a least-squares fit, whose intercept may be known to more digits.
template <Real T>
typename LinearModel<T>::Parts linear_parts(const Solution& fit) {
    Eigen::VectorXd slopes(fit.terms());
    for (Index j = 0; j < fit.terms(); ++j) slopes[j] = 0 - fit.inverse(fit.terms(), j);  // not -0
    auto parts = linear_parts<T>(fit.frame, slopes, fit.means);
    parts.intercept = fit.coefficients[0].high;
    return parts;
}

/// Completes the predictions of a shortcut, by refitting each of `candidates` on the folds that it
/// left.
template <Real T, Real U, class L>
Eigen::MatrixX<T> complete(PartialPredictions<U> shortcut, std::span<const L> candidates,
                           const Dataset<T>& data, const Folds& folds) {
    parallel_for(shortcut.refits.size(), [&](Index r) {
        const Index fold = shortcut.refits[r];
        const Dataset<T> train = data.select_rows(folds.train(fold));
        const Dataset<T> test = data.select_rows(folds.test(fold));
        for (Index column = 0; const L& candidate : candidates) {
            const Eigen::VectorX<T> predicted = candidate.fit(train).predict(test);
            for (Index i = 0; const Index slot : folds.slots(fold)) {
                shortcut.predictions(slot, column) = predicted[i++];
            }
            ++column;
        }
    });
    if constexpr (std::same_as<T, U>) {
        return std::move(shortcut.predictions);
    } else {
        return shortcut.predictions.template cast<T>();
    }
}

/// Whether each fold's training rows are the whole less its test rows, as the shortcuts need.
template <Real T>
bool can_subtract(const Dataset<T>& data, const Folds& folds) {
    require(folds.rows() == data.rows(), "the folds cover ", folds.rows(),
            " rows, but the data has ", data.rows());
    return folds.trains_on_rest() && folds.size() > 1 && data.drop_absent().rows() == data.rows();
}

}  // namespace ockham::detail
