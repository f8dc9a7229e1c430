#pragma once

#include <ockham/subset.hpp>

#include "support/testing.hpp"

namespace ockham::testing {

/// Neighbouring columns correlate by `rho`; every third one moves the target, by varied amounts.
inline Dataset<> correlated_table(Index rows, Index cols, std::uint64_t seed, double rho = 0.8) {
    RowMatrix<double> x = normal_matrix(rows, cols, seed);
    Eigen::VectorXd y = normal_matrix(rows, 1, seed + 1000);
    Random generator(seed);
    for (Index j = 0; j < cols; ++j) {
        if (j > 0) x.col(j) = rho * x.col(j - 1) + std::sqrt(1 - rho * rho) * x.col(j);
        if (j % 3 == 0) y += generator.normal() * x.col(j);
    }
    return {x, y};
}

/// Nine columns: among them a copy, a sum, a constant, an offset, a spike in one row, and a
/// categorical one whose last level has a single row if `rare_level`.
inline Dataset<> awkward_table(Index rows, bool rare_level) {
    const Dataset<> plain = correlated_table(rows, 9, 11);
    RowMatrix<double> x = plain.features();
    Eigen::VectorXd y = plain.target();
    x.col(2) = x.col(0);
    x.col(4) = x.col(1) + 2 * x.col(3);
    x.col(5).setConstant(0.1);
    x.col(6).array() += 1e4;
    x.col(8).setZero();
    x(3, 8) = 1;
    for (Index i = 0; i < rows; ++i) {
        x(i, 7) = rare_level && i == 5 ? 3 : static_cast<double>(i % 3);
        y[i] += x(i, 7) == 1 ? 1 : 0;
    }
    std::vector<Column> columns = plain.schema().columns();
    columns[7].levels = {"a", "b", "c", "d"};
    return {x, y, columns};
}

/// A loss looked up by the subset, read from the names x0, x1, ... of the data's columns.
struct LossOfSubset {
    std::function<double(const Subset&)> loss;

    double operator()(const Dataset<>& part) const {
        Subset subset;
        for (const std::string& name : part.names()) subset.push_back(std::stoi(name.substr(1)));
        return loss(subset);
    }
};

/// Any strategy behind one type, so that the tests compile `Selected` less often.
struct AnyStrategy {
    template <SubsetStrategy S>
    AnyStrategy(const S& strategy)
        : run([strategy](SubsetSearch& search) { strategy.run(search); }) {}
    std::function<void(SubsetSearch&)> run;
};

/// Every strategy, at its defaults.
inline std::vector<AnyStrategy> all_strategies() {
    return {Forward{},   Backward{}, Floating{},  Floating{.backward = true}, HillClimb{}, Beam{},
            Annealing{}, Genetic{},  Exhaustive{}};
}

template <class C>
SelectedModel<double> select(const AnyLearner<>& learner, const AnyStrategy& strategy,
                             const C& criterion, const Dataset<>& data,
                             const SubsetOptions& options = {}) {
    return Selected{learner, strategy, criterion, options}.fit(data);
}

inline std::vector<Subset> subsets_of(const std::vector<ScoredSubset>& scored) {
    std::vector<Subset> subsets;
    subsets.reserve(scored.size());
    for (const ScoredSubset& entry : scored) subsets.push_back(entry.columns);
    return subsets;
}

}  // namespace ockham::testing
