#pragma once

#include <ockham/subset/selected.hpp>

#include <mutex>

namespace ockham {

/// A cross-validation in which each fold made its own choice of columns.
template <Real T>
struct SelectionValidation : CrossValidation<T> {
    /// For each column, the share of the folds that chose it.
    Eigen::VectorXd frequencies;
};

namespace detail {

/// Passes each fit of a `Selected` through, and counts the columns that it chose.
template <class Selector>
struct CountingChoices {
    const Selector* selector;
    std::function<void(const Subset&)> count;

    template <Real T>
    Fitted<Selector, T> fit(const Dataset<T>& data) const {
        Fitted<Selector, T> model = selector->fit(data);
        count(model.columns());
        return model;
    }
};

}  // namespace detail

/// `cross_validate`, which repeats the whole search in every fold and so gives an honest error,
/// with how often each column was chosen.
template <Real T, class L, class S, class C, Resampler<T> R = KFold>
SelectionValidation<T> cross_validate_selection(const Selected<L, S, C>& selected,
                                                const Dataset<T>& data, const R& resampler = {}) {
    Eigen::VectorXd counts = Eigen::VectorXd::Zero(data.cols());
    double folds = 0;
    std::mutex counting;
    const auto count = [&](const Subset& chosen) {
        const std::scoped_lock lock(counting);
        for (const Index column : chosen) ++counts[column];
        ++folds;
    };
    CrossValidation<T> validation = cross_validate(
        detail::CountingChoices<Selected<L, S, C>>{&selected, count}, data, resampler);
    return {std::move(validation), counts / folds};
}

}  // namespace ockham
