#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/core/random.hpp>
#include <ockham/core/ties.hpp>
#include <ockham/numeric/cholesky.hpp>
#include <ockham/numeric/linear_kernel.hpp>

#include <array>

namespace ockham::detail {

/// Minimises Σ w |y - x·b| exactly, for rows x of full column rank that are best orthonormal.
///
/// Some minimum fits as many rows as there are coefficients: the basis. Each step frees one of them
/// and follows that edge to its lowest point, however many residuals change sign on the way
/// (Barrodale and Roberts, 1973). Integer data puts many more rows on the fit, where such a walk
/// can circle for ever, so y has an infinitesimal random part that gives each of them a side.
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
          nudges_(y_.size()),
          sizes_(x_.cwiseAbs().rowwise().sum()),
          edges_(Eigen::MatrixX<Number>::Identity(x_.cols(), x_.cols())),
          basis_(x_.cols(), -1),
          b_(Vector::Zero(x_.cols())),
          nudged_b_(b_),
          residuals_(y_.size()) {
        Random generator(0);
        for (double& nudge : nudges_) nudge = generator.uniform(-1, 1);
        measure();
    }

    const Vector& coefficients() const { return b_; }
    /// Σ w |residual| / Σ w.
    double error() const { return error_ / weight_; }

    /// Moves to a better vertex, or returns false at a minimum.
    bool step() {
        const Index k = steepest_edge();
        if (k < 0) return false;
        const double pull = pull_.dot(edges_.col(k));
        const Index row = lowest_point(edges_.col(k) * (pull < -slack(k) ? -1 : 1),
                                       std::abs(pull) - cost(k) - slack(k));
        if (row < 0) return false;
        if (basis_[k] >= 0) in_basis_[basis_[k]] = false;
        in_basis_[row] = true;
        basis_[k] = row;
        edges_.col(k) /= at(row, edges_.col(k).data());
        for (Index j = 0; j < basis_.size(); ++j) {
            if (j != k) edges_.col(j) -= at(row, edges_.col(j).data()) * edges_.col(k);
        }
        measure();
        return true;
    }

private:
    /// A number, and its infinitesimal part.
    using Nudged = std::array<double, 2>;

    /// Where a row's residual changes sign along an edge, and by how much the slope rises there.
    struct Crossing {
        Nudged distance;
        double bend;
        Index row;
    };

    double at(Index row, const double* b) const {
        return dot(x_.data() + row * x_.cols(), b, x_.cols());
    }
    /// The same for the rows [begin, end).
    Vector at(Index begin, Index end, const Vector& b) const {
        Vector values(end - begin);
        dispatch<LinearKernel, 32>(x_.data(), RowSet(begin, end), x_.cols(), origin_.data(),
                                   b.data(), 0.0, values.data());
        return values;
    }
    /// What leaving a basis row costs for each unit of its residual. At first there are no rows.
    double cost(Index k) const { return basis_[k] < 0 ? 0 : weights_[basis_[k]]; }
    /// A slope along edge k below this is rounding.
    double slack(Index k) const { return 1e-12 * edges_.col(k).norm() * weight_; }

    /// Corrects `b` until it fits `target` on the basis, so that rounding does not build up.
    void interpolate(Vector& b, const Vector& target) const {
        for (int pass = 0; pass < 2; ++pass) {
            for (Index k = 0; k < basis_.size(); ++k) {
                if (basis_[k] >= 0)
                    b += (target[basis_[k]] - at(basis_[k], b.data())) * edges_.col(k);
            }
        }
    }

    /// Finds the vertex, its residuals, and the pull Σ w sign(residual) x of the rows off it, to
    /// which only the few that change sides add.
    void measure() {
        interpolate(b_, y_);
        interpolate(nudged_b_, nudges_);
        const double rounding = 1e-13 * b_.cwiseAbs().sum();

        const Index cols = x_.cols();
        List<double> sums(chunks() * (cols + 1), 0.0);  // each chunk's change of pull, and error
        parallel_chunks(y_.size(), chunk(), [&](Index begin, Index end) {
            List<double> pull(cols + 1, 0.0);
            const Vector fitted = at(begin, end, b_);
            double error = 0;
            for (Index i = begin; i < end; ++i) {
                const double before = side(i), residual = y_[i] - fitted[i - begin];
                const bool on_fit = std::abs(residual) <= rounding * sizes_[i];
                residuals_[i] = in_basis_[i] ? Nudged{}
                                : on_fit     ? Nudged{0, nudges_[i] - at(i, nudged_b_.data())}
                                             : Nudged{residual, 0};
                if (side(i) != before)
                    subtract_multiple(pull.data(), (before - side(i)) * weights_[i],
                                      x_.data() + i * cols, cols);
                error += weights_[i] * std::abs(residuals_[i][0]);
            }
            pull[cols] = error;
            std::ranges::copy(pull, &sums[begin / chunk() * (cols + 1)]);
        });
        for (Index i = sums.size() - 1; i > cols; --i) sums[i - cols - 1] += sums[i];
        pull_ += Vector::Map(sums.data(), cols);
        error_ = sums[cols];
    }

    double side(Index row) const {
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
            const double descent = std::abs(pull_.dot(edges_.col(k))) - cost(k);
            if (descent > slack(k) && clearly_lower(steepest, descent / edges_.col(k).norm())) {
                steepest = descent / edges_.col(k).norm();
                best = k;
            }
        }
        return best;
    }

    /// Drops the crossings that lie clearly beyond the lowest point, and those clearly before it,
    /// whose bends come off `descent`.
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
            const double edge = *low * (1 - tie_tolerance);
            List<double> bends(crossings_.size());
            const Index group = 1 + 8192 * crossings_.size() / count;
            parallel_chunks(crossings_.size(), group, [&](Index begin, Index end) {
                for (Index c = begin; c < end; ++c) {
                    double sum = 0;
                    for (const Crossing& each : crossings_[c])
                        sum += each.bend * static_cast<double>(each.distance[0] < edge);
                    bends[c] = sum;
                }
            });
            const double bend = std::accumulate(bends.begin(), bends.end(), 0.0);
            const bool beyond = bend < descent || bend == 0;
            if (beyond) descent -= bend;
            parallel_chunks(crossings_.size(), group, [&](Index begin, Index end) {
                for (Index c = begin; c < end; ++c) {
                    std::erase_if(crossings_[c], [&](const Crossing& each) {
                        return (each.distance[0] < edge) == beyond;
                    });
                }
            });
        }
        List<Crossing> left;
        for (const List<Crossing>& some : crossings_)
            left.insert(left.end(), some.begin(), some.end());
        return left;
    }

    /// The row whose residual crosses 0 where the descent along `direction` is used up.
    Index lowest_point(const Vector& direction, double descent) {
        const double rounding = 1e-11 * direction.cwiseAbs().sum();
        crossings_.resize(chunks());
        parallel_chunks(y_.size(), chunk(), [&](Index begin, Index end) {
            List<Crossing>& found = crossings_[begin / chunk()];
            found.resize(end - begin);
            const Vector rates = at(begin, end, direction);
            Index count = 0;
            for (Index i = begin; i < end; ++i) {
                const auto [residual, nudge] = residuals_[i];
                const double rate = rates[i - begin];
                const Nudged distance = {residual / rate, nudge != 0 ? nudge / rate : 0};
                found[count] = {distance, 2 * weights_[i] * std::abs(rate), i};
                count += Index{std::abs(rate) > rounding * sizes_[i]} &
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
            descent -= crossings.back().bend;
            row = crossings.back().row;
        }
        return row;
    }

    RowMatrix<Number> x_;
    Vector y_;
    Vector weights_;
    double weight_ = weights_.sum();
    Vector nudges_;
    Vector sizes_;
    Eigen::MatrixX<Number>
        edges_;  // column k moves the fit by 1 at basis row k, and by 0 at the others
    List<Index> basis_;
    Vector b_;
    Vector nudged_b_;
    List<Nudged> residuals_;
    List<bool> in_basis_ = List<bool>(y_.size(), false);
    List<List<Crossing>> crossings_;  // for each chunk of rows
    Vector origin_ = Vector::Zero(x_.cols());
    Vector pull_ = origin_;
    double error_ = 0;
};

}  // namespace ockham::detail
