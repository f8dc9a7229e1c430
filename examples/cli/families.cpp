// The library's candidates, and what the program shows of each one's model.

#include "families.hpp"

#include <ockham/compare/families.hpp>
#include <ockham/compare/screen.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ockham::cli {
namespace {

using SubsetModel = SelectedModel<double, LeastSquaresModel<double>>;
template <class L>
using TunedTo = TunedModel<double, L>;

Details details_of(const LeastSquaresModel<double>& model) {
    return {.line = model, .inference = model.summary()};
}

Details details_of(const SubsetModel& model) {
    if (model.columns().empty()) return {"no columns"};
    // Standard errors after a search are too small, so they are not shown.
    if (model.columns().size() > 6) {
        return {fmt::format("using {} columns", model.columns().size()), model.model()};
    }
    return {fmt::format("using {}", fmt::join(model.names(), ", ")), model.model()};
}

template <Penalized L>
Details details_of(const TunedTo<L>& model) {
    return {fmt::format("penalty {:.3g}", model.learner().penalty), model.model()};
}

Details details_of(const RobustModel<double>& model) { return {.line = model}; }

Details details_of(const SgdModel<double>& model) {
    return {fmt::format("{} after {}", describe(model.stop_reason()),
                        detail::counted(model.epochs(), "epoch")),
            model};
}

Details details_of(const TunedTo<Polynomial>& model) {
    const auto [degree, interactions] = model.learner();
    return {.settings = fmt::format("degree {}{}", degree,
                                    degree > 1 && interactions ? ", with products of columns" : ""),
            .inference = model.model().summary()};
}

Details details_of(const SymbolicModel<double>& model) {
    return {.settings = detail::counted(model.expression().size(), "node"), .formula = model};
}

Details details_of(const TreeModel<double>& model) {
    const Index leaves = model.leaf_count();
    return {.settings = fmt::format("{} {}", leaves, leaves == 1 ? "leaf" : "leaves"),
            .tree = detail::WeightedTree{model.tree(), model.weights(), model.sse()}};
}

Details details_of(const TunedTo<Knn>& model) {
    const bool uniform = model.learner().weighting == Weighting::uniform;
    return {fmt::format("k = {}{}", model.learner().k, uniform ? "" : ", weighted by distance")};
}

Details details_of(const TunedTo<Forest>& model) {
    const Forest& forest = model.learner();
    return {fmt::format("{} trees, {:.0f}% of the columns a split, {} or more a leaf", forest.trees,
                        100 * forest.feature_share, detail::counted(forest.min_leaf, "row"))};
}

Details details_of(const TunedTo<Boosting>& model) {
    return {fmt::format("{} of up to {} leaves", detail::counted(model.model().rounds(), "tree"),
                        model.learner().max_leaves)};
}

template <class... Models>
Details details_among(const AnyModel<>& model) {
    Details found;
    const auto take = [&](const auto* held) {
        if (held != nullptr) found = details_of(*held);
    };
    (take(model.get_if<Models>()), ...);
    return found;
}

}  // namespace

Details family_details(const AnyModel<>& model) {
    return details_among<SubsetModel, LeastSquaresModel<double>, TunedTo<Lasso>, TunedTo<Ridge>,
                         RobustModel<double>, SgdModel<double>, SymbolicModel<double>,
                         TunedTo<Polynomial>, TreeModel<double>, TunedTo<Knn>, TunedTo<Forest>,
                         TunedTo<Boosting>>(Candidate<>::own_model(model));
}

std::vector<Candidate<>> all_families(std::uint64_t seed) { return every_family(seed); }

Candidate<> untuned_candidate(const std::string& name, std::uint64_t seed) {
    Candidate<> candidate = find_family(all_families(seed), name);
    if (name == "polynomial") candidate.learner = Polynomial{};
    if (name == "knn") candidate.learner = Knn{};
    if (name == "forest") candidate.learner = Forest{.seed = seed};
    if (name == "boosting") candidate.learner = Boosting{.seed = seed};
    return candidate;
}

}  // namespace ockham::cli
