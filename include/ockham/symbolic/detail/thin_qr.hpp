#pragma once

#include <ockham/symbolic/detail/sequences.hpp>

#include <algorithm>
#include <cmath>

namespace ockham::detail::symbolic::curve {

using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

/// ‖v‖, also where the squares would overflow or underflow.
inline double length_of(const Eigen::Ref<const Vector>& v) {
    const double plain = v.norm();
    if ((plain > 1e-140 && plain < 1e140) || std::isnan(plain)) return plain;
    double length = 0;
    for (const double entry : v) length = std::hypot(length, entry);
    return length;
}

/// Ax and Aᵀx. Eigen's own products are slow to compile, and no faster on a few columns.
inline Vector product(const Matrix& a, const Vector& x) {
    Vector y = Vector::Zero(a.rows());
    for (Index j = 0; j < x.size(); ++j) y += x[j] * a.col(j);
    return y;
}
inline Vector transposed_product(const Matrix& a, const Vector& x) {
    Vector y(a.cols());
    for (Index j = 0; j < a.cols(); ++j) y[j] = a.col(j).dot(x);
    return y;
}

inline Vector clamp_each(Vector values, const Vector& low, const Vector& high) {
    for (Index k = 0; k < values.size(); ++k)
        values[k] = std::min(std::max(values[k], low[k]), high[k]);
    return values;
}

/// A = QR, a column at a time, by Gram-Schmidt with reorthogonalisation (Daniel, Gragg, Kaufman and
/// Stewart, 1976). A column that the earlier ones explain gets 0 in Q and on R's diagonal.
class ThinQr {
public:
    /// A column is explained if less than this share of its length is left.
    static constexpr double resolution = 1e-12;

    /// With room for `most` columns.
    ThinQr(Index rows, Index most) : q_(rows, most), r_(Matrix::Zero(most, most)) {}

    explicit ThinQr(const Matrix& a) : ThinQr(a.rows(), a.cols()) {
        for (Index j = 0; j < a.cols(); ++j) append(a.col(j));
    }

    void append(const Eigen::Ref<const Vector>& column) {
        const Index j = size_++;
        const double length = length_of(column);
        auto v = q_.col(j), shares = r_.col(j);
        if (!(length > 1e-300 && length < infinity)) {
            v.setZero();
            return;
        }
        v = column * (1 / length);
        double left = 1;
        for (int pass = 0; pass < 2 && (pass == 0 || left < 0.01); ++pass) {
            for (Index k = 0; k < j; ++k) {
                const double share = q_.col(k).dot(v);
                v -= share * q_.col(k);
                shares[k] += share;
            }
            left = v.norm();
        }
        v *= left > resolution ? 1 / left : 0;
        shares[j] = left;
        for (Index k = 0; k <= j; ++k) {
            double& share = shares[k];
            const bool rounding = left <= resolution && std::abs(share) <= resolution;
            share = rounding ? 0 : share * length;
        }
    }

    Index size() const { return size_; }
    bool independent(Index j) const { return r_(j, j) != 0; }
    const Matrix& q() const { return q_; }
    const Matrix& r() const { return r_; }

    /// Qᵀb.
    Vector project(const Vector& b) const {
        Vector c(size_);
        for (Index j = 0; j < size_; ++j) c[j] = q_.col(j).dot(b);
        return c;
    }

    /// The x with Rx = c, in which an explained column has 0.
    Vector back_substitute(Vector c) const {
        for (Index j = c.size() - 1; j >= 0; --j) {
            c[j] = independent(j) ? c[j] / r_(j, j) : 0;
            for (Index k = 0; k < j; ++k) c[k] -= c[j] * r_(k, j);
        }
        return c;
    }

    /// The first j + 1 entries of column j of `scale` × R⁻¹. The others are 0.
    Vector inverse_column(Index j, double scale) const {
        Vector unit = Vector::Zero(j + 1);
        unit[j] = scale;
        return back_substitute(std::move(unit));
    }

    /// The x that minimises ‖Ax − b‖.
    Vector solve(const Vector& b) const { return back_substitute(project(b)); }

private:
    Matrix q_, r_;
    Index size_ = 0;
};

/// Minimises ‖Ax − b‖ over low ≤ x ≤ high, by the active-set method of Stark and Parker (1995).
inline Vector bounded_least_squares(const Matrix& a, const Vector& b, const Vector& low,
                                    const Vector& high) {
    const Index count = a.cols();
    Vector x = clamp_each(Vector::Zero(count), low, high);
    List<Index> free = first_indices(count);
    for (Index round = 0; round < 4 * count; ++round) {
        ThinQr qr(a.rows(), free.size());
        for (const Index j : free) qr.append(a.col(j));
        const Vector step = qr.solve(b - product(a, x));

        // Go as far as the first bound, and hold that unknown there.
        double reach = 1;
        Index blocked = -1;
        const auto bound = [&](Index k) { return step[k] < 0 ? low[free[k]] : high[free[k]]; };
        for (Index k = 0; k < free.size(); ++k) {
            const double room = step[k] == 0 ? 1 : (bound(k) - x[free[k]]) / step[k];
            if (room < reach) std::tie(reach, blocked) = std::pair(room, k);
        }
        for (Index k = 0; k < free.size(); ++k)
            x[free[k]] = k == blocked ? bound(k) : x[free[k]] + reach * step[k];
        if (blocked >= 0) {
            free.erase(free.begin() + blocked);
            continue;
        }
        if (free.size() == count) break;

        // Release an unknown that the gradient pulls away from its bound.
        const Vector residual = b - product(a, x);
        const auto stays = [&](Index j) {
            const double pull = a.col(j).dot(residual);
            return contains(free, j) || (x[j] == low[j] ? pull <= 0 : pull >= 0);
        };
        Index j = 0;
        while (j < count && stays(j)) ++j;
        if (j == count) break;
        free.push_back(j);
    }
    return clamp_each(x, low, high);
}

}  // namespace ockham::detail::symbolic::curve
