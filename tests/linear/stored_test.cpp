#include <ockham/linear/detail/linear_cost.hpp>
#include <ockham/linear/traits.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("a stored fit holds no rows for its aliased terms, and keeps its inference") {
    using Traits = StageTraits<LeastSquaresModel<double>>;
    RowMatrix<double> x = normal_matrix(30, 600, 1);
    for (Index j = 0; j < 600; ++j) {
        if (j % 100 != 0) x.col(j) = x.col(j - j % 100);
    }
    const Dataset data{x, normal_matrix(30, 1, 2)};
    const auto model = LeastSquares{}.fit(data);
    const Fields saved = Traits::save(model);
    const auto load = [&](const Fields& fields) {
        return Traits::load(FieldReader(Field(fields)), data.schema());
    };
    // The rows of the terms 0, 100, ... 500, and of the target.
    CHECK(FieldReader(Field(saved))["inverse"].size() == 1506 + 601);
    CHECK(load(saved).predict(data) == model.predict(data));
    CHECK(load(saved).standard_errors_at(data) == model.standard_errors_at(data));

    for (const std::vector<Index>& kept :
         {std::vector<Index>{0, 100}, {100, 0}, {0, 600}, {0, 1 << 30}}) {
        Fields damaged = saved;
        for (auto& [name, value] : damaged) {
            if (name == "kept") value = kept;
        }
        CHECK_REFUSED(load(damaged), "kept");
    }
}

TEST_CASE("a linear family's cost follows the smaller of the rows and the terms") {
    constexpr detail::LinearCost cost{.per_triple = 2};
    CHECK(cost(linear_table(3, 5000, 1)) == 999);  // 2 n³ + n ≤ 2 × 10⁹
    CHECK(cost(linear_table(3, 10, 1)) == 2e9 - 2000);
    CHECK(cost(linear_table(3, 9000, 1)) == 0);
}
