#pragma once

// Fitting k-NN, and its shortcuts for cross-validation.

#include <ockham/core/ties.hpp>
#include <ockham/neighbors/detail/leave_one_out.hpp>
#include <ockham/neighbors/detail/subset_scorer.hpp>
#include <ockham/neighbors/knn.hpp>
#include <ockham/validate/cross_validate.hpp>

#include <map>

namespace ockham {

namespace detail {

/// Candidates that measure distance alike, each with its column of predictions.
using AlikeKnns = std::vector<std::pair<const Knn*, Index>>;

template <Real T>
void predict_alike(const AlikeKnns& alike, const Dataset<T>& data, const Folds& folds,
                   Eigen::MatrixX<T>& predictions) {
    const Knn& widest =
        *std::ranges::max(alike, {}, [](const auto& member) { return member.first->k; }).first;
    const auto record = [&](const KnnModel<T>& model, Index slot,
                            std::span<const Neighbor> nearest) {
        for (const auto& [candidate, column] : alike) {
            predictions(slot, column) =
                average_targets(nearest.first(static_cast<std::size_t>(candidate->k)),
                                candidate->weighting, model.targets(), model.weights());
        }
    };
    const auto refit = [&](Index fold, const Dataset<T>& train, const Dataset<T>& test) {
        const KnnModel<T> model = widest.fit(train);
        model.index().for_each_answer(model.encoding().transform(test).features(), {widest.k},
                                      [&](Index query, std::span<Neighbor> nearest) {
                                          record(model, folds.slots(fold).data()[query], nearest);
                                      });
    };
    if (!folds.is_leave_one_out()) return for_each_fold(data, folds, refit);

    const KnnModel<T> model = widest.fit(data);
    const LeftOutSearch<T> left_out(model, data, widest.scaling);
    left_out.search(widest.k,
                    [&](Index row, std::span<Neighbor> nearest) { record(model, row, nearest); });
    if (!data.schema().has_categories()) return;
    parallel_for(folds.size(), [&](Index fold) {
        if (!left_out.needs_refit(folds.test(fold).front())) return;
        refit(fold, data.select_rows(folds.train(fold)), data.select_rows(folds.test(fold)));
    });
}

}  // namespace detail

template <Real T>
KnnModel<T> Knn::fit(const Dataset<T>& given) const {
    const Dataset<T> data = detail::training_rows(given);
    require_k(data.rows());
    OneHotModel<T> encoding = OneHot{}.fit(data);
    NeighborIndex<T> index(encoding.transform(data).features(), index_options(encoding));
    return {std::move(encoding), std::move(index), data.target(), data.weights(), k, weighting};
}

template <Real T>
IndexOptions Knn::index_options(const OneHotModel<T>& encoding) const {
    const Schema& columns = encoding.schema();
    Eigen::VectorXd scales = Eigen::VectorXd::Ones(encoding.output_schema().size());
    for (Index j = 0; j < columns.size(); ++j) {
        if (columns.column(j).categorical()) continue;
        scales[encoding.first_output(j)] = detail::scale_factor(columns.summary(j), scaling);
        detail::require(std::isfinite(scales[encoding.first_output(j)]), "the spread of '",
                        columns.column(j).name, "' is too small to divide by");
    }
    return {distance, method, std::move(scales), tie_tolerance};
}

template <Real T>
std::shared_ptr<const SubsetScorer<T>> Knn::subset_scorer(const Dataset<T>& data) const {
    return std::make_shared<const detail::KnnScorer<T>>(
        data, detail::KnnSettings{k, weighting, scaling, distance});
}

template <Real T>
std::optional<Eigen::VectorX<T>> Knn::out_of_fold(const Dataset<T>& data,
                                                  const Folds& folds) const {
    return out_of_fold_all(std::span(this, 1), data, folds)->col(0);
}

template <Real T>
std::optional<Eigen::MatrixX<T>> Knn::out_of_fold_all(std::span<const Knn> candidates,
                                                      const Dataset<T>& given, const Folds& folds) {
    const Dataset<T> data = detail::training_rows(given);
    Eigen::MatrixX<T> predictions(folds.predictions(), std::ssize(candidates));
    std::map<std::pair<Scaling, Distance>, detail::AlikeKnns> groups;
    for (Index column = 0; const Knn& candidate : candidates) {
        candidate.require_k(data.rows() - 1);
        groups[{candidate.scaling, candidate.distance}].emplace_back(&candidate, column++);
    }
    for (const auto& [geometry, alike] : groups)
        detail::predict_alike(alike, data, folds, predictions);
    return predictions;
}

}  // namespace ockham
