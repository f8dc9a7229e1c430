#pragma once

// The fully independent training conditional (Snelson and Ghahramani, 2006). Let Uᵀ U be the
// inducing points' K, and v = U⁻ᵀ k for a row. The process is then a ridge regression on v, in
// which the variance that v leaves unexplained, 1 − ‖v‖², counts as noise. Rows are read in
// batches.

#include <ockham/smooth/detail/gp_process.hpp>

namespace ockham::detail::kriging {

class InducingFit {
public:
    /// Reads rows in the scattered order, so that those read are a fair sample if time runs out.
    InducingFit(const Prior& prior, const PanelMatrix& points, const Rows& rows,
                const Monitor* monitor = nullptr)
        : prior_(prior),
          points_(points),
          rows_(rows),
          weights_(points.cols(), 0.0),
          slopes_(points.cols(), 0.0) {
        const Index size = points.cols();
        basis_.reshape_upper(size);
        for (double jitter = 1e-11;; jitter *= 10) {
            fill_correlations(prior, points, points, basis_);
            for (Index j = 0; j < size; ++j) basis_(j, j) += jitter;
            if (factor_cholesky(basis_)) break;
        }
        precision_.reshape_upper(size);
        precision_.set_zero();
        const ScatteredOrder order(rows.count);
        do {
            List<Index> batch(std::min(batch_rows, rows.count - count_));
            for (Index& row : batch) row = order[count_++];
            add(batch);
        } while (count_ < rows.count &&
                 (count_ < size || monitor == nullptr || !monitor->out_of_time()));

        for (Index j = 0; j < size; ++j) precision_(j, j) += 1;
        require(factor_cholesky(precision_), "the weights differ too much for inducing points");
        determinant_ += log_determinant(precision_);
        solve_transposed(precision_, slopes_);
        for (const double part : slopes_) squares_ -= part * part;
        solve_upper(precision_, slopes_);
    }

    /// Less noise than this would put the precision's condition beyond that of a double.
    static double least_noise(const Rows& rows) { return 1e-13 * static_cast<double>(rows.count); }

    /// The rows that it read.
    Index count() const { return count_; }
    /// yᵀ A⁻¹ y and log det A, where A is the covariance of those rows.
    double squares() const { return std::max(squares_, 0.0); }
    double determinant() const { return determinant_; }
    /// Of the rows nearest to each point.
    const List<double>& weights() const { return weights_; }

    List<double> coefficients() const {
        List<double> alpha = slopes_;
        solve_upper(basis_, alpha);
        return alpha;
    }

    /// Leaving out a row of leverage h divides its residual, and its variance, by 1 − h.
    List<LeftOut> leave_out(const List<Index>& batch) {
        const List<double> noise = project(batch, false);
        List<LeftOut> found(batch.size());
        for (Index i = 0; i < batch.size(); ++i) {
            const double* v = v_.column(i);
            for (Index j = 0; j < slopes_.size(); ++j)
                found[i].mean += slopes_[j] * v[j * panel_width];
        }
        solve_transposed(precision_, v_);
        const List<double> variances = column_squares(v_);
        for (Index i = 0; i < batch.size(); ++i) {
            const double rest = std::max(1 - variances[i] / noise[i], 1e-12);
            const double y = target_of(prior_, rows_, batch[i]);
            found[i] = {y - (y - found[i].mean) / rest, noise[i] / rest - own_noise(batch[i])};
        }
        return found;
    }

    static constexpr Index batch_rows = 792;

private:
    double own_noise(Index row) const {
        return prior_.noise_ratio / rows_.weight(row, prior_.weight_unit);
    }

    /// Sets `v_` to a column v for each row, and returns their noise.
    List<double> project(const List<Index>& batch, bool count_nearest) {
        place_rows(prior_, rows_, batch.size(), [&](Index i) { return batch[i]; }, placed_);
        v_.reshape(points_.cols(), batch.size());
        fill_correlations(prior_, points_, placed_, v_);
        for (Index i = 0; count_nearest && i < batch.size(); ++i) {
            const double* k = v_.column(i);
            Index nearest = 0;
            double most = k[0];
            for (Index j = 1; j < points_.cols(); ++j) {
                if (k[j * panel_width] > most) most = k[(nearest = j) * panel_width];
            }
            weights_[nearest] += rows_.weight(batch[i], prior_.weight_unit);
        }
        solve_transposed(basis_, v_);
        List<double> noise = column_squares(v_);
        for (Index i = 0; i < batch.size(); ++i)
            noise[i] =
                std::max(own_noise(batch[i]) + std::max(1 - noise[i], 0.0), least_noise(rows_));
        return noise;
    }

    void add(const List<Index>& batch) {
        const List<double> noise = project(batch, true);
        scaled_.reset(batch.size(), points_.cols());
        for (Index i = 0; i < batch.size(); ++i) {
            const double factor = 1 / std::sqrt(noise[i]);
            const double y = target_of(prior_, rows_, batch[i]) * factor;
            const double* v = v_.column(i);
            for (Index j = 0; j < points_.cols(); ++j)
                slopes_[j] += y * (scaled_(i, j) = v[j * panel_width] * factor);
            squares_ += y * y;
            determinant_ += std::log(noise[i]);
        }
        add_product(precision_, scaled_, scaled_);
    }

    const Prior& prior_;
    const PanelMatrix& points_;
    const Rows& rows_;
    List<double> weights_;
    List<double> slopes_;
    Index count_ = 0;
    double squares_ = 0;
    double determinant_ = 0;
    PanelMatrix basis_, precision_, placed_, v_, scaled_;
};

}  // namespace ockham::detail::kriging
