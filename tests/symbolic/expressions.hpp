#pragma once

#include "support/testing.hpp"

#include <ockham/symbolic.hpp>

namespace ockham::testing {

/// `rows` points, uniform between `low` and `high` in each named variable, and `law` at them.
inline Dataset<> table_of(const std::string& law, const std::vector<std::string>& names, double low,
                          double high, Index rows = 300, std::uint64_t seed = 1) {
    const Formula formula = Formula::parse(law, names);
    Random generator(seed);
    RowMatrix<double> x(rows, std::ssize(names));
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < x.cols(); ++j) x(i, j) = generator.uniform(low, high);
        y[i] = formula(std::span<const double>(&x(i, 0), names.size()));
    }
    return Dataset<>(x, y).with_names(names);
}

/// With normal noise added to the target.
inline Dataset<> with_noise(const Dataset<>& data, double deviation, std::uint64_t seed = 9) {
    return data.with_target(data.target() + deviation * normal_matrix(data.rows(), 1, seed));
}

/// Random trees over x, y and z, of every operation, with fitted and exact numbers.
class RandomTrees {
public:
    explicit RandomTrees(double low = -2, double high = 2)
        : data(table_of("x", {"x", "y", "z"}, low, high, 40)),
          problem(data, data.schema(), {}, Random(0)) {}

    detail::gp::Expression next() {
        detail::gp::Expression tree =
            detail::gp::Grammar(problem).draw_tree(2 + generator_.below(4), false, generator_);
        for (FormulaNode& node : tree) {
            if (node.fitted && generator_.chance(0.5)) {
                node = detail::gp::literal(static_cast<double>(generator_.below(9) - 3) / 2);
            }
        }
        return generator_.chance(0.1) ? call(Operation::negate, tree) : tree;
    }

    double at(detail::gp::Nodes tree, Index row) const {
        return problem.rows.value_of(tree, row, {});
    }

    /// Whether no step of `tree` is undefined, huge or tiny on a row, or swings with rounding.
    bool is_tame(const detail::gp::Expression& tree, Index row) const {
        const auto nudged = [&](Index j) { return problem.rows.at(row, j) * (1 + 1e-9); };
        for (const FormulaNode& root : tree) {
            const detail::gp::Nodes step = tree.at(&root - tree.data());
            const double value = at(step, row);
            const double change = detail::gp::evaluate(step, nudged, {}) - value;
            const bool moderate = std::abs(value) < 100 && (std::abs(value) > 1e-2 || value == 0);
            if (!moderate || !(std::abs(change) <= 1e-7 * std::abs(value))) return false;
        }
        return true;
    }

    std::string text(const detail::gp::Expression& tree) const {
        return Formula(tree, data.names()).text();
    }

    Dataset<> data;
    detail::gp::Problem problem;

private:
    Random generator_ = Random(7);
};

}  // namespace ockham::testing
