#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/core/ties.hpp>
#include <ockham/smooth/detail/gp_block.hpp>

#include <numbers>

namespace ockham::detail::kriging {

/// The negative log likelihood near a setting, to second order.
struct Expansion {
    double value = infinity;
    List<double> gradient = {};
    /// The average information, which stands in for the Hessian.
    RowMatrix<double> curvature = {};
    /// The mean squared error of predicting each point from the others in its block, as a share of
    /// the target's variance.
    double left_out = infinity;

    void divide(double dispersion) {
        value /= dispersion;
        curvature /= dispersion;
        for (double& slope : gradient) slope /= dispersion;
    }
};

/// The marginal likelihood of a sample, as the sum of those of blocks of nearby points. That takes
/// linear time, and with one block it is exact. The function's variance is profiled out.
class Likelihood {
public:
    Likelihood(const Rows& rows, const Sample& sample, const Prior& prior)
        : all_{sample, RowMatrix<double>(sample.size(), prior.size()),
               List<double>(sample.size(), 0.0)} {
        for (Index i = 0; i < points(); ++i)
            standardize(prior, rows, sample.rows[i], all_.standardized.data() + i * prior.size());
    }

    const Points& all() const { return all_; }
    Index points() const { return all_.sample.size(); }
    double observations() const { return static_cast<double>(points() + all_.sample.replicates); }
    bool exact() const { return blocks_.size() == 1; }
    /// What the log likelihood is divided by.
    double dispersion() const { return dispersion_; }
    void set_dispersion(double dispersion) { dispersion_ = dispersion; }

    /// Cuts the points into equal blocks of at most `most`, each of them spread over the table.
    void deal(Index most) {
        blocks_ = List<List<Index>>(divide_up(points(), most));
        for (Index i = 0; i < points(); ++i) blocks_[i * blocks_.size() / points()].push_back(i);
    }

    /// The same with blocks that are compact under the prior.
    void partition(const Prior& prior, Index most) {
        RowMatrix<double> z(points(), prior.size());
        List<double> u(prior.size());
        for (Index i = 0; i < points(); ++i)
            prior.place(all_.standardized.data() + i * z.cols(), u.data(), z.data() + i * z.cols());
        blocks_.clear();
        split(prior, z, first_indices(points()), divide_up(points(), most));
    }

    /// Sets the points' levels by their predictions in the last evaluation, which gives the tilt
    /// something to act on.
    void rank_predictions() {
        List<double> predictions = all_.sample.targets;
        for (Index b = 0; b < blocks_.size(); ++b) {
            for (Index i = 0; i < blocks_[b].size(); ++i)
                predictions[blocks_[b][i]] -= sums_[b].errors[i];
        }
        List<Index> order = first_indices(points());
        sort_by(order, [&](Index i) { return predictions[i]; });
        for (double rank = 0.5; const Index i : order)
            all_.levels[i] = std::sqrt(12.0) * (rank++ / static_cast<double>(points()) - 0.5);
    }

    void forget_levels() { all_.levels = List<double>(points(), 0.0); }

    /// Errors of kurtosis κ make the gradient (κ − 1) / 2 times as variable as the curvature says,
    /// so the log likelihood is divided by that, as in quasi-likelihood. The cap keeps one wild row
    /// from silencing all the others.
    void estimate_dispersion() {
        double second = 0, fourth = 0;
        for (const BlockSums& sums : sums_) {
            for (Index i = 0; i < sums.errors.size(); ++i) {
                const double square = sums.errors[i] * sums.errors[i] / sums.variances[i];
                second += square;
                fourth += square * square;
            }
        }
        const double kurtosis = static_cast<double>(points()) * fourth / (second * second);
        if (kurtosis > 3) dispersion_ = std::min((kurtosis - 1) / 2, 6.0);
    }

    /// With Q = yᵀ A⁻¹ y over n observations, the value is (n log(2π Q / n) + n + log det A) / 2.
    Expansion operator()(const Setting& setting, bool with_curvature) {
        sums_.resize(blocks_.size());
        workers_.resize(std::min<Index>({available_threads(), blocks_.size(), most_workers}));
        parallel_for(workers_.size(), [&](Index worker) {
            for (Index b = worker; b < blocks_.size(); b += workers_.size())
                workers_[worker].run(setting, all_, blocks_[b], with_curvature, sums_[b]);
        });

        // The scatter within points is a further block, whose A is the noise alone.
        const Index size = setting.parameters.size();
        const double scatter = all_.sample.scatter / setting.prior.noise_ratio;
        List<double> traces(size, 0.0), fits = traces;
        traces[noise_parameter] = static_cast<double>(all_.sample.replicates);
        fits[noise_parameter] = scatter;
        double squares = scatter;
        double determinant = traces[noise_parameter] * std::log(setting.prior.noise_ratio);
        for (const BlockSums& sums : sums_) {
            if (!std::isfinite(sums.log_determinant)) return {};
            determinant += sums.log_determinant;
            squares += sums.squares;
            for (Index p = 0; p < size; ++p) {
                traces[p] += sums.traces[p];
                fits[p] += sums.fits[p];
            }
        }

        double left_out = 0, total_weight = 0;
        for (Index b = 0; b < blocks_.size(); ++b) {
            for (Index i = 0; const double error : sums_[b].errors) {
                const double weight = all_.sample.weights[blocks_[b][i++]];
                left_out += weight * error * error;
                total_weight += weight;
            }
        }

        const double n = observations(), variance = squares / n;
        if (!(variance > 0)) return {};
        const double half = 0.5 / dispersion_;
        Expansion found{half * (n * std::log(2 * std::numbers::pi * variance) + n + determinant)};
        found.left_out = left_out / total_weight;
        for (Index p = 0; p < size; ++p)
            found.gradient.push_back(half * (traces[p] - fits[p] / variance));
        if (!with_curvature) return found;
        found.curvature.setZero(size, size);
        found.curvature(noise_parameter, noise_parameter) = scatter;
        for (Index q = 0; q < size; ++q) {
            double* row = &found.curvature(q, 0);
            for (const BlockSums& sums : sums_) {
                const double* column = sums.products.column(q);
                for (Index p = 0; p <= q; ++p) row[p] += column[p * panel_width];
            }
            for (Index p = 0; p <= q; ++p)
                found.curvature(p, q) = row[p] =
                    half * (row[p] - fits[p] * fits[q] / squares) / variance;
        }
        return found;
    }

private:
    /// Each has some megabytes of its own.
    static constexpr Index most_workers = 8;

    /// Halves the points along the axis on which they are furthest apart, as a k-d tree does.
    void split(const Prior& prior, const RowMatrix<double>& z, List<Index> members, Index parts) {
        if (parts == 1) return blocks_.push_back(std::move(members));
        List<double> squares(prior.size(), 0.0);
        for (Index k = 0; k < members.size(); ++k) {
            const Index other = members[(k + members.size() / 2) % members.size()];
            for (Index j = 0; j < prior.size(); ++j) {
                double gap = z(members[k], j) - z(other, j);
                if (j >= prior.numeric && gap != 0) gap = prior.axes[j].scale;
                squares[j] += gap * gap;
            }
        }
        Index widest = 0;
        for (Index j = 1; j < prior.size(); ++j) {
            if (clearly_lower(squares[widest], squares[j])) widest = j;
        }
        if (prior.size() > 0) sort_by(members, [&](Index i) { return z(i, widest); });
        const auto middle = members.begin() + members.size() * (parts / 2) / parts;
        std::sort(members.begin(), middle);
        std::sort(middle, members.end());
        split(prior, z, {members.begin(), middle}, parts / 2);
        split(prior, z, {middle, members.end()}, parts - parts / 2);
    }

    Points all_;
    double dispersion_ = 1;
    List<List<Index>> blocks_;
    List<BlockSums> sums_;
    List<BlockWorker> workers_;
};

}  // namespace ockham::detail::kriging
