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
    if (statistics.status.empty()) return;
    const auto status = [](ParameterStatus one) { return name_of(one, parameter_status_names); };
    const auto interval = [](const ParameterInterval& ends) -> Value {
        return {{"lower", number(ends.lower)}, {"upper", number(ends.upper)}};
    };
    const RowMatrix<double>& root = statistics.covariance_root;
    stage["statistics"] = {{"status", list_of(statistics.status, status)},
                           {"confounded", statistics.confounded},
                           {"intervals", list_of(statistics.intervals, interval)},
                           {"level", number(statistics.level)},
                           {"degrees_of_freedom", statistics.degrees_of_freedom},
                           {"sum_of_squares", number(statistics.sum_of_squares)},
                           {"lower_sum_of_squares", number(statistics.lower_sum_of_squares)},
                           {"error_bars", statistics.error_bars},
                           {"deviation", number(statistics.deviation)},
                           {"typical_deviation", number(statistics.typical_deviation)},
                           {"covariance_root", rows_of(root.data(), root.rows(), root.cols())},
                           {"parameter_of_number", statistics.parameter_of_number}};
}

inline CurveStatistics read_statistics(const Field& stage) {
    const auto parameter = [](const Field& entry) {
        return FittedParameter{entry["name"].text(), entry["value"].number(),
                               entry["standard_error"].number()};
    };
    CurveStatistics statistics{stage["parameters"].each(parameter)};
    if (!stage.has("statistics")) return statistics;

    const Field stored = stage["statistics"], root = stored["covariance_root"];
    const Index count = std::ssize(statistics.parameters);
    const auto positions = [&](const Field& list) {
        return list.each([&](const Field& entry) {
            entry.expect(entry.whole() < count, "one of the parameters");
            return entry.whole();
        });
    };
    stored["status"].require_size(count);
    statistics.status = stored["status"].each(
        [](const Field& entry) { return entry.named<ParameterStatus>(parameter_status_names); });
    statistics.confounded = stored["confounded"].each(positions);
    if (stored["intervals"].size() > 0) stored["intervals"].require_size(count);
    statistics.intervals = stored["intervals"].each([](const Field& ends) {
        return ParameterInterval{ends["lower"].number(), ends["upper"].number()};
    });
    statistics.level = stored["level"].number();
    statistics.degrees_of_freedom = stored["degrees_of_freedom"].whole();
    statistics.sum_of_squares = stored["sum_of_squares"].number();
    statistics.lower_sum_of_squares = stored["lower_sum_of_squares"].number();
    statistics.error_bars = stored["error_bars"].flag();
    statistics.deviation = stored["deviation"].number();
    statistics.typical_deviation = stored["typical_deviation"].number();
    if (root.size() > 0) {
        root.require_size(count);
        statistics.covariance_root = root.matrix(root.at(0).size());
    }
    statistics.parameter_of_number = positions(stored["parameter_of_number"]);
    return statistics;
}

}  // namespace ockham::detail::json
