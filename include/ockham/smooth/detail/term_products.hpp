#pragma once

// The normal equations of an additive model. A row reads only four B-splines of each curve, so the
// sums over the rows are taken in that basis, and then turned into those of the terms' functions.

#include <ockham/detail/simd/simd.hpp>
#include <ockham/smooth/detail/term_basis.hpp>

namespace ockham::detail::additive {

/// How many bands a row has in a term: a pair has one for each coefficient of its first axis.
inline Index band_count(const AdditiveTerm& term) {
    return term.is_pair() && term.axes[0].is_spline() ? 4 : 1;
}

/// Writes those bands for the cells x and z, with the term's coefficients counted from `offset`.
inline void write_bands(const AdditiveTerm& term, double x, double z, Index offset, Band* out) {
    const Band outer = band_at(term.axes[0], x);
    if (!term.is_pair()) {
        *out = outer;
        out->first += static_cast<int>(offset);
        return;
    }
    const Band inner = band_at(term.axes[1], z);
    for (int r = 0; r < band_count(term); ++r) {
        const Index row = outer.first + (r < outer.count ? r : 0);
        out[r].first = static_cast<int>(offset + row * term.axes[1].size() + inner.first);
        out[r].count = inner.count;
        for (int c = 0; c < 4; ++c) out[r].weights[c] = outer.weights[r] * inner.weights[c];
    }
}

/// Adds the products of one term's bands, [first, end) in each row, with all bands up to its own.
/// Coefficient j's products go to `sums[j]`, or nowhere if that is null.
struct BandProducts {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const Band* bands, Index per_row, Index first,
                                             Index end, const double* weights, Index rows,
                                             double* const* sums) {
        constexpr int lanes = lanes_in<double, Bytes>;
        for (Index i = 0; i < rows; ++i, bands += per_row) {
            for (const Band* own = bands + first; own != bands + end; ++own) {
                for (int r = 0; r < own->count; ++r) {
                    const double factor = weights[i] * own->weights[r];
                    double* row = sums[own->first + r];
                    if (factor == 0 || row == nullptr) continue;
                    for (const Band* other = bands; other != bands + end; ++other) {
                        double* to = row + other->first;
                        unrolled<4 / lanes>([&](Index v) OCKHAM_INLINE_LAMBDA {
                            Pack<double, lanes> before, values;
                            load(before, to + v * lanes);
                            load(values, other->weights + v * lanes);
                            store(to + v * lanes, before + factor * values);
                        });
                    }
                }
            }
        }
    }
};

/// to += Σ factors[k × step] × row k of a matrix, where many factors are 0.
struct AddRows {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(double* to, const double* factors, Index step,
                                             const double* matrix, Index rows, Index cols) {
        constexpr int lanes = lanes_in<double, Bytes>;
        for (Index k = 0; k < rows; ++k, matrix += cols) {
            const double factor = factors[k * step];
            if (factor == 0) continue;
            Index j = 0;
            for (; j + lanes <= cols; j += lanes) {
                Pack<double, lanes> before, values;
                load(before, to + j);
                load(values, matrix + j);
                store(to + j, before + factor * values);
            }
            for (; j < cols; ++j) to[j] += factor * matrix[j];
        }
    }
};

inline void add_rows(double* to, const double* factors, Index step,
                     const RowMatrix<double>& matrix) {
    dispatch<AddRows, 32>(to, factors, step, matrix.data(), matrix.rows(), matrix.cols());
}

/// Σ w z zᵀ and Σ w z y, where z holds the functions of all terms, less their means.
class TermProducts {
public:
    /// The number of functions.
    Index size() const { return starts_.back(); }
    Index terms() const { return starts_.size() - 1; }
    /// The position of a term's first function.
    Index start(Index term) const { return starts_[term]; }

    double mean(Index j) const { return means_[j]; }
    /// For k ≤ j.
    double operator()(Index j, Index k) const { return lower_[j][k] - sums_[j] * mean(k); }
    double with_target(Index j) const { return with_target_[j] - sums_[j] * target_mean_; }
    double target_squares() const { return target_squares_; }

    /// Takes in those of `bases` that it does not have yet.
    void extend(const List<TermBasis>& bases, const AdditiveRows& rows,
                const List<double>& target) {
        const Index known = terms();
        for (Index t = known; t < bases.size(); ++t) {
            starts_.push_back(size() + bases[t].size());
            while (lower_.size() < size()) lower_.emplace_back(size());
        }
        sums_.resize(size());
        with_target_.resize(size());
        if (known == 0) summarize(rows, target);

        // The first band holds 1 and the target. Each term is padded, since bands are written
        // whole.
        Layout layout{List<Index>(1, 4), List<Index>(1, 1)};
        for (const TermBasis& basis : bases) {
            layout.offsets.push_back(layout.offsets.back() + basis.functions.rows() + 3);
            layout.bands.push_back(layout.bands.back() + band_count(basis.term));
        }
        const Index per_row = layout.bands.back();
        const Index slab = std::min(rows.size(), std::max<Index>(1024, (1 << 18) / per_row));
        List<Band> bands(slab * per_row);
        for (Index first = 0; first < rows.size(); first += slab) {
            const Index count = std::min(slab, rows.size() - first);
            parallel_chunks(count, 128, [&](Index begin, Index end) {
                for (Index i = begin; i < end; ++i) bands[i * per_row] = {{1, target[first + i]}};
                for (Index t = 0; t < bases.size(); ++t) {
                    const AdditiveTerm& term = bases[t].term;
                    const double* x = &rows.cells(first, term.axes.front().column);
                    const double* z = &rows.cells(first, term.axes.back().column);
                    for (Index i = begin; i < end; ++i) {
                        write_bands(term, x[i], z[i], layout.offsets[t],
                                    &bands[i * per_row + layout.bands[t]]);
                    }
                }
            });
            parallel_for(bases.size() - known, [&](Index task) {
                add_term(bases, bases.size() - 1 - task, layout, bands, &rows.weights[first],
                         count);
            });
        }
        means_ = sums_;
        for (double& mean : means_) mean /= rows.count();
    }

private:
    /// Where each term starts among all coefficients, and among a row's bands.
    struct Layout {
        List<Index> offsets;
        List<Index> bands;
    };

    void summarize(const AdditiveRows& rows, const List<double>& target) {
        target_mean_ = target_squares_ = 0;
        for (Index i = 0; i < rows.size(); ++i) {
            target_mean_ += rows.weights[i] * target[i] / rows.count();
            target_squares_ += rows.weights[i] * target[i] * target[i];
        }
        target_squares_ -= rows.count() * target_mean_ * target_mean_;
    }

    /// Adds some rows' products of term t with itself and the terms before it.
    void add_term(const List<TermBasis>& bases, Index t, const Layout& layout,
                  const List<Band>& bands, const double* weights, Index count) {
        const RowMatrix<double>& functions = bases[t].functions;
        const Index width = layout.offsets[t + 1];
        RowMatrix<double> banded = RowMatrix<double>::Zero(functions.rows(), width);
        // Most rows of a sparse column are at its first knot, where every function is 0.
        List<double*> destinations(width, nullptr);
        for (Index j = 0; j < functions.rows(); ++j) {
            if (!functions.row(j).isZero(0)) destinations[layout.offsets[t] + j] = &banded(j, 0);
        }
        dispatch<BandProducts, 32>(bands.data(), layout.bands.back(), layout.bands[t],
                                   layout.bands[t + 1], weights, count, destinations.data());
        for (Index f = 0; f < functions.cols(); ++f) {
            List<double> products(width);
            add_rows(products.data(), functions.data() + f, functions.cols(), banded);
            const Index j = start(t) + f;
            sums_[j] += products[0];
            with_target_[j] += products[1];
            for (Index other = 0; other <= t; ++other) {
                add_rows(lower_[j].data() + start(other), &products[layout.offsets[other]], 1,
                         bases[other].functions);
            }
        }
    }

    List<Index> starts_ = List<Index>(1, 0);
    List<List<double>> lower_;  // not centred; each row runs to the end of its own term
    List<double> sums_;
    List<double> means_;
    List<double> with_target_;
    double target_mean_ = 0;
    double target_squares_ = 0;
};

}  // namespace ockham::detail::additive
