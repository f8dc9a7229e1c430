#pragma once

#include <ockham/linear/detail/linear_cost.hpp>
#include <ockham/linear/traits.hpp>
#include <ockham/subset/traits.hpp>

namespace ockham {

template <Real T>
struct SubsetFamily {
    static constexpr const char* name = "subset";
    static constexpr const char* description = "least squares on the columns that BIC selects";
    static constexpr detail::LinearCost cost{.per_cell = 8, .per_pair = 0.1, .per_triple = 3};
    using Models = TypeList<LeastSquaresModel<T>>;
    using Chosen = SelectedModel<T, LeastSquaresModel<T>>;

    /// Least squares on the columns that a search chose.
    struct FixedColumns {
        Subset columns;
        SubsetReport report;

        Chosen fit(const Dataset<T>& data) const {
            return {data.schema(), columns, LeastSquares{}.fit(data.select_columns(columns)),
                    report};
        }
    };

    static Selected<LeastSquares, Forward, Bic> learner(std::uint64_t /*seed*/) { return {}; }
    static FixedColumns settled(const Chosen& model) { return {model.columns(), model.report()}; }

    static std::string settings(const Chosen& model) {
        const std::vector<std::string> names = model.names();
        if (names.empty()) return "no columns";
        return "using " + (names.size() > 6 ? detail::counted(std::ssize(names), "column")
                                            : detail::comma_separated(names));
    }
};

}  // namespace ockham
