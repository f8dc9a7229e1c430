#include "support/testing.hpp"

#include <filesystem>

#if defined(__GLIBC__) && !defined(OCKHAM_SANITIZED)
#define OCKHAM_COUNTS_ALLOCATIONS
namespace {
thread_local ockham::Index allocation_count = 0;
}

extern "C" void* __libc_malloc(std::size_t size);  // NOLINT: glibc's own name

extern "C" void* malloc(std::size_t size) noexcept {
    ++allocation_count;
    return __libc_malloc(size);
}
#endif

namespace ockham::testing {

Eigen::VectorXd values(std::initializer_list<double> list) {
    return Eigen::Map<const Eigen::VectorXd>(list.begin(), std::ssize(list));
}

Dataset<> table(std::initializer_list<double> x, std::initializer_list<double> y) {
    return {values(x), values(y)};
}

Dataset<> four_points() { return table({0, 1, 2, 3}, {1, 3, 4, 8}); }

RowMatrix<double> normal_matrix(Index rows, Index cols, std::uint64_t seed) {
    Random generator(seed);
    RowMatrix<double> matrix(rows, cols);
    for (Index i = 0; i < matrix.size(); ++i) matrix.data()[i] = generator.normal();
    return matrix;
}

Dataset<> linear_table(Index rows, Index cols, std::uint64_t seed, double noise) {
    RowMatrix<double> x = normal_matrix(rows, cols, seed);
    Eigen::VectorXd y = 1 + noise * normal_matrix(rows, 1, ~seed).array();
    for (Index j = 0; j < cols; ++j) y += x.col(j) / static_cast<double>(j + 1);
    return {std::move(x), y};
}

Dataset<> mixed_table(Index rows, std::uint64_t seed) {
    Random generator(seed);
    RowMatrix<double> x(rows, 3);
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) {
        x(i, 0) = generator.normal();
        x(i, 1) = static_cast<double>(generator.below(5));
        x(i, 2) = static_cast<double>(generator.below(3));
        y[i] = 2 * x(i, 0) + x(i, 1) + (x(i, 2) == 1 ? 3 : 0) + 0.3 * generator.normal();
    }
    return {std::move(x), y, {{"size"}, {"count"}, {"colour", {"blue", "green", "red"}}}};
}

Eigen::VectorXd random_weights(Index rows, std::uint64_t seed) {
    Random generator(seed);
    Eigen::VectorXd weights(rows);
    for (double& weight : weights) weight = generator.uniform(0.2, 3);
    return weights;
}

Dataset<float> to_float(const Dataset<>& data) {
    Dataset<float> single(data.features(), data.target(), data.schema().columns());
    if (data.has_weights()) single = single.with_weights(data.weights());
    if (!data.groups().empty()) single = single.with_groups(data.groups());
    return data.times().empty() ? single : single.with_times(data.times());
}

double gap(const Eigen::MatrixXd& actual, const Eigen::MatrixXd& expected) {
    if (actual.rows() != expected.rows() || actual.cols() != expected.cols())
        return detail::infinity;
    if (actual == expected) return 0;
    if (actual.hasNaN() || expected.hasNaN()) return detail::infinity;
    return (actual - expected).cwiseAbs().maxCoeff() / expected.cwiseAbs().maxCoeff();
}

std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

void with_threads([[maybe_unused]] int count, const std::function<void()>& action) {
    const detail::OneThread restores_the_count;
#ifdef _OPENMP
    omp_set_num_threads(count);
#endif
    action();
}

void check_no_allocations(const std::function<void()>& action) {
#ifdef OCKHAM_COUNTS_ALLOCATIONS
    const auto allocations_in = [](const std::function<void()>& counted) {
        const Index before = allocation_count;
        counted();
        return allocation_count - before;
    };
    RowMatrix<double> kept;
    REQUIRE(allocations_in([&] { kept = normal_matrix(100, 1, 1); }) > 0);
    CHECK(allocations_in(action) == 0);
#else
    action();
    WARN("SKIPPED: allocations cannot be counted in this build");
#endif
}

std::string test_file(const std::string& name) { return OCKHAM_TEST_DATA "/" + name; }

std::optional<std::string> reference_file(const std::string& name) {
    std::string path = OCKHAM_REFERENCE_DATA "/" + name;
    if (std::filesystem::exists(path)) return path;
    WARN("SKIPPED: the reference table " << name << " is absent");
    return std::nullopt;
}

}  // namespace ockham::testing
