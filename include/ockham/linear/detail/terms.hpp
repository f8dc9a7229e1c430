#pragma once

// What the linear learners share: from a dataset to the solvers' design matrix, and from their
// results to a model.

#include <ockham/detail/linalg/out_of_fold.hpp>
#include <ockham/linear/detail/indicators.hpp>
#include <ockham/linear/linear_model.hpp>

#include <array>

namespace ockham::detail {

/// Which levels of a categorical column get an indicator.
enum class Levels { all_but_first, all };

/// The indicators of all levels add up to 1, so an intercept takes the place of the first.
inline Levels levels_for(bool intercept) { return intercept ? Levels::all_but_first : Levels::all; }

/// The rows to fit, their encoding, and its design. Numeric data is not copied.
template <Real T>
struct Terms {
    [[OCKHAM_COLD]] Terms(const Dataset<T>& given, Levels levels, bool intercept = true)
        : data(training_rows(given)),
          encoding(OneHot{.drop_first = levels == Levels::all_but_first}.fit(data)),
          numeric(data.schema().has_categories()
                      ? data.select_columns(numeric_columns(data.schema()))
                      : data),
          design(numeric, intercept) {
        add_indicators(design, encoding, data, Placement::in_column_order);
    }

    Dataset<T> data;
    OneHotModel<T> encoding;
    Dataset<T> numeric;
    Design<T> design;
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
    auto parts = linear_parts<T>(fit.frame, fit.slopes(), fit.means);
    parts.intercept = fit.coefficients[0].high;
    return parts;
}

/// Completes the predictions of a shortcut on the folds that it left. `refit(rows)` returns each
/// candidate's model of them.
template <Real T, Real U, std::invocable<const Dataset<T>&> Refit>
Eigen::MatrixX<T> complete(PartialPredictions<U> shortcut, const Dataset<T>& data,
                           const Folds& folds, const Refit& refit) {
    parallel_for(shortcut.refits.size(), [&](Index r) {
        const Index fold = shortcut.refits[r];
        const Dataset<T> test = data.select_rows(folds.test(fold));
        for (Index column = 0; const auto& model : refit(data.select_rows(folds.train(fold)))) {
            const Eigen::VectorX<T> predicted = model.predict(test);
            for (Index i = 0; const Index slot : folds.slots(fold))
                shortcut.predictions(slot, column) = predicted[i++];
            ++column;
        }
    });
    if constexpr (std::same_as<T, U>) {
        return std::move(shortcut.predictions);
    } else {
        return shortcut.predictions.template cast<T>();
    }
}

/// The same for one learner.
template <Real T, Real U, class L>
Eigen::VectorX<T> complete_one(PartialPredictions<U> shortcut, const Dataset<T>& data,
                               const Folds& folds, const L& learner) {
    const Eigen::MatrixX<T> all =
        complete(std::move(shortcut), data, folds,
                 [&](const Dataset<T>& rows) { return std::array{learner.fit(rows)}; });
    auto predictions = allocate<Eigen::VectorX<T>>(all.size());
    std::copy_n(all.data(), all.size(), predictions.data());
    return predictions;
}

/// Whether each fold's training rows are the whole less its test rows, as the shortcuts need.
template <Real T>
bool can_subtract(const Dataset<T>& data, const Folds& folds) {
    require(folds.rows() == data.rows(), "the folds cover ", folds.rows(),
            " rows, but the data has ", data.rows());
    return folds.trains_on_rest() && folds.size() > 1 && data.drop_absent().rows() == data.rows();
}

}  // namespace ockham::detail
