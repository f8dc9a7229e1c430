#pragma once

#include <ockham/neighbors/detail/c_source.hpp>
#include <ockham/neighbors/traits.hpp>
#include <ockham/prepare/traits.hpp>

namespace ockham {

template <Real T>
Fields StageTraits<KnnModel<T>>::save(const M& model) {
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

template <Real T>
KnnModel<T> StageTraits<KnnModel<T>>::load(const FieldReader& stage, const Schema& columns) {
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

template <Real T>
void StageTraits<KnnModel<T>>::show(const M& model, ModelView& view) {
    view.add_line("It averages the nearest ", model.k(), " of ",
                  detail::counted(model.index().rows(), "row"),
                  model.weighting() == Weighting::uniform ? "." : ", weighted by distance.");
    view.fields += {{"k", model.k()}, {"weighting", name_in(weightings, model.weighting())}};
}

template <Real T>
c99::Expr StageTraits<KnnModel<T>>::to_c(c99::Program& code, const M& model,
                                         const c99::Cells& cells) {
    return detail::c::translate(code, model, cells);
}

}  // namespace ockham
