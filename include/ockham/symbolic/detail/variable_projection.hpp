#pragma once

// For f = g(θ) + Φ(θ) a, the best a at any θ is linear least squares. Solving for it at every point
// leaves a problem in θ alone, which is smaller and has straighter valleys (Golub and Pereyra,
// 1973).

#include <ockham/symbolic/detail/curve.hpp>
#include <ockham/symbolic/detail/jacobian.hpp>
#include <ockham/symbolic/detail/observations.hpp>

namespace ockham::detail::symbolic::curve {

/// Values for all parameters, and how well they fit.
struct Solution {
    Vector values = {};
    /// Weighted; empty if the formula is not finite on every row.
    Vector residuals = {};
    /// ‖residuals‖².
    double error = infinity;
    bool converged = false;

    bool finite() const { return error < infinity; }
};

/// The residuals after a step d in the nonlinear parameters are about r − QRd.
struct Linearisation {
    Matrix q, r;
};

class VariableProjection {
public:
    /// Both must outlive it.
    VariableProjection(const Curve& curve, const Observations& rows)
        : curve_(curve), rows_(rows), jacobian_(curve.customs()) {
        for (const Node& node : curve.shape()) {
            const bool calls =
                node.operation > Operation::square || node.operation == Operation::power;
            cost_ += calls ? 12 : 1;
        }
    }

    const Curve& curve() const { return curve_; }
    const Observations& rows() const { return rows_; }

    /// The nonlinear parameters of `values`, with the best linear ones.
    Solution solve(Vector values) {
        const List<Index>& linear = curve_.linear();
        for (const Index k : linear) values[k] = 0;
        evaluate(values, linear);
        Vector residuals = (rows_.y - jacobian_.values()).cwiseProduct(rows_.root_weight);
        if (!std::isfinite(residuals.sum())) return {std::move(values)};

        ThinQr qr(rows_.size(), linear.size());
        for (const Index k : linear) qr.append(weighted(k));
        const Vector projected = qr.project(residuals);
        Vector best = qr.back_substitute(projected), low = best, high = best;
        for (Index j = 0; j < linear.size(); ++j) {
            low[j] = curve_.low()[linear[j]];
            high[j] = curve_.high()[linear[j]];
        }
        if (best != clamp_each(best, low, high))
            best = bounded_least_squares(qr.r(), projected, low, high);
        for (Index j = 0; j < linear.size(); ++j) {
            values[linear[j]] = best[j];
            residuals -= best[j] * jacobian_.by(linear[j]).cwiseProduct(rows_.root_weight);
        }
        const double error = residuals.squaredNorm();
        if (!std::isfinite(error) || !values.allFinite()) return {std::move(values)};
        return {std::move(values), std::move(residuals), error};
    }

    /// Kaufman's (1975) Jacobian, (I − P) ∂f/∂θ, where P projects onto the columns of Φ. A linear
    /// parameter at a bound cannot move with θ, so its column is left out of P.
    Linearisation linearise(const Vector& values) {
        List<Index> moving;
        for (const Index k : curve_.linear()) {
            if (curve_.inside(k, values[k])) moving.push_back(k);
        }
        moving.insert(moving.end(), curve_.nonlinear().begin(), curve_.nonlinear().end());
        evaluate(values, moving);
        ThinQr qr(rows_.size(), moving.size());
        for (const Index k : moving) qr.append(weighted(k));
        const Index count = curve_.nonlinear().size();
        return {qr.q().rightCols(count), qr.r().bottomRightCorner(count, count)};
    }

    /// The formula's value on each row.
    Vector fitted(const Vector& values) {
        evaluate(values, {});
        return jacobian_.values();
    }

    /// Roughly the arithmetic so far, in operations on one number. It stands in for a clock.
    double work() const { return work_; }

private:
    void evaluate(const Vector& values, const List<Index>& marked) {
        jacobian_.evaluate(curve_.at(values, marked), *rows_.x, curve_.size());
        const Index per_row = cost_ + marked.size() * (marked.size() + 6) / 3;
        work_ += static_cast<double>((rows_.size() + 64) * per_row);
    }

    const Vector& weighted(Index k) {
        return column_ = jacobian_.by(k).cwiseProduct(rows_.root_weight);
    }

    const Curve& curve_;
    const Observations& rows_;
    Jacobian jacobian_;
    Vector column_;
    Index cost_ = 0;  // of the formula on one row
    double work_ = 0;
};

}  // namespace ockham::detail::symbolic::curve
