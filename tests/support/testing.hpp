#pragma once

#include "support/catch.hpp"

#include <ockham/core/dataset.hpp>
#include <ockham/core/random.hpp>

#include <functional>
#include <optional>
#include <string>

namespace ockham::testing {

/// A vector of the listed values.
Eigen::VectorXd values(std::initializer_list<double> list);

/// A dataset with one feature.
Dataset<> table(std::initializer_list<double> x, std::initializer_list<double> y);

/// x = 0, 1, 2, 3 and y = 1, 3, 4, 8: the line 0.7 + 2.2 x, SSE 1.8, total sum of squares 26.
Dataset<> four_points();

/// Standard normal values.
RowMatrix<double> normal_matrix(Index rows, Index cols, std::uint64_t seed);

/// Normal features, and the target 1 + Σ x_j / (j + 1) + noise × normal.
Dataset<> linear_table(Index rows, Index cols, std::uint64_t seed, double noise = 0.5);

/// Columns `size` (real), `count` (small integers, so full of ties) and `colour` (three levels),
/// which all move the target.
Dataset<> mixed_table(Index rows, std::uint64_t seed);

/// Weights between 0.2 and 3.
Eigen::VectorXd random_weights(Index rows, std::uint64_t seed);

/// The same table, rounded to float.
Dataset<float> to_float(const Dataset<>& data);

/// Matches a number within `tolerance` × max(1, |expected|).
inline auto near(double expected, double tolerance = 1e-12) {
    return Catch::Matchers::WithinAbs(expected, tolerance * std::max(1.0, std::abs(expected)));
}

/// The largest difference, as a share of the largest expected magnitude. Infinite if the shapes
/// differ or a value is NaN.
double gap(const Eigen::MatrixXd& actual, const Eigen::MatrixXd& expected);

/// The message of the `Error` that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

/// Matches a text that holds each of `parts`.
inline auto mentions(std::vector<std::string> parts) {
    const std::string description = "mentions " + Catch::Detail::stringify(parts);
    return Catch::Matchers::Predicate<std::string>(
        [parts = std::move(parts)](const std::string& text) {
            return std::ranges::all_of(
                parts, [&](const std::string& part) { return text.contains(part); });
        },
        description);
}

/// Runs `action` with OpenMP held to `count` threads.
void with_threads(int count, const std::function<void()>& action);

/// Checks that `action` never calls `malloc` on this thread. Where that cannot be counted, it warns
/// "SKIPPED".
void check_no_allocations(const std::function<void()>& action);

/// The path of a file in tests/data.
std::string test_file(const std::string& name);

/// The path of a reference table, such as "real/yacht.csv", under OCKHAM_REFERENCE_DATA. If it is
/// absent, warns "SKIPPED" and returns nothing.
std::optional<std::string> reference_file(const std::string& name);

/// A learner with its shortcuts hidden, so that cross-validation refits it: the oracle for them.
template <class L>
struct Refitted {
    L learner;
    template <Real T>
    auto fit(const Dataset<T>& data) const {
        return learner.fit(data);
    }
};

template <class L>
Refitted(L) -> Refitted<L>;

}  // namespace ockham::testing

/// Checks that an expression throws an `ockham::Error` whose message holds each of the texts.
#define CHECK_REFUSED(expression, ...)                                            \
    CHECK_THAT(ockham::testing::error_of([&] { static_cast<void>(expression); }), \
               ockham::testing::mentions({__VA_ARGS__}))
