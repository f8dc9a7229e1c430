#pragma once

#include <ockham/trees.hpp>

#include "support/testing.hpp"

namespace ockham::testing {

inline const Tree full_tree{.min_leaf = 1, .pruning = Pruning::none};

/// Six columns: real, small integers, five levels, and each of those again with gaps.
inline Dataset<> awkward_table(Index rows, std::uint64_t seed) {
    Random generator(seed);
    RowMatrix<double> x(rows, 6);
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) {
        y[i] = generator.normal();
        for (const Index j : {0, 3}) {
            x(i, j) = generator.normal();
            x(i, j + 1) = static_cast<double>(generator.below(4));
            x(i, j + 2) = static_cast<double>(generator.below(5));
            y[i] += x(i, j) + std::sin(2 * x(i, j + 1)) + std::cos(3 * x(i, j + 2));
        }
        for (const Index j : {3, 4, 5}) {
            if (generator.chance(0.2)) x(i, j) = detail::not_a_number;
        }
    }
    const std::vector<std::string> levels = {"p", "q", "r", "s", "t"};
    return {std::move(x), y, {{"a"}, {"b"}, {"c", levels}, {"d"}, {"e"}, {"f", levels}}};
}

/// For i = 0..59: a = 37i mod 61, b = 23i mod 67, c = 41i mod 71; y = ab/100 + √c + sin(i²).
/// No column has a value twice, and other libraries can build it exactly.
inline Dataset<> modular_table() {
    RowMatrix<double> x(60, 3);
    Eigen::VectorXd y(60);
    for (int i = 0; i < 60; ++i) {
        x.row(i) << i * 37 % 61, i * 23 % 67, i * 41 % 71;
        y[i] = x(i, 0) * x(i, 1) / 100 + std::sqrt(x(i, 2)) + std::sin(i * i);
    }
    return {std::move(x), y, {{"a"}, {"b"}, {"c"}}};
}

/// The same rows with a positive, skewed target.
inline Dataset<> with_positive_target(const Dataset<>& data) {
    return data.with_target((data.target() / 3).array().exp());
}

/// `kind` has `levels` labels with normal effects of deviation `effect`, `id` has a label for each
/// row, and the target is sin(3 `x`) + the effect + noise of deviation 0.5.
inline Dataset<> labelled_table(Index rows, Index levels, double effect, std::uint64_t seed) {
    std::vector<Column> columns = {{"x"}, {"kind"}, {"id"}};
    for (Index k = 0; k < levels; ++k) columns[1].levels.push_back(std::to_string(k));
    Random generator(seed);
    RowMatrix<double> x(rows, 3);
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) {
        columns[2].levels.push_back(std::to_string(seed) + "-" + std::to_string(i));
        const Index level = generator.below(levels);
        x.row(i) << generator.uniform(-1, 1), static_cast<double>(level), static_cast<double>(i);
        y[i] = std::sin(3 * x(i, 0)) +
               effect * Random(7, static_cast<std::uint64_t>(level)).normal() +
               generator.normal() / 2;
    }
    return {std::move(x), y, columns};
}

/// The rows that pass through each node.
inline detail::List<std::vector<Index>> rows_by_node(const DecisionTree& tree,
                                                     const Dataset<>& data) {
    detail::List<std::vector<Index>> rows(tree.nodes.size());
    rows[0] = detail::first_indices(data.rows());
    for (Index i = 0; i < rows.size(); ++i) {
        const TreeNode& node = tree.nodes[i];
        if (!node.is_split) continue;
        for (const Index row : rows[i])
            rows[tree.next(node, data.features()(row, node.column))].push_back(row);
    }
    return rows;
}

/// The weighted squared error of `predicted`.
inline double error_on(const Dataset<>& data, const Eigen::VectorXd& predicted) {
    return sse(data.target(), predicted, data.weights());
}

/// One prediction at a time, which is the oracle for the batch kernels.
template <class M, Real T>
Eigen::VectorXd one_by_one(const M& model, const Dataset<T>& data) {
    Eigen::VectorXd predictions(data.rows());
    for (Index i = 0; i < data.rows(); ++i)
        predictions[i] = model.predict_one(data.features().row(i));
    return predictions;
}

}  // namespace ockham::testing
