#pragma once

// What a model file says about the numbers of a formula.

#include <ockham/io/json/steps.hpp>

namespace ockham::detail::json {

inline void write_statistics(const CurveStatistics& statistics, Value& stage) {
    const auto parameter = [](const FittedParameter& named) -> Value {
        return {{"name", named.name},
                {"value", number(named.value)},
                {"standard_error", number(named.standard_error)}};
    };
    stage["parameters"] = list_of(statistics.parameters, parameter);
}

inline CurveStatistics read_statistics(const Field& stage) {
    const auto parameter = [](const Field& entry) {
        return FittedParameter{entry["name"].text(), entry["value"].number(),
                               entry["standard_error"].number()};
    };
    return {stage["parameters"].each(parameter)};
}

}  // namespace ockham::detail::json
