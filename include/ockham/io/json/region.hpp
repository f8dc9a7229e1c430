#pragma once

// Where the training rows were, in a model file.

#include <ockham/family/field_reader.hpp>
#include <ockham/io/training_region.hpp>

#include <optional>

namespace ockham::detail::json {

inline Fields save_region(const std::optional<TrainingRegion>& region) {
    if (!region) return {};
    const TrainingRegion::Parts& parts = region->parts();
    const auto column = [](const Column& read) -> Fields {
        return {{"name", read.name}, {"levels", read.levels}};
    };
    const Fields fields = {{"columns", list_of(parts.columns, column)},
                           {"whole", parts.whole},
                           {"means", packed_list(parts.means)},
                           {"scales", packed_list(parts.scales)},
                           {"factor", packed_list(parts.factor)},
                           {"centres", packed_list(parts.centres)},
                           {"radius", parts.radius},
                           {"target_low", parts.target_low},
                           {"target_high", parts.target_high}};
    return {{"region", fields}};
}

/// A matrix that is stored as one list, row after row.
template <Real T>
RowMatrix<T> load_region_rows(const FieldReader& list, Index width) {
    const Eigen::VectorX<T> values = list.vector<T>();
    list.expect(width > 0 && values.size() % width == 0, "rows with a number for each column");
    RowMatrix<T> rows(values.size() / width, values.size() > 0 ? width : 0);
    std::copy_n(values.data(), values.size(), rows.data());
    return rows;
}

inline std::optional<TrainingRegion> load_region(const FieldReader& file) {
    if (!file.has("region")) return std::nullopt;
    const FieldReader region = file["region"];
    const auto column = [](const FieldReader& read) {
        return Column{read["name"].text(), read["levels"].each(&FieldReader::text)};
    };
    const Index width = region["columns"].size();
    return TrainingRegion(
        TrainingRegion::Parts{.columns = region["columns"].each(column),
                              .whole = region["whole"].wholes(),
                              .means = region["means"].vector(),
                              .scales = region["scales"].vector(),
                              .factor = load_region_rows<double>(region["factor"], width),
                              .centres = load_region_rows<float>(region["centres"], width),
                              .radius = region["radius"].number(),
                              .target_low = region["target_low"].number(),
                              .target_high = region["target_high"].number()});
}

}  // namespace ockham::detail::json
