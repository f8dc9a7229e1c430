#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/neighbors/detail/leave_one_out.hpp>
#include <ockham/neighbors/detail/subset_scorer.hpp>
#include <ockham/validate/cross_validate.hpp>

namespace ockham {

/// k-nearest-neighbour regression.
struct Knn {
    /// More neighbours smooth the noise, and the detail with it.
    Index k = 5;
    Weighting weighting = Weighting::uniform;
    /// Applies to numeric columns. A differing level adds 2 to a squared distance, which is what a
    /// standardised column adds on average.
    Scaling scaling = Scaling::standard;
    Distance distance = Distance::euclidean;
    SearchMethod method = SearchMethod::automatic;

    /// Indexes the rows.
    template <Real T>
    KnnModel<T> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given);
        require_k(data.rows());
        OneHotModel<T> encoding = OneHot{}.fit(data);
        NeighborIndex<T> index(encoding.transform(data).features(), index_options(encoding));
        return {std::move(encoding), std::move(index), data.target(), data.weights(), k, weighting};
    }

    /// How distance is measured among the outputs of `encoding`.
    template <Real T>
    IndexOptions index_options(const OneHotModel<T>& encoding) const {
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

    /// Refuses a k that so many training rows cannot supply.
    void require_k(Index rows) const {
        detail::require(k >= 1 && k <= rows, "Knn.k is ", k,
                        ", but must be from 1 to the number of training rows, ", rows);
    }

    /// Fewer neighbours make a more flexible model.
    double complexity() const { return 1 / static_cast<double>(k); }

    /// For subset search: candidates that add one column share the distances over the others.
    template <Real T>
    std::shared_ptr<const SubsetScorer<T>> subset_scorer(const Dataset<T>& data) const {
        return std::make_shared<const detail::KnnScorer<T>>(
            data, detail::KnnSettings{k, weighting, scaling, distance});
    }

    /// Out-of-fold predictions; leave-one-out builds only one index.
    template <Real T>
    std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data, const Folds& folds) const {
        return out_of_fold_all(std::span(this, 1), data, folds)->col(0);
    }

    /// Out-of-fold predictions of all candidates, from one search a fold for every k and weighting.
    template <Real T>
    static std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const Knn> candidates,
                                                            const Dataset<T>& given,
                                                            const Folds& folds) {
        const Dataset<T> data = detail::training_rows(given);
        Eigen::MatrixX<T> predictions(folds.predictions(), std::ssize(candidates));
        std::map<std::pair<Scaling, Distance>, Family> families;
        for (Index column = 0; const Knn& candidate : candidates) {
            candidate.require_k(data.rows() - 1);
            families[{candidate.scaling, candidate.distance}].emplace_back(&candidate, column++);
        }
        for (const auto& [geometry, family] : families)
            predict_family(family, data, folds, predictions);
        return predictions;
    }

private:
    /// Candidates that measure distance alike, each with its column of predictions.
    using Family = std::vector<std::pair<const Knn*, Index>>;

    template <Real T>
    static void predict_family(const Family& family, const Dataset<T>& data, const Folds& folds,
                               Eigen::MatrixX<T>& predictions) {
        const Knn& widest =
            *std::ranges::max(family, {}, [](const auto& member) { return member.first->k; }).first;
        const auto record = [&](const KnnModel<T>& model, Index slot,
                                std::span<const Neighbor> nearest) {
            for (const auto& [candidate, column] : family) {
                predictions(slot, column) =
                    detail::average_targets(nearest.first(static_cast<std::size_t>(candidate->k)),
                                            candidate->weighting, model.targets(), model.weights());
            }
        };
        const auto refit = [&](Index fold, const Dataset<T>& train, const Dataset<T>& test) {
            const KnnModel<T> model = widest.fit(train);
            model.index().for_each_answer(model.encoding().transform(test).features(), {widest.k},
                                          [&](Index query, std::span<Neighbor> nearest) {
                                              record(model, folds.slots(fold).data()[query],
                                                     nearest);
                                          });
        };
        if (!folds.is_leave_one_out()) return detail::for_each_fold(data, folds, refit);

        const KnnModel<T> model = widest.fit(data);
        const detail::LeftOutSearch<T> left_out(model, data, widest.scaling);
        left_out.search(
            widest.k, [&](Index row, std::span<Neighbor> nearest) { record(model, row, nearest); });
        if (!data.schema().has_categories()) return;
        parallel_for(folds.size(), [&](Index fold) {
            if (!left_out.needs_refit(folds.test(fold).front())) return;
            refit(fold, data.select_rows(folds.train(fold)), data.select_rows(folds.test(fold)));
        });
    }
};

}  // namespace ockham
