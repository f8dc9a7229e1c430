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
    /// The upper triangle of the average information, which stands in for the Hessian.
    RowMatrix<double> curvature = {};
};

/// The marginal likelihood of a sample, as the sum of those of blocks of nearby points. That takes
/// linear time, and with one block it is exact. The function's variance is profiled out.
class Likelihood {
public:
    Likelihood(const Sample& sample, RowMatrix<double> standardized)
        : sample_(sample), standardized_(std::move(standardized)) {}

    const RowMatrix<double>& standardized() const { return standardized_; }
    Index points() const { return sample_.size(); }
    double observations() const { return static_cast<double>(points() + sample_.replicates); }
    bool exact() const { return blocks_.size() == 1; }

    /// Cuts the points into equal blocks of at most `most`, which are compact under the prior.
    void partition(const Prior& prior, Index most, bool near = true) {
        RowMatrix<double> z(points(), prior.size());
        List<double> u(prior.size());
        for (Index i = 0; i < points(); ++i)
            prior.place(standardized_.data() + i * z.cols(), u.data(), z.data() + i * z.cols());
        blocks_.clear();
        near_ = near;
        split(prior, z, first_indices(points()), divide_up(points(), most));
        sums_.resize(blocks_.size());
    }

    /// With Q = yᵀ A⁻¹ y over n observations, the value is (n log(2π Q / n) + n + log det A) / 2.
    Expansion operator()(const Setting& setting) {
        workers_.resize(std::min<Index>({available_threads(), blocks_.size(), most_workers}));
        parallel_for(workers_.size(), [&](Index worker) {
            for (Index b = worker; b < blocks_.size(); b += workers_.size())
                workers_[worker].run(setting, sample_, standardized_, blocks_[b], sums_[b]);
        });

        const Index size = setting.parameters.size();
        RowMatrix<double> products = RowMatrix<double>::Zero(size + 1, size + 1);
        List<double> traces(size, 0.0);
        // The scatter within points is a further block, whose A is the noise alone.
        const double scatter = sample_.scatter / setting.prior.noise_ratio;
        products(noise_parameter, noise_parameter) = products(noise_parameter, size) = scatter;
        products(size, size) = scatter;
        traces[noise_parameter] = static_cast<double>(sample_.replicates);
        double determinant = traces[noise_parameter] * std::log(setting.prior.noise_ratio);
        for (const BlockSums& sums : sums_) {
            if (!std::isfinite(sums.log_determinant)) return {};
            determinant += sums.log_determinant;
            for (Index p = 0; p < size; ++p) traces[p] += sums.traces[p];
            for (Index q = 0; q <= size; ++q) {
                const double* column = sums.products.column(q);
                for (Index p = 0; p <= q; ++p) products(p, q) += column[p * panel_width];
            }
        }

        const double n = observations(), squares = products(size, size), variance = squares / n;
        if (!(variance > 0)) return {};
        Expansion found{(n * std::log(2 * std::numbers::pi * variance) + n + determinant) / 2,
                        List<double>(size), RowMatrix<double>::Zero(size, size)};
        for (Index p = 0; p < size; ++p) {
            found.gradient[p] = (traces[p] - products(p, size) / variance) / 2;
            for (Index q = p; q < size; ++q) {
                const double shared = products(p, size) * products(q, size) / squares;
                found.curvature(p, q) = (products(p, q) - shared) / (2 * variance);
            }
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
        if (near_ && prior.size() > 0) sort_by(members, [&](Index i) { return z(i, widest); });
        const auto middle = members.begin() + members.size() * (parts / 2) / parts;
        std::sort(members.begin(), middle);
        std::sort(middle, members.end());
        split(prior, z, {members.begin(), middle}, parts / 2);
        split(prior, z, {middle, members.end()}, parts - parts / 2);
    }

    bool near_ = true;
    const Sample& sample_;
    RowMatrix<double> standardized_;
    List<List<Index>> blocks_;
    List<BlockSums> sums_;
    List<BlockWorker> workers_;
};

}  // namespace ockham::detail::kriging
