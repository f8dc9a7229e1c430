#pragma once

// What a model file says about the numbers of a formula.

#include <ockham/family/field_reader.hpp>
#include <ockham/symbolic/curve_statistics.hpp>

namespace ockham::detail {

inline Fields save_statistics(const CurveStatistics& statistics) {
    const auto parameter = [](const FittedParameter& one) -> Fields {
        return {{"name", one.name}, {"value", one.value}, {"standard_error", one.standard_error}};
    };
    Fields stage = {{"parameters", list_of(statistics.parameters, parameter)}};
    if (statistics.status.empty()) return stage;
    const auto status = [](ParameterStatus one) { return name_in(parameter_status_names, one); };
    const auto interval = [](const ParameterInterval& ends) -> Fields {
        return {{"lower", ends.lower}, {"upper", ends.upper}};
    };
    Fields stored = {{"status", list_of(statistics.status, status)},
                     {"confounded", statistics.confounded},
                     {"intervals", list_of(statistics.intervals, interval)},
                     {"level", statistics.level},
                     {"degrees_of_freedom", statistics.degrees_of_freedom},
                     {"sum_of_squares", statistics.sum_of_squares},
                     {"lower_sum_of_squares", statistics.lower_sum_of_squares},
                     {"error_bars", statistics.error_bars},
                     {"deviation", statistics.deviation},
                     {"typical_deviation", statistics.typical_deviation},
                     {"covariance_root", list_of_rows(statistics.covariance_root)},
                     {"parameter_of_number", statistics.parameter_of_number}};
    stage.push_back({"statistics", std::move(stored)});
    return stage;
}

inline CurveStatistics load_statistics(const FieldReader& stage) {
    const auto parameter = [](const FieldReader& entry) {
        return FittedParameter{entry["name"].text(), entry["value"].number(),
                               entry["standard_error"].number()};
    };
    CurveStatistics statistics{stage["parameters"].each(parameter)};
    if (!stage.has("statistics")) return statistics;

    const FieldReader stored = stage["statistics"], root = stored["covariance_root"];
    const Index count = std::ssize(statistics.parameters);
    const auto positions = [&](const FieldReader& list) {
        return list.each([&](const FieldReader& entry) {
            entry.expect(entry.whole() < count, "one of the parameters");
            return entry.whole();
        });
    };
    stored["status"].require_size(count);
    statistics.status = stored["status"].each([](const FieldReader& entry) {
        return entry.named<ParameterStatus>(parameter_status_names);
    });
    statistics.confounded = stored["confounded"].each(positions);
    if (stored["intervals"].size() > 0) stored["intervals"].require_size(count);
    statistics.intervals = stored["intervals"].each([](const FieldReader& ends) {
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

}  // namespace ockham::detail
