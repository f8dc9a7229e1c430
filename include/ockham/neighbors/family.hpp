#pragma once

#include <ockham/family/fit_cost.hpp>
#include <ockham/neighbors/traits.hpp>
#include <ockham/neighbors/tuned_knn.hpp>
#include <ockham/validate/detail/tried.hpp>

namespace ockham {

template <Real T>
struct KnnFamily {
    static constexpr const char* name = "knn";
    static constexpr const char* description = "nearest neighbours";
    /// With the search for the rows that are held out, which is most of it on a long table.
    static constexpr FitCost cost{.per_row = 15'000, .per_term = 400};
    using Models = TypeList<KnnModel<T>>;

    static TunedKnn learner(std::uint64_t seed) { return {seed}; }
    static TunedKnn learner(std::uint64_t seed, const Metric& metric) { return {seed, metric}; }
    static Knn untuned(std::uint64_t /*seed*/) { return {}; }
    static auto settled(const TunedModel<T, Knn>& model) { return detail::FixedSettings(model); }

    static std::string settings(const TunedModel<T, Knn>& model) {
        const bool uniform = model.learner().weighting == Weighting::uniform;
        return detail::concatenated("k = ", model.learner().k,
                                    uniform ? "" : ", weighted by distance");
    }
};

}  // namespace ockham
