#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/error_sums.hpp>
#include <ockham/core/folds.hpp>

#include <optional>
#include <span>

namespace ockham {

/// Predicts one number for each row of a dataset.
template <class M, class T = double>
concept Model = requires(const M& model, const Dataset<T>& data) {
    { model.predict(data) } -> std::convertible_to<Eigen::VectorX<T>>;
};

/// Makes a model from a dataset, and stays unchanged.
template <class L, class T = double>
concept Learner = requires(const L& learner, const Dataset<T>& data) {
    { learner.fit(data) } -> Model<T>;
};

/// What `fit` returns for a learner or a step of a pipeline.
template <class L, class T = double>
using Fitted = decltype(std::declval<const L&>().fit(std::declval<const Dataset<T>&>()));

/// Learns from a dataset how to transform others, as scalers do.
template <class S, class T = double>
concept Step = requires(const S& step, const Dataset<T>& data) {
    { step.fit(data).transform(data) } -> std::convertible_to<Dataset<T>>;
};

/// Cuts a dataset into folds.
template <class R, class T = double>
concept Resampler = requires(const R& resampler, const Dataset<T>& data) {
    { resampler.partition(data) } -> std::convertible_to<Folds>;
};

namespace detail {

// The optional members. Shortcuts get data whose weights are all above 0 and whose target is
// complete; they return nothing where they do not apply, and the caller refits.

template <class L>
concept AnyScalarLearner = Learner<L, double> || Learner<L, float>;

/// Out-of-fold predictions without refitting, laid out as `Folds` describes.
template <class L, class T>
concept HasOutOfFold = requires(const L& learner, const Dataset<T>& data, const Folds& folds) {
    { learner.out_of_fold(data, folds) } -> std::convertible_to<std::optional<Eigen::VectorX<T>>>;
};

/// The same for many candidates of one family at once, one column each.
template <class L, class T>
concept HasOutOfFoldAll =
    requires(std::span<const L> all, const Dataset<T>& data, const Folds& folds) {
        {
            L::out_of_fold_all(all, data, folds)
        } -> std::convertible_to<std::optional<Eigen::MatrixX<T>>>;
    };

/// For each candidate, its errors in each fold. Their absolute values are unknown, and NaN.
using FoldErrorSums = std::optional<List<List<ErrorSums>>>;

/// The candidates' squared errors in each fold, with no predictions made.
template <class L, class T>
concept HasFoldErrorsAll =
    requires(std::span<const L> all, const Dataset<T>& data, const Folds& folds) {
        { L::fold_errors_all(all, data, folds) } -> std::convertible_to<FoldErrorSums>;
    };

/// A number that orders the candidates of one family from simple to flexible; 0 if it has none.
template <class L>
double complexity_of(const L& learner) {
    if constexpr (requires { learner.complexity(); }) {
        return static_cast<double>(learner.complexity());
    } else {
        return 0;
    }
}

template <class M>
concept HasParameterCount = requires(const M& model) {
    { model.parameter_count() } -> std::convertible_to<double>;
};

/// The number of fitted parameters in a model's mean, which may be fractional.
template <class M>
double parameter_count_of(const M& model) {
    if constexpr (HasParameterCount<M>) {
        return static_cast<double>(model.parameter_count());
    } else {
        fail(
            "AIC, AICc, BIC and MDL need a model with parameter_count(): score this one by "
            "resampling, such as KFold");
    }
}

/// The predictions of any model, a user's too, checked to be one a row.
template <Real T, Model<T> M>
Eigen::VectorX<T> predict_all(const M& model, const Dataset<T>& data) {
    Eigen::VectorX<T> predictions = model.predict(data);
    require(predictions.size() == data.rows(), "a model made ", predictions.size(),
            " predictions for ", data.rows(), " rows");
    return predictions;
}

}  // namespace detail
}  // namespace ockham
