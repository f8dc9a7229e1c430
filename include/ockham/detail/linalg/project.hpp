#pragma once

#include <ockham/detail/linalg/block.hpp>
#include <ockham/detail/linalg/linear_kernel.hpp>
#include <ockham/detail/linalg/vector_sums.hpp>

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

    Index outputs() const { return outputs_; }

    /// Sets an output to Σ factors[k] (z_k - means[k]).
    void set(Index output, const List<double>& factors, const double* means) {
        for (Index k = 0; k < factors.size(); ++k) slope(k, output) = factors[k];
        constant(output) = -dot(factors.data(), means, factors.size());
    }

    /// Calls `visit(i, outputs)` with the values at `rows[i]`, for each i in order.
    template <Real T, std::invocable<Index, const double*> Visit>
    void apply(const Design<T>& design, const RowSet& rows, const Visit& visit) const {
        in_blocks(design, rows, [&](Index first, Index count, double* values, Index stride) {
            for (Index i = 0; i < count; ++i) visit(first + i, values + i * stride);
        });
    }

private:
    /// Gets the outputs at `count` rows from position `first`, `stride` apart.
    using BlockVisit = std::function<void(Index first, Index count, double* values, Index stride)>;

    template <Real T>
    void in_blocks(const Design<T>& design, const RowSet& rows, const BlockVisit& visit) const {
        if (design.indicators != nullptr) return with_indicators(design, rows, visit);
        if (outputs_ == 1 && !design.compute) return in_place(design, rows, visit);
        Block block(design.terms);
        List<double> results(Block::height * stride_);
        for (Index begin = 0; begin < rows.size(); begin += Block::height) {
            const Index count = block.fill(design, rows, begin, false);
            dispatch<Kernel, 32>(*this, block.values(), count, results.data());
            visit(begin, count, results.data(), stride_);
        }
    }

    template <Real T>
    void with_indicators(const Design<T>& design, const RowSet& rows,
                         const BlockVisit& visit) const {
        const Indicators& indicators = *design.indicators;
        const Index numeric = indicators.numeric.size();
        Projection part(numeric, outputs_);
        for (Index k = 0; k < numeric + 2; ++k) {
            const Index input = k < numeric ? indicators.numeric[k] : design.terms + k - numeric;
            std::copy_n(&cells_[input * stride_], stride_, &part.cells_[k * stride_]);
        }
        part.in_blocks(design.numeric_part(), rows,
                       [&](Index first, Index count, double* values, Index stride) {
                           for (Index i = 0; i < count; ++i) {
                               const std::span<const std::int32_t> nonzeros =
                                   indicators.of(rows[first + i]);
                               if (outputs_ == 1) {
                                   double sum = 0;
                                   for (const Index k : nonzeros)
                                       sum += indicators.values[k] * cells_[k * stride_];
                                   values[i * stride] += sum;
                                   continue;
                               }
                               for (const Index k : nonzeros)
                                   subtract_multiple(values + i * stride, -indicators.values[k],
                                                     &cells_[k * stride_], outputs_);
                           }
                           visit(first, count, values, stride);
                       });
    }

    /// A single function reads each cell once, so copying rows into a block would not pay.
    template <Real T>
    void in_place(const Design<T>& design, const RowSet& rows, const BlockVisit& visit) const {
        const Index terms = design.terms;
        List<double> slopes(inputs_);
        for (Index j = 0; j < inputs_; ++j) slopes[j] = cells_[j * stride_] * design.frame.scale[j];
        const double* centre = design.frame.centre.data();
        const double level = cells_[inputs_ * stride_];
        double results[Block::height];
        for (Index begin = 0; begin < rows.size(); begin += Block::height) {
            const RowSet part = rows.part(begin, Block::height);
            linear_function(design.x, part, terms, centre, slopes.data(), level, +results);
            for (Index i = 0; i < part.size() && slopes[terms] != 0; ++i)
                results[i] += (design.y[part[i]] - centre[terms]) * slopes[terms];
            visit(begin, part.size(), results, 1);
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

/// Σ w value² over `rows` for each output of `map`, on threads.
template <Real T>
List<double> sums_of_squares(const Projection& map, const Design<T>& design, const RowSet& rows) {
    const Index outputs = map.outputs(), chunk = 8 * rows_per_chunk(design.terms);
    List<List<double>> parts(divide_up(rows.size(), chunk));
    parallel_for(parts.size(), [&](Index c) {
        const RowSet part = rows.part(c * chunk, chunk);
        List<double> sums(outputs);
        map.apply(design, part, [&](Index i, const double* values) {
            for (Index k = 0; k < outputs; ++k)
                sums[k] += design.weight(part[i]) * values[k] * values[k];
        });
        parts[c] = std::move(sums);
    });
    List<double> total(outputs);
    for (const List<double>& part : parts)
        subtract_multiple(total.data(), -1, part.data(), outputs);
    return total;
}

}  // namespace ockham::detail
