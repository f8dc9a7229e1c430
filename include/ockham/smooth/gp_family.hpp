#pragma once

#include <ockham/family/fit_cost.hpp>
#include <ockham/smooth/gp_traits.hpp>

namespace ockham {

template <Real T>
struct GaussianProcessFamily {
    static constexpr const char* name = "gp";
    static constexpr const char* description = "Gaussian process";
    static constexpr FitCost cost{.per_row = 400'000, .per_cell = 2000};
    using Models = TypeList<GaussianProcessModel<T>>;

    static GaussianProcess learner(std::uint64_t /*seed*/) {
        return {.exact_likelihood_rows = 600};
    }

    static GaussianProcess untuned(std::uint64_t /*seed*/) {
        return {.kernel = GpKernel::matern32,
                .learn_metric = false,
                .learn_warps = false,
                .exact_likelihood_rows = 0,
                .inducing_points = 500,
                .limits = {.iterations = 6}};
    }

    static FixedGaussianProcess settled(const GaussianProcessModel<T>& model) {
        return FixedGaussianProcess(model);
    }

    static std::string settings(const GaussianProcessModel<T>& model) {
        const GpSummary found = model.hyperparameters();
        return detail::concatenated(describe(found.kernel), found.has_metric ? ", metric" : "",
                                    found.has_warps ? ", warps" : "");
    }
};

}  // namespace ockham
