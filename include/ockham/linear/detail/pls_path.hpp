#pragma once

// Partial least squares for one target, a component at a time, by the first algorithm of Dayal and
// MacGregor (1997). It deflates only XᵀWy, so all folds share one copy of the rows.

#include <ockham/core/types.hpp>
#include <ockham/detail/simd/simd.hpp>

#include <algorithm>
#include <span>

namespace ockham::detail {

/// Terms and target about their means, in double.
struct PlsRows {
    RowMatrix<double> terms;
    List<double> target;
    List<double> weights;
};

/// With t = x·direction − offset for each listed row x, adds Σ w t x to `sums`, and returns Σ w t².
struct ScoreProducts {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static double run(const double* terms, Index width,
                                               const double* weights, const Index* rows,
                                               Index count, const double* direction, double offset,
                                               double* sums) {
        constexpr Index lanes = lanes_in<double, Bytes>, together = 4;
        const Index whole = width / lanes * lanes;
        double squares = 0;
        for (Index first = 0; first < count; first += together) {
            const double* x[together];
            double factors[together];
            Pack<double, lanes> dots[together] = {}, cells, other;
            unrolled<together>([&](Index r) OCKHAM_INLINE_LAMBDA {
                x[r] = terms + rows[std::min(first + r, count - 1)] * width;
            });
            for (Index j = 0; j < whole; j += lanes) {
                load(other, direction + j);
                unrolled<together>([&](Index r) OCKHAM_INLINE_LAMBDA {
                    load(cells, x[r] + j);
                    dots[r] += cells * other;
                });
            }
            unrolled<together>([&](Index r) OCKHAM_INLINE_LAMBDA {
                double score = fold_lanes<Fold::sum>(dots[r]) - offset;
                for (Index j = whole; j < width; ++j) score += x[r][j] * direction[j];
                factors[r] = first + r < count ? weights[rows[first + r]] * score : 0;
                squares += factors[r] * score;
                for (Index j = whole; j < width; ++j) sums[j] += factors[r] * x[r][j];
            });
            for (Index j = 0; j < whole; j += lanes) {
                load(other, sums + j);
                unrolled<together>([&](Index r) OCKHAM_INLINE_LAMBDA {
                    load(cells, x[r] + j);
                    other += cells * factors[r];
                });
                store(sums + j, other);
            }
        }
        return squares;
    }
};

/// The fit to some of the rows, which are centred and scaled by their own moments. Below, X is the
/// terms after that.
class PlsPath {
public:
    PlsPath(const PlsRows& rows, List<Index> own, bool standardize)
        : rows_(&rows), own_(std::move(own)) {
        // About the first row, so that a term which is constant here has no spread at all.
        const auto first = rows.terms.row(own_[0]).transpose().array();
        const Index width = first.size();
        Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(width), squares = sums;
        double total = 0;
        for (const Index i : own_) {
            total += rows.weights[i];
            sums += rows.weights[i] * (rows.terms.row(i).transpose().array() - first);
            level_ += rows.weights[i] * (rows.target[i] - rows.target[own_[0]]);
        }
        level_ = rows.target[own_[0]] + level_ / total;
        means_ = first + sums / total;
        covariances_.setZero(width);
        for (const Index i : own_) {
            const auto centred = rows.terms.row(i).transpose().array() - means_.array();
            squares += rows.weights[i] * centred.square();
            covariances_.array() += rows.weights[i] * (rows.target[i] - level_) * centred;
        }
        scales_.setOnes(width);
        for (Index j = 0; standardize && j < width; ++j)
            scales_[j] = squares[j] > 0 ? std::sqrt(total / squares[j]) : 0;
        covariances_.array() *= scales_;
        first_norm_ = covariances_.norm();
        slopes_.setZero(width);
    }

    /// Adds a component, unless the residuals no longer covary with any term.
    bool grow() {
        const double norm = covariances_.norm();
        if (!(norm > 1e-12 * first_norm_)) return false;
        // r = w − Σ (pⱼ·w) rⱼ makes the score t = X r uncorrelated with those before it.
        Eigen::VectorXd rotation = covariances_ / norm;
        for (Index c = 0; c < rotations_.size(); ++c)
            rotation -= loadings_[c].dot(rotation) * rotations_[c];
        const Eigen::VectorXd direction = rotation.array() * scales_;
        Eigen::VectorXd products = Eigen::VectorXd::Zero(direction.size());
        const double squares = dispatch<ScoreProducts, 32>(
            rows_->terms.data(), direction.size(), rows_->weights.data(), own_.data(), own_.size(),
            direction.data(), means_.dot(direction), products.data());
        if (!(squares > 0)) return false;
        products.array() *= scales_;  // XᵀW t, since Σ w t = 0
        const double coefficient = rotation.dot(covariances_) / squares;
        slopes_ += coefficient * direction;
        covariances_ -= coefficient * products;
        loadings_.emplace_back(products / squares);
        rotations_.push_back(std::move(rotation));
        return true;
    }

    /// Σ w (y − prediction)² over any of the rows.
    double squared_errors(std::span<const Index> tested) const {
        const double intercept = level_ - means_.dot(slopes_);
        double sum = 0;
        for (const Index i : tested) {
            const double error = rows_->target[i] - intercept - rows_->terms.row(i).dot(slopes_);
            sum += rows_->weights[i] * error * error;
        }
        return sum;
    }

    Index components() const { return rotations_.size(); }
    /// These are for the terms as they were given, and not for X.
    const Eigen::VectorXd& slopes() const { return slopes_; }
    double rotation(Index term, Index c) const { return rotations_[c][term] * scales_[term]; }
    double loading(Index term, Index c) const {
        return scales_[term] > 0 ? loadings_[c][term] / scales_[term] : 0;
    }

private:
    const PlsRows* rows_;
    List<Index> own_;
    Eigen::VectorXd means_;
    Eigen::ArrayXd scales_;
    double level_ = 0;
    Eigen::VectorXd covariances_;  // XᵀW times the residuals
    double first_norm_ = 0;
    Eigen::VectorXd slopes_;
    List<Eigen::VectorXd> rotations_;
    List<Eigen::VectorXd> loadings_;
};

}  // namespace ockham::detail
