#pragma once

#include <ockham/family/fit_cost.hpp>
#include <ockham/smooth/additive.hpp>
#include <ockham/smooth/additive_traits.hpp>

namespace ockham {

template <Real T>
struct AdditiveFamily {
    static constexpr const char* name = "additive";
    static constexpr const char* description = "a smooth curve for each column, and a few pairs";
    static constexpr FitCost cost{.per_row = 5000, .per_cell = 800, .if_timed = 1.5};
    using Models = TypeList<AdditiveModel<T>>;

    static Additive learner(std::uint64_t /*seed*/) { return {}; }
    static Additive untuned(std::uint64_t /*seed*/) { return {.pairs = 0}; }
    static FixedSmoothness settled(const AdditiveModel<T>& model) { return {model.terms()}; }

    static std::string settings(const AdditiveModel<T>& model) {
        const Index pairs = std::ranges::count_if(model.terms(), &AdditiveTerm::is_pair);
        const std::string columns = detail::counted(std::ssize(model.terms()) - pairs, "column");
        return pairs == 0 ? columns : columns + " and " + detail::counted(pairs, "pair");
    }
};

}  // namespace ockham
