#pragma once

#include <ockham/detail/linalg/design.hpp>
#include <ockham/prepare/one_hot.hpp>

namespace ockham::detail {

inline List<Index> numeric_columns(const Schema& columns) {
    List<Index> numeric;
    for (Index j = 0; j < columns.size(); ++j) {
        if (!columns.column(j).categorical()) numeric.push_back(j);
    }
    return numeric;
}

/// Where indicators stand among a design's numeric terms.
enum class Placement { in_column_order, last };

/// Gives a design of numeric terms the indicators of `encoding`, which was fitted to `data`.
template <Real U, Real T>
[[OCKHAM_COLD]] void add_indicators(Design<U>& design, const OneHotModel<T>& encoding,
                                    const Dataset<T>& data, Placement placement) {
    const Schema& columns = data.schema();
    if (!columns.has_categories()) return;
    /// A categorical column with the term of each level, and of the one that is centred; -1 for
    /// none.
    struct Category {
        Index column;
        List<Index> terms;
        Index centred = -1;
    };
    List<Category> categories;
    auto indicators = std::make_shared<Indicators>();
    Frame frame{.intercept = design.frame.intercept};
    if (placement == Placement::last) indicators->numeric = first_indices(design.terms);
    Index terms = indicators->numeric.size();
    for (Index j = 0; j < columns.size(); ++j) {
        if (!columns.column(j).categorical()) {
            if (placement == Placement::in_column_order) indicators->numeric.push_back(terms++);
            continue;
        }
        Category& category =
            categories.emplace_back(Category{j, List<Index>(columns.column(j).level_count(), -1)});
        const Index first = terms;
        for (Index k = encoding.first_output(j); k < encoding.first_output(j + 1); ++k) {
            if (frame.intercept && category.centred < 0 &&
                columns.summary(j).shares[encoding.level(k)] > 0.5)
                category.centred = terms;
            category.terms[encoding.level(k)] = terms++;
        }
        frame.categories.push_back({first, terms});
    }
    require_few_terms(terms);

    frame.centre.setZero(terms + 1);
    frame.scale.setOnes(terms + 1);
    frame.rounding.setZero(terms + 1);
    for (Index k = 0; k <= design.terms; ++k) {
        const Index term = k < design.terms ? indicators->numeric[k] : terms;
        frame.centre[term] = design.frame.centre[k];
        frame.scale[term] = design.frame.scale[k];
        frame.rounding[term] = design.frame.rounding[k];
    }
    indicators->values = List<double>(terms, 1.0);
    for (const Category& category : categories) {
        if (category.centred < 0) continue;
        frame.centre[category.centred] = 1;
        indicators->values[category.centred] = -1;
    }

    indicators->starts = List<Index>(data.rows() + 1);
    List<std::int32_t>& nonzeros = indicators->nonzeros;
    nonzeros.reserve(data.rows() * categories.size());
    for (Index i = 0; i < data.rows(); ++i) {
        const T* row = data.features().data() + i * data.cols();
        for (const Category& category : categories) {
            const Index own = category.terms[static_cast<Index>(row[category.column])];
            if (own == category.centred) continue;
            const auto [low, high] = std::minmax(own, category.centred);
            if (low >= 0) nonzeros.push_back(static_cast<std::int32_t>(low));
            nonzeros.push_back(static_cast<std::int32_t>(high));
        }
        indicators->starts[i + 1] = nonzeros.size();
    }
    design.terms = terms;
    design.frame = std::move(frame);
    design.indicators = std::move(indicators);
}

}  // namespace ockham::detail
