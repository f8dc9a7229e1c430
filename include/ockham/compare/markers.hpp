#pragma once

// Numbers such as -9999 that a logger or an agency writes where it has no value.

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/text.hpp>

namespace ockham {

/// A customary marker of a missing value that lies far outside the rest of its column.
struct Marker {
    /// The name of a feature, or of the target.
    std::string column = {};
    double value = 0;
    Index count = 0;
    /// The range of the column's other values.
    double others_low = 0;
    double others_high = 0;
    /// Whether the table has it more than once. A lone one may be a true outlier.
    bool repeated = false;
};

namespace detail {

/// In ascending order: runs of nines such as -99.99, the codes that surveys use beside them, such
/// as -888 and 9998, and the fill values of common instruments.
template <Real T>
List<T> customary_markers();

/// Whether a customary marker is too far from the values in [low, high] to be one of them. A high
/// one must be much further, since skewed amounts reach far up, and prices end in nines.
bool is_far_outside(double marker, double low, double high);

}  // namespace detail

/// Looks for markers in a table, which may come a chunk at a time.
template <Real T = double>
class MarkerSearch {
public:
    /// Takes more rows, with the same columns as any before.
    void add(const Dataset<T>& rows) {
        const Index cols = rows.cols();
        columns_.resize(cols + 1);
        detail::List<Index> numeric;
        for (Index j = 0; j < cols; ++j) {
            columns_[j].name = rows.schema().column(j).name;
            if (!rows.schema().column(j).categorical()) numeric.push_back(j);
        }
        columns_[cols].name = rows.target_name();
        const RowsView<T> features = rows.features();
        for (Index i = 0; i < rows.rows(); ++i) {
            for (const Index j : numeric) add(columns_[j], features(i, j));
            add(columns_[cols], rows.target()[i]);
        }
    }

    /// The markers in all rows so far, by column and with the target's last.
    std::vector<Marker> found() const {
        std::vector<Marker> all;
        for (const Values& column : columns_) append_markers(column, all);
        for (Marker& marker : all)
            marker.repeated =
                marker.count > 1 || std::ranges::count(all, marker.value, &Marker::value) > 1;
        return all;
    }

private:
    /// A column's customary markers, and the count and range of its other values.
    struct Values {
        std::string name = {};
        std::vector<Marker> suspects = {};
        Index others = 0;
        double low = detail::infinity;
        double high = -detail::infinity;

        void admit(double value) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    };

    void add(Values& column, T value) const {
        if (value >= column.low && value <= column.high) {
            ++column.others;
        } else if (!std::isnan(value)) {
            add_outside(column, value);
        }
    }

    void add_outside(Values& column, T value) const {
        if (!std::ranges::binary_search(customary_, value)) {
            ++column.others;
            return column.admit(value);
        }
        const auto known = std::ranges::find(column.suspects, value, &Marker::value);
        Marker& suspect = known != column.suspects.end()
                              ? *known
                              : column.suspects.emplace_back(Marker{column.name, value});
        ++suspect.count;
    }

    static void append_markers(Values column, std::vector<Marker>& all) {
        if (column.others < 5 || column.low == column.high) return;
        // A suspect that is near the others is one of them, and may bring the next one near.
        const auto is_near = [&](const Marker& suspect) {
            if (detail::is_far_outside(suspect.value, column.low, column.high)) return false;
            column.admit(suspect.value);
            return true;
        };
        while (std::erase_if(column.suspects, is_near) > 0) continue;
        for (const Marker& far : column.suspects)
            all.push_back({far.column, far.value, far.count, column.low, column.high});
    }

    detail::List<T> customary_ = detail::customary_markers<T>();
    detail::List<Values> columns_;
};

/// The same rows, with missing values in place of the markers.
template <Real T>
Dataset<T> without_markers(Dataset<T> data, const std::vector<Marker>& markers) {
    if (markers.empty()) return data;
    RowMatrix<T> features = data.features();
    Eigen::VectorX<T> target = data.target();
    for (const Marker& marker : markers) {
        const auto erase = [&](auto&& column) {
            std::ranges::replace(column, static_cast<T>(marker.value),
                                 std::numeric_limits<T>::quiet_NaN());
        };
        marker.column == data.target_name()
            ? erase(target)
            : erase(features.col(data.schema().find(marker.column)));
    }
    return data.with_features(std::move(features), data.schema())
        .with_target(target, data.target_name());
}

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/compare/detail/marker_values.hpp>
#endif
