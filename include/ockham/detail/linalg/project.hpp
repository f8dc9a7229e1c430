#pragma once

#include <ockham/detail/linalg/block.hpp>
#include <ockham/detail/linalg/linear_kernel.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

/// Several affine functions of a row's [terms, target] in a design's frame, evaluated together.
class Projection {
public:
    /// All functions start as 0. If `triangular`, function k may only use z_0 to z_k.
    Projection(Index terms, Index outputs, bool triangular = false)
        : inputs_(terms + 1),
          outputs_(outputs),
          stride_(round_up(outputs, 4)),
          triangular_(triangular),
          cells_((inputs_ + 1) * stride_, 0.0) {}

    double& slope(Index input, Index output) { return cells_[input * stride_ + output]; }
    double& constant(Index output) { return slope(inputs_, output); }

    /// Calls `visit(i, outputs)` with the values at `rows[i]`, for each i in order.
    template <Real T, std::invocable<Index, const double*> Visit>
    void apply(const Design<T>& design, const RowSet& rows, const Visit& visit) const {
        if (outputs_ == 1) return apply_one(design, rows, visit);
        Block block(design.terms);
        List<double> results(Block::height * stride_);
        for (Index begin = 0; begin < rows.size(); begin += Block::height) {
            const Index count = block.fill(design, rows, begin, false);
            dispatch<Kernel, 32>(*this, block.values(), count, results.data());
            for (Index i = 0; i < count; ++i) visit(begin + i, results.data() + i * stride_);
        }
    }

private:
    /// A single function reads each cell once, so copying rows into a block would not pay.
    template <Real T, class Visit>
    void apply_one(const Design<T>& design, const RowSet& rows, const Visit& visit) const {
        const Index terms = design.terms;
        Eigen::VectorXd slopes(inputs_);
        for (Index j = 0; j < inputs_; ++j) slopes[j] = cells_[j * stride_] * design.frame.scale[j];
        const double* centre = design.frame.centre.data();
        const double level = cells_[inputs_ * stride_];
        double results[Block::height];
        for (Index begin = 0; begin < rows.size(); begin += Block::height) {
            const RowSet part = rows.part(begin, Block::height);
            dispatch<LinearKernel, 32>(design.x, part, terms, centre, slopes.data(), level,
                                       +results);
            for (Index i = 0; i < part.size(); ++i) {
                if (slopes[terms] != 0)
                    results[i] += (design.y[part[i]] - centre[terms]) * slopes[terms];
                visit(begin + i, results + i);
            }
        }
    }

    struct Kernel {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(const Projection& map, const double* block,
                                                 Index count, double* results) {
            constexpr int lanes = lanes_in<double, Bytes>;
            constexpr Index panel = Index{3} * lanes;
            constexpr Index at[3] = {0, lanes, Index{2} * lanes};
            const Index stride = map.stride_;
            for (Index k = 0; k < map.outputs_; k += panel) {
                const Index depth =
                    map.triangular_ ? std::min(map.inputs_, k + panel) : map.inputs_;
                const double* slopes = map.cells_.data() + k;
                with_tile<lanes>(map.outputs_ - k, [&](auto kind) {
                    for (Index i = 0; i < count; i += 4) {
                        typename decltype(kind)::type tile;
                        const double* rows = block + i * Block::strip;
                        for (Index j = 0; j < depth; ++j) {
                            tile.add_product(rows + Block::offset(j), Block::strip,
                                             slopes + j * stride, at);
                        }
                        tile.write(results + i * stride + k, stride, slopes + map.inputs_ * stride,
                                   0);
                    }
                });
            }
        }
    };

    Index inputs_;
    Index outputs_;
    Index stride_;
    bool triangular_;
    List<double> cells_;  // a row for each input, then the constants
};

}  // namespace ockham::detail
