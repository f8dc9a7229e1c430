#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/core/random.hpp>
#include <ockham/core/ties.hpp>
#include <ockham/detail/linalg/cholesky.hpp>
#include <ockham/detail/linalg/linear_kernel.hpp>
#include <ockham/detail/simd/simd.hpp>

#include <array>
#include <numeric>

namespace ockham::detail {

/// Least absolute deviations: minimises Σ w |y - x·b| exactly, by the simplex method. X has full
/// column rank, and should be close to orthonormal.
///
/// Some minimum is a vertex: it interpolates as many rows as there are coefficients, called the
/// basis. Each step releases one of them and moves along that edge to its lowest point, however
/// many residuals change sign on the way (Barrodale and Roberts, 1973). With integer data many
/// other residuals are 0 too, and at such a degenerate vertex the method can cycle. So y gets an
/// infinitesimal random perturbation, which gives each of them a sign (Charnes, 1952).
///
/// It is a template only so that programs that do not use it do not compile it.
template <std::same_as<Eigen::VectorXd> Vector>
class AbsoluteSimplex {
    using Number = typename Vector::Scalar;

public:
    AbsoluteSimplex(RowMatrix<Number> x, Vector y, Vector weights)
        : x_(std::move(x)),
          y_(std::move(y)),
          weights_(std::move(weights)),
          perturbations_(y_.size()),
          row_norms_(x_.cwiseAbs().rowwise().sum()),
          edges_(Eigen::MatrixX<Number>::Identity(x_.cols(), x_.cols())),
          basis_(x_.cols(), -1),
          b_(Vector::Zero(x_.cols())),
          perturbation_b_(b_),
          residuals_(y_.size()) {
        Random generator(0);
        for (double& perturbation : perturbations_) perturbation = generator.uniform(-1, 1);
        evaluate_vertex();
    }

    const Vector& coefficients() const { return b_; }
    /// Σ w |residual| / Σ w.
    double error() const { return error_ / weight_; }

    /// Moves to a better vertex, or returns false at a minimum.
    bool step() {
        const Index k = steepest_edge();
        if (k < 0) return false;
        const double slope = score_.dot(edges_.col(k));
        const Index row = lowest_point(edges_.col(k) * (slope < -slope_tolerance(k) ? -1 : 1),
                                       std::abs(slope) - cost(k) - slope_tolerance(k));
        if (row < 0) return false;
        if (basis_[k] >= 0) in_basis_[basis_[k]] = false;
        in_basis_[row] = true;
        basis_[k] = row;
        edges_.col(k) /= at(row, edges_.col(k).data());
        for (Index j = 0; j < basis_.size(); ++j) {
            if (j != k) edges_.col(j) -= at(row, edges_.col(j).data()) * edges_.col(k);
        }
        evaluate_vertex();
        return true;
    }

private:
    /// A number, and its infinitesimal part.
    using Perturbed = std::array<double, 2>;

    /// Where a row's residual changes sign along an edge, and by how much the slope rises there.
    struct Crossing {
        Perturbed distance;
        double slope_rise;
        Index row;
    };

    /// x·b for one row.
    double at(Index row, const double* b) const {
        return dot(x_.data() + row * x_.cols(), b, x_.cols());
    }
    /// The same for the rows [begin, end).
    Vector at(Index begin, Index end, const Vector& b) const {
        Vector values(end - begin);
        linear_function(x_.data(), RowSet(begin, end), x_.cols(), origin_.data(), b.data(), 0.0,
                        values.data());
        return values;
    }
    /// The rise of the objective for each unit of residual at basis row k. It is 0 while that place
    /// in the basis is empty, as all are at the start.
    double cost(Index k) const { return basis_[k] < 0 ? 0 : weights_[basis_[k]]; }
    /// A slope along edge k below this is rounding.
    double slope_tolerance(Index k) const { return 1e-12 * edges_.col(k).norm() * weight_; }

    /// Corrects `b` until it fits `target` on the basis, so that rounding does not build up.
    void interpolate(Vector& b, const Vector& target) const {
        for (int pass = 0; pass < 2; ++pass) {
            for (Index k = 0; k < basis_.size(); ++k) {
                if (basis_[k] >= 0)
                    b += (target[basis_[k]] - at(basis_[k], b.data())) * edges_.col(k);
            }
        }
    }

    /// Finds the coefficients and residuals of the present basis, and updates the score Σ w
    /// sign(residual) x over the other rows, which is minus a subgradient. Only the few rows whose
    /// sign has changed add to it.
    void evaluate_vertex() {
        interpolate(b_, y_);
        interpolate(perturbation_b_, perturbations_);
        const double rounding = 1e-13 * b_.cwiseAbs().sum();

        const Index cols = x_.cols();
        List<double> sums(chunks() * (cols + 1), 0.0);  // each chunk's change of score, and error
        parallel_chunks(y_.size(), chunk(), [&](Index begin, Index end) {
            List<double> change(cols + 1, 0.0);
            const Vector fitted = at(begin, end, b_);
            double error = 0;
            for (Index i = begin; i < end; ++i) {
                const double before = sign_of(i), residual = y_[i] - fitted[i - begin];
                const bool on_fit = std::abs(residual) <= rounding * row_norms_[i];
                residuals_[i] =
                    in_basis_[i] ? Perturbed{}
                    : on_fit     ? Perturbed{0, perturbations_[i] - at(i, perturbation_b_.data())}
                                 : Perturbed{residual, 0};
                if (sign_of(i) != before)
                    subtract_multiple(change.data(), (before - sign_of(i)) * weights_[i],
                                      x_.data() + i * cols, cols);
                error += weights_[i] * std::abs(residuals_[i][0]);
            }
            change[cols] = error;
            std::ranges::copy(change, &sums[begin / chunk() * (cols + 1)]);
        });
        for (Index i = sums.size() - 1; i > cols; --i) sums[i - cols - 1] += sums[i];
        score_ += Vector::Map(sums.data(), cols);
        error_ = sums[cols];
    }

    double sign_of(Index row) const {
        const double residual = residuals_[row][0] + residuals_[row][1];
        return int{residual > 0} - int{residual < 0};
    }

    Index chunk() const { return rows_per_chunk(x_.cols()); }
    Index chunks() const { return divide_up(y_.size(), chunk()); }

    Index steepest_edge() const {
        Index best = -1;
        double steepest = 0;
        for (Index k = 0; k < basis_.size(); ++k) {
            if (basis_[k] < 0) return k;
            const double descent = std::abs(score_.dot(edges_.col(k))) - cost(k);
            if (descent > slope_tolerance(k) &&
                clearly_lower(steepest, descent / edges_.col(k).norm())) {
                steepest = descent / edges_.col(k).norm();
                best = k;
            }
        }
        return best;
    }

    /// Narrows the crossings down to those near the lowest point, as a weighted quickselect would.
    /// Those clearly beyond it are dropped. Those clearly before it are dropped too, and their
    /// rises in slope are subtracted from `descent`.
    List<Crossing> near_lowest_point(double& descent) {
        const auto total = [&] {
            Index count = 0;
            for (const List<Crossing>& some : crossings_) count += some.size();
            return count;
        };
        for (Index count = total(), before = 0; count > 64 && count != before;
             before = std::exchange(count, total())) {
            List<double> sample;
            for (const List<Crossing>& some : crossings_) {
                for (Index i = 0; i < some.size(); i += 1 + count / 32)
                    sample.push_back(some[i].distance[0]);
            }
            // Most steps are short, so the pivot is a low one.
            const auto low = sample.begin() + sample.size() / 4;
            std::nth_element(sample.begin(), low, sample.end());
            const double pivot = *low * (1 - tie_tolerance);
            List<double> slope_rises(crossings_.size());
            const Index group = 1 + 8192 * crossings_.size() / count;
            parallel_chunks(crossings_.size(), group, [&](Index begin, Index end) {
                for (Index c = begin; c < end; ++c) {
                    double sum = 0;
                    for (const Crossing& each : crossings_[c])
                        sum += each.slope_rise * static_cast<double>(each.distance[0] < pivot);
                    slope_rises[c] = sum;
                }
            });
            const double slope_rise = std::accumulate(slope_rises.begin(), slope_rises.end(), 0.0);
            const bool beyond = slope_rise < descent || slope_rise == 0;
            if (beyond) descent -= slope_rise;
            parallel_chunks(crossings_.size(), group, [&](Index begin, Index end) {
                for (Index c = begin; c < end; ++c) {
                    std::erase_if(crossings_[c], [&](const Crossing& each) {
                        return (each.distance[0] < pivot) == beyond;
                    });
                }
            });
        }
        List<Crossing> left;
        for (const List<Crossing>& some : crossings_)
            left.insert(left.end(), some.begin(), some.end());
        return left;
    }

    /// The row that enters the basis. Along `direction` the objective first falls at the rate
    /// `descent`, and each residual that crosses 0 raises its slope by 2 w |x·direction|. This is
    /// the crossing at which the slope reaches 0.
    Index lowest_point(const Vector& direction, double descent) {
        const double rounding = 1e-11 * direction.cwiseAbs().sum();
        crossings_.resize(chunks());
        parallel_chunks(y_.size(), chunk(), [&](Index begin, Index end) {
            List<Crossing>& found = crossings_[begin / chunk()];
            found.resize(end - begin);
            const Vector rates = at(begin, end, direction);
            Index count = 0;
            for (Index i = begin; i < end; ++i) {
                const auto [residual, perturbation] = residuals_[i];
                const double rate = rates[i - begin];
                const Perturbed distance = {residual / rate,
                                            perturbation != 0 ? perturbation / rate : 0};
                found[count] = {distance, 2 * weights_[i] * std::abs(rate), i};
                count += Index{std::abs(rate) > rounding * row_norms_[i]} &
                         Index{distance[0] + distance[1] > 0};
            }
            found.resize(count);
        });
        List<Crossing> crossings = near_lowest_point(descent);
        const auto later = [](const Crossing& a, const Crossing& b) {
            if (clearly_lower(a.distance[0], b.distance[0])) return false;
            if (clearly_lower(b.distance[0], a.distance[0])) return true;
            return std::pair(a.distance[1], a.row) > std::pair(b.distance[1], b.row);
        };
        std::make_heap(crossings.begin(), crossings.end(), later);
        Index row = -1;
        for (; !crossings.empty() && (row < 0 || descent > 0); crossings.pop_back()) {
            std::pop_heap(crossings.begin(), crossings.end(), later);
            descent -= crossings.back().slope_rise;
            row = crossings.back().row;
        }
        return row;
    }

    RowMatrix<Number> x_;
    Vector y_;
    Vector weights_;
    double weight_ = weights_.sum();
    Vector perturbations_;
    Vector row_norms_;
    // The inverse of the basis rows: column k moves the fit by 1 at row k, and by 0 at the others.
    Eigen::MatrixX<Number> edges_;
    List<Index> basis_;
    Vector b_;
    Vector perturbation_b_;
    List<Perturbed> residuals_;
    List<bool> in_basis_ = List<bool>(y_.size(), false);
    List<List<Crossing>> crossings_;  // for each chunk of rows
    Vector origin_ = Vector::Zero(x_.cols());
    Vector score_ = origin_;
    double error_ = 0;
};

}  // namespace ockham::detail
