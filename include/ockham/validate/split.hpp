#pragma once

#include <ockham/validate/resamplers.hpp>

namespace ockham {

template <Real T>
struct TrainTest {
    Dataset<T> train;
    Dataset<T> test;
};

template <Real T>
struct TrainValidationTest {
    Dataset<T> train;
    Dataset<T> validation;
    Dataset<T> test;
};

/// A split into parts for fitting, for choosing among models, and for the final test.
struct ThreeWay {
    double validation = 0.2;  ///< Its share of all rows.
    double test = 0.2;        ///< Its share of all rows.
    std::uint64_t seed = 0;
};

/// Splits the rows in two. Each part keeps the rows' order; those of weight 0 are in neither.
template <Real T>
TrainTest<T> split(const Dataset<T>& data, const HoldOut& hold_out = {}) {
    const Dataset<T> present = data.drop_absent();
    const Folds folds = hold_out.partition(present);
    return {present.select_rows(folds.train(0)), present.select_rows(folds.test(0))};
}

/// Splits the rows in three. With a time order, the parts follow one another.
template <Real T>
TrainValidationTest<T> split(const Dataset<T>& data, const ThreeWay& shares) {
    detail::require(shares.validation > 0 && shares.test > 0 && shares.validation + shares.test < 1,
                    "ThreeWay.validation is ", shares.validation, " and ThreeWay.test is ",
                    shares.test, ", but both must be above 0 and their sum below 1");
    detail::Units(data.drop_absent()).require_at_least(3, "ThreeWay");
    auto [rest, test] = split(data, HoldOut{shares.test, shares.seed});
    auto [train, validation] =
        split(rest, HoldOut{shares.validation / (1 - shares.test), shares.seed + 1});
    return {std::move(train), std::move(validation), std::move(test)};
}

}  // namespace ockham
