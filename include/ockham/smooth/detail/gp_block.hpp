#pragma once

// What one block of points adds to the marginal likelihood and its derivatives. With A = K + noise,
// α = A⁻¹ y and Aₚ = ∂A / ∂θₚ, these need only log det A, tr(A⁻¹ Aₚ), and the products under A⁻¹
// of y and the vectors Aₚ α (Gilmour, Thompson and Cullis, 1995).

#include <ockham/detail/linalg/panel_cholesky.hpp>
#include <ockham/smooth/detail/gp_covariance.hpp>
#include <ockham/smooth/detail/gp_parameters.hpp>
#include <ockham/smooth/detail/gp_sample.hpp>

#include <numeric>

namespace ockham::detail::kriging {

/// The points, as the search sees them.
struct Points {
    const Sample& sample;
    /// A row of coordinates t for each.
    RowMatrix<double> standardized;
    /// How high each is predicted to be, with mean 0 and deviation 1. The tilt acts on this.
    List<double> levels;
};

struct BlockSums {
    /// Infinite if A could not be factored.
    double log_determinant = infinity;
    /// yᵀ α, and for each parameter tr(A⁻¹ Aₚ) and αᵀ Aₚ α.
    double squares = 0;
    List<double> traces = {};
    List<double> fits = {};
    /// Each point's error when the others in its block predict it, and the variance of that.
    List<double> errors = {};
    List<double> variances = {};
    /// The upper triangle of Rᵀ A⁻¹ R, for R = [A₀ α, A₁ α, ...], if the curvature is wanted.
    PanelMatrix products = {};
};

/// For Dᵢₖ = 1 where two labels differ, and G and W symmetric: sets `out` to (G ∘ D) α for the
/// twelve points of a panel, and returns their part of Σ W ∘ D.
struct LabelSums {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static double run(const double* codes, Index count, const double* own,
                                               const double* g, const double* w,
                                               const double* alpha, double* out) {
        constexpr Index lanes = lanes_in<double, Bytes>;
        using V = Pack<double, lanes>;
        V total = {};
        for (Index col = 0; col < panel_width; col += 3 * lanes) {
            V sums[2][3], mine[3], cell;
            zero_each(sums);
            OCKHAM_UNROLL
            for (Index v = 0; v < 3; ++v) load(mine[v], own + col + v * lanes);
            for (Index i = 0; i < count; ++i) {
                OCKHAM_UNROLL
                for (Index v = 0; v < 3; ++v) {
                    const V differs = OCKHAM_SELECT(mine[v] != codes[i], V{} + 1.0, V{});
                    load(cell, g + i * panel_width + col + v * lanes);
                    sums[0][v] += cell * differs * alpha[i];
                    load(cell, w + i * panel_width + col + v * lanes);
                    sums[1][v] += cell * differs;
                }
            }
            OCKHAM_UNROLL
            for (Index v = 0; v < 3; ++v) {
                store(out + col + v * lanes, sums[0][v]);
                total += sums[1][v];
            }
        }
        return fold_lanes<Fold::sum>(total);
    }
};

/// Computes `BlockSums`, and keeps its memory from one block to the next.
class BlockWorker {
public:
    void run(const Setting& setting, const Points& all, const List<Index>& block,
             bool with_curvature, BlockSums& sums) {
        const Prior& prior = setting.prior;
        const Index count = block.size(), parameters = setting.parameters.size();
        plan(setting);
        place(setting, all.standardized, block);
        fill_covariance(prior);
        List<double> y(count), noise(count);
        for (Index i = 0; i < count; ++i) {
            y[i] = all.sample.targets[block[i]];
            noise[i] = prior.noise_ratio / all.sample.weights[block[i]] *
                       std::exp(setting.parameters[tilt_parameter].value * all.levels[block[i]]);
            factor_(i, i) += noise[i];
        }
        sums.log_determinant = infinity;
        if (!factor_cholesky(factor_)) return;
        sums.log_determinant = log_determinant(factor_);
        solve_transposed(factor_, y);
        sums.squares = std::inner_product(y.begin(), y.end(), y.begin(), 0.0);
        solve_upper(factor_, y);
        alpha_ = std::move(y);
        alpha_.resize(round_up(count, panel_width));

        invert_transposed(factor_, weighted_);
        inverse_.reshape_upper(count);
        inverse_.set_zero();
        add_product(inverse_, weighted_, weighted_, true);

        sums.traces = sums.fits = List<double>(parameters, 0.0);
        responses_.reset(count, with_curvature ? parameters : 0);
        sums.errors.resize(count);
        sums.variances.resize(count);
        for (Index i = 0; i < count; ++i) {
            sums.variances[i] = 1 / inverse_(i, i);
            sums.errors[i] = alpha_[i] * sums.variances[i];
        }
        differentiate_diagonal(noise_parameter, noise, sums);
        for (Index i = 0; i < count; ++i) noise[i] *= all.levels[block[i]];
        differentiate_diagonal(tilt_parameter, noise, sums);
        weigh_slopes(sums);
        differentiate_pairs(sums);
        differentiate_labels(setting, sums);
        if (!with_curvature) return;
        respond_to_pairs();
        solve_transposed(factor_, responses_);
        sums.products.reshape_upper(parameters);
        sums.products.set_zero();
        add_product(sums.products, responses_, responses_);
    }

private:
    /// A parameter for which ∂r²ᵢₖ / ∂θ = factor × (aᵢ − aₖ) (bᵢ − bₖ), where a and b are columns
    /// of `vectors_`. That holds for all but the noise, the common scale and those of labels.
    struct Pair {
        Index parameter;
        Index a;
        Index b;
        double factor;
    };

    /// Chooses what `vectors_` holds: first the constant 1, then each a, and then any other b.
    void plan(const Setting& setting) {
        const Prior& prior = setting.prior;
        const Index size = prior.size();
        List<Index> positions(3 * size + setting.parameters.size(), 0);
        sources_.clear();
        pairs_.clear();
        warps_.clear();
        const auto position = [&](Index source) {
            if (positions[source] == 0) {
                sources_.push_back(source);
                positions[source] = sources_.size();
            }
            return positions[source];
        };
        for (Index p = 0; p < setting.parameters.size(); ++p) {
            const Index j = setting.parameters[p].owner;
            const Role role = setting.parameters[p].role;
            if (role == Role::scale && j < prior.numeric) pairs_.push_back({p, position(j), j, 2});
            if (role == Role::warp) pairs_.push_back({p, position(size + j), 3 * size + p, 2});
            if (role == Role::warp) warps_.push_back(p);
            if (role != Role::shear) continue;
            const auto [to, from, amount] = prior.shears[j];
            pairs_.push_back({p, position(to), 2 * size + from, 2 * prior.axes[to].scale});
        }
        leading_ = sources_.size() + 1;
        for (Pair& pair : pairs_) pair.b = position(pair.b);
    }

    /// Fills `points_` and `vectors_`. A point's sources are z, the gradient of ‖z‖² / 2 with
    /// respect to u, u itself, and the shape of each warp's step.
    void place(const Setting& setting, const RowMatrix<double>& standardized,
               const List<Index>& block) {
        const Prior& prior = setting.prior;
        const Index size = prior.size();
        points_.reset(size, block.size());
        vectors_.resize(sources_.size() + 1, block.size());
        List<double> all(3 * size + setting.parameters.size());
        double *z = all.data(), *u = z + 2 * size;
        for (Index i = 0; i < block.size(); ++i) {
            const double* t = standardized.data() + block[i] * size;
            std::copy_n(t, size, u);
            for (const Index p : warps_) {
                const Parameter& one = setting.parameters[p];
                const WarpStep& step = prior.axes[one.owner].warp[one.step];
                all[3 * size + p] = step.shape(t[one.owner]);
                u[one.owner] += step.height * all[3 * size + p];
            }
            prior.mix(u, z);
            prior.pull_back(z, z + size);
            double* point = points_.column(i);
            for (Index j = 0; j < size; ++j) point[j * panel_width] = z[j];
            vectors_(0, i) = 1;
            for (Index k = 0; k < sources_.size(); ++k) vectors_(k + 1, i) = all[sources_[k]];
        }
    }

    void fill_covariance(const Prior& prior) {
        const Index count = points_.cols();
        squares_.reshape_upper(count);
        factor_.reshape_upper(count);
        slopes_.reshape(count, count);
        each_panel(0, factor_.panels(), factor_.panels(), [&](Index panel) {
            fill_distances(prior, points_, points_, panel, squares_);
            dispatch<Correlations, 32>(prior.kernel, squares_.block(0, panel),
                                       (panel + 1) * PanelMatrix::block_size,
                                       factor_.block(0, panel), slopes_.block(0, panel));
        });
    }

    /// Completes G = dk / dr² and W = A⁻¹ ∘ G from their upper blocks. On the way it differentiates
    /// by the common scale, for which ∂r² / ∂θ = 2 r².
    void weigh_slopes(BlockSums& sums) {
        List<double> response(alpha_.size(), 0.0);
        double traces[panel_width] = {};
        for (Index col = 0; col < slopes_.panels(); ++col) {
            double down[panel_width] = {};
            for (Index row = 0; row <= col; ++row) {
                const double *inverse = inverse_.block(row, col), *r2 = squares_.block(row, col);
                double *g = slopes_.block(row, col), *g_mirror = slopes_.block(col, row);
                double *w = weighted_.block(row, col), *w_mirror = weighted_.block(col, row);
                const double* alpha = &alpha_[col * panel_width];
                const double share = row == col ? 1 : 2;
                for (Index i = 0; i < panel_width; ++i) {
                    const double own = alpha_[row * panel_width + i];
                    double across = 0;
                    OCKHAM_UNROLL
                    for (Index k = 0; k < panel_width; ++k) {
                        const Index at = i * panel_width + k, mirror = k * panel_width + i;
                        const double slope = g[at], change = share * slope * r2[at];
                        g_mirror[mirror] = slope;
                        w[at] = w_mirror[mirror] = slope * inverse[at];
                        traces[k] += change * inverse[at];
                        across += change * alpha[k];
                        down[k] += change * own;
                    }
                    response[row * panel_width + i] += across;
                }
            }
            for (Index k = 0; k < panel_width; ++k) response[col * panel_width + k] += down[k];
        }
        sums.traces[common_parameter] = 2 * std::accumulate(traces, traces + panel_width, 0.0);
        keep_response(common_parameter, response, sums);
    }

    /// Takes Aₚ α.
    void keep_response(Index p, const List<double>& response, BlockSums& sums) {
        for (Index i = 0; i < slopes_.cols(); ++i) sums.fits[p] += alpha_[i] * response[i];
        for (Index i = 0; i < slopes_.cols() && responses_.cols() > 0; ++i)
            responses_(i, p) = response[i];
    }

    /// For a parameter whose Aₚ is diagonal.
    void differentiate_diagonal(Index p, List<double> diagonal, BlockSums& sums) {
        for (Index i = 0; i < diagonal.size(); ++i) {
            sums.traces[p] += diagonal[i] * inverse_(i, i);
            diagonal[i] *= alpha_[i];
        }
        keep_response(p, diagonal, sums);
    }

    const double* vector(Index k) const { return vectors_.data() + k * vectors_.cols(); }

    /// Sets `product_` to a symmetric matrix times `count` columns, of which `factors(k)` gives
    /// three vectors to multiply.
    template <std::invocable<Index> Factors>
    void multiply(const PanelMatrix& matrix, Index count, const Factors& factors) {
        right_.reset(matrix.cols(), count);
        for (Index k = 0; k < count; ++k) {
            const auto [a, b, c] = factors(k);
            double* to = right_.column(k);
            for (Index i = 0; i < matrix.cols(); ++i) to[i * panel_width] = a[i] * b[i] * c[i];
        }
        product_.reset(matrix.cols(), count);
        add_product(product_, matrix, right_);
    }

    /// For any symmetric M, Σ Mᵢₖ (aᵢ − aₖ) (bᵢ − bₖ) = 2 bᵀ (a M 1 − M a). M = W gives the trace,
    /// and M = G ∘ α αᵀ gives αᵀ Aₚ α.
    void differentiate_pairs(BlockSums& sums) {
        const auto contract = [&](const PanelMatrix& matrix, const double* side,
                                  List<double>& out) {
            multiply(matrix, leading_,
                     [&](Index k) { return std::array{side, vector(k), vector(0)}; });
            contracted_.resize(leading_, matrix.cols());
            const double* m1 = product_.column(0);
            for (Index k = 0; k < leading_; ++k) {
                const double *a = vector(k), *ma = product_.column(k);
                for (Index i = 0; i < matrix.cols(); ++i)
                    contracted_(k, i) =
                        side[i] * (a[i] * m1[i * panel_width] - ma[i * panel_width]);
            }
            for (const auto& [parameter, a, b, factor] : pairs_)
                out[parameter] =
                    2 * factor * dot_product(&contracted_(a, 0), vector(b), matrix.cols());
        };
        contract(weighted_, vector(0), sums.traces);
        contract(slopes_, alpha_.data(), sums.fits);
    }

    /// Aₚ α = a b G α − a G (α b) − b G (α a) + G (α a b).
    void respond_to_pairs() {
        const Index count = slopes_.cols(), vectors = vectors_.rows();
        multiply(slopes_, vectors + pairs_.size(), [&](Index k) {
            const Pair pair = k < vectors ? Pair{0, k, 0, 1} : pairs_[k - vectors];
            return std::array<const double*, 3>{alpha_.data(), vector(pair.a), vector(pair.b)};
        });
        for (Index k = vectors; const auto& [parameter, first, second, factor] : pairs_) {
            const double *a = vector(first), *b = vector(second);
            const double *g1 = product_.column(0), *ga = product_.column(first);
            const double *gb = product_.column(second), *gab = product_.column(k++);
            double* to = responses_.column(parameter);
            for (Index i = 0, at = 0; i < count; ++i, at += panel_width)
                to[at] = factor * (a[i] * (b[i] * g1[at] - gb[at]) - b[i] * ga[at] + gab[at]);
        }
    }

    void differentiate_labels(const Setting& setting, BlockSums& sums) {
        const Index count = slopes_.cols();
        List<double> codes(alpha_.size()), response(alpha_.size());
        for (Index p = 0; p < setting.parameters.size(); ++p) {
            const Index j = setting.parameters[p].owner;
            if (setting.parameters[p].role != Role::scale || j < setting.prior.numeric) continue;
            const double scale = setting.prior.axes[j].scale, factor = 2 * scale * scale;
            for (Index i = 0; i < count; ++i) codes[i] = points_(j, i);
            for (Index panel = 0; panel < slopes_.panels(); ++panel) {
                const Index first = panel * panel_width;
                sums.traces[p] +=
                    factor * dispatch<LabelSums, 32>(
                                 codes.data(), count, &codes[first], slopes_.block(0, panel),
                                 weighted_.block(0, panel), alpha_.data(), &response[first]);
            }
            for (double& value : response) value *= factor;
            keep_response(p, response, sums);
        }
    }

    List<Pair> pairs_;
    List<Index> sources_;
    List<Index> warps_;
    Index leading_ = 0;  // the constant and the a's
    RowMatrix<double> vectors_, contracted_;
    List<double> alpha_;
    PanelMatrix points_, squares_, factor_, inverse_, slopes_, weighted_;
    PanelMatrix right_, product_, responses_;
};

}  // namespace ockham::detail::kriging
