#pragma once

// Nearest neighbours in a model file. It holds the points, and the index is built on loading.

#include <ockham/io/json/steps.hpp>

namespace ockham::detail::json {

inline constexpr std::string_view weighting_names[] = {"uniform", "inverse_distance"};
inline constexpr std::string_view distance_names[] = {"euclidean", "manhattan"};
inline constexpr std::string_view method_names[] = {"automatic", "kd_tree", "scan"};

template <Real T>
Value write(const KnnModel<T>& model) {
    const IndexOptions& options = model.index().options();
    const RowMatrix<T> points = model.index().points();
    Value stage = write(model.encoding(), "knn");
    stage["k"] = model.k();
    stage["weighting"] = name_of(model.weighting(), weighting_names);
    stage["distance"] = name_of(options.distance, distance_names);
    stage["method"] = name_of(options.method, method_names);
    stage["scales"] = numbers(options.scales);
    stage["tolerance"] = number(options.tolerance);
    stage["points"] = points.size() >= fewest_packed
                          ? bulk(points)
                          : rows_of(points.data(), points.rows(), points.cols());
    stage["targets"] = bulk(model.targets());
    stage["weights"] = bulk(model.weights());
    return stage;
}

template <Real T>
KnnModel<T> read_knn(const Field& stage, const Schema& columns) {
    const OneHotModel<T> encoding = read_encoding<T>(stage, columns);
    const Index terms = encoding.output_schema().size();
    const IndexOptions options{stage["distance"].named<Distance>(distance_names),
                               stage["method"].named<SearchMethod>(method_names),
                               stage["scales"].finite(terms), stage["tolerance"].number()};
    return {encoding,
            NeighborIndex<T>(stage["points"].matrix<T>(terms), options),
            stage["targets"].vector<T>(),
            stage["weights"].vector<T>(),
            stage["k"].whole(),
            stage["weighting"].named<Weighting>(weighting_names)};
}

}  // namespace ockham::detail::json
