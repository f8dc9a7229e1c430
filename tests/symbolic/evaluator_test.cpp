#include "symbolic/random_trees.hpp"

#include <ockham/symbolic/detail/gram_matrix.hpp>

namespace ockham::testing {
namespace {

namespace symbolic = detail::symbolic;

template <Real S>
symbolic::Sample<S> rows_in(const symbolic::Sample<double>& rows) {
    return {rows.rows(), rows.cols(), [&](Index i, Index j) { return rows.at(i, j); }};
}

TEST_CASE("The vector functions agree with <cmath>, at the edges of their domains too") {
    Random generator(3);
    const symbolic::Customs none;
    for (const Operation operation : default_functions()) {
        for (const double reach : {1e-3, 1.0, 80.0}) {
            std::vector<float> a(symbolic::block_rows), b(a), out(a);
            for (float& x : a) x = static_cast<float>(generator.uniform(-reach, reach));
            for (float& x : b) x = static_cast<float>(generator.below(13) - 6) / 2;
            a[0] = 0, a[1] = 1, a[2] = -1, a[3] = std::numeric_limits<float>::quiet_NaN();
            if (arity(operation) == 2 && operation != Operation::power) continue;
            if (operation == Operation::square) continue;
            symbolic::apply_function({operation}, out.data(), a.data(), b.data(),
                                     symbolic::block_rows, none);
            for (std::size_t i = 0; i < a.size(); ++i) {
                const double exact = symbolic::apply(operation, a[i], b[i]);
                const bool wave = operation == Operation::sin || operation == Operation::cos;
                const double slack = operation == Operation::power ? 5e-6 : 6e-7;
                CAPTURE(name_of(operation), a[i], b[i], out[i], exact);
                REQUIRE((std::isnan(exact)
                             ? std::isnan(out[i])
                             : out[i] == exact || std::abs(out[i] - exact) <=
                                                      slack * (wave ? 1 : std::abs(exact))));
            }
        }
    }
}

template <Real S>
void check_derivatives(double tolerance) {
    RandomTrees trees;
    const symbolic::Sample<S> rows = rows_in<S>(trees.problem.rows);
    symbolic::Evaluator<S> forward(trees.problem.primitives.customs);
    symbolic::Derivatives<S> backward;
    Index compared = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        symbolic::Expression tree = trees.next();
        forward.start(tree, rows.count(0), true);
        backward.start(forward);
        forward.run(rows.block(0), rows.count(0));
        backward.run(forward, rows.count(0));
        const Index row = trial % rows.rows();
        if (!trees.is_tame(tree, row)) continue;
        CAPTURE(trees.text(tree));
        REQUIRE_THAT(forward.result()[row], near(trees.at(tree, row), tolerance));
        for (const symbolic::FittedNumber& unknown : symbolic::fitted_numbers_of(tree)) {
            const auto moved = [&](double step) {
                symbolic::Expression other = tree;
                other[unknown.node].value += step;
                return trees.at(other, row);
            };
            const double slope = (moved(1e-6) - moved(-1e-6)) / 2e-6;
            const double found = backward.by(unknown.node)[row];
            if (std::isnan(slope) || (!std::isfinite(found) && slope == 0)) continue;  // as in 0^c
            REQUIRE_THAT(found, near(slope, tolerance));
            ++compared;
        }
    }
    CHECK(compared > 300);
}

TEST_CASE("Automatic derivatives of random formulas match central differences") {
    check_derivatives<double>(1e-5);
    check_derivatives<float>(2e-3);
}

TEST_CASE("Predictions in blocks are those of the formula, bit for bit") {
    RandomTrees trees;
    const Dataset<> data = table_of("x", {"x", "y", "z"}, -2, 2, 700);
    for (int trial = 0; trial < 300; ++trial) {
        const Formula formula(trees.next(), data.names());
        const Eigen::VectorXd batch =
            SymbolicModel<double>(OneHot{}.fit(data), {{formula}}).predict(data);
        for (Index i = trial % 50; i < data.rows(); i += 50) {
            const double one = formula(std::span(data.features().row(i).data(), 3));
            REQUIRE((one == batch[i] || (std::isnan(one) && std::isnan(batch[i]))));
        }
    }
}

}  // namespace
}  // namespace ockham::testing
