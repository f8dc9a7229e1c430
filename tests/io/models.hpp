#pragma once

// Models for the tests of saving and exporting, made with few learners since those compile slowly.

#include "support/testing.hpp"

#include <ockham/families.hpp>
#include <ockham/io/json.hpp>
#include <ockham/prepare.hpp>

#include <filesystem>
#include <fstream>

namespace ockham::testing {

inline std::string version_1_file(const std::string& kind) {
    return test_file("models/v1/" + kind + ".json");
}

inline AnyModel<> version_1(const std::string& kind) {
    return load_model(version_1_file(kind)).model;
}

inline std::string content_of(const std::filesystem::path& path) {
    return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

/// A linear model with the slopes 1, -1/2, 1/3, ... whatever the target.
struct FixedLine {
    template <Real T>
    LinearModel<T> fit(const Dataset<T>& data) const {
        const OneHotModel<T> terms = OneHot{}.fit(data);
        Eigen::VectorXd slopes(terms.output_schema().size());
        for (Index j = 0; j < slopes.size(); ++j)
            slopes[j] = (j % 2 == 0 ? 1 : -1) / static_cast<double>(j + 1);
        return {terms, {.slopes = slopes, .intercept = 0.1}};
    }
};

/// The model of a formula in the columns of `data`.
inline SymbolicModel<double> formula_model(const Dataset<>& data, const std::string& text,
                                           std::vector<CustomFunction> functions = {}) {
    const OneHotModel<double> terms = OneHot{}.fit(data);
    return {terms, {{Formula::parse(text, {terms.output_schema().names(), std::move(functions)})}}};
}

/// The steps' models, and then the last learner's, each fitted on what the one before makes.
template <Real T, class First, class... Rest>
AnyModel<T> chained(const Dataset<T>& data, const First& first, const Rest&... rest) {
    const Fitted<First, T> fitted = first.fit(data);
    if constexpr (sizeof...(Rest) == 0) {
        return fitted;
    } else {
        return PipelineModel<T, Fitted<First, T>, AnyModel<T>>(
            data.schema(), {fitted, chained(fitted.transform(data), rest...)});
    }
}

/// `mixed_table` with gaps in every column.
inline Dataset<> table_with_gaps(Index rows, std::uint64_t seed) {
    const Dataset<> whole = mixed_table(rows, seed);
    RowMatrix<double> cells = whole.features();
    for (Index i = 5; i < rows; i += 7) cells(i, i % 3) = detail::not_a_number;
    return whole.with_features(cells, whole.schema());
}

/// Pipelines for `table_with_gaps` that between them have every wrapper, and every step but
/// principal components.
template <Real T>
std::vector<AnyModel<T>> pipelines_on(const Dataset<T>& data) {
    const Basis basis{
        {Term::product("size", "count"), Term::power("size", 3), Term::column("colour")}};
    const Knn weighted{
        .k = 4, .weighting = Weighting::inverse_distance, .distance = Distance::manhattan};
    const LogScaleModel<T> spectral(
        chained(data, Impute{}, OneHot{}, SavitzkyGolay{.window = 3, .degree = 1},
                StandardNormalVariate{}, FixedLine{}),
        0.01, 1, 2);
    const BlendModel<T> blend(
        data.schema(),
        {{"spectral", 0.25, spectral}, {"line", 0.75, chained(data, Impute{}, FixedLine{})}});
    return {chained(data, Standardize{}, Powers{.degree = 3}, Impute{Fill::median}, FixedLine{}),
            chained(data, Splines{}, OneHot{}, Impute{}, MinMax{}, FixedLine{}),
            chained(data, basis, Impute{}, Knn{}),
            chained(data.with_weights(random_weights(data.rows(), 1)), Impute{}, weighted), blend};
}

}  // namespace ockham::testing
