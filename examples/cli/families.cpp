// The list of candidates. A line in `all_families` adds one to both `compare` and `fit`.

#include "families.hpp"

#include <ockham/compare/screen.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/linear/tuned_penalty.hpp>
#include <ockham/neighbors.hpp>
#include <ockham/subset.hpp>
#include <ockham/trees.hpp>
#include <ockham/validate.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ockham::cli {
namespace {

/// k-NN, with k and the weighting chosen by cross-validation within its own training rows.
struct TunedKnn {
    std::uint64_t seed = 0;

    TunedModel<double, Knn> fit(const Dataset<>& data) const {
        const UpToKFold resampler{.seed = seed};
        const Folds folds = resampler.partition(data);
        std::vector<Index> ks = {1, 2, 3, 5, 7, 10, 15, 20, 30, 50};
        for (Index fold = 0; fold < folds.size(); ++fold) {
            std::erase_if(ks, [rows = std::ssize(folds.train(fold))](Index k) { return k > rows; });
        }
        const auto candidates = grid(grid(Knn{}, &Knn::k, ks), &Knn::weighting,
                                     {Weighting::uniform, Weighting::inverse_distance});
        return Tuned{candidates, resampler}.fit(data);
    }
};

Details details_of(const auto& /*model*/) { return {}; }

Details details_of(const LeastSquaresModel<double>& model) {
    return {.line = model, .inference = model.summary()};
}

Details details_of(const TunedModel<double, Knn>& model) {
    const bool uniform = model.learner().weighting == Weighting::uniform;
    return {fmt::format("k = {}{}", model.learner().k, uniform ? "" : ", weighted by distance")};
}

Details details_of(const SelectedModel<double, LeastSquaresModel<double>>& model) {
    if (model.columns().empty()) return {"no columns"};
    // Standard errors after a search are too small, so they are not shown.
    return {fmt::format("using {}", fmt::join(model.names(), ", ")), model.model()};
}

Details details_of(const TunedModel<double, Ridge>& model) {
    return {fmt::format("penalty {:.3g}", model.learner().penalty), model.model()};
}

Details details_of(const SgdModel<double>& model) {
    return {fmt::format("{} after {}", describe(model.stop_reason()),
                        detail::counted(model.epochs(), "epoch")),
            model};
}

Details details_of(const TreeModel<double>& model) {
    return {fmt::format("{} {}", model.leaf_count(), model.leaf_count() == 1 ? "leaf" : "leaves")};
}

Details details_of(const BoostingModel<double>& model) {
    return {detail::counted(model.rounds(), "round")};
}

template <Learner L>
Family family(std::string name, std::string description, L learner, bool takes_missing = false) {
    return {{std::move(name), std::move(learner), takes_missing},
            std::move(description),
            [](const AnyModel<>& model) { return details_of(*model.get_if<Fitted<L>>()); }};
}

}  // namespace

std::vector<Family> all_families(std::uint64_t seed) {
    constexpr bool takes_missing = true;
    return {
        family("mean", "the mean, as a baseline", Mean{}, takes_missing),
        family("subset", "least squares on the columns that BIC selects",
               Selected{LeastSquares{}, Forward{}, Bic{}}),
        family("linear", "least squares", LeastSquares{}),
        family("ridge", "ridge regression", TunedPenalty{Ridge{}, UpToKFold{.seed = seed}}),
        family("sgd", "stochastic gradient descent", Sgd{.seed = seed}),
        family("tree", "a pruned regression tree", Tree{.seed = seed}, takes_missing),
        family("knn", "nearest neighbours", TunedKnn{seed}),
        family("forest", "a random forest", Forest{.seed = seed}, takes_missing),
        family("boosting", "gradient-boosted trees", Boosting{.seed = seed}, takes_missing),
    };
}

}  // namespace ockham::cli
