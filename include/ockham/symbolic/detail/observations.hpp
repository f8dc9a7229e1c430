#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/detail/sample.hpp>
#include <ockham/symbolic/detail/thin_qr.hpp>

#include <memory>

namespace ockham::detail::symbolic::curve {

/// The rows that a curve is fitted to. Its error is Σ (root_weight × (y − f))².
struct Observations {
    std::shared_ptr<const Sample<double>> x;
    Vector y;
    /// √weight / unit.
    Vector root_weight;
    /// Brings the weighted target near 1, so that its squares stay in range.
    double unit = 1;
    /// The rows that these were sampled from, if they were.
    Index population = 0;

    Index size() const { return y.size(); }
    double at(Index i, Index j) const { return x->at(i, j); }

    /// An error as a weighted mean of squares.
    double mean_square(double error) const { return error / root_weight.squaredNorm(); }

    /// The length that the weighted residuals of an exact fit would have, from rounding.
    double rounding() const {
        return 4 * std::numeric_limits<double>::epsilon() * y.cwiseProduct(root_weight).norm();
    }

    /// The weighted residuals of the best constant.
    Vector centred() const {
        const Vector weighted = y.cwiseProduct(root_weight);
        const Vector direction = root_weight / length_of(root_weight);
        return weighted - direction.dot(weighted) * direction;
    }

    Observations subset(const List<Index>& rows) const {
        const auto cell = [&](Index i, Index j) { return at(rows[i], j); };
        Observations some{std::make_shared<Sample<double>>(rows.size(), x->cols(), cell),
                          Vector(rows.size()), Vector(rows.size()), unit};
        for (Index i = 0; i < rows.size(); ++i) {
            some.y[i] = y[rows[i]];
            some.root_weight[i] = root_weight[rows[i]];
        }
        return some;
    }

    /// For noise that is a share of `fitted`.
    Observations relative_to(const Vector& fitted) const {
        Observations relative{x, y, root_weight * unit};
        for (Index i = 0; i < size(); ++i)
            relative.root_weight[i] /= relative_divisor(y[i], fitted[i]);
        return relative;
    }
};

/// The given columns of numeric data.
template <Real T>
Observations observations_of(const Dataset<T>& data, const List<Index>& columns) {
    const auto cell = [&](Index i, Index j) { return data.features()(i, columns[j]); };
    Observations rows{std::make_shared<Sample<double>>(data.rows(), columns.size(), cell),
                      data.target().template cast<double>(), Vector::Ones(data.rows())};
    if (data.has_weights()) rows.root_weight = data.weights().template cast<double>().cwiseSqrt();
    const double largest = rows.y.cwiseProduct(rows.root_weight).cwiseAbs().maxCoeff();
    // A power of 2 scales without rounding.
    rows.unit = std::isnormal(largest) ? std::exp2(std::ilogb(largest)) : 1;
    rows.root_weight /= rows.unit;
    return rows;
}

/// In ascending order of the variable with the most distinct values, so that neighbouring rows are
/// neighbouring points of the curve.
inline Observations sorted(const Observations& rows) {
    const Index sampled = std::min<Index>(rows.size(), 1024);
    const auto distinct = [&](Index j) {
        List<double> cells(sampled);
        for (Index i = 0; i < sampled; ++i) cells[i] = rows.at(i * rows.size() / sampled, j);
        return distinct_values(std::move(cells)).size();
    };
    const Index axis = min_by(first_indices(rows.x->cols()), [&](Index j) { return -distinct(j); });
    List<Index> order = first_indices(rows.size());
    sort_by(order, [&](Index i) { return rows.at(i, axis); });
    return rows.subset(order);
}

/// Chooses rows, half of the time evenly and half in proportion to their squared residuals.
class RowChances {
public:
    explicit RowChances(const Vector& residuals) : chances_(residuals.cwiseAbs2()) {
        const double total = chances_.sum(), even = 1 / static_cast<double>(chances_.size());
        const bool usable = std::isnormal(total);
        double sum = 0;
        for (double& chance : chances_) {
            chance = usable ? (even + chance / total) / 2 : even;
            cumulative_.push_back(sum += chance);
        }
    }

    double of(Index row) const { return chances_[row]; }

    /// The row at which the cumulative chance passes `share`.
    Index row_at(double share) const {
        const double* first = cumulative_.data();
        const Index row = std::upper_bound(first, first + cumulative_.size(), share) - first;
        return std::min(row, cumulative_.size() - 1);
    }

private:
    Vector chances_;
    List<double> cumulative_;
};

/// About `count` rows, which favour large residuals so that a narrow feature is not missed. Each is
/// weighted by the inverse of its chance, so that errors on them estimate errors on all.
inline Observations importance_sample(const Observations& rows, const Vector& residuals,
                                      Index count, Random& generator) {
    const RowChances chances(residuals);
    const auto draws = static_cast<double>(count);
    List<Index> chosen;
    List<double> weights;
    for (Index k = 0; k < count; ++k) {
        const Index row = chances.row_at((static_cast<double>(k) + generator.uniform()) / draws);
        if (chosen.empty() || chosen.back() != row) {
            chosen.push_back(row);
            weights.push_back(0);
        }
        weights.back() += 1 / (draws * chances.of(row));
    }
    Observations some = rows.subset(chosen);
    some.population = rows.size();
    for (Index i = 0; i < some.size(); ++i) some.root_weight[i] *= std::sqrt(weights[i]);
    return some;
}

/// Whether neighbouring residuals are correlated, as when a curve has missed a feature. In white
/// noise the lag-1 autocorrelation has the deviation 1/√n.
inline bool is_autocorrelated(const Vector& residuals) {
    const Index n = residuals.size();
    const double lagged = residuals.head(n - 1).dot(residuals.tail(n - 1));
    return std::abs(lagged) * std::sqrt(static_cast<double>(n)) > 2.2 * residuals.squaredNorm();
}

}  // namespace ockham::detail::symbolic::curve
