#include "support/printed.hpp"

#include <sstream>

namespace ockham::testing {
namespace {

double cell_named(const std::string& name, const Dataset<>& data, Index row) {
    return data.features()(row, data.schema().find(name));
}

const std::string& label_named(const std::string& name, const Dataset<>& data, Index row) {
    const Column& column = data.schema().column(data.schema().find(name));
    return column.levels.at(static_cast<std::size_t>(cell_named(name, data, row)));
}

double term_named(const std::string& name, const Dataset<>& data, Index row) {
    if (name == "(Intercept)") return 1;
    if (const std::size_t sign = name.find('='); sign != std::string::npos)
        return label_named(name.substr(0, sign), data, row) == name.substr(sign + 1) ? 1 : 0;
    double product = 1;
    std::istringstream factors(name);
    for (std::string factor; std::getline(factors, factor, '*');) {
        const std::size_t sign = factor.find('^');
        product *= std::pow(cell_named(factor.substr(0, sign), data, row),
                            sign == std::string::npos ? 1 : std::stoi(factor.substr(sign + 1)));
    }
    return product;
}

bool holds(const std::string& condition, const Dataset<>& data, Index row) {
    if (condition == "always") return true;
    std::string name, relation, rest;
    std::istringstream words(condition);
    std::getline(words >> name >> relation, rest);
    if (relation == "<=" || relation == ">")
        return (cell_named(name, data, row) <= std::stod(rest)) == (relation == "<=");
    return (rest.find(label_named(name, data, row)) != std::string::npos) == (relation == "in");
}

double follow_rules(const std::string& text, const Dataset<>& data, Index row) {
    std::istringstream lines(text);
    std::size_t indent = 0;
    for (std::string line; std::getline(lines, line);) {
        const std::size_t colon = line.find(':');
        if (line.find_first_not_of(' ') != indent ||
            !holds(line.substr(0, colon).substr(indent), data, row))
            continue;
        if (colon != std::string::npos) return std::stod(line.substr(colon + 1));
        indent += 2;
    }
    return detail::not_a_number;
}

}  // namespace

Eigen::VectorXd by_coefficients(const std::vector<std::pair<std::string, double>>& terms,
                                const Dataset<>& data) {
    Eigen::VectorXd sums = Eigen::VectorXd::Zero(data.rows());
    for (const auto& [name, coefficient] : terms) {
        for (Index i = 0; i < data.rows(); ++i) sums[i] += coefficient * term_named(name, data, i);
    }
    return sums;
}

Eigen::VectorXd by_summary(const std::string& text, const Dataset<>& data) {
    std::vector<std::pair<std::string, double>> terms;
    std::istringstream lines(text.substr(text.find('\n')));
    for (std::string name, estimate, rest; lines >> name >> estimate && name != "---";
         std::getline(lines, rest)) {
        if (estimate != "aliased") terms.emplace_back(name, std::stod(estimate));
    }
    return by_coefficients(terms, data);
}

Eigen::VectorXd by_rules(const std::string& text, const Dataset<>& data) {
    Eigen::VectorXd leaves(data.rows());
    for (Index i = 0; i < data.rows(); ++i) leaves[i] = follow_rules(text, data, i);
    return leaves;
}

}  // namespace ockham::testing
