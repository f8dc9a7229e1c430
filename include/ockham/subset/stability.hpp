#pragma once

#include <ockham/subset/selected.hpp>

#include <mutex>

namespace ockham {

/// A cross-validation in which each fold made its own choice of columns.
template <Real T>
struct SelectionValidation : CrossValidation<T> {
    /// The columns that were on offer: the data's, or those that a pipeline's steps made.
    std::vector<std::string> names;
    /// For each of them, the share of the folds that chose it.
    Eigen::VectorXd frequencies;
};

namespace detail {

/// The `SelectedModel` that a model is, or that ends its pipeline.
template <Real T, class M>
const SelectedModel<T, M>* selection_in(const SelectedModel<T, M>& model) {
    return &model;
}
template <class M>
    requires requires(const M& model) { model.stages(); }
const auto* selection_in(const M& model) {
    return selection_in(model.model());
}

/// Counts the choices of many fits, by name, since steps may make other columns in each fold.
class ChoiceCounts {
public:
    void add(const Schema& offered, const Subset& chosen) {
        const std::scoped_lock lock(counting_);
        for (Index j = 0; j < offered.size(); ++j) {
            Tally& tally = tallies_[offered.column(j).name];
            tally.position = std::max(tally.position, j);
            tally.count += holds(chosen, j) ? 1 : 0;
        }
        ++fits_;
    }

    template <Real T>
    SelectionValidation<T> with(CrossValidation<T> validation) const {
        std::multimap<Index, std::string> in_order;
        for (const auto& [name, tally] : tallies_) in_order.emplace(tally.position, name);
        SelectionValidation<T> result{
            std::move(validation), {}, Eigen::VectorXd(std::ssize(tallies_))};
        for (const auto& [position, name] : in_order) {
            result.frequencies[std::ssize(result.names)] = tallies_.at(name).count / fits_;
            result.names.push_back(name);
        }
        return result;
    }

private:
    struct Tally {
        Index position = 0;
        double count = 0;
    };

    std::mutex counting_;
    std::map<std::string, Tally> tallies_;
    double fits_ = 0;
};

/// Passes each fit of a learner through, and counts what it chose.
template <class L>
struct CountingChoices {
    const L* learner;
    ChoiceCounts* counts;

    template <Real T>
    Fitted<L, T> fit(const Dataset<T>& data) const {
        Fitted<L, T> model = learner->fit(data);
        counts->add(selection_in(model)->schema(), selection_in(model)->columns());
        return model;
    }
};

}  // namespace detail

/// `cross_validate` for a `Selected`, or a pipeline that ends in one, with how often each column
/// was chosen. The whole search is repeated in every fold, so the error is honest.
template <Real T, Learner<T> L, Resampler<T> R = KFold>
    requires requires(const Fitted<L, T>& model) { detail::selection_in(model); }
SelectionValidation<T> cross_validate_selection(const L& learner, const Dataset<T>& data,
                                                const R& resampler = {}) {
    detail::ChoiceCounts counts;
    return counts.with(
        cross_validate(detail::CountingChoices<L>{&learner, &counts}, data, resampler));
}

}  // namespace ockham
