#pragma once

#include <ockham/core/detail/inputs.hpp>

namespace ockham {
namespace detail {

/// Where `x` lies among ascending `knots`, counted from 0 and held to their range: 2.5 is midway
/// between the third and the fourth.
inline double position_among(const List<double>& knots, double x) {
    if (!(x > knots.front())) return 0;
    if (x >= knots.back()) return static_cast<double>(knots.size() - 1);
    const Index k = std::upper_bound(knots.begin(), knots.end(), x) - knots.begin() - 1;
    return static_cast<double>(k) + (x - knots[k]) / (knots[k + 1] - knots[k]);
}

/// The value at such a position, by linear interpolation.
inline double value_at(const double* values, double position) {
    const auto k = static_cast<Index>(position);
    const double part = position - static_cast<double>(k);
    return part > 0 ? (1 - part) * values[k] + part * values[k + 1] : values[k];
}

}  // namespace detail

/// A factor on the size of a row's error, as a function of one column or of the prediction.
struct SizeFactor {
    /// A position in `ErrorSize::columns`, or -1 for the prediction.
    Index column = -1;
    /// Ascending. The factor is linear between them, and constant beyond. Labels have none.
    detail::List<double> knots = {};
    /// One for each knot or label.
    detail::List<double> values = {};

    /// The factor at a number or a label's code. It is 1 for a missing value or an unseen label.
    double at(double x) const {
        if (std::isnan(x)) return 1;
        if (!knots.empty())
            return detail::value_at(values.data(), detail::position_among(knots, x));
        return x < static_cast<double>(values.size()) ? values[static_cast<Index>(x)] : 1;
    }
};

/// How large a model's error tends to be at a row, relative to other rows: the product of some
/// factors, and of the largest factor among the row's missing cells.
struct ErrorSize {
    /// The columns that it reads.
    Schema columns = Schema();
    std::vector<SizeFactor> factors = {};
    /// For each column, the factor of a row in which it is missing; at least 1.
    detail::List<double> if_missing = {};

    /// The size at each row of `data`, whose columns are matched by name and labels by text.
    template <Real T>
    Eigen::ArrayXd at(const Dataset<T>& data, const Eigen::VectorXd& predictions) const {
        detail::require(data.rows() == predictions.size(), "there are ", predictions.size(),
                        " predictions for ", data.rows(), " rows");
        const auto aligned = detail::align<T>(columns, data, detail::Missing::allow);
        const RowsView<T> rows = aligned.view();
        Eigen::ArrayXd sizes = Eigen::ArrayXd::Ones(data.rows());
        for (Index i = 0; i < sizes.size(); ++i) {
            for (Index j = 0; j < columns.size(); ++j) {
                if (std::isnan(rows(i, j))) sizes[i] = std::max(sizes[i], if_missing[j]);
            }
            for (const SizeFactor& factor : factors)
                sizes[i] *= factor.at(factor.column < 0 ? predictions[i] : rows(i, factor.column));
        }
        return sizes;
    }

    /// Refuses parts that do not fit together.
    void require_valid() const {
        const auto positive = [](double value) { return value > 0 && std::isfinite(value); };
        bool valid =
            if_missing.size() == columns.size() && std::ranges::all_of(if_missing, positive);
        for (const auto& [column, knots, values] : factors) {
            detail::require(column >= -1 && column < columns.size(),
                            "a factor of the error's size ", "reads column ", column, " of ",
                            columns.size());
            const Index labels = column < 0 ? 0 : columns.column(column).level_count();
            valid = valid && !values.empty() && (labels == 0 || knots.empty()) &&
                    values.size() == std::max(labels, knots.size()) &&
                    detail::all_finite(knots.data(), knots.size()) &&
                    std::ranges::is_sorted(knots) && std::ranges::all_of(values, positive);
        }
        detail::require(valid, "the error's size needs ascending knots, and a positive factor for ",
                        "each knot, label and column");
    }
};

}  // namespace ockham
