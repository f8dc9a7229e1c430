#pragma once

// How k-NN is saved, loaded, shown and exported. A file holds the points, and no index.

#include <ockham/neighbors/detail/c_source.hpp>
#include <ockham/prepare/traits.hpp>

namespace ockham {

template <Real T>
struct StageTraits<KnnModel<T>> {
    using M = KnnModel<T>;
    static constexpr const char* kind = "knn";
    static constexpr std::string_view weightings[] = {"uniform", "inverse_distance"};
    static constexpr std::string_view distances[] = {"euclidean", "manhattan"};
    static constexpr std::string_view methods[] = {"automatic", "kd_tree", "scan"};

    static Index size(const M& model) {
        return model.targets().size() * (model.schema().size() + 1);
    }

    static Fields save(const M& model) {
        const IndexOptions& options = model.index().options();
        const RowMatrix<T> points = model.index().points();
        const bool few = points.size() < detail::fewest_packed;
        return EncodingTraits<T>::save(model.encoding()) +
               Fields{{"k", model.k()},
                      {"weighting", name_in(weightings, model.weighting())},
                      {"distance", name_in(distances, options.distance)},
                      {"method", name_in(methods, options.method)},
                      {"scales", options.scales},
                      {"tolerance", options.tolerance},
                      {"points", few ? list_of_rows(points) : packed_list(points)},
                      {"targets", packed_list(model.targets())},
                      {"weights", packed_list(model.weights())}};
    }

    static M load(const FieldReader& stage, const Schema& columns) {
        const OneHotModel<T> encoding = EncodingTraits<T>::load(stage, columns);
        const Index terms = encoding.output_schema().size();
        const IndexOptions options{stage["distance"].named<Distance>(distances),
                                   stage["method"].named<SearchMethod>(methods),
                                   stage["scales"].finite(terms), stage["tolerance"].number()};
        return {encoding,
                NeighborIndex<T>(stage["points"].matrix<T>(terms), options),
                stage["targets"].vector<T>(),
                stage["weights"].vector<T>(),
                stage["k"].whole(),
                stage["weighting"].named<Weighting>(weightings)};
    }

    static void show(const M& model, ModelView& view) {
        view.add_line("It averages the nearest ", model.k(), " of ",
                      detail::counted(model.index().rows(), "row"),
                      model.weighting() == Weighting::uniform ? "." : ", weighted by distance.");
        view.fields += {{"k", model.k()}, {"weighting", name_in(weightings, model.weighting())}};
    }

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells) {
        return detail::c::translate(code, model, cells);
    }
};

}  // namespace ockham
